"""Takes the notes from the foot of a column, where they would part a sentence."""

import re
from itertools import groupby

from gateway.documents.files.pdf.lines import Line, Row, joined

_MARK = re.compile(r"(\d{1,3}|[*†‡])(?![\d.)])( ?)(?=\S)")
_LONGEST_NOTE = 10  # lines


def marks_in(rows: list[Row]) -> set[str]:
    """What is raised on a page."""
    lines = (item for row in rows for item in row if isinstance(item, Line))
    groups = (group for line in lines for group in groupby(line.runs, lambda run: run.script))
    return {"".join(run.text for run in runs) for script, runs in groups if script == "super"}


def take_notes(
    rows: list[Row], marks: set[str], body_size: float
) -> tuple[list[Row], list[tuple[str, list[Line]]]]:
    """The other rows, and each note's mark with its lines."""
    notes: list[tuple[str, list[Line]]] = []
    end, below = len(rows), list[Line]()
    for at in range(len(rows) - 1, 0, -1):
        pieces = [item for item in rows[at] if isinstance(item, Line) and not item.bold]
        if len(pieces) < len(rows[at]):
            break
        line = joined(pieces)
        if line.size > min([body_size, *(other.size for other in below)]) + 0.1:
            break
        mark = _MARK.match(line.text)
        is_raised = line.runs[0].script == "super"
        if mark and mark[1] in marks and (is_raised or line.size < 0.95 * body_size or not mark[2]):
            notes.append((mark[1], [Line(line.glyphs[len(mark[1]) :]), *below]))
            end, below = at, []
        elif len(below) > _LONGEST_NOTE:
            break
        else:
            below.insert(0, line)
    return rows[:end], notes[::-1]
