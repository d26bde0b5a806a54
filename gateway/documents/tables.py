"""Reads a table by row and header, whether it is Markdown's or a CSV file."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gateway.computing import paced
from gateway.documents.builder import Scope
from gateway.documents.inline import words_seen
from gateway.documents.prose import Prose
from gateway.text.extractor import Extractor, Field, Line, Name
from gateway.text.names import name_key
from gateway.text.sentences import LONGEST_SENTENCE, Span, pieces

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_DELIMITERS = ",;\t|"
_SAMPLED_ROWS, _SAMPLED_COLUMNS = 20, 12
_LONGEST_REMARK = 6
_NAME_HEADERS = ("name", "fullname")
_SOURCE_HEADERS, _TARGET_HEADERS = ("from", "source"), ("to", "target")
_TIME_HEADERS = ("date", "when", "month", "year")
_WORDING_HEADERS = ("relation", "relationship")
# The headers of a table that has a field on each row.
_KEY_HEADERS = ("", "key", "field", "property", "attribute")
_VALUE_HEADERS = ("", "value", "values", "detail", "details")


class Cell(NamedTuple):
    start: int
    end: int
    markup: str


class Row(NamedTuple):
    start: int
    end: int
    cells: list[Cell]


def read_table(prose: Prose, rows: Sequence[Row], scope: Scope) -> None:
    """The first row is the header."""
    extractor = prose.builder.extractor
    lines = [[prose.inline.line(cell.markup) for cell in row.cells] for row in rows]
    scope = replace(scope, field=None, lead_in=None)
    if _holds_fields(prose, lines):
        _read_by_column(prose, rows, lines, scope)
        return
    _add_row(prose, rows[0], lines[0], scope)
    labels = [line.text for line in lines[0]]
    fields = [extractor.field(label) or _any_header(extractor, label) for label in labels]
    keys = [name_key(label) for label in labels]
    doubtful = {at for at, line in enumerate(lines[0]) if extractor.heading(line).tentative}
    columns = _subject_columns(prose, lines, keys, fields)
    # In a list of links, one column words what the row's subject is to another.
    wording = next((keys.index(key) for key in _WORDING_HEADERS if key in keys), None)
    target = next((keys.index(key) for key in _TARGET_HEADERS if key in keys), None)
    scope = replace(scope, section=(*scope.section, " | ".join(labels)))
    for row, cells in zip(rows[1:], lines[1:], strict=True):
        subject = _subject(prose, [cells[at] for at in columns if at < len(cells)])
        # Without a subject of its own, a row says nothing of the document's.
        within = scope.about(subject) if subject else replace(scope, subjects=())
        if not _add_row(prose, row, cells, within):
            continue
        prose.builder.add_names([subject] if subject else [])
        prose.set_subjects(within)
        struck = any(cells[at].struck for at in columns if at < len(cells))
        if struck or any(_calls_off(extractor, cell.text) for cell in cells):
            within = replace(within, tentative=True)
        elif subject and scope.subject and _is_quotable(row):
            prose.builder.add_weak_link(scope.subject, subject, Span(row.start, row.end))
        for place, (cell, field) in enumerate(zip(cells, fields, strict=False)):
            if place == target and keys[0] in _SOURCE_HEADERS:
                said = cells[wording].text if wording is not None and wording < len(cells) else ""
                field = Field(said.replace("_", " ").lower() or "points to", relational=True)
            if (place not in columns or subject is None) and not (place == wording and target):
                under = replace(within, tentative=True) if place in doubtful else within
                _read_cell(prose, row, place, cell, field, under)


def _calls_off(extractor: Extractor, cell: str) -> bool:
    """As "Planned" and "not yet" do. A description may begin with any word."""
    return cell.count(" ") < _LONGEST_REMARK and extractor.casts_doubt(cell)


def _read_by_column(
    prose: Prose, rows: Sequence[Row], lines: list[list[Line]], scope: Scope
) -> None:
    """Each row is a field: of the table's own subject, or of the one at the head of each column."""
    extractor = prose.builder.extractor
    heads = [_subject(prose, [cell]) for cell in lines[0]] if len(lines[0]) > 2 else []
    for row, cells in zip(rows, lines, strict=True):
        within = replace(scope, sums_up=extractor.heading(cells[0]).sums_up)
        if not _add_row(prose, row, cells, within):
            continue
        field = extractor.field(cells[0].text.rstrip(":"))
        for place, cell in enumerate(cells[1 : len(heads) or 2], 1):
            if head := heads and heads[place]:
                prose.builder.add_names([head])
                about = replace(within.about(head), section=(*scope.section, head.label))
                _read_cell(prose, row, place, cell, field, about)
            elif not heads:
                _read_cell(prose, row, place, cell, field, within)


def csv_rows(text: str, suffix: str) -> list[Row]:
    """From the header on. Raises `ValueError` if the text is no table."""
    lines = list(_LINE.finditer(text))
    sample = [line[0] for line in lines[:_SAMPLED_ROWS]]
    delimiter = "\t" if suffix == ".tsv" else max(_DELIMITERS, key=lambda d: _columns(sample, d))
    try:
        rows = [row for row in _parsed(text, lines, delimiter) if any(c.markup for c in row.cells)]
    except csv.Error as error:
        raise ValueError(str(error)) from None
    filled = [sum(bool(cell.markup) for cell in row.cells) for row in rows[:_SAMPLED_ROWS]]
    if max(filled, default=0) < 2:
        raise ValueError("it has one column")
    # A spreadsheet may have a title above its header.
    return rows[next(place for place, count in enumerate(filled) if count > max(filled) / 2) :]


def _columns(sample: list[str], delimiter: str) -> tuple[int, int]:
    """On how many lines the delimiter gives one number of columns, and that number."""
    try:
        widths = [len(row) for row in csv.reader(sample, delimiter=delimiter) if len(row) > 1]
    except csv.Error:
        return 0, 0
    return max(((widths.count(width), width) for width in widths), default=(0, 0))


def _parsed(text: str, lines: list[re.Match[str]], delimiter: str) -> Iterator[Row]:
    reader = csv.reader((line[0] for line in lines), delimiter=delimiter, skipinitialspace=True)
    first = 0
    for values in paced(reader):
        start, end = lines[first].start(), lines[reader.line_num - 1].end()
        first = reader.line_num
        yield located(text, start, end, [value.strip() for value in values])


def located(text: str, start: int, end: int, cells: list[str]) -> Row:
    """A cell that is not in the text as it stands, being escaped there, gets no length."""
    found, position = [], start
    for markup in cells:
        place = text.find(markup, position, end)
        position = place + len(markup) if place >= 0 else position
        found.append(Cell(place if place >= 0 else position, position, markup))
    written = text[start:end]
    return Row(end - len(written.lstrip()), start + len(written.rstrip()), found)


def _any_header(extractor: Extractor, header: str) -> Field | None:
    """A header that is too long to be a label still says that the row has what is under it."""
    bare, _, aside = (part.strip() for part in header.partition("("))
    if extractor.casts_doubt(aside):
        return None
    return extractor.field(bare) or (Field("has") if " " in bare else None)


def _holds_fields(prose: Prose, lines: list[list[Line]]) -> bool:
    header = [cell.text.lower() for cell in lines[0]]
    if len(header) < 2 or (len(header) > 2 and header[0] not in _KEY_HEADERS):
        return False
    if (
        len(header) == 2
        and header[1] in _VALUE_HEADERS
        and (header[0] in _KEY_HEADERS or not header[1])
    ):
        return True
    fields = [prose.builder.extractor.field(row[0].text.rstrip(":")) for row in paced(lines[1:])]
    return 2 * sum(bool(field and field.relational) for field in fields) >= max(len(fields), 1)


def _subject_columns(
    prose: Prose, lines: list[list[Line]], keys: list[str], fields: list[Field | None]
) -> list[int]:
    """Of those that are mostly names: one headed "Name", then "Service" or the like, then any."""
    if "firstname" in keys and "lastname" in keys:
        return [keys.index("firstname"), keys.index("lastname")]
    sample = lines[1 : _SAMPLED_ROWS + 1]
    named = [
        column
        for column, key in enumerate(keys[:_SAMPLED_COLUMNS])
        if not key.startswith(_TIME_HEADERS)
        if 2 * sum(_subject(prose, row[column : column + 1]) is not None for row in sample)
        > len(sample)
    ]
    is_kind = prose.builder.extractor.is_kind

    def rank(column: int) -> tuple[bool, bool, bool]:
        field = fields[column]
        relational = bool(field and field.relational)
        return keys[column] not in _NAME_HEADERS, not is_kind(keys[column]), relational

    best = min(named, key=rank, default=None)
    if not best:
        return named[:1]
    # A row is not about whoever is named beside its event, nor about a value that many share.
    cells = [row[best].text for row in sample if best < len(row)]
    *is_no_key, relational = rank(best)
    return [] if all(is_no_key) and (relational or 3 * len(set(cells)) < 2 * len(cells)) else [best]


def _subject(prose: Prose, cells: list[Line]) -> Name | None:
    if not cells:
        return None
    text = " ".join(cell.text for cell in cells)
    return prose.subject_named(cells[0]._replace(text=text), sure=True)


def _add_row(prose: Prose, row: Row, cells: list[Line], scope: Scope) -> bool:
    """False if it is empty. A row that is too long to quote is added cell by cell."""
    seen = " | ".join(map(words_seen, cells))
    if not any(map(str.isalnum, seen)):
        return False
    end = row.end if _is_quotable(row) else min(row.cells[0].end, row.start + LONGEST_SENTENCE)
    span = Span(row.start, max(end, row.start + 1))
    prose.builder.add_sentence("record", scope, span, seen if _is_quotable(row) else cells[0].text)
    return True


def _is_quotable(row: Row) -> bool:
    return row.end - row.start <= LONGEST_SENTENCE


def _read_cell(
    prose: Prose, row: Row, place: int, line: Line, field: Field | None, scope: Scope
) -> None:
    builder, cell = prose.builder, row.cells[place]
    if not _is_quotable(row) and scope.subject:
        scope = replace(scope, section=(*scope.section, scope.subject.label))

    def quoted(span: Span, seen: Line) -> Span:
        if _is_quotable(row):
            return Span(row.start, row.end)
        builder.add_sentence("record", scope, span, words_seen(seen))
        builder.add_names(scope.subjects[-1:])
        return span

    whole = list(pieces(builder.text, cell.start, cell.end))
    if field and builder.extractor.values(line, plain=field.relational):
        if _is_quotable(row) or len(whole) == 1:
            prose.field(field, line, quoted((whole or [Span(0, 0)])[0], line), scope)
    elif whole:
        for span, sentence in prose.sentences(cell.start, cell.end):
            prose.sentence(sentence, quoted(span, sentence), scope)
    elif line.text and _is_quotable(row):
        prose.sentence(line, Span(row.start, row.end), scope)
