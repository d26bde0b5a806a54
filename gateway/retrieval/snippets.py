"""Cuts a stored text into snippets: the runs of it that `ask` ranks and quotes."""

import re
from collections.abc import Iterator

from msgspec import Struct

from gateway.computing import paced
from gateway.documents.reading import Passage, Reading
from gateway.text.names import fold

# A list's entries and a record's fields are joined up to this length, as they say little alone.
_JOINED_CHARACTERS = 120
_GAP_CHARACTERS = 24
# Between two passages, it is part of something that the reading left out, such as a comment.
_LETTER = re.compile(r"[^\W\d_]")
_MARKS_BEFORE = re.compile(r"^[ \t]*([-*+#>|\d.)\[][-*+#>|\d.)\[ \t]*)\Z", re.MULTILINE)
_MARKS_AFTER = re.compile(r"[^\s<]{1,60}(?=[ \t\r]*$)", re.MULTILINE)
_MARKUP = re.compile(r"https?://[^\s)>\]]+|!\[[^\]\n]{1,200}\]|\{[{%][^}\n]{1,200}\}")
_COMMENT = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE
)
_SHORTEST_GAP = 12
# Lines up to a blank one, in pieces of about a passage's length.
_BLOCK = re.compile(r"\S(?:(?!\n[ \t\r]*\n).){0,450}(?<=\S)\S{0,50}", re.DOTALL)
_TWO_WORDS = re.compile(r"[^\W\d_]{2} [^\W\d_]{2}|[^\W\x00-\u2e7f]{4}")
_UNSEEN = re.compile(r"<|\[[^\]\n]+\]:")  # a tag, or a link's definition


class Snippet(Struct, frozen=True, gc=False):
    """One or more neighbouring passages of one section."""

    first: int  # places in `Reading.passages`; `last` is less if it lies outside any
    last: int
    start: int  # places in the text
    end: int
    section: str


def snippets_of(text: str, reading: Reading) -> list[Snippet]:
    """A heading or header is quoted with what follows it. One that heads nothing is a snippet."""
    passages = reading.passages
    runs: list[list[int]] = []
    for place in paced(range(len(passages))):
        if _heads_next(reading, place):
            continue
        if runs and runs[-1][1] == place - 1 and _joins(text, passages, runs[-1][0], place):
            runs[-1][1] = place
        else:
            runs.append([place, place])
    snippets = []
    for first, last in paced(runs):
        has_heading = first and _heads_next(reading, first - 1)
        has_heading = has_heading and are_neighbours(
            text, passages[first - 1].end, passages[first].start
        )
        start, end = passages[first - has_heading].start, passages[last].end
        # A line keeps its bullet and its closing markup.
        if marks := _MARKS_BEFORE.search(text, max(start - _GAP_CHARACTERS, 0), start):
            start = marks.start(1)
        if marks := _MARKS_AFTER.match(text, end):
            end = marks.end()
        snippets.append(Snippet(first, last, start, end, reading.sections[passages[first].section]))
    return snippets + list(_between_passages(text, reading))


def are_neighbours(text: str, end: int, start: int) -> bool:
    """Whether no more than markup lies between two runs of a text."""
    return 0 <= start - end <= _GAP_CHARACTERS and not _LETTER.search(text, end, start)


def passages_of(reading: Reading, snippet: Snippet) -> list[Passage]:
    return reading.passages[snippet.first : snippet.last + 1]


def words_of(text: str, reading: Reading, snippet: Snippet) -> str:
    """What a reader sees of it, folded."""
    if not (passages := passages_of(reading, snippet)):
        return fold(text[snippet.start : snippet.end])
    return " ".join([sentence.words for passage in passages for sentence in passage.sentences])


def words_in_markup(text: str, snippet: Snippet) -> str:
    """Those of its addresses, pictures and template tags, folded."""
    quote = text[snippet.start : snippet.end]
    if "/" not in quote and "![" not in quote and "{" not in quote:
        return ""
    return fold(" ".join(_MARKUP.findall(_COMMENT.sub("", quote))))


def _between_passages(text: str, reading: Reading) -> Iterator[Snippet]:
    """What the reading passes over and a person can see: a YAML comment, a picture's caption."""
    at, section = 0, ""
    for passage in (*sorted(reading.passages, key=lambda one: one.start), None):
        end = passage.start if passage else len(text)
        if end - at > _SHORTEST_GAP:
            gap = _COMMENT.sub(lambda comment: "\n" * len(comment[0]), text[at:end])
            for block in _BLOCK.finditer(gap):
                starts_a_line = at + block.start() == 0 or block.start() > 0
                if starts_a_line and _TWO_WORDS.search(block[0]) and not _UNSEEN.match(block[0]):
                    yield Snippet(0, -1, at + block.start(), at + block.end(), section)
        if passage:
            at, section = max(at, passage.end), reading.sections[passage.section]


def _heads_next(reading: Reading, place: int) -> bool:
    """Whether it is the heading or the table's header that the next passage stands under."""
    if place + 1 == len(reading.passages):
        return False
    passage, following = reading.passages[place : place + 2]
    if passage.kind == "heading":
        return following.parent == place
    if passage.kind != "record" or passage.section == following.section:
        return False
    header = reading.sections[following.section].rpartition(" > ")[2]
    return " | " in header and fold(header) == " ".join(one.words for one in passage.sentences)


def _joins(text: str, passages: list[Passage], first: int, place: int) -> bool:
    opening, passage = passages[first], passages[place]
    return (
        "heading" not in (opening.kind, passage.kind)
        and (passage.section == opening.section or passage.parent >= first)
        and are_neighbours(text, passages[place - 1].end, passage.start)
        and passage.end - opening.start <= _JOINED_CHARACTERS
    )
