"""A file's grid of cells as a Markdown table, in which each value keeps its row and its column."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from gateway.documents.files.blocks import Block, Code, Heading, Paragraph, Table, one_line
from gateway.documents.files.runs import escaped

_WIDEST = 1000
_LONGEST_HEADER = 120
_TYPED_RULE = re.compile(r"[-=+|: \t]{3,}")
_TYPED_CELL = re.compile(r"\S+(?: \S+)*")


@dataclass(eq=False)
class Cell:
    """A merged cell stands in the grid at every place that it covers."""

    blocks: Sequence[Block] = ()
    is_header: bool = False

    @cached_property
    def text(self) -> str:
        return one_line(self.blocks)


Row = Sequence[Cell]


def spread(rows: Sequence[Sequence[tuple[Cell, int, int]]]) -> list[Row]:
    """The grid of cells that are each given once, with the columns and the rows that they span."""
    grid: list[dict[int, Cell]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for cell, columns, height in row:
            while left in grid[top]:
                left += 1
            for covered in grid[top : top + max(height, 1)]:
                covered |= dict.fromkeys(range(left, left + min(max(columns, 1), _WIDEST)), cell)
    return [[row.get(at) or Cell() for at in range(max(row, default=-1) + 1)] for row in grid]


def read_grid(grid: Sequence[Row], *, is_layout: bool = False) -> list[Block]:
    """A table that only lays out a page gives its cells' blocks, in order."""
    rows = _trimmed(grid)
    if is_layout or _is_layout(rows):
        cells = dict.fromkeys(cell for row in rows for cell in row)
        return [block for cell in cells for block in cell.blocks]
    titles = list(takewhile(_is_banner, rows))
    notes = list(takewhile(_is_banner, reversed(rows[len(titles) :])))[::-1]
    body = rows[len(titles) : len(rows) - len(notes)]
    return [
        *(block for row in titles for block in _first(row).blocks),
        *(_tables(body) if body else ()),
        *(block for row in notes for block in _first(row).blocks),
    ]


def text_grid(rows: Iterable[Iterable[str]]) -> list[Block]:
    """Of cells that are plain text."""
    return read_grid([[Cell([Paragraph(escaped(text))]) for text in row] for row in rows])


def typed_table(lines: Sequence[str]) -> list[Block]:
    """Nothing, unless bars, tabs or aligned spaces part each line into the same columns."""
    lines = [line for line in lines if not _TYPED_RULE.fullmatch(line)]
    if len(lines) < 2:
        return []
    for sign in "|\t":
        rows = [line.strip(" ").strip("|").split(sign) for line in lines]
        if len(set(map(len, rows))) == 1 and has_columns(rows):
            return text_grid(rows)
    cells = [{c.start(): c[0] for c in _TYPED_CELL.finditer(line.expandtabs())} for line in lines]
    rows = [[row.get(start, "") for start in cells[0]] for row in cells]
    is_aligned = all(len(row) > 1 and row.keys() <= cells[0].keys() for row in cells)
    return text_grid(rows) if is_aligned and has_columns(rows) else []


def has_columns(rows: Sequence[Sequence[str]]) -> bool:
    """And is not a list or an indented text, whose first column has only markers or nothing."""
    return (
        len(rows) > 1
        and len(rows[0]) > 1
        and any(re.search(r"\w\w", row[0].rstrip(".)").lstrip("0123456789.")) for row in rows)
    )


def _trimmed(grid: Sequence[Row]) -> list[Row]:
    """Without empty rows, and without columns that are empty or only continue the one before."""
    rows = [row for row in grid if any(cell.text for cell in row)]
    columns = sorted(
        {
            at
            for row in rows
            for at, cell in enumerate(row)
            if cell.text and (at == 0 or cell is not row[at - 1])
        }
    )
    return [[row[at] if at < len(row) else Cell() for at in columns] for row in rows]


def _is_layout(rows: Sequence[Row]) -> bool:
    if not rows or len(rows[0]) == 1:
        return True
    if any(cell.is_header for row in rows for cell in row):
        return False
    if len(rows) == 1:
        return any(len(cell.blocks) > 1 or len(cell.text) > _LONGEST_HEADER for cell in rows[0])
    first = next((row for row in rows if not _is_banner(row)), rows[0])
    has_sections = any(
        len(cell.blocks) > 1 and any(isinstance(block, Heading) for block in cell.blocks)
        for row in rows
        for cell in row
    )
    return has_sections or any(isinstance(b, Table | Code) for cell in first for b in cell.blocks)


def _is_banner(row: Row) -> bool:
    """Whether one cell spans the row."""
    return row[0] is row[-1] or (row[0] is row[1] and all(c is row[0] or not c.text for c in row))


def _first(row: Row) -> Cell:
    return next(cell for cell in row if cell.text)


def _tables(rows: Sequence[Row]) -> Iterator[Block]:
    """A cell that spans a row heads the rows below it, which then get the header again."""
    depth = _header_depth(rows)
    header = [
        " ".join(dict.fromkeys(row[at].text for row in rows[:depth] if row[at].text))
        for at in range(len(rows[0]))
    ]
    part: list[list[str]] = []
    for row in rows[depth:]:
        if _is_banner(row) and row[0] is row[-1]:
            yield from [Table([header, *part])] if part else ()
            yield Paragraph(row[0].text)
            part = []
        elif (texts := [cell.text for cell in row]) != header:
            part.append(texts)
    yield Table([header, *part])


def _header_depth(rows: Sequence[Row]) -> int:
    """How many rows the header has: none, if each row is a label and its value."""
    marked = len(list(takewhile(lambda row: all(c.is_header or not c.text for c in row), rows)))
    if 0 < marked < len(rows):
        return marked
    first = rows[0]
    if len(first) == 2 and all(row[0].is_header or row[0].text.endswith(":") for row in rows):
        return int(first[1].is_header)
    if len(rows) > 2:
        # A heading over several columns, each of which has its own below it.
        second = rows[1]
        spans = [at for at in range(1, len(first)) if first[at] is first[at - 1] and first[at].text]
        is_parted = spans and all(second[at] is not second[at - 1] for at in spans)
        if is_parted and (second[0] is first[0] or not (second[0].text and first[0].text)):
            return 2
    return 1
