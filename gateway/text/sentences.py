"""Cuts plain text or Markdown into headings, list items and sentences."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from gateway.text.english.inflection import KNOWN_VERBS
from gateway.text.english.words import grammar, nouns

# Bounds every quote, and the work that any rule can spend on one sentence.
LONGEST_SENTENCE = 700
_PIECE = 300
_LOOK_BACK = 30
_LONGEST_TITLE = 120
# A shorter line than this was ended by its writer, not by wrapping.
_WRAPPED_LINE = 60

Role = Literal["prose", "item", "heading", "code"]

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_MARKER = re.compile(
    r"[\s\ufeff>]*(?:(?P<heading>#{1,6})\s+|(?P<item>[-*+•–]|\d{1,3}[.)])\s+(?:\[[xX]\]\s+)?)?"
)
_RULE = re.compile(r"={3,}|-{3,}|\*{3,}|_{3,}")
_FIELD = re.compile(r"[*_]{0,2}[A-Za-z][\w -]{0,24}[*_]{0,2}:[*_]{0,2}\s")
_STOP = re.compile(r"[.!?。](?:[\"'”’)\]*_]{0,3})(?=\s)|。")
_NEXT_WORD = re.compile(r"\s+[\"'“‘*_`\[]{0,3}([^\W_]{1,40}|\S)(\.?)")
_LAST_WORDS = re.compile(r"(?:([^\s(]+)\s+)?[(\"“]?([^\s(\"“]*)\Z")
_PLAIN_LINE = re.compile(r"(?:[A-Za-z][A-Za-z0-9 ,_'-]*+\.(?: (?!\Z)|\Z))++")
_NEVER_LAST = grammar.FUNCTION_WORDS - grammar.PRONOUNS - grammar.ADVERBS
_ABBREVIATIONS = grammar.TITLE_ABBREVIATIONS | grammar.OTHER_ABBREVIATIONS


class Sentence(NamedTuple):
    start: int
    end: int
    role: Role = "prose"
    level: int = 0
    # Part of a sentence that was too long, so a "not" or an "if" may lie outside it.
    cut: bool = False


def split(text: str) -> list[Sentence]:
    return _split_at_stops(text) or _split_by_rule(text)


def _split_at_stops(text: str) -> list[Sentence]:
    """The quick way with one line in which every stop plainly ends a sentence; else nothing."""
    if not _PLAIN_LINE.fullmatch(text):
        return []
    found, start = [], 0
    for words in text[:-1].split(". "):
        if len(words) >= LONGEST_SENTENCE or not _is_whole_word(words.rpartition(" ")[2]):
            return []
        found.append(Sentence(start, start + len(words) + 1))
        start += len(words) + 2
    return found


def _split_by_rule(text: str) -> list[Sentence]:
    found: list[Sentence] = []
    for block in _blocks(text):
        spans = [(block.start, block.end)] if block.level else _spans(text, block)
        for start, end in spans:
            cut = False
            for first, last in _pieces(text, start, end):
                found.append(Sentence(first, last, block.role, block.level, cut))
                cut = True
    return found


def _blocks(text: str) -> Iterator[Sentence]:
    for index, (lines, followed) in enumerate(_paragraphs(text)):
        first = lines[0]
        if index == 0 and followed and len(lines) == 1 and _is_title(text, first):
            yield first._replace(role="heading", level=1)
            continue
        punctuated = text[first.start : lines[-1].end].rstrip("\"'”’)*_").endswith((*".!?:",))
        previous = first
        for line in lines[1:]:
            if not _runs_on(text, previous, line, punctuated):
                yield first._replace(end=previous.end)
                first = line
            previous = line
        yield first._replace(end=previous.end)


def _paragraphs(text: str) -> Iterator[tuple[list[Sentence], bool]]:
    """Runs of lines that may belong together, and whether a blank line follows each."""
    lines: list[Sentence] = []
    fenced = False
    for match in _LINE.finditer(text):
        content = match[0].strip()
        fence = content.startswith(("```", "~~~"))
        fenced ^= fence
        rule = _RULE.fullmatch(content) is not None
        if rule and len(lines) == 1 and _is_title(text, lines[0]):
            lines = [lines[0]._replace(role="heading", level=1 if content[0] == "=" else 2)]
        line = None if fence or rule else _line(match, fenced)
        if lines and (line is None or line.role != "prose" or lines[0].role in ("heading", "code")):
            yield lines, not content and bool(match[0])
            lines = []
        if line:
            lines.append(line)
    if lines:
        yield lines, False


def _line(match: re.Match[str], fenced: bool) -> Sentence | None:
    marker = _MARKER.match(match[0])
    assert marker
    start, end = match.start() + marker.end(), match.start() + len(match[0].rstrip())
    if start >= end:
        return None
    if fenced or match.string[start] == "|":
        return Sentence(start, end, "code")
    if marker["heading"]:
        return Sentence(start, end, "heading", len(marker["heading"]))
    return Sentence(start, end, "item" if marker["item"] else "prose")


def _is_title(text: str, line: Sentence) -> bool:
    if line.role != "prose" or line.end - line.start > _LONGEST_TITLE:
        return False
    title = text[line.start : line.end]
    if title[-1] not in ".!?:":
        return True
    # "Who Goes There?" and "Acme Inc." are titles; "Ada owns Atlas." is a sentence.
    long_words = [word for word in title.split() if word not in grammar.FUNCTION_WORDS]
    return title[-1] != ":" and not any(word[0].islower() for word in long_words)


def _runs_on(text: str, line: Sentence, following: Sentence, punctuated: bool) -> bool:
    """Whether the break between two lines is only wrapping."""
    last = text[max(line.start, line.end - 40) : line.end].split()[-1]
    first = text[following.start : min(following.end, following.start + 40)].split()[0]
    if last in _NEVER_LAST or last[-1] == ",":
        return True
    if _FIELD.match(text, following.start, following.end):
        return False
    if first[0].isupper() and first.lower() in grammar.FUNCTION_WORDS:
        return False
    if _FIELD.match(text, line.start, line.end) and line.end - line.start < _WRAPPED_LINE:
        return first[0].islower() and punctuated
    indented = text[following.start - 2 : following.start] == "  "
    if punctuated or (indented and line.role == "item"):
        return True
    wrapped = line.end - line.start >= _WRAPPED_LINE
    return wrapped and (first[0].islower() or last in KNOWN_VERBS)


def _spans(text: str, block: Sentence) -> Iterator[tuple[int, int]]:
    start = block.start
    for stop in _STOP.finditer(text, block.start, block.end):
        if _ends_sentence(text, start, stop, block.end):
            yield start, stop.end()
            start = stop.end()
    yield start, block.end


def _ends_sentence(text: str, start: int, stop: re.Match[str], limit: int) -> bool:
    last = text[max(start, stop.start() - _LOOK_BACK) : stop.start()].split()[-2:]
    if stop[0] == "." and last and _is_whole_word(last[-1]):
        return True
    following = _NEXT_WORD.match(text, stop.end(), limit)
    if following is None:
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
        return opens or (word == "no" and not after.isdigit())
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


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    size = _PIECE if end - start > LONGEST_SENTENCE else LONGEST_SENTENCE
    while start < end:
        stop = end
        if end - start > size:
            breaks = (text.rfind(mark, start + size // 3, start + size) for mark in "\n;, ")
            stop = next((place + 1 for place in breaks if place > 0), start + size)
        piece = text[start:stop]
        if content := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            yield first, first + len(content)
        start = stop
