"""Cuts a stored text into snippets: the runs of it that `ask` ranks and quotes."""

import re

from msgspec import Struct

from gateway.documents.reading import Passage, Reading
from gateway.text.names import fold

# A list's entries and a record's fields are joined up to this length, as they say little alone.
_JOINED_CHARACTERS = 120
_GAP_CHARACTERS = 24
# Between two passages, it is part of something that the reading left out, such as a comment.
_LETTER = re.compile(r"[^\W\d_]")
_MARKS_BEFORE = re.compile(r"^[ \t]*([-*+#>|\d.)\[][-*+#>|\d.)\[ \t]*)\Z", re.MULTILINE)
_MARKS_AFTER = re.compile(r"[^\s<]{1,60}(?=[ \t\r]*$)", re.MULTILINE)


class Snippet(Struct, frozen=True, gc=False):
    """One or more neighbouring passages of one section."""

    first: int  # places in `Reading.passages`
    last: int
    start: int  # places in the text
    end: int
    section: str


def snippets_of(text: str, reading: Reading) -> list[Snippet]:
    """A heading or header is quoted with what follows it. One that heads nothing is a snippet."""
    passages = reading.passages
    runs: list[list[int]] = []
    for place in range(len(passages)):
        if _heads_next(reading, place):
            continue
        if runs and runs[-1][1] == place - 1 and _joins(text, passages, runs[-1][0], place):
            runs[-1][1] = place
        else:
            runs.append([place, place])
    snippets = []
    for first, last in runs:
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
    return snippets


def are_neighbours(text: str, end: int, start: int) -> bool:
    """Whether no more than markup lies between two runs of a text."""
    return 0 <= start - end <= _GAP_CHARACTERS and not _LETTER.search(text, end, start)


def words_of(reading: Reading, snippet: Snippet) -> str:
    """What a reader sees of it, folded."""
    passages = reading.passages[snippet.first : snippet.last + 1]
    return " ".join([sentence.words for passage in passages for sentence in passage.sentences])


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
