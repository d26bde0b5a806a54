"""A presentation's slides, each under its title and followed by its speaker's notes."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby
from xml.etree.ElementTree import Element

from gateway.documents.files.blocks import Block, Heading, Paragraph, one_line, paragraph
from gateway.documents.files.equations import office_math
from gateway.documents.files.formats import Unreadable
from gateway.documents.files.grids import Cell, read_grid
from gateway.documents.files.office.drawings import read_drawing
from gateway.documents.files.office.package import Package, chosen, is_on
from gateway.documents.files.runs import Run, Script, inline

_TITLES = ("title", "ctrTitle")
_RUNNING = ("ftr", "hdr", "dt", "sldNum", "sldImg")
_BULLETED = ("body", "obj")
_ROW_HEIGHT = 180_000  # half a centimetre: shapes whose tops are this close stand side by side
_LONGEST_VALUE = 3  # words: a shape with no more may be a cell of a table


def read_pptx(data: bytes, warnings: list[str]) -> list[Block]:
    package = Package(data)
    relations = package.relations(package.main)
    blocks: list[Block] = []
    hidden = 0
    presentation = package.part(package.main)
    for number, entry in enumerate(presentation.findall("sldIdLst/sldId"), 1):
        name = relations[entry.get("r:id", "")].target
        slide = _Slide(package, name, presentation.find("sldSz"))
        if not slide.is_shown:
            hidden += 1
            continue
        body = list(slide.blocks())
        notes = [
            b for n in package.related(name, "notesSlide") for b in _Slide(package, n).blocks()
        ]
        if title := slide.title() or (f"Slide {number}" if body or notes else ""):
            blocks += [Heading(1 if slide.is_cover and not blocks else 2, title), *body]
            blocks += [Paragraph("Speaker notes:"), *notes] if notes else []
    if hidden:
        warnings.append(f"Hidden slides were left out: {hidden}.")
    if not blocks:
        raise Unreadable("its slides show no text; pictures need OCR first")
    return blocks


class _Slide:
    def __init__(self, package: Package, name: str, size: Element | None = None) -> None:
        self._package, self._relations = package, package.relations(name)
        self._root = package.part(name)
        self._layout = package.related_part(name, "slideLayout")
        tree = self._root.find("cSld/spTree")
        tree = Element("spTree") if tree is None else tree
        tree[:] = [shape for shape in tree if size is None or not _is_outside(shape, size)]
        self._shapes = list(self._in(tree))
        self.is_shown = is_on(self._root.get("show", "1"))
        self.is_cover = any(_role(shape) in ("ctrTitle", "subTitle") for shape in self._shapes)

    def title(self) -> str:
        titles = [shape for shape in self._shapes if _role(shape) in _TITLES]
        lines = (one_line([block]) for shape in titles for block in self._shape(shape, "\x20"))
        return " ".join(lines)

    def blocks(self) -> Iterator[Block]:
        for shape in self._shapes:
            if _role(shape) not in (*_TITLES, *_RUNNING):
                yield from self._shape(shape, "\n")

    def _in(self, group: Element) -> Iterator[Element]:
        """The shapes that are shown, from the top down."""
        for shape in self._in_order(group):
            if shape.tag == "AlternateContent":
                yield from (inner for choice in chosen(shape) for inner in self._in(choice))
            elif not any(is_on(one.get("hidden")) for one in shape.findall("*/cNvPr")):
                yield from self._in(shape) if shape.tag == "grpSp" else [shape]

    def _in_order(self, group: Element) -> list[Element]:
        """Row by row; but where a row's shapes head those of the next, column by column."""
        ordered: list[Element] = []
        heads: list[Element] = []
        for _, shapes in groupby(sorted(group, key=self._place), lambda one: self._place(one)[0]):
            row = list(shapes)
            if len(heads) == len(row) > 1 and all(map(self._heads, heads, row)):
                ordered[-len(heads) :] = chain.from_iterable(zip(heads, row, strict=True))
                heads = []
            else:
                ordered += (heads := row)
        return ordered

    def _heads(self, shape: Element, below: Element) -> bool:
        title, text = (" ".join(t.text or "" for t in one.iter("t")) for one in (shape, below))
        is_aligned = abs(self._place(shape)[1] - self._place(below)[1]) < 2 * _ROW_HEIGHT
        is_body = _role(below) in _BULLETED or len(text.split()) > _LONGEST_VALUE
        return (
            is_aligned
            and is_body
            and len(shape.findall("txBody/p")) == 1
            and len(title) < len(text)
        )

    def _place(self, shape: Element) -> tuple[int, int]:
        for holder in (shape, *self._in_layout(shape)):
            if (corner := holder.find(".//xfrm/off")) is not None:
                return round(float(corner.get("y", 0)) / _ROW_HEIGHT), int(
                    float(corner.get("x", 0))
                )
        return 0, 0

    def _in_layout(self, shape: Element) -> list[Element]:
        """The shape from which a placeholder takes its place and its format."""
        index = [one.get("idx") for one in shape.findall("*/nvPr/ph")]
        return [
            other
            for other in self._layout.iter("sp")
            if index and [one.get("idx") for one in other.findall("*/nvPr/ph")] == index
        ]

    def _shape(self, shape: Element, line_break: str) -> Iterator[Block]:
        is_list = _role(shape) in _BULLETED and self._root.tag == "sld"
        yield from self._paragraphs(shape, is_list, line_break)
        for graphic in shape.findall("graphic/graphicData/*"):
            if graphic.tag == "tbl":
                yield from self._table(graphic)
            elif graphic.tag in ("chart", "relIds"):
                yield from read_drawing(self._package, graphic, self._relations)

    def _paragraphs(self, shape: Element, is_list: bool, line_break: str) -> Iterator[Block]:
        counts: Counter[int] = Counter()
        styles = [s for one in (shape, *self._in_layout(shape)) for s in one.findall("*/lstStyle")]
        for element in shape.findall("txBody/p"):
            own = element.findall("pPr")
            depth = int(own[0].get("lvl", 0)) + 1 if own else 1
            formats = own + [one for style in styles for one in style.findall(f"lvl{depth}pPr")]
            defaults = [one for holder in formats for one in holder.findall("defRPr")]
            if not (text := inline(self._runs(element, defaults, line_break))):
                continue
            kinds = ("buNone", "buAutoNum", "buChar", "buBlip")
            bullet = next((one.tag for f in formats for one in f if one.tag in kinds), None)
            counts = Counter({level: n for level, n in counts.items() if level <= depth})
            counts[depth] = counts[depth] + 1 if bullet == "buAutoNum" else 0
            if bullet == "buNone" or not (bullet or is_list):
                yield paragraph(text)
            else:
                yield Paragraph(text, depth, f"{counts[depth]}." if counts[depth] else "-")

    def _runs(self, parent: Element, defaults: list[Element], line_break: str) -> Iterator[Run]:
        for child in chosen(parent) if parent.tag == "AlternateContent" else parent:
            if child.tag == "br":
                yield Run(line_break)
            elif child.tag in ("oMath", "oMathPara"):
                yield Run(office_math(child))
            elif child.tag not in ("r", "fld"):
                yield from self._runs(child, defaults, line_break)
            elif child.get("type") != "slidenum":
                formats = [*child.findall("rPr"), *defaults]
                form = {name: value for one in formats[::-1] for name, value in one.items()}
                height = float(form.get("baseline", "0").rstrip("%"))
                script: Script = "super" if height > 0 else "sub" if height < 0 else ""
                links = (self._relations.get(a.get("r:id", "")) for a in child.iter("hlinkClick"))
                link = next((one.target for one in links if one and one.kind == "hyperlink"), "")
                struck = form.get("strike", "noStrike") != "noStrike"
                yield Run(child.findtext("t", ""), struck, script, link=link)

    def _table(self, table: Element) -> list[Block]:
        grid: list[list[Cell]] = []
        for row in table.findall("tr"):
            cells: list[Cell] = []
            for at, cell in enumerate(row.findall("tc")):
                if is_on(cell.get("vMerge")) and grid:
                    cells.append(grid[-1][at])
                elif is_on(cell.get("hMerge")) and cells:
                    cells.append(cells[-1])
                else:
                    cells.append(Cell(list(self._paragraphs(cell, False, "\n"))))
            grid.append(cells)
        return read_grid(grid)


def _is_outside(shape: Element, size: Element) -> bool:
    """Writers park what they no longer show beside the slide. A title there still names it."""
    corner, extent = shape.find(".//xfrm/off"), shape.find(".//xfrm/ext")
    if corner is None or extent is None or _role(shape) in _TITLES:
        return False
    return any(
        not -float(extent.get(f"c{axis}", 0))
        <= float(corner.get(axis, 0))
        <= float(size.get(f"c{axis}", "inf"))
        for axis in "xy"
    )


def _role(shape: Element) -> str:
    placeholder = shape.find("*/nvPr/ph")
    return "" if placeholder is None else placeholder.get("type", "obj")
