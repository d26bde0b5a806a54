"""A workbook's sheets, each as the tables that a person sees in it."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from xml.etree.ElementTree import Element

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH
from openpyxl.utils.escape import unescape

from gateway.documents.files.blocks import Block, Heading, Paragraph
from gateway.documents.files.grids import Cell, read_grid
from gateway.documents.files.office.drawings import read_text_boxes
from gateway.documents.files.office.numbers import shown_number
from gateway.documents.files.office.package import Package, is_on, is_set, value
from gateway.documents.files.runs import Run, Script, escaped, inline

Rows = dict[int, dict[int, Cell]]

_SCRIPTS: dict[str, Script] = {"superscript": "super", "subscript": "sub"}
_NUMBER = re.compile(r"\W{0,2}\d")
# These numbers stand for the short dates of East Asian locales.
_LOCAL_DATES = dict.fromkeys((*range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd")


def read_xlsx(data: bytes, warnings: list[str]) -> list[Block]:
    """openpyxl's own reader refuses Strict files, and streams no hidden rows or merged cells."""
    package = Package(data)
    workbook, relations = package.part(package.main), package.relations(package.main)
    reader = _Reader(package, workbook)
    blocks: list[Block] = []
    for sheet in workbook.findall("sheets/sheet"):
        kind, name = relations[sheet.get("r:id", "")]
        if sheet.get("state", "visible") != "visible":
            reader.hidden.add("sheets")
        elif kind == "worksheet" and (content := reader.sheet(name)):
            blocks += [Heading(2, escaped(sheet.get("name", ""))), *content]
    if reader.hidden:
        warnings.append(f"What is hidden was left out: {', '.join(sorted(reader.hidden))}.")
    if reader.has_errors:
        warnings.append("Cells that show an error, such as #N/A, were left empty.")
    if reader.has_bare_formulas:
        warnings.append(
            "Some formulas have no saved result, and are given as written; "
            "save the file in a spreadsheet program to calculate them."
        )
    return blocks


class _Reader:
    def __init__(self, package: Package, workbook: Element) -> None:
        self._package = package
        self._strings = package.related_part(package.main, "sharedStrings").findall("si")
        is_1904 = any(is_on(one.get("date1904")) for one in workbook.findall("workbookPr"))
        self._epoch = MAC_EPOCH if is_1904 else WINDOWS_EPOCH
        # A program that cannot calculate saves 0 for each formula, and leaves the work to Excel.
        self._is_uncalculated = any(
            is_on(one.get("fullCalcOnLoad")) for one in workbook.findall("calcPr")
        )
        styles = package.related_part(package.main, "styles")
        codes = {**_LOCAL_DATES, **BUILTIN_FORMATS} | {
            int(one.get("numFmtId", 0)): one.get("formatCode", "")
            for one in styles.findall("numFmts/numFmt")
        }
        fonts = dict(enumerate(styles.findall("fonts/font")))
        self._formats = {
            at: (codes.get(int(one.get("numFmtId", 0)), ""), fonts.get(int(one.get("fontId", 0))))
            for at, one in enumerate(styles.findall("cellXfs/xf"))
        }
        self.hidden: set[str] = set()
        self.has_bare_formulas = self.has_errors = False

    def sheet(self, name: str) -> list[Block]:
        rows: Rows = {}
        merged: list[str] = []
        hidden_rows, hidden_columns, number = set(), set[int](), 0
        for element in self._package.elements(name):
            if element.tag == "row":
                number = int(element.get("r", number + 1))
                rows[number] = dict(self._cells(element))
                if is_on(element.get("hidden")) or element.get("ht") == "0":
                    hidden_rows.add(number)
                element.clear()
            elif element.tag == "col" and (
                is_on(element.get("hidden")) or element.get("width") == "0"
            ):
                hidden_columns.update(
                    range(int(element.get("min", 0)), int(element.get("max", 0)) + 1)
                )
            elif element.tag == "mergeCell":
                merged.append(element.get("ref", "A1"))
        if any(rows[at] for at in hidden_rows):
            self.hidden.add("rows")
        if any(hidden_columns.intersection(row) for row in rows.values()):
            self.hidden.add("columns")
        for area in merged:
            _merge(rows, area)
        shown = [at for at in sorted(rows) if at not in hidden_rows]
        # Closing up the hidden rows keeps them from parting a table in two.
        skipped = {at: count for count, at in enumerate(sorted(rows))}
        ranks = {at: at - skipped[at] + count for count, at in enumerate(shown)}
        cells = {
            ranks[at]: {c: cell for c, cell in rows[at].items() if c not in hidden_columns}
            for at in shown
        }
        tables = [
            block for part in _parts(cells) for one in _abreast(part) for block in _table(one)
        ]
        return tables + read_text_boxes(self._package.related_part(name, "drawing"))

    def _cells(self, row: Element) -> Iterator[tuple[int, Cell]]:
        column = 0
        for cell in row.findall("c"):
            column = coordinate_to_tuple(place)[1] if (place := cell.get("r")) else column + 1
            if len(cell) and (text := inline(self._runs(cell))):
                is_bold = is_set(self._formats.get(int(cell.get("s", 0)), ("", None))[1], "b")
                yield column, Cell([Paragraph(text)], is_header=is_bold)

    def _runs(self, cell: Element) -> list[Run]:
        code, font = self._formats.get(int(cell.get("s", 0)), ("", None))
        kind, text = cell.get("t", "n"), cell.findtext("v", "")
        if code == ";;;":  # the format that shows nothing
            return []
        if kind == "inlineStr" or (kind == "s" and text):
            strings = [self._strings[int(text)]] if kind == "s" else cell.findall("is")
            return [
                _run(part.findtext("t", ""), next(part.iterfind("rPr"), font))
                for string in strings
                for part in (string, *string.findall("r"))
            ]
        is_bare = (not text and kind != "str") or (text == "0" and self._is_uncalculated)
        if is_bare and (formula := cell.findtext("f")):
            self.has_bare_formulas = True
            return [_run(f"={formula}", font)._replace(code=True)]
        if kind == "e":
            self.has_errors = True
            return []
        if kind == "b":
            text = "TRUE" if is_on(text) else "FALSE"
        elif kind == "d":
            text = re.sub(r"T00:00:00[.0]*Z?\Z", "", text).replace("T", " ")
        elif kind == "n" and text:
            text = shown_number(float(text), code, self._epoch)
        return [_run(text, font)]


def _run(text: str, font: Element | None) -> Run:
    return Run(unescape(text), is_set(font, "strike"), _SCRIPTS.get(value(font, "vertAlign"), ""))


def _merge(rows: Rows, area: str) -> None:
    left, top, right, bottom = (edge or 1 for edge in range_boundaries(area))
    if cell := rows.get(top, {}).get(left):
        for number in filter(rows.__contains__, range(top, bottom + 1)):
            rows[number] |= dict.fromkeys(range(left, right + 1), cell)


def _parts(rows: Rows) -> list[list[dict[int, Cell]]]:
    """After an empty row, a title or a bold header starts a new table, and other rows go on."""
    parts: list[list[dict[int, Cell]]] = []
    filled = [(number, row) for number, row in rows.items() if row]
    for _, group in groupby(enumerate(filled), lambda one: one[1][0] - one[0]):
        part = [row for _, (_, row) in group]
        first = set(part[0].values())
        is_new = len(first) == 1 or (len(part) > 1 and all(cell.is_header for cell in first))
        if parts and not is_new and _is_like(part[0], parts[-1]):
            parts[-1] += part
        else:
            parts.append(part)
    return parts


def _is_like(row: dict[int, Cell], table: list[dict[int, Cell]]) -> bool:
    """Whether it could be one more row of the table: in its columns, with a number as it has."""
    if len(set(table[-1].values())) == 1 or not row.keys() <= {at for one in table for at in one}:
        return False
    numbers = [at for at, cell in table[-1].items() if _NUMBER.match(cell.text)]
    in_row = [row[at].text for at in numbers if at in row]
    return not in_row or any(re.search(r"\d", text) for text in in_row)


def _abreast(rows: list[dict[int, Cell]]) -> list[list[dict[int, Cell]]]:
    """An empty column parts two tables if each has several columns, and one has more rows."""
    columns = sorted({at for row in rows for at in row})
    for before, edge in pairwise(columns[1:-1]):
        if edge - before == 1:
            continue
        left = [part for row in rows if (part := {at: row[at] for at in row if at < edge})]
        right = [part for row in rows if (part := {at: row[at] for at in row if at >= edge})]
        has_names = all(edge in row for row in right)
        if has_names and len(left) != len(right) and not _NUMBER.match(right[-1][edge].text):
            return [left, *_abreast(right)]
    return [rows]


def _table(rows: list[dict[int, Cell]]) -> list[Block]:
    """A line that stands alone above the header is a title."""
    titles = next((at for at, row in enumerate(rows) if len(set(row.values())) > 1), len(rows))
    if 0 < titles < len(rows) and min(rows[titles - 1]) > min(rows[titles]):
        titles -= len(rows[titles - 1]) > 1  # it heads some of the columns
    blocks = [block for row in rows[:titles] for block in next(iter(row.values())).blocks]
    columns, empty = sorted({at for row in rows[titles:] for at in row}), Cell()
    grid = [[row.get(at, empty) for at in columns] for row in rows[titles:]]
    # Under a header that names every column, a bold row is only stressed.
    if grid and len({cell for cell in grid[0] if cell.is_header}) == len(columns):
        for cell in {cell for row in grid[1:] for cell in row} - {*grid[0]}:
            cell.is_header = False
    return blocks + read_grid(grid)
