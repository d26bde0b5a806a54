"""A Word document's body and notes, as they read with every tracked change accepted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from xml.etree.ElementTree import Element

from gateway.documents.files.blocks import Block, Code, Heading, Paragraph, footnote, paragraph
from gateway.documents.files.equations import office_math
from gateway.documents.files.formats import Unreadable
from gateway.documents.files.grids import Cell, has_columns, read_grid
from gateway.documents.files.html import read_html
from gateway.documents.files.office.drawings import read_drawing
from gateway.documents.files.office.package import Package, chosen, is_set, value
from gateway.documents.files.office.word_styles import Styles, is_any_set
from gateway.documents.files.runs import Run, Script, inline, runs_on

_CHARACTERS = {"tab": "\t", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted or moved-away text, properties, and the pronunciation above a word.
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "rt"}
_SCRIPTS: dict[str, Script] = {"superscript": "super", "subscript": "sub"}
_LINK_FIELD = re.compile(r'\s*HYPERLINK\s+"([^"]+)"')
_TITLE = re.compile(r"[^\n~]{1,80}(?<![.,;!])")
_CODE_STYLES = ("source code", "html preformatted", "preformatted text", "code", "macro")
# Wingdings' boxes and ticks, and the signs of the Symbol font, by their place in the font.
_SYMBOLS = {
    "wingdings": dict(zip(b"\x6f\xa8\xfe\xfd\xfc\xfb\xe0\xe8\xdf", "☐☐☒☒✓✗→→←", strict=True)),
    "symbol": {
        **dict(enumerate("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", ord("A"))),
        **dict(enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ", ord("a"))),
        **{code: chr(code) for code in b" !#%&()+,-./0123456789:;<=>?[]"},
        **dict(
            zip(b"\xa3\xb3\xb1\xb4\xb8\xb0\xb9\xbb\xae\xac\xa5\xb7", "≤≥±×÷°≠≈→←∞•", strict=True)
        ),
    },
}


_PAGE_BREAK = Paragraph("")


@dataclass(frozen=True)
class _Tabbed(Paragraph):
    """It may be a row of a table that was typed with tabs."""

    cells: Sequence[str] = ()


def read_docx(data: bytes, warnings: list[str]) -> list[Block]:
    reader = _Reader(Package(data), warnings)
    blocks = reader.read()
    if not blocks and reader.has_pictures:
        raise Unreadable("it holds only pictures; a scan needs OCR first")
    if any(isinstance(block, Heading) and block.level == 0 for block in blocks):
        return [replace(b, level=b.level + 1) if isinstance(b, Heading) else b for b in blocks]
    return blocks


class _Reader:
    def __init__(self, package: Package, warnings: list[str]) -> None:
        self._package, self._warnings, self._main = package, warnings, package.main
        self._styles = Styles(
            package.related_part(self._main, "styles"),
            package.related_part(self._main, "numbering"),
        )
        self._relations = package.relations(self._main)
        self._cited: dict[tuple[str, str | None], str] = {}  # each note's label
        self._boxes: list[Block] = []  # what floats beside the paragraph being read
        self._fields: list[bool] = []  # whether each open field has come to its result
        self._level = 0  # of the last heading that has a style
        self._link = ""  # where the open field leads
        self.has_pictures = bool(package.related(self._main, "image"))

    def read(self) -> list[Block]:
        (body,) = self._package.part(self._main).findall("body")
        blocks = self._blocks(body)
        for kind in ("footnote", "endnote"):
            for name in self._package.related(self._main, f"{kind}s"):
                self._relations = self._package.relations(name)
                for note in self._package.part(name):
                    if label := self._cited.get((kind, note.get("id"))):
                        blocks.append(footnote(label, self._blocks(note)))
        return blocks

    def _blocks(self, parent: Element) -> list[Block]:
        outer, self._boxes = self._boxes, []
        blocks: list[Block] = []
        runs: list[Run] = []
        elements = list(_shown(parent, ("p", "tbl", "altChunk")))
        for element, following in zip(elements, [*elements[1:], None], strict=False):
            if element.tag != "p":
                blocks += self._table(element) if element.tag == "tbl" else self._chunk(element)
                continue
            styles = self._styles.of_paragraph(element.find("pPr"))
            runs += self._runs(element, styles, Run(""))
            # Where the mark that ends a paragraph is deleted, the next one continues it.
            if following is not None and following.tag == "p" and _has_no_end(element):
                continue
            own = self._paragraph(element, styles, runs)
            for block in (*_with_breaks(element, own), *self._boxes):
                if blocks and isinstance(block, Code) and isinstance(blocks[-1], Code):
                    blocks[-1] = Code(f"{blocks[-1].text}\n{block.text}")
                else:
                    blocks.append(block)
            runs, self._boxes = [], []
        self._boxes = outer
        return _with_tables(_across_pages(blocks))

    def _paragraph(self, element: Element, styles: list[Element], runs: list[Run]) -> list[Block]:
        name = value(styles[0], "name").lower() if styles else ""
        if name in _CODE_STYLES:
            return [Code("".join(run.text for run in runs if not run.struck))]
        # A table of contents only repeats the headings, with their page numbers.
        if not (text := inline(runs)) or (name.startswith("toc ") and name[4:].isdecimal()):
            return []
        if (level := self._styles.heading_level(element, styles)) is not None:
            self._level = level
            return [Heading(level, text)]
        depth, marker = self._styles.list_item(element, styles)
        if depth:
            return [Paragraph(text, depth, marker)]
        if _TITLE.fullmatch(text) and self._styles.looks_like_a_heading(element, styles):
            return [Heading(self._level + 1, text)]
        if len(cells := _cells(runs)) > 1:
            return [_Tabbed(text, cells=cells)]
        return [paragraph(text)]

    def _runs(self, parent: Element, styles: list[Element], form: Run) -> Iterator[Run]:
        for child in _children(parent):
            if child.tag == "r":
                properties = self._styles.of_run(child, styles)
                if not is_any_set(properties, "vanish"):
                    struck = is_any_set(properties, "strike", "dstrike")
                    script = _script(properties)
                    runs = self._runs(child, styles, Run("", struck, script, link=form.link))
                    yield from _in_font(runs, properties.get("rFonts"))
                else:
                    for mark in child.findall("fldChar"):
                        self._field(mark)
            elif child.tag == "hyperlink":
                relation = self._relations.get(child.get("r:id", ""))
                yield from self._runs(child, styles, Run("", link=relation[1] if relation else ""))
            elif child.tag in ("footnoteReference", "endnoteReference"):
                key = child.tag.removesuffix("Reference"), child.get("id")
                yield Run(self._cited.setdefault(key, str(len(self._cited) + 1)), note=True)
            elif (text := self._text(child)) is None:
                yield from self._runs(child, styles, form)
            elif all(self._fields):
                yield form._replace(text=text, link=form.link or self._link)

    def _text(self, element: Element) -> str | None:
        """None if it only holds other elements."""
        tag = element.tag
        if tag == "t":
            return (element.text or "").replace("\n", " ")
        if tag in ("oMath", "oMathPara"):
            return office_math(element)
        if tag == "sym":
            symbols = _SYMBOLS.get(element.get("font", "").lower(), {})
            code = int(element.get("char", "20"), 16)
            return symbols.get(code & 0xFF, " ") if symbols or code >= 0xE000 else chr(code)
        if tag == "instrText" and (link := _LINK_FIELD.match(element.text or "")):
            self._link = link[1]
        if tag == "fldChar":
            return self._field(element)
        if tag == "txbxContent":
            self._boxes.extend(self._blocks(element))
            return ""
        if tag in ("chart", "relIds"):
            self._boxes += read_drawing(self._package, element, self._relations)
            return ""
        return " " if element.get("type") in ("page", "column") else _CHARACTERS.get(tag)

    def _field(self, mark: Element) -> str:
        """Follows a field's start, result and end, and gives the value of an old form's field."""
        kind = mark.get("fldCharType")
        if kind != "begin":
            self._fields[-1:] = [True] if kind == "separate" else []
            self._link = self._link if kind == "separate" else ""
            return ""
        options = [entry.get("val", "") for entry in mark.findall("ffData/ddList/listEntry")]
        box = mark.find("ffData/checkBox")
        self._fields.append(bool(options) or box is not None)
        if box is not None:
            is_checked = is_set(box, "default" if box.find("checked") is None else "checked")
            return "☒ " if is_checked else "☐ "
        return "".join(options[int(value(mark, "ffData/ddList/result", "0")) :][:1])

    def _table(self, table: Element) -> list[Block]:
        grid: list[list[Cell]] = []
        above: list[Cell] = []
        for row in _shown(table, ("tr",)):
            cells = [Cell() for _ in range(int(value(row, "trPr/gridBefore", "0")))]
            for cell in _shown(row, ("tc",)):
                if _continues(cell, "vMerge") and len(cells) < len(above):
                    content = above[len(cells)]
                elif _continues(cell, "hMerge") and cells:
                    content = cells[-1]
                else:
                    content = Cell(self._blocks(cell), is_set(row, "trPr/tblHeader"))
                cells += [content] * int(value(cell, "tcPr/gridSpan", "1"))
            if row.find("trPr/del") is None and not is_set(row, "trPr/hidden"):
                grid.append(cells)
            above = cells
        return read_grid(grid)

    def _chunk(self, element: Element) -> list[Block]:
        """Another file, which Word takes in when it opens this one."""
        name = self._relations[element.get("r:id", "")].target
        if name.endswith(("htm", "html")):
            return read_html(self._package.read(name), self._warnings)
        if name.endswith(".docx"):
            return read_docx(self._package.read(name), self._warnings)
        self._warnings.append("An embedded file was left out; save the document again in Word.")
        return []


def _cells(runs: list[Run]) -> list[str]:
    cells: list[list[Run]] = [[]]
    for run in runs:
        first, *rest = (run._replace(text=text) for text in run.text.split("\t"))
        cells[-1].append(first)
        cells += ([one] for one in rest)
    return [text for cell in cells if (text := inline(cell))]


def _with_tables(blocks: list[Block]) -> list[Block]:
    read: list[Block] = []
    for _, group in groupby(blocks, lambda b: len(b.cells) if isinstance(b, _Tabbed) else 0):
        alike = list(group)
        rows = [block.cells for block in alike if isinstance(block, _Tabbed)]
        if has_columns(rows):
            read += read_grid([[Cell([Paragraph(text)]) for text in row] for row in rows])
        else:
            read += (paragraph(b.text) if isinstance(b, _Tabbed) else b for b in alike)
    return read


def _with_breaks(element: Element, own: list[Block]) -> list[Block]:
    opens = is_set(element, "pPr/pageBreakBefore")
    breaks = any(element.find(path) is not None for path in ("r/br[@type='page']", "pPr/sectPr"))
    return [*[_PAGE_BREAK] * (opens or breaks), *own, *[_PAGE_BREAK] * breaks]


def _across_pages(blocks: list[Block]) -> list[Block]:
    """Joins the two halves of a sentence that a page break parts."""
    joined: list[Block] = []
    for before, block in zip([None, *blocks], blocks, strict=False):
        last = joined[-1] if joined else None
        if block is _PAGE_BREAK:
            continue
        if (
            before is _PAGE_BREAK
            and type(last) is Paragraph
            and type(block) is Paragraph
            and not block.marker
            and runs_on(last.text, block.text)
        ):
            joined[-1] = replace(last, text=f"{last.text} {block.text}")
        else:
            joined.append(block)
    return joined


def _children(parent: Element) -> Iterable[Element]:
    if parent.tag == "AlternateContent":
        return chosen(parent)
    if parent.tag == "sdt" and is_set(parent, "sdtPr/showingPlcHdr"):
        return ()  # a control that still shows its prompt
    return (child for child in parent if child.tag not in _UNSEEN)


def _shown(parent: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """The elements with these tags, through content controls and other wrappers."""
    for child in _children(parent):
        if child.tag in tags:
            yield child
        else:
            yield from _shown(child, tags)


def _in_font(runs: Iterable[Run], fonts: Element | None) -> Iterator[Run]:
    """In the Symbol font, "m" shows as "μ". Word may store such a letter at U+F000 and above."""
    signs = _SYMBOLS.get("" if fonts is None else fonts.get("ascii", "").lower(), {})
    signs = signs | {0xF000 + code: sign for code, sign in signs.items()}
    return (run._replace(text=run.text.translate(signs)) for run in runs)


def _script(properties: dict[str, Element]) -> Script:
    """LibreOffice may shift a run by half-points instead."""
    shift = float(value(properties.get("position"), ".", "0").removesuffix("pt"))
    shifted: Script = "super" if shift > 4 else "sub" if shift < -1 and "sz" in properties else ""
    return _SCRIPTS.get(value(properties.get("vertAlign"), "."), shifted)


def _has_no_end(element: Element) -> bool:
    return any(element.find(f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom"))


def _continues(cell: Element, merge: str) -> bool:
    return cell.find(f"tcPr/{merge}") is not None and value(cell, f"tcPr/{merge}") != "restart"
