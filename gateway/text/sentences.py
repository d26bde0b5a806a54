"""Cuts a paragraph into sentences."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gateway.computing import paced
from gateway.text.dates import MONTHS
from gateway.text.lexicon.inflection import KNOWN_VERBS, inflected
from gateway.text.lexicon.words import grammar, nouns, verbs

# Bounds every quote, and the work that any rule can spend on one sentence.
LONGEST_SENTENCE = 700
_PIECE = 300
_LOOK_BACK = 30
_LONGEST_TITLE, _LONGEST_CAPTION = 120, 3
# A shorter line than this was ended by its writer, not by wrapping.
_WRAPPED_LINE = 60

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_FIELD = re.compile(r"[*_]{0,2}[^\W\d][\w -]{0,24}[*_]{0,2}::?[*_]{0,2}\s")
_NUMBERING = re.compile(r"\d\d?\. +")
_STOP = re.compile(r"[.!?؟।](?:[\"'”’)\]*_]{0,3})(?=\s)|[。！？][」』”）]?")
_INNER_STOP = re.compile(r"[a-z]\. [A-Z]")
_NEXT_WORD = re.compile(r"\s+[\"'“‘*_`\[]{0,3}([^\W_]{1,40}|\S)(\.?)")
_LAST_WORDS = re.compile(r"(?:([^\s(]+)\s+)?[(\"“]?([^\s(\"“]*)\Z")
_NEVER_LAST = grammar.FUNCTION_WORDS - grammar.PRONOUNS - grammar.ADVERBS
_ABBREVIATIONS = grammar.TITLE_ABBREVIATIONS | grammar.OTHER_ABBREVIATIONS


class Span(NamedTuple):
    start: int
    end: int
    # Part of a sentence that was too long, so a "not" or an "if" may lie outside it.
    cut: bool = False


def split(text: str, start: int, end: int) -> Iterator[Span]:
    for run in _wrapped_lines(text, start, end):
        for first, last in _spans(text, run):
            yield from pieces(text, first, last)


def pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """The stretch without the space around it, cut up if it is too long to quote."""
    size = _PIECE if end - start > LONGEST_SENTENCE else LONGEST_SENTENCE
    cut = False
    while start < end:
        stop = end
        if end - start > size:
            breaks = (text.rfind(mark, start + size // 3, start + size) for mark in "\n;, ")
            stop = next((place + 1 for place in breaks if place > 0), start + size)
        piece = text[start:stop]
        if content := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            yield Span(first, first + len(content), cut)
            cut = True
        start = stop


def is_title(line: str) -> bool:
    """Whether a first line that stands alone is the title of a plain text."""
    if len(line) > _LONGEST_TITLE or "\n" in line or "\r" in line or line[-1] in "。！？؟।":
        return False
    if line[-1] not in ".!?:":
        return True
    # "Who Goes There?" and "Acme Inc." are titles; "Ada owns Atlas." is a sentence.
    return line[-1] != ":" and _is_capitalised(line)


def _is_capitalised(line: str) -> bool:
    words = [word for word in line.split() if word not in grammar.FUNCTION_WORDS]
    return line != line.lower() and not any(word[0].islower() for word in words)


def _wrapped_lines(text: str, start: int, end: int) -> Iterator[Span]:
    """Runs of lines that only wrapping has parted."""
    lines = [Span(*match.span()) for match in _LINE.finditer(text, start, end)]
    if not lines:
        return
    punctuated = text[start : lines[-1].end].rstrip("\"'”’)*_").endswith((*".!?:。",))
    has_stops = _INNER_STOP.search(text, start, end) is not None
    first = previous = lines[0]
    for line in paced(lines[1:]):
        is_wrapped = has_stops and previous.end - previous.start >= _WRAPPED_LINE
        if not _runs_on(text, previous, line, punctuated or is_wrapped, opens=previous is first):
            yield Span(first.start, previous.end)
            numbering = _NUMBERING.match(text, line.start, line.end)
            first = Span(numbering.end(), line.end) if numbering else line
        previous = line
    yield Span(first.start, previous.end)


def _runs_on(text: str, line: Span, following: Span, punctuated: bool, *, opens: bool) -> bool:
    last = text[max(line.start, line.end - 40) : line.end].split()[-1]
    first = text[following.start : min(following.end, following.start + 40)].split()[0]
    if last in _NEVER_LAST or last[-1] == ",":
        return True
    if any(opener.match(text, following.start, following.end) for opener in (_FIELD, _NUMBERING)):
        return False
    if first[0].isupper() and first.lower() in grammar.FUNCTION_WORDS:
        return False
    short = line.end - line.start < _WRAPPED_LINE
    if short and _FIELD.match(text, line.start, line.end):
        return first[0].islower() and punctuated
    if (
        short
        and last[0].isupper()
        and last[-1] != "."
        and _is_caption(text[line.start : line.end], opens)
    ):
        return first[0].islower() and punctuated
    if punctuated or text[following.start - 2 : following.start] == "  ":
        return True
    return not short and (first[0].islower() or last in KNOWN_VERBS)


def _is_caption(line: str, opens: bool) -> bool:
    """As "Team Notes" is, or a signature. Nothing in it ties it to a sentence."""
    words = line.split()
    ties = (
        word in grammar.FUNCTION_WORDS or inflected(word).base in verbs.RELATIONAL for word in words
    )
    return (opens and _is_capitalised(line)) or (len(words) <= _LONGEST_CAPTION and not any(ties))


def _spans(text: str, block: Span) -> Iterator[tuple[int, int]]:
    start = block.start
    for stop in paced(_STOP.finditer(text, block.start, block.end)):
        if _ends_sentence(text, start, stop, block.end):
            yield start, stop.end()
            start = stop.end()
    yield start, block.end


def _ends_sentence(text: str, start: int, stop: re.Match[str], limit: int) -> bool:
    last = text[max(start, stop.start() - _LOOK_BACK) : stop.start()].split()[-2:]
    following = _NEXT_WORD.match(text, stop.end(), limit)
    if following is None or stop[0][0] not in ".!?":
        return True
    if stop[0] == "." and last and last[-1].isdigit() and len(last[-1]) <= 2:
        # "On 3. February", and the number of "21. Multi-cluster".
        return len(last) > 1 and following[1].lower() not in MONTHS
    if stop[0] == "." and last and _is_whole_word(last[-1]):
        return True
    after = following[1]
    if stop[0] != ".":
        return not (after in grammar.BE or after in "(,–-" or (after.islower() and stop[0][1:]))
    before = _LAST_WORDS.search(" ".join(last))
    assert before
    previous, word = before[1] or "", before[2]
    if word.lower() in grammar.TITLE_ABBREVIATIONS or (word == "c" and after.isdigit()):
        return False
    opens = after[0].isupper() and after.lower() in grammar.FUNCTION_WORDS and not following[2]
    if len(word) == 1 and word.isupper():
        return opens or not (following[2] or after.islower() or _is_initial(previous, word, after))
    dotted = "." in word and all(len(part) <= 2 and part.isalpha() for part in word.split("."))
    if word.lower() in grammar.OTHER_ABBREVIATIONS or (dotted and word[0].isupper()):
        is_a_month = len(word) > 2 and any(month.startswith(word.lower()) for month in MONTHS)
        return opens or (word == "no" and not after.isdigit()) or (is_a_month and after.istitle())
    return True


def _is_whole_word(word: str) -> bool:
    return 1 < len(word) < _LOOK_BACK and word.isalnum() and word.lower() not in _ABBREVIATIONS


def _is_initial(previous: str, letter: str, after: str) -> bool:
    """Tells "Ida B. Wells" from "It calls service B. Redis holds the rest"."""
    if len(after) == 1 or after == previous or previous.lower() in nouns.TECHNICAL:
        return after == "("
    if previous[:1].islower() and previous != "by":
        return letter not in grammar.PLACEHOLDERS
    return True
