"""What PDFium finds on a page: the glyphs that can be seen, and the rules that are drawn."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from gateway.documents.files.pdf.drawn import with_bullets, with_fractions
from gateway.documents.files.pdf.lines import Box, Font, Glyph

_THIN, _LARGEST_DOT = 2.5, 8  # points
_WHITE = 250
_LINE_END_HYPHEN = (0x02, 0xFFFE)
_BOLD = re.compile(r"bold|black|heavy|demi|medi\b|cmbx|sfbx|cmb\d|[.-]B[dI]?\b", re.IGNORECASE)
_FIXED = re.compile(r"courier|mono(?!type)|consol|menlo|cmtt|sftt|nimbusmon", re.IGNORECASE)
_MOST_SEGMENTS = 5000
# A font may have raised and lowered digits of its own. In ems, from the baseline:
_RAISED_FOOT, _LOWERED_HEAD = 0.2, 0.36
_SCRIPT_SIZE = 0.7


@dataclass
class Page:
    width: float
    height: float
    glyphs: list[Glyph]
    sideways: str  # text that runs across the rest
    rules: list[Box]
    has_pictures: bool
    turn: pypdfium2.PdfMatrix  # from the file's coordinates to ours


class _Pen(NamedTuple):
    """What the glyphs of one text object share."""

    font: Font
    angle: int
    is_white: bool
    is_unpainted: bool


def read_page(page: Any) -> Page:
    drawn = list(_characters(page.get_textpage()))
    angles = Counter(pen.angle for _, pen, *_ in drawn if pen.angle % 90 == 0)
    angle = angles.most_common(1)[0][0] if angles else 0
    turn = pypdfium2.PdfMatrix().rotate(angle).scale(1, -1)
    edges = Box(*turn.on_rect(*page.get_bbox()))
    turn = turn.translate(-edges.left, -edges.top)
    sheet = Box(0, 0, edges.right - edges.left, edges.bottom - edges.top)
    rules, dots, grounds, has_pictures = _graphics(page, turn)
    # A scan's recognised text is not painted, and is all that there is to read.
    is_scan = has_pictures and 2 * sum(pen.is_unpainted for _, pen, *_ in drawn) > len(drawn)
    glyphs, sideways = [], ""
    for text, pen, after_space, origin, corners in drawn:
        if pen.is_unpainted and not is_scan:
            continue
        if pen.angle != angle:  # at a slant, it is a watermark
            sideways += " " * after_space + text if pen.angle % 90 == 0 else ""
            continue
        (left, _), (right, _) = sorted((turn.on_point(*corners[:2]), turn.on_point(*corners[2:])))
        glyph = Glyph(text, left, right, turn.on_point(*origin)[1], pen.font, after_space)
        is_lost = pen.is_white and not any(ground.holds(*glyph.middle) for ground in grounds)
        if sheet.holds(*glyph.middle) and not is_lost:
            glyphs.append(glyph)
    glyphs, rules = with_fractions(with_bullets(glyphs, dots), rules)
    strokes = _strike(glyphs, rules)
    rules = [rule for rule in rules if rule not in strokes]
    return Page(sheet.right, sheet.bottom, glyphs, sideways, rules, has_pictures, turn)


def _characters(text_page: Any) -> Iterator[tuple[str, _Pen, bool, Any, Any]]:
    handle, pens = text_page.raw, dict[int, _Pen]()
    x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
    after_space = False
    for at in range(text_page.count_chars()):
        code = pdfium.FPDFText_GetUnicode(handle, at)
        if 0xDC00 <= code < 0xE000:  # the second half of a pair
            continue
        if 0xD800 <= code < 0xDC00:
            code = (
                0x10000 + ((code & 0x3FF) << 10) + pdfium.FPDFText_GetUnicode(handle, at + 1) % 1024
            )
        text = _text(code)
        owner = None if text.isspace() else pdfium.FPDFText_GetTextObject(handle, at)
        if not owner:
            after_space = after_space or text not in "\r\n"
            continue
        if (key := ctypes.addressof(owner.contents)) not in pens:
            pens[key] = _pen(handle, at, owner)
        pdfium.FPDFText_GetCharOrigin(handle, at, x, y)
        pdfium.FPDFText_GetLooseCharBox(handle, at, box)
        corners = box.left, box.bottom, box.right, box.top
        pen, shift = pens[key], 0.0
        if text.isdecimal() and pen.angle == 0 and not pen.is_unpainted:
            _, foot, _, head = text_page.get_charbox(at)
            if shift := _shift(foot - y.value, head - y.value, pen.font.size):
                pen = pen._replace(font=pen.font._replace(size=_SCRIPT_SIZE * pen.font.size))
        yield text, pen, after_space, (x.value, y.value + shift), corners
        after_space = False


def _text(code: int) -> str:
    if code in _LINE_END_HYPHEN:
        return "-"
    text = chr(code) if 0 < code < 0x110000 else "\ufffd"
    # An equation's italic and bold letters have codes of their own.
    return unicodedata.normalize("NFKC", text) if 0x1D400 <= code < 0x1D800 else text


def _shift(foot: float, head: float, size: float) -> float:
    """How far a digit's ink is from where it would usually be, or 0."""
    is_raised = foot > _RAISED_FOOT * size
    is_lowered = foot < -0.05 * size and 0 < head < _LOWERED_HEAD * size
    return foot if is_raised or is_lowered else 0


def _pen(handle: Any, at: int, owner: Any) -> _Pen:
    matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(200)
    pdfium.FPDFText_GetMatrix(handle, at, matrix)
    pdfium.FPDFText_GetFontInfo(handle, at, name, len(name), None)
    family = name.value.decode("latin-1")
    size = abs(pdfium.FPDFText_GetFontSize(handle, at)) * math.hypot(matrix.c, matrix.d)
    marks = (
        _mark_name(pdfium.FPDFPageObj_GetMark(owner, number))
        for number in range(pdfium.FPDFPageObj_CountMarks(owner))
    )
    font = Font(
        max(round(size, 1), 1),
        bool(_BOLD.search(family)),
        bool(_FIXED.search(family)),
        "Artifact" in marks,
    )
    mode = pdfium.FPDFTextObj_GetTextRenderMode(owner)
    *colour, alpha = _fill(owner)
    is_filled = mode == pdfium.FPDF_TEXTRENDERMODE_FILL
    degrees = math.degrees(math.atan2(matrix.b, matrix.a))
    return _Pen(
        font,
        round(degrees / 15) * 15 % 360,
        is_filled and min(colour) >= _WHITE,
        mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE or (is_filled and alpha == 0),
    )


def _mark_name(mark: Any) -> str:
    name, size = (ctypes.c_ushort * 64)(), ctypes.c_ulong()
    pdfium.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), size)
    return bytes(name).decode("utf-16-le", errors="replace").partition("\0")[0]


def _fill(shape: Any) -> list[int]:
    channels = [ctypes.c_uint() for _ in range(4)]
    is_known = pdfium.FPDFPageObj_GetFillColor(shape, *channels)
    return [channel.value for channel in channels] if is_known else [0, 0, 0, 255]


def _graphics(page: Any, turn: Any) -> tuple[list[Box], list[Box], list[Box], bool]:
    """The rules, the dots, where white text would show, and whether there is a picture."""
    rules: list[Box] = []
    dots: list[Box] = []
    grounds: list[Box] = []
    has_pictures, outer = False, [turn]
    for shape in page.get_objects():
        del outer[shape.level + 1 :]
        if shape.type == pdfium.FPDF_PAGEOBJ_FORM:
            outer.append(shape.get_matrix().multiply(outer[-1]))
        elif shape.type in (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_SHADING):
            has_pictures = True
            grounds.append(Box(*outer[-1].on_rect(*shape.get_bounds())))
        elif shape.type == pdfium.FPDF_PAGEOBJ_PATH:
            filled, stroked = ctypes.c_int(), ctypes.c_int()
            pdfium.FPDFPath_GetDrawMode(shape, filled, stroked)
            is_painted = filled.value and min(_fill(shape)[:3]) < _WHITE
            for points in _outlines(shape, shape.get_matrix().multiply(outer[-1])):
                box = _around(points)
                if (is_painted or stroked.value) and _is_dot(box):
                    dots.append(box)
                elif is_painted:
                    (rules if _is_thin(box) else grounds).append(box)
                if stroked.value and not _is_dot(box):
                    rules += filter(_is_thin, map(_around, pairwise(points)))
    return rules, dots, grounds, has_pictures


def _outlines(path: Any, matrix: Any) -> list[list[tuple[float, float]]]:
    outlines: list[list[tuple[float, float]]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for at in range(min(pdfium.FPDFPath_CountSegments(path), _MOST_SEGMENTS)):
        segment = pdfium.FPDFPath_GetPathSegment(path, at)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if not outlines or pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_MOVETO:
            outlines.append([])
        outlines[-1].append(matrix.on_point(x.value, y.value))
    return outlines


def _around(points: Any) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _is_dot(box: Box) -> bool:
    short, long = sorted((box.right - box.left, box.bottom - box.top))
    return _THIN < long < min(1.2 * short, _LARGEST_DOT)


def _is_thin(box: Box) -> bool:
    short, long = sorted((box.right - box.left, box.bottom - box.top))
    return short <= _THIN < long


def _strike(glyphs: list[Glyph], rules: list[Box]) -> set[Box]:
    """A rule through the middle of the small letters strikes them out. Gives those rules."""
    strokes = set()
    level: dict[int, list[Box]] = {}
    for rule in rules:
        if rule.bottom - rule.top <= _THIN:
            level.setdefault(round((rule.top + rule.bottom) / 2), []).append(rule)
    for glyph in glyphs if level else ():
        size, (x, _) = glyph.font.size, glyph.middle
        heights = range(round(glyph.y - 0.45 * size), round(glyph.y - 0.18 * size) + 1)
        through = [r for y in heights for r in level.get(y, ()) if r.left <= x <= r.right]
        glyph.struck = bool(through)
        strokes.update(through)
    return strokes
