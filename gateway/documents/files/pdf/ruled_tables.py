"""Tables whose cells are drawn."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from typing import Protocol

from gateway.documents.files.blocks import Block
from gateway.documents.files.grids import Cell
from gateway.documents.files.pdf.lines import Box, Glyph, Grid, Line, lines_of


class ReadCell(Protocol):
    def __call__(self, lines: list[Line], width: float = 0) -> list[Block]: ...


_NEAR = 3  # points
_MOST_CROSSINGS = 4_000_000  # beyond this, the page is a drawing


def take_tables(
    glyphs: list[Glyph], rules: list[Box], read_cell: ReadCell
) -> tuple[list[Glyph], list[Grid]]:
    """The glyphs that are in no table, and the tables."""
    tables = []
    for across, down in _meshes(rules):
        xs = _distinct([r.left for r in down] + [min(r.left for r in across)])
        xs = _distinct([*xs, max(r.right for r in across)])
        ys = _distinct([r.top for r in across] + [min(r.top for r in down)])
        ys = _distinct([*ys, max(r.bottom for r in down)])
        box = Box(xs[0], ys[0], xs[-1], ys[-1])
        inside = [glyph for glyph in glyphs if box.holds(*glyph.middle)]
        if len(xs) > 2 and inside and (rows := _rows(inside, xs, ys, across, down, read_cell)):
            size = inside[0].font.size
            tables.append(Grid(list(rows), box.left, box.right, box.top + size, size))
            glyphs = [glyph for glyph in glyphs if not box.holds(*glyph.middle)]
    return glyphs, tables


def _meshes(rules: list[Box]) -> Iterator[tuple[list[Box], list[Box]]]:
    """Each set of horizontal and vertical rules that touch each other."""
    across = {rule for rule in rules if rule.right - rule.left > rule.bottom - rule.top}
    down = set(rules) - across
    while down and len(across) * len(down) < _MOST_CROSSINGS:
        found_across, found_down = list[Box](), [min(down)]
        down.remove(found_down[0])
        for upright in found_down:  # which grows as it is read
            for level in [rule for rule in across if _touch(rule, upright)]:
                across.remove(level)
                found_across.append(level)
                found_down += (more := [rule for rule in down if _touch(level, rule)])
                down.difference_update(more)
        if len(found_across) > 1:
            yield found_across, found_down


def _touch(level: Box, upright: Box) -> bool:
    return (
        level.left - _NEAR <= upright.left <= level.right + _NEAR
        and upright.top - _NEAR <= level.top <= upright.bottom + _NEAR
    )


def _distinct(places: Iterable[float]) -> list[float]:
    kept: list[float] = []
    for place in sorted(places):
        if not kept or place - kept[-1] > _NEAR:
            kept.append(place)
    return kept


def _rows(
    glyphs: list[Glyph],
    xs: list[float],
    ys: list[float],
    across: list[Box],
    down: list[Box],
    read_cell: ReadCell,
) -> list[list[Cell]]:
    """None, if the rules are a frame or a figure, or part only the columns."""
    owners: dict[tuple[int, int], tuple[int, int]] = {}  # the first place of each merged cell
    for row in range(len(ys) - 1):
        y = (ys[row] + ys[row + 1]) / 2
        walls = [rule.left for rule in down if rule.top <= y <= rule.bottom]
        roofs = [rule for rule in across if abs(rule.top - ys[row]) <= _NEAR]
        for column in range(len(xs) - 1):
            x = (xs[column] + xs[column + 1]) / 2
            if column and not any(abs(wall - xs[column]) <= _NEAR for wall in walls):
                owners[row, column] = owners[row, column - 1]
            elif row and not any(roof.left <= x <= roof.right for roof in roofs):
                owners[row, column] = owners[row - 1, column]
            else:
                owners[row, column] = row, column
    held: dict[tuple[int, int], list[Glyph]] = {}
    for glyph in glyphs:
        x, y = glyph.middle
        place = bisect(ys, y, 1, len(ys) - 1) - 1, bisect(xs, x, 1, len(xs) - 1) - 1
        held.setdefault(owners[place], []).append(glyph)
    lines = {place: lines_of(inside) for place, inside in held.items()}
    last = [len(found) for (row, _), found in lines.items() if row == len(ys) - 2]
    has_unruled_rows = len(ys) <= 3 and len(last) > 1 and min(last) == max(last) > 1
    if len(held) < max(2, len(set(owners.values())) / 4) or has_unruled_rows:
        return []
    cells = {
        (row, column): Cell(read_cell(found, xs[column + 1] - xs[column]))
        for (row, column), found in lines.items()
    }
    return [
        [cells.get(owners[row, column]) or Cell() for column in range(len(xs) - 1)]
        for row in range(len(ys) - 1)
    ]
