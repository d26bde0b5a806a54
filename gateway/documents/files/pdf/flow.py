"""Joins lines into headings, paragraphs and lists, across columns and pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from gateway.documents.files.blocks import Block, Code, Heading, Paragraph
from gateway.documents.files.grids import read_grid
from gateway.documents.files.pdf.hyphens import Hyphens
from gateway.documents.files.pdf.lines import MARKER, Grid, Item, Line
from gateway.documents.files.runs import Run, inline, runs_on
from gateway.text.lexicon import FUNCTION_WORDS

_ITEM = re.compile(rf"({MARKER.pattern}|o(?= [A-Z])) (?=\S)|[•●▪◦]")
_FIELD = re.compile(r"[A-Z][\w -]{0,24}: ")
_ENDED = re.compile(r"[.!?:。！？][\"'”’)\]]*\d{0,2}\Z")
_UNSPACED = re.compile(r"[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]{2}|—.|.—|\w[/–]\Z")
_FIXED_WIDTH = 0.6  # ems
_CELL_PADDING = 16  # points
_LARGER = 1.12
_LONGEST_HEADING, _LONGEST_BOLD_HEADING = 160, 80
_WIDEST_PITCH = 2.6  # ems, as in a double-spaced text


class Type(NamedTuple):
    """How most of a document is set."""

    size: float
    pitch: float  # ems from one line of a paragraph to the next
    bold: bool
    fixed: bool


class Column(NamedTuple):
    items: Sequence[Item]
    right: float  # how far a line could run
    page: int = 0


@dataclass
class _Passage:
    lines: list[Line]
    column: Column  # of its last line
    runs: list[Run] = field(default_factory=list)


def usual_type(pages: Sequence[Sequence[Line]]) -> Type:
    lines = [line for page in pages for line in page]
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    size = max(sizes, key=sizes.__getitem__, default=10)
    pitches = Counter[float]()
    for page in pages:
        stacks = sorted(
            (line for line in page if line.size == size), key=lambda o: (o.left // 40, o.y)
        )
        pitches.update(
            round((b.y - a.y) / size, 1)
            for a, b in pairwise(stacks)
            if 0.9 < (b.y - a.y) / size < _WIDEST_PITCH and not _ENDED.search(a.text)
        )
    return Type(
        size,
        max(pitches, key=lambda pitch: (pitches[pitch], -pitch), default=1.2),
        2 * sum(len(line.text) for line in lines if line.bold) > sizes.total(),
        3 * sum(len(line.text) for line in lines if line.fixed) > 2 * sizes.total(),
    )


class Flow:
    def __init__(self, usual: Type, hyphens: Hyphens) -> None:
        self._usual, self._hyphens = usual, hyphens

    def cell(self, lines: list[Line], width: float = 0) -> list[Block]:
        """A cell's lines are wrapped, unless they are a list or its width shows otherwise."""
        passages: list[_Passage] = []
        for line in lines:
            last = passages[-1].lines[-1] if passages else None
            is_new = _ITEM.match(line.text) or (last and _stops_short(last, line, width))
            if last and not is_new and line.y - last.y < 1.6 * line.size:
                self._extend(passages[-1], line, " ")
            else:
                passages.append(_Passage([line], Column((), 0), list(line.runs)))
        return [_paragraph(passage, []) for passage in passages]

    def blocks(self, columns: Sequence[Column]) -> Iterator[Block]:
        parts = self._parts(columns)
        headings = [p for p in parts if isinstance(p, _Passage) and self._is_heading(p)]
        sizes = sorted({round(passage.lines[0].size) for passage in headings}, reverse=True)
        indents: list[float] = []
        for part in parts:
            if isinstance(part, Grid):
                yield from read_grid(part.rows)
            elif self._is_heading(part):
                yield Heading(sizes.index(round(part.lines[0].size)) + 1, inline(part.runs))
            elif self._is_code(part.lines[0]) and all(map(self._is_code, part.lines)):
                yield _code(part.lines)
            else:
                yield _paragraph(part, indents)
                continue
            indents = []

    def _parts(self, columns: Sequence[Column]) -> list[_Passage | Grid]:
        parts: list[_Passage | Grid] = []
        unfinished: _Passage | None = None  # notes and figures may stand in its way
        last: _Passage | Grid | None = None  # which got the last item
        for before, column in zip([None, *columns], columns, strict=False):
            for item in column.items:
                if isinstance(item, Grid):
                    turns = before and before.page != column.page and item is column.items[0]
                    if turns and isinstance(last, Grid) and len(last.rows[0]) == len(item.rows[0]):
                        last.rows += item.rows
                    else:
                        parts.append(last := item)
                    continue
                passage = self._continued(item, column, last, unfinished)
                if passage is None:
                    parts.append(passage := _Passage([item], column, list(item.runs)))
                last = passage
                if item.size > 0.95 * self._usual.size:
                    unfinished = None if self._is_heading(passage) else passage
        return parts

    def _continued(
        self, line: Line, column: Column, last: _Passage | Grid | None, unfinished: _Passage | None
    ) -> _Passage | None:
        """Adds the line to the passage that it continues, if there is one."""
        interrupted = unfinished if unfinished and unfinished.column is not column else None
        for passage in (last, interrupted):
            if isinstance(passage, _Passage) and (joint := self._joint(passage, line, column)):
                self._extend(passage, line, joint)
                passage.column = column
                return passage
        return None

    def _joint(self, passage: _Passage, line: Line, column: Column) -> str:
        """A space, a line break that the writer may have meant, or nothing if it starts anew."""
        last = passage.lines[-1]
        if last.is_field or line.is_field or abs(last.size - line.size) > 0.07 * line.size:
            return ""
        is_below = passage.column is column
        pitch = (line.y - last.y) / line.size if is_below else 0
        is_ended, goes_on = _ENDED.search(last.text), runs_on(last.text, line.text)
        if self._is_code(passage.lines[0]) and self._is_code(line):
            return "\n" if pitch < 2 * _WIDEST_PITCH else ""
        word = line.text.partition(" ")[0]
        is_full = last.right + _first_word(line) > passage.column.right or _are_flush(
            passage.lines[-2:], line
        )
        if _ITEM.match(line.text) and (line.text[0] not in "–-(" or is_ended or not is_full):
            is_listed = _ITEM.match(passage.lines[0].text) or not line.text[0].isalnum()
            return " " if is_full and goes_on and not is_listed else ""
        if pitch > max(self._usual.pitch, 1.2) * 1.2:
            return " " if goes_on and word.islower() and pitch < _WIDEST_PITCH else ""
        if goes_on and (last.bold == line.bold or is_full or word.islower()):
            return " "
        if last.bold != line.bold and not (is_full and len(passage.lines) > 1 and not is_ended):
            return ""
        return self._by_shape(passage, line, is_full=is_full, is_below=is_below)

    def _by_shape(self, passage: _Passage, line: Line, *, is_full: bool, is_below: bool) -> str:
        first, last = passage.lines[0], passage.lines[-1]
        is_item, indent = _ITEM.match(first.text), (line.left - last.left) / line.size
        if is_item and is_below and line.left < first.left + line.size / 2:
            return ""
        if _ENDED.search(last.text):
            is_level = abs(indent) < 0.5 or (last is first and (is_item or indent < 0))
            return " " if is_full and is_level and is_below else ""
        if _FIELD.match(line.text) and (_FIELD.match(last.text) or not is_full):
            return "\n" if is_below else ""
        if is_full or last.text[-1] in "-\xad" or last.size > _LARGER * self._usual.size:
            return " "
        if _finishes(last.text, line.text, is_below=is_below):
            return " "
        return "\n" if is_below else ""

    def _extend(self, passage: _Passage, line: Line, joint: str) -> None:
        last = passage.lines[-1].text
        if joint == " " and last[-1] in "-‐\xad" and last[-2:-1].isalnum():
            if not self._hyphens.is_kept(last, line.text):
                passage.runs.pop()
            # "first- and second-hand"
            joint = " " if re.match("(?:and|or) ", line.text) and last[-1] != "\xad" else ""
        elif joint == " " and _UNSPACED.match(last[-1] + line.text[0]):
            joint = ""
        passage.runs += Run(joint, passage.runs[-1].struck and line.runs[0].struck), *line.runs
        passage.lines.append(line)

    def _is_code(self, line: Line) -> bool:
        return line.fixed and not self._usual.fixed and line.text[0] not in "•●▪◦"

    def _is_heading(self, passage: _Passage) -> bool:
        first, usual = passage.lines[0], self._usual
        if len(passage.lines) > 3 or first.is_field:
            return False
        text = " ".join(line.text for line in passage.lines)
        if not any(map(str.isalpha, text)) or re.search(r"[a-z][.,;]\Z", text) or text[0] in "•●▪":
            return False
        if first.size > _LARGER * usual.size:
            return len(text) <= _LONGEST_HEADING
        is_bold = all(line.bold for line in passage.lines) and not usual.bold
        is_short = len(text) <= _LONGEST_BOLD_HEADING and ": " not in f"{text} "
        return is_bold and is_short and first.size > 0.97 * usual.size


def _paragraph(passage: _Passage, indents: list[float]) -> Paragraph:
    """`indents` has the left edge of each open list."""
    first, runs = passage.lines[0], passage.runs
    item = None if first.is_field else _ITEM.match(first.text)
    while indents and indents[-1] > first.left - first.size / 2:
        indents.pop()
    if item is None:
        return Paragraph(inline(runs), len(indents))
    indents.append(first.left)
    marker = item[0].strip("(.) ")
    if marker.isalpha() and marker != "o":  # Markdown has no lettered lists
        return Paragraph(inline(runs), len(indents), "-")
    return Paragraph(
        inline(runs[item.end() :]), len(indents), f"{marker}." if marker.isdigit() else "-"
    )


def _first_word(line: Line) -> float:
    """About the room that it would need on the line above."""
    return (line.right - line.left) * (len(line.text.partition(" ")[0]) + 2) / len(line.text)


def _stops_short(line: Line, following: Line, width: float) -> bool:
    has_room = line.right - line.left + _first_word(following) < width - _CELL_PADDING
    return has_room and not (following.text[0].islower() or runs_on(line.text, following.text))


def _finishes(line: str, following: str, *, is_below: bool) -> bool:
    """Whether a short line opens a sentence, which the next goes on with from a capital."""
    words, first = line.split(), following.partition(" ")[0]
    if _FIELD.match(line) or first.lower() in FUNCTION_WORDS:
        return False
    has_clause = sum(word.islower() for word in words) > (2 if is_below else 1)
    is_open = (words[-1].islower() and len(words) > 1 + is_below) or has_clause
    return is_open and bool(re.search(r"[.!?](?: |\Z)", following) or runs_on(following, "X"))


def _are_flush(above: list[Line], line: Line) -> bool:
    """A block that is narrower than its column shows its margin by lines that end level."""
    last = above[-1]
    others = (*above[:-1], line)
    return len(last.text) > 40 and any(abs(last.right - other.right) < 1 for other in others)


def _code(lines: list[Line]) -> Code:
    edge = min(line.left for line in lines)
    rows = []
    for line in lines:
        row, end = "", edge
        for glyph in line.glyphs:
            row += " " * round((glyph.left - end) / (_FIXED_WIDTH * line.size)) + glyph.text
            end = glyph.right
        rows.append(row)
    return Code("\n".join(rows))
