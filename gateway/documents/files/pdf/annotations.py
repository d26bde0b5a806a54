"""What lies over a page's own text: form values, typed notes, and marks that strike text out."""

import ctypes
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from gateway.documents.files.pdf.lines import Box, Font, Glyph, Line
from gateway.documents.files.pdf.pages import Page

_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_NO_VALUE = (pdfium.FPDF_FORMFIELD_PUSHBUTTON, pdfium.FPDF_FORMFIELD_SIGNATURE)
_FARTHEST_LABEL = 200  # points
_LONGEST_LABEL = 80
_BLANK = re.compile(r"[_.…]")


class Field(NamedTuple):
    box: Box
    name: str
    value: str
    is_tick: bool = False


def read_annotations(source: Any, page: Page) -> list[Field]:
    """Also strikes the page's glyphs that are marked so."""
    fields = []
    for at in range(pdfium.FPDFPage_GetAnnotCount(source)):
        note = pdfium.FPDFPage_GetAnnot(source, at)
        kind, rect = pdfium.FPDFAnnot_GetSubtype(note), pdfium.FS_RECTF()
        pdfium.FPDFAnnot_GetRect(note, rect)
        box = Box(*page.turn.on_rect(rect.left, rect.bottom, rect.right, rect.top))
        if pdfium.FPDFAnnot_GetFlags(note) & _UNSEEN:
            pass
        elif kind == pdfium.FPDF_ANNOT_STRIKEOUT:
            areas = list(_quads(note, page)) or [box]
            for glyph in page.glyphs:
                glyph.struck |= any(area.holds(*glyph.middle) for area in areas)
        elif kind == pdfium.FPDF_ANNOT_FREETEXT:
            fields.append(Field(box, "", _text(pdfium.FPDFAnnot_GetStringValue, note, b"Contents")))
        elif kind == pdfium.FPDF_ANNOT_WIDGET:
            fields += _widget(source.formenv, note, box)
        pdfium.FPDFPage_CloseAnnot(note)
    return fields


def with_fields(lines: list[Line], fields: list[Field]) -> list[Line]:
    """Each field as `Label: value`, in place of its printed label. With none, it has its name."""
    if not fields:
        return lines
    # Some programs draw a value on the page as well, or a line to write it on.
    lines = [Line(kept) for line in lines if (kept := _outside(line, fields))]
    filled = []
    labels: dict[Box, str] = {}
    for field in sorted(fields, key=lambda one: one.box.top):
        label = _label(field, lines) if field.name else None
        if label:
            lines.remove(label)
        # In a table of fields, only the first row has the labels just above it.
        above = (text for box, text in labels.items() if field.name and _is_under(field.box, box))
        if printed := label.text if label else next(above, ""):
            labels[field.box] = printed
        name = (printed or field.name).rstrip(" :")
        if field.value or label:
            text = f"{name}: {field.value}".strip() if name else field.value
            box = field.box
            glyph = Glyph(text, box.left, box.right, box.top + 10, Font(10))
            if label:
                glyph = replace(label.glyphs[0], text=text, right=label.right, struck=False)
            filled.append(Line([glyph], is_field=True))
    return lines + filled


def _is_under(box: Box, other: Box) -> bool:
    is_aligned = abs(box.left - other.left) < 2 and abs(box.right - other.right) < 2
    return is_aligned and -2 < box.top - other.bottom < (box.bottom - box.top) / 2


def _widget(form: Any, note: Any, box: Box) -> Iterator[Field]:
    if not form:
        name, value = (_text(pdfium.FPDFAnnot_GetStringValue, note, key) for key in (b"T", b"V"))
        yield Field(box, name, value)
        return
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, note)
    name = _text(pdfium.FPDFAnnot_GetFormFieldAlternateName, form, note) or _text(
        pdfium.FPDFAnnot_GetFormFieldName, form, note
    )
    is_secret = pdfium.FPDFAnnot_GetFormFieldFlags(form, note) & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD
    if kind in _TICKED:
        yield Field(box, name, "yes" if pdfium.FPDFAnnot_IsChecked(form, note) else "no", True)
    elif kind not in _NO_VALUE and not is_secret:
        chosen = [
            _text(pdfium.FPDFAnnot_GetOptionLabel, form, note, at)
            for at in range(pdfium.FPDFAnnot_GetOptionCount(form, note))
            if pdfium.FPDFAnnot_IsOptionSelected(form, note, at)
        ]
        value = ", ".join(chosen) or _text(pdfium.FPDFAnnot_GetFormFieldValue, form, note)
        yield Field(box, name, value)


def _quads(note: Any, page: Page) -> Iterator[Box]:
    quad = pdfium.FS_QUADPOINTSF()
    for at in range(pdfium.FPDFAnnot_CountAttachmentPoints(note)):
        pdfium.FPDFAnnot_GetAttachmentPoints(note, at, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield Box(*page.turn.on_rect(min(xs), min(ys), max(xs), max(ys)))


def _text(get: Callable[..., int], *arguments: Any) -> str:
    size = get(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    get(*arguments, buffer, size)
    return " ".join(bytes(buffer).decode("utf-16-le", errors="replace").rstrip("\0").split())


def _outside(line: Line, fields: list[Field]) -> list[Glyph]:
    return [
        glyph
        for glyph in line.glyphs
        if not any(
            field.box.holds(*glyph.middle)
            and (_BLANK.match(glyph.text) or line.text == field.value)
            for field in fields
        )
    ]


def _label(field: Field, lines: list[Line]) -> Line | None:
    """The nearest text before the field, or after a tick box; or else the text just above it."""
    box, short = field.box, [line for line in lines if len(line.text) <= _LONGEST_LABEL]
    level = [line for line in short if box.top - 2 <= line.y - 0.3 * line.size <= box.bottom + 2]
    gaps = [(box.left - line.right, line) for line in level if line.left < box.left]
    if field.is_tick:
        gaps += [(line.left - box.right, line) for line in level if line.left >= box.left]
    gaps = [(gap, line) for gap, line in gaps if gap < _FARTHEST_LABEL] or [
        (box.top - line.y, line)
        for line in short
        if -2 <= box.top - line.y <= line.size and abs(line.left - box.left) < line.size
    ]
    return min(gaps, key=lambda one: one[0])[1] if gaps else None
