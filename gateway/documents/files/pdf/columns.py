"""The order in which a page is read, and the tables that only their alignment shows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from gateway.documents.files.grids import Cell
from gateway.documents.files.pdf.lines import GAP, ROW_GAP, Grid, Item, Line, Row, joined, rows_of
from gateway.documents.files.pdf.ruled_tables import ReadCell
from gateway.documents.files.runs import runs_on

Spans = list[tuple[float, float]]  # the left and right edge of each column
Cells = list[list[list[Line]]]  # by row and column

_LEVEL = 2  # points
_SHARE_OF_PROSE = 0.65  # of a column's text, in lines of several words
_MOST_GUTTERS = 12
_SHORTEST_SIDEBAR = 4  # lines
# In ems.
_SECTION_GAP, _CLEAR_GAP = 2.2, 1.5


def columns_of(rows: list[Row]) -> list[list[Row]]:
    """The stretches of a page that are each read from top to bottom, in their order."""
    found = [
        (sum(0 <= i.left - x < 5 for row in rows[start:end] for i in row), start, end, x)
        for x in _gutters(rows)
        for start, end in _stretches(rows, x)
        if _is_prose(*_sides(rows[start:end], x))
    ]
    if not found:
        return [rows] if rows else []
    _, start, end, x = max(found)  # the gutter along which most lines start
    left, right = _sides(rows[start:end], x)
    parts = rows[:start], rows_of(left), rows_of(right), rows[end:]
    return [column for part in parts for column in columns_of(part)]


def _gutters(rows: list[Row]) -> list[float]:
    """Just left of where several lines start, with a line's room before them."""
    items = [item for row in rows for item in row]
    edge = min((item.left for item in items), default=0)
    starts = Counter(int(item.left) for item in items if item.left - edge > 8 * item.size)
    return [x - 3 for x, _ in starts.most_common(_MOST_GUTTERS)]


def _stretches(rows: list[Row], x: float) -> Iterator[tuple[int, int]]:
    """Runs of rows that leave the gutter free."""
    crossing = [at for at, row in enumerate(rows) if any(i.left < x < i.right for i in row)]
    for before, end in pairwise([-1, *crossing, len(rows)]):
        on_right = [at for at in range(before + 1, end) if rows[at][-1].left >= x]
        on_left = [at for at in range(before + 1, end) if rows[at][0].left < x]
        if on_right and on_left:
            # A title over the right column is not in it, nor a heading under the left one.
            start = next(at for at in range(before + 1, end) if _reaches(rows, at, on_left[0]))
            last = max(at for at in range(on_right[-1], end) if _reaches(rows, on_right[-1], at))
            is_foot = end == len(rows)
            yield start, end if is_foot else last + 1


def _reaches(rows: list[Row], first: int, last: int) -> bool:
    return all(
        b[0].y - a[0].y < _SECTION_GAP * a[0].size for a, b in pairwise(rows[first : last + 1])
    )


def _sides(rows: list[Row], x: float) -> tuple[list[Item], list[Item]]:
    items = [item for row in rows for item in row]
    return [item for item in items if item.left < x], [item for item in items if item.left >= x]


def _is_prose(left: Sequence[Item], right: Sequence[Item]) -> bool:
    """Columns of a page hold running text. Those of a table hold a few words in each row."""
    sides = [[item for item in side if isinstance(item, Line)] for side in (left, right)]
    if len(sides[0]) < 2 or not sides[1]:
        return False
    if all(map(_has_wrapped_sentence, sides)) or _is_sidebar(*sides) or _is_sidebar(*sides[::-1]):
        return True
    for side in sides:
        wordy = [line for line in side if line.text.count(" ") > 2 or len(line.text) > 24]
        if _length(wordy) < _SHARE_OF_PROSE * _length(side):
            return False
    first = [row[0] for row in rows_of(sides[0])]
    widths = [max(line.right - line.left for line in side) for side in sides]
    wrapped = sum(runs_on(a.text, b.text) for a, b in pairwise(first))
    sentences = sum(line.text.endswith(".") for line in first)
    is_long = len(first) > 8 and median(len(line.text) for line in first) > 30
    flows = 4 * wrapped >= len(first) - 1 or 2 * sentences >= len(first) or is_long
    return flows and min(widths) > 0.4 * max(widths)


def _is_sidebar(side: Sequence[Line], main: Sequence[Line]) -> bool:
    """Smaller lines beside running text, which keep to no rows with it."""
    if len(side) < _SHORTEST_SIDEBAR or median(len(line.text) for line in main) < 45:
        return False
    is_smaller = median(o.size for o in side) < 0.95 * median(o.size for o in main)
    stacked = sum(0 < b.y - a.y < _CLEAR_GAP * a.size for a, b in pairwise(side))
    level = sum(any(abs(line.y - other.y) < _LEVEL / 2 for other in main) for line in side)
    wrapped = sum(runs_on(a.text, b.text) for a, b in pairwise(main))
    return is_smaller and 2 * level < len(side) <= 2 * stacked and 3 * wrapped >= len(main)


def _has_wrapped_sentence(side: Sequence[Line]) -> bool:
    """Of a single column, each of whose lines either ends a sentence or goes on with one."""
    ends = [line.text.endswith((".", "!", "?")) for line in side]
    wraps = [runs_on(a.text, b.text) for a, b in pairwise(side)] + [False]
    return any(ends) and any(wraps) and all(map(max, ends[:-1], wraps))


def _length(lines: Sequence[Line]) -> int:
    return sum(len(line.text) for line in lines)


def with_tables(rows: list[Row], read_cell: ReadCell) -> Iterator[Item]:
    """A column's lines, with its aligned rows as tables."""
    at = 0
    while at < len(rows):
        table = _aligned(rows, at)
        if table:
            yield _grid(table, read_cell)
        else:
            lines = [item for item in rows[at] if isinstance(item, Line) and not item.is_field]
            yield from [joined(lines)] if len(lines) == len(rows[at]) else rows[at]
        at += len(table) or 1


def _aligned(rows: list[Row], start: int) -> list[list[Line]]:
    """The rows from here on that keep the same gaps free."""
    table: list[list[Line]] = []
    spans: Spans = []
    for row in rows[start:]:
        lines = [item for item in row if isinstance(item, Line) and not item.is_field]
        widened = _spans(spans, lines)
        if len(lines) < len(row) or len(widened) < max(len(spans), 2):
            break
        if table:
            gap = (lines[0].y - table[-1][0].y) / lines[0].size
            is_first_alone = len(lines) == 1 and lines[0].left < spans[0][1]
            is_beside = len(widened) - len(spans) == len(lines)
            if is_beside or gap > (_CLEAR_GAP if is_first_alone else ROW_GAP):
                break
        table.append(lines)
        spans = widened
    while table and len(table[-1]) == 1 and table[-1][0].left < spans[0][1]:
        table.pop()
    full = [row for row in table if len(row) > 1]
    if len(full) < 2 or all(line.fixed for row in table for line in row):
        return []
    # The wide spaces of justified lines may happen to stand one above the other.
    widest = max(b[0] - a[1] for a, b in pairwise(spans)) / full[0][0].size
    return table if widest > _CLEAR_GAP or len(full) > 2 else []


def _spans(spans: Spans, lines: list[Line]) -> Spans:
    merged: Spans = []
    for left, right in sorted([*spans, *((line.left, line.right) for line in lines)]):
        if merged and lines and left - merged[-1][1] < GAP * lines[0].size / 2:
            merged[-1] = merged[-1][0], max(merged[-1][1], right)
        else:
            merged.append((left, right))
    return merged


def _grid(table: list[list[Line]], read_cell: ReadCell) -> Grid:
    spans = _spans([], [line for row in table for line in row])
    rows = _centred_rows(table, spans) or _rows(table, spans)
    cells = [[Cell(read_cell(lines)) for lines in row] for row in _under_headers(rows)]
    return Grid(list(cells), spans[0][0], spans[-1][1], table[0][0].y, table[0][0].size)


def _place(line: Line, spans: Spans) -> int:
    return sum(line.left >= left for left, _ in spans) - 1


def _centred_rows(table: list[list[Line]], spans: Spans) -> Cells | None:
    """If a cell's lines stand evenly above and below its row's first cell, as in a browser."""
    middles = [row[0].y for row in table if _place(row[0], spans) == 0]
    rows: Cells = [[[] for _ in spans] for _ in middles]
    for place in range(len(spans)):
        waiting = [line for row in table for line in row if _place(line, spans) == place]
        for cells, middle in zip(rows, middles, strict=True):
            if waiting and waiting[0].y < middle + _LEVEL:
                foot = 2 * middle - waiting[0].y
                cells[place] = [line for line in waiting if line.y < foot + _LEVEL]
                del waiting[: len(cells[place])]
                if not cells[place] or abs(cells[place][-1].y - foot) > _LEVEL:
                    return None
        if waiting:
            return None
    return rows if any(len(lines) > 1 for cells in rows for lines in cells) else None


def _under_headers(rows: Cells) -> Cells:
    """Numbers that are set to the right may stand clear of a header that is set to the left."""
    for place in range(len(rows[0]) - 1, 0, -1):
        is_headless = not rows[0][place] and rows[0][place - 1]
        if is_headless and not any(row[place - 1] for row in rows[1:]):
            for row in rows:
                row[place - 1] += row.pop(place)
    return rows


def _rows(table: list[list[Line]], spans: Spans) -> Cells:
    gaps = [b[0].y - a[0].y for a, b in pairwise(table)]
    # A cell's own lines are closer than rows are. The gap under the header may be wider still.
    tight = min(0.88 * max(gaps[1:] or gaps), _CLEAR_GAP * table[0][0].size)
    is_spaced = min(gaps) < tight
    rows: Cells = []
    for row, gap in zip(table, [0, *gaps], strict=True):
        places = [_place(line, spans) for line in row]
        above = [rows[-1][place] for place in places] if rows else []
        is_partial = len(places) < len(spans)
        if is_spaced:
            wraps = (not a or runs_on(a[-1].text, b.text) for a, b in zip(above, row, strict=False))
            goes_on = gap < tight and (is_partial or any(wraps))
        else:
            goes_on = gap < _CLEAR_GAP * row[0].size and (places[0] > 0 or len(row) == 1)
        if not (rows and goes_on):
            rows.append([[] for _ in spans])
        for place, line in zip(places, row, strict=True):
            rows[-1][place].append(line)
    return rows
