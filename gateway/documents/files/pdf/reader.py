"""A PDF as it would read if it had never been cut into pages."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from gateway.documents.files.blocks import Block, Paragraph, footnote
from gateway.documents.files.formats import Unreadable
from gateway.documents.files.pdf.annotations import Field, read_annotations, with_fields
from gateway.documents.files.pdf.columns import columns_of, with_tables
from gateway.documents.files.pdf.flow import Column, Flow, usual_type
from gateway.documents.files.pdf.footnotes import marks_in, take_notes
from gateway.documents.files.pdf.hyphens import Hyphens
from gateway.documents.files.pdf.lines import Glyph, Line, Row, lines_of, rows_of
from gateway.documents.files.pdf.pages import Page, read_page
from gateway.documents.files.pdf.ruled_tables import take_tables
from gateway.documents.files.pdf.running import MARGIN, without_running
from gateway.documents.files.runs import escaped

_REFUSALS = {
    pdfium.FPDF_ERR_PASSWORD: "it is a PDF that needs a password",
    pdfium.FPDF_ERR_SECURITY: "it is a PDF that is locked by a certificate or by rights management",
}
# TeX draws an accent as a glyph of its own.
_ACCENTS = dict(zip("´`¨ˆ˜ˇ¸˚", "\u0301\u0300\u0308\u0302\u0303\u030c\u0327\u030a", strict=True))
_NAMED_PAGES = 10


def read_pdf(data: bytes, warnings: list[str]) -> list[Block]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise Unreadable(_REFUSALS.get(error.err_code, "it is damaged, or not a PDF")) from None
    with document:
        if document.get_formtype() == pdfium.FORMTYPE_XFA_FULL:
            raise Unreadable("it is an XFA form, which only Adobe Reader shows; print it to PDF")
        document.init_forms()
        gaps: dict[str, list[int]] = {}
        pages = list(_pages(document, gaps))
    blocks = _blocks(pages)
    if not blocks:
        cause = next(iter(gaps), "no text layer; a scan needs OCR first")
        raise Unreadable(f"it is a PDF with {cause}")
    for cause, numbers in gaps.items():
        named = ", ".join(map(str, numbers[:_NAMED_PAGES])) + ", …" * (len(numbers) > _NAMED_PAGES)
        subject = f"Page {named} was" if len(numbers) == 1 else f"Pages {named} were"
        warnings.append(f"{subject} left out, for {cause.replace('no text', 'having no text')}.")
    return blocks


def _pages(document: Any, gaps: dict[str, list[int]]) -> Iterator[tuple[Page, list[Field]]]:
    """Notes in `gaps` the numbers of the pages that cannot be read, by the cause."""
    for at in range(len(document)):
        try:
            source = document[at]
            page = read_page(source)
            fields = read_annotations(source, page)
            source.close()
        except pypdfium2.PdfiumError:
            gaps.setdefault("damage", []).append(at + 1)
            continue
        unknown = sum(
            unicodedata.category(g.text[0]) in ("Cc", "Co") or g.text == "\ufffd"
            for g in page.glyphs
        )
        if 3 * unknown > len(page.glyphs):
            gaps.setdefault("fonts that name no letters; it needs OCR first", []).append(at + 1)
        elif page.has_pictures and not fields and not any(g.text.isalpha() for g in page.glyphs):
            gaps.setdefault("no text layer; a scan needs OCR first", []).append(at + 1)
        else:
            yield replace(page, glyphs=_accented(page.glyphs)), fields


def _accented(glyphs: list[Glyph]) -> list[Glyph]:
    for at, glyph in enumerate(glyphs):
        if glyph.text in _ACCENTS:
            neighbours = (glyphs[to] for to in (at + 1, at - 1) if 0 <= to < len(glyphs))
            for letter in neighbours:
                if letter.text.isalpha() and letter.left < glyph.middle[0] < letter.right:
                    letter.text = letter.text.replace("ı", "i") + _ACCENTS[glyph.text]
                    letter.after_space = min(glyph, letter, key=glyphs.index).after_space
                    glyph.text = ""
                    break
    return [glyph for glyph in glyphs if glyph.text not in ("", "\ufffd")]


def _blocks(pages: list[tuple[Page, list[Field]]]) -> list[Block]:
    lines = [lines_of(page.glyphs) for page, _ in pages]
    inside = [
        [line for line in found if MARGIN < line.y / page.height < 1 - MARGIN]
        for (page, _), found in zip(pages, lines, strict=True)
    ]
    usual = usual_type(inside if any(inside) else lines)
    flow = Flow(usual, Hyphens(line.text for page in lines for line in page))
    laid_out = []
    for (page, fields), found in zip(pages, lines, strict=True):
        # A form's boxes are no table: its fields are paired with their labels instead.
        rest, tables = take_tables(page.glyphs, [] if fields else page.rules, flow.cell)
        found = with_fields(lines_of(rest) if tables else found, fields)
        laid_out.append((rows_of([*found, *tables]), page.height))
    columns, notes = [], []
    for number, rows in enumerate(without_running(laid_out, usual.size)):
        parts, marks = columns_of(rows), marks_in(rows)
        for whole in parts:
            part, at_foot = take_notes(whole, marks, usual.size)
            notes += [footnote(mark, flow.cell(note)) for mark, note in at_foot]
            right = _right_edge(part, pages[number][0].width if len(parts) == 1 else 0)
            columns.append(Column(list(with_tables(part, flow.cell)), right, number))
    asides = dict.fromkeys(escaped(page.sideways) for page, _ in pages if page.sideways)
    return [*flow.blocks(columns), *notes, *map(Paragraph, asides)]


def _right_edge(rows: list[Row], page_width: float) -> float:
    """A page of short lines does not show its margin, which is then taken to be like the left."""
    lines = [item for row in rows for item in row if isinstance(item, Line)]
    ends = sorted(line.right for line in lines) or [0]
    right = ends[-1 - len(ends) // 15]  # a few lines may overrun
    left = min((line.left for line in lines), default=0)
    return page_width - left if right < 0.6 * page_width else right
