"""Glyphs, the lines of text that they form, and rows of lines. Places count from the top left."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from gateway.documents.files.grids import Row as CellRow
from gateway.documents.files.runs import Run, Script

MARKER = re.compile(r"[•◦▪▫‣●○■□➢➤►·∙⁃*–\-\ue000-\uf8ff]|\(?(?:\d{1,2}|[a-z])[.)]")
# In ems. A wider gap than this is more than a space between words.
GAP = 0.8
ROW_GAP = 3.2  # the most from one row of a table to the next
_SPACE = 0.17
_SAME_LINE = 0.55
_WIDEST_TAB, _WIDEST_DASH_GAP = 4, 2.6
_SAME_GAP = 0.6  # points
_SECTION_NUMBER = re.compile(r"\d+(?:\.\d+)+\.?|o")


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Font(NamedTuple):
    size: float
    bold: bool = False
    fixed: bool = False
    is_artifact: bool = False  # the file says that this is not part of its content


@dataclass(slots=True)
class Glyph:
    text: str
    left: float
    right: float
    y: float  # of its baseline
    font: Font
    after_space: bool = False
    struck: bool = False

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, self.y - 0.3 * self.font.size


class Line:
    """Glyphs on one baseline, with no wide gap between them."""

    def __init__(self, glyphs: Sequence[Glyph], *, is_field: bool = False) -> None:
        self.glyphs, self.is_field = glyphs, is_field
        self.left, self.right = min(g.left for g in glyphs), max(g.right for g in glyphs)
        fonts = Counter(glyph.font for glyph in glyphs)
        common = fonts.most_common(1)[0][0]
        # A short line may have more raised glyphs than others.
        self.size = max(f.size for f, n in fonts.items() if 3 * n >= fonts[common])
        self.y = next(glyph.y for glyph in glyphs if glyph.font.size == self.size)
        self.bold = all(glyph.font.bold for glyph in glyphs if glyph.text.isalnum()) and common.bold
        self.fixed = 4 * sum(n for font, n in fonts.items() if font.fixed) > 3 * len(glyphs)
        self.is_artifact = all(font.is_artifact for font in fonts)

    @cached_property
    def runs(self) -> list[Run]:
        runs: list[Run] = []
        for before, glyph in zip([None, *self.glyphs], self.glyphs, strict=False):
            rise = (self.y - glyph.y) / self.size if glyph.font.size < 0.9 * self.size else 0
            script: Script = "super" if rise > 0.15 else "sub" if rise < -0.06 else ""
            after_space = glyph.after_space and not (script or _is_kerned(before, glyph))
            if before and (after_space or glyph.left - before.right > _SPACE * self.size):
                runs.append(Run(" ", before.struck and glyph.struck))
            runs.append(Run(glyph.text, glyph.struck, script))
        return runs

    @cached_property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass
class Grid:
    """A table, which takes its place among the lines."""

    rows: list[CellRow]
    left: float
    right: float
    y: float
    size: float

    @property
    def text(self) -> str:
        return " ".join(cell.text for row in self.rows for cell in row)


Item = Line | Grid
Row = list[Item]


def lines_of(glyphs: Iterable[Glyph]) -> list[Line]:
    """A file may draw a line in several goes, and a list's markers apart from its items."""
    lines = []
    for row in rows_of(_justified([Line(group) for group in _drawn_together(glyphs)])):
        pieces = [piece for piece in row if isinstance(piece, Line)]
        group = list(pieces[0].glyphs)
        for before, piece in pairwise(pieces):
            gap = (piece.left - before.right) / max(piece.size, before.size)
            if piece.text == before.text and abs(piece.left - before.left) < 1:
                continue  # drawn twice, to look bold
            is_marker = MARKER.fullmatch(before.text) or _SECTION_NUMBER.fullmatch(before.text)
            opens = is_marker and len(group) == len(before.glyphs) and len(pieces) < 5
            # In a table, a dash stands for an empty cell, and the next is further off.
            is_dashed = len(pieces) == 2 and gap < _WIDEST_DASH_GAP
            if gap > (_WIDEST_TAB if opens and (before.text not in "-–" or is_dashed) else GAP):
                lines.append(Line(group))
                group = []
            group += piece.glyphs
        lines.append(Line(group))
    return lines


def rows_of(items: Iterable[Item]) -> list[Row]:
    rows: list[Row] = []
    for item in sorted(items, key=lambda one: one.y):
        first = rows[-1][0] if rows else None
        if first and item.y - first.y <= _SAME_LINE * min(max(item.size, first.size), 14):
            rows[-1].append(item)
        else:
            rows.append([item])
    return [sorted(row, key=lambda one: one.left) for row in rows]


def joined(lines: Sequence[Line]) -> Line:
    return lines[0] if len(lines) == 1 else Line([g for line in lines for g in line.glyphs])


def _is_kerned(before: Glyph | None, glyph: Glyph) -> bool:
    """Ghostscript moves a word's letters together with a space that has no width."""
    if before is None or before.text == "f" or not (before.text + glyph.text).isalpha():
        return False
    return glyph.text.islower() and -0.1 < (glyph.left - before.right) / glyph.font.size < -0.005


def _justified(pieces: list[Line]) -> Iterator[Line]:
    """Joins the words of a stretched line, which are told from cells by their equal gaps."""

    def gap(at: int) -> float:
        a, b = pieces[at], pieces[min(at + 1, len(pieces) - 1)]
        is_near = abs(a.y - b.y) < 1 and 0 < b.left - a.right < _WIDEST_TAB * a.size
        return b.left - a.right if is_near and " " not in a.text + b.text else math.nan

    start = 0
    while start < len(pieces):
        end = start
        while abs(gap(end) - gap(start)) < _SAME_GAP:
            end += 1
        words = pieces[start : end + 1]
        if len(words) < 3 or 3 * sum(word.text[0].islower() for word in words) < len(words):
            words = words[:1]
        yield joined(words)
        start += len(words)


def _drawn_together(glyphs: Iterable[Glyph]) -> Iterator[list[Glyph]]:
    group: list[Glyph] = []
    for glyph in glyphs:
        if group:
            last = group[-1]
            size = max(glyph.font.size, last.font.size)
            # Text that runs from right to left comes in the order in which it is read.
            gap = max(glyph.left - last.right, last.left - glyph.right)
            if abs(glyph.y - last.y) > _SAME_LINE * size or gap > GAP * size:
                yield group
                group = []
        group.append(glyph)
    if group:
        yield group
