"""A web page as a browser shows it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import cssselect2
import tinyhtml5

from gateway.documents.files.blocks import (
    Block,
    Code,
    Heading,
    Paragraph,
    Quote,
    one_line,
    paragraph,
)
from gateway.documents.files.charsets import html_charset
from gateway.documents.files.css import Style, Stylesheet, is_removed, is_zero
from gateway.documents.files.equations import mathml
from gateway.documents.files.formats import Unreadable, decoded
from gateway.documents.files.grids import Cell, read_grid, spread
from gateway.documents.files.runs import Run, Script, escaped, inline, raised

Node = Any  # a `cssselect2.ElementWrapper`

_UNSEEN = re.compile(
    "audio|canvas|datalist|head|iframe|noembed|noframes|noscript|rp|rt|script|style|svg|template"
    "|title|video|xml"
)
_BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|dialog|div|fieldset"
    "|figcaption|figure|footer|form|h[1-6r]|header|hgroup|legend|li|main|menu|nav|[ou]l|p|pre"
    "|section|summary|table|t[dhr]"
)
_BLOCK_DISPLAYS = ("block", "flex", "grid", "list-item", "table", "table-row", "flow-root")
_TABLE_DISPLAYS = {"table": "table", "table-row": "row", "table-cell": "cell"}
_TABLE_PARTS = {"table": "table", "grid": "table", "treegrid": "table", "row": "row"}
_TABLE_PARTS |= dict.fromkeys(("cell", "gridcell", "columnheader", "rowheader"), "cell")
_BOXES = ("button", "label", "select", "textarea", "input")
_SCRIPTS: dict[str, Script] = {"sup": "super", "super": "super", "sub": "sub", "baseline": ""}
# What the common frameworks mean by a class, since a saved page seldom holds their stylesheets.
_BY_CLASS = {
    **dict.fromkeys(
        ("hidden", "d-none", "is-hidden", "sr-only", "visually-hidden"), ("display", "none")
    ),
    **dict.fromkeys(
        ("line-through", "text-decoration-line-through", "strike", "strikethrough"),
        ("text-decoration", "line-through"),
    ),
}
_SHOWN_WHEN_WIDE = re.compile(
    r"(?:sm|md|lg|xl):(?:block|flex|grid|inline|table)|d-(?:sm|md|lg|xl)-"
)
_MENU = re.compile(r"\b(?:(?:top|side)?nav(?:bar|igation)?|menu|breadcrumbs?|sidebar)\b", re.I)
_LINKS_OF_A_MENU = 0.7  # of its text
_SELF_CLOSED = re.compile(r"<(script|title|style|textarea|iframe|a|s|del)\b([^<>]{0,500})/>")


class _Format(NamedTuple):
    """What an element hands down to those in it."""

    run: Run = Run("")
    is_invisible: bool = False
    is_tiny: bool = False
    keeps_lines: bool = False
    in_navigation: bool = False


def read_html(data: bytes, warnings: list[str]) -> list[Block]:
    title, blocks = read_page(decoded(data, html_charset(data)))
    has_title = any(isinstance(block, Heading) and block.level == 1 for block in blocks)
    if not blocks and b"<script" in data.lower():
        raise Unreadable("it is a page with no text until its scripts run; save it from a browser")
    if has_title or not title:
        return blocks
    return [Heading(1, title), *(blocks[1:] if one_line(blocks[:1]) == title else blocks)]


def read_page(text: str) -> tuple[str, list[Block]]:
    """Its title, and its body."""
    if "http://www.w3.org/1999/xhtml" in text[:2000]:
        text = _SELF_CLOSED.sub(r"<\1\2></\1>", text)
    root: Element = tinyhtml5.parse(text, namespace_html_elements=False)
    sheets = [(style.text or "", style.get("media", "")) for style in root.iter("style")]
    reader = _Reader(Stylesheet(sheets))
    # A page may hide its body until a script has run, so that element's own style is not read.
    body = next(cssselect2.ElementWrapper.from_html_root(root).query_all("body"), None)
    title = escaped(" ".join(root.findtext(".//title", "").split()))
    return title, reader.blocks(body, _Format(), {}) if body else []


class _Reader:
    def __init__(self, stylesheet: Stylesheet) -> None:
        self._stylesheet = stylesheet

    def blocks(self, node: Node, form: _Format, style: Style) -> list[Block]:
        blocks: list[Block] = []
        runs: list[Run] = []
        for piece in (*self._content(node, form, style), None):
            if isinstance(piece, Run):
                runs.append(piece)
                continue
            blocks += [paragraph(text) for text in inline(runs).split("\n\n") if text]
            blocks += [piece] if piece and piece != Paragraph("") else []
            runs = []
        return blocks

    def _content(self, node: Node, form: _Format, style: Style) -> Iterator[Run | Block]:
        parent: Element = node.etree_element
        children = {child.etree_element: child for child in node.iter_children()}
        is_row = style.get("display", "").endswith(("flex", "grid"))
        yield _text(parent.text, form)
        for at, element in enumerate(parent):
            following = parent[at + 1] if at + 1 < len(parent) else None
            touches = following is not None and not element.tail
            if element in children and not _is_replaced(parent, at):
                yield from self._element(children[element], form)
            if is_row or (touches and following is not None and _are_apart(element, following)):
                yield Run("" if form.run.code else " ")
            yield _text(element.tail, form)

    def _shown(self, node: Node, form: _Format) -> tuple[_Format, Style] | None:
        element: Element = node.etree_element
        tag, classes = node.local_name, element.get("class", "")
        style = dict(_BY_CLASS[name] for name in classes.split() if name in _BY_CLASS)
        if _SHOWN_WHEN_WIDE.search(classes):
            style.pop("display", None)
        style |= self._stylesheet.style_of(node)
        is_closed = tag == "dialog" and "open" not in element.attrib
        is_hidden = element.get("hidden", "until-found") != "until-found"
        # KaTeX draws each equation a second time, beside its MathML.
        if _UNSEEN.fullmatch(tag) or is_hidden or is_closed or "katex-html" in classes:
            return None
        if is_removed(style) and element.find(".//{*}math") is None:
            return None
        return _inherited(element, tag, style, form), style

    def _children(self, node: Node, form: _Format) -> Iterator[tuple[Node, _Format, Style]]:
        for child in node.iter_children():
            if shown := self._shown(child, form):
                yield child, *shown

    def _element(self, node: Node, outer: _Format) -> Iterator[Run | Block]:
        if (shown := self._shown(node, outer)) is None:
            return
        (form, style), tag = shown, node.local_name
        display = style.get("display", "")
        if (text := _own_text(node.etree_element, tag)) is not None:
            yield Run("\n") if tag == "br" else _text(text, form)
        elif form.in_navigation and not outer.in_navigation:
            yield Paragraph("")
            yield from _navigation(self.blocks(node, form, style))
        elif form.in_navigation and tag in ("a", "button", "span"):
            yield from (Run("\n\n"), *self._content(node, form, style), Run("\n\n"))
        elif table := self._table_by_role(node, form, style):
            yield from table
        elif display in _BLOCK_DISPLAYS or (_BLOCK.fullmatch(tag) and display != "inline"):
            yield Paragraph("")  # even an empty block ends the line
            yield from self._block(node, form, style)
        else:
            gap = Run(" " if tag in _BOXES or tag == "li" or display == "table-cell" else "")
            quote = _text('"' if tag == "q" else "", form)
            yield from (gap, quote, *self._content(node, form, style), quote, gap)

    def _block(self, node: Node, form: _Format, style: Style) -> list[Block]:
        tag = node.local_name
        if tag == "table":
            return self._table(node, form)
        if tag in ("ul", "ol", "menu"):
            return self._list(node, form, style)
        if tag == "pre" and not form.run.struck:
            pieces = self._content(node, form._replace(run=Run("", code=True)), style)
            return [Code("".join(_verbatim(piece) for piece in pieces))]
        blocks = self.blocks(node, form, style)
        if node.etree_element.get("role") == "heading":
            tag = f"h{node.etree_element.get('aria-level', '2')}"
        if level := re.fullmatch(r"h([1-6])", tag):
            return [Heading(int(level[1]), " ".join(one_line([b]).strip() for b in blocks))]
        if tag == "dl":
            return self._definitions(node, form) or blocks
        return [Quote(blocks)] if tag == "blockquote" else blocks

    def _list(self, node: Node, form: _Format, style: Style) -> list[Block]:
        element: Element = node.etree_element
        if (element.text or "").strip() or any((child.tail or "").strip() for child in element):
            return self.blocks(node, form, style)
        blocks: list[Block] = []
        step = -1 if "reversed" in element.attrib else 1
        number = _number(element, "start", 1 if step > 0 else len(element.findall("li")))
        for child, inner, own in self._children(node, form):
            number = _number(child.etree_element, "value", max(number, 0))
            marker = f"{number}." if node.local_name == "ol" else "-"
            if child.local_name == "li":
                blocks += _item(self.blocks(child, inner, own), marker)
                number += step
            else:
                blocks += _item(self._block(child, inner, own), "")
        return blocks

    def _definitions(self, node: Node, form: _Format) -> list[Block]:
        """`Term: value` for each, or nothing if the values are longer than a paragraph."""
        pairs: list[tuple[str, list[Block]]] = []
        for child, inner, style in self._children(node, form):
            if child.local_name == "dt":
                pairs.append((one_line(self.blocks(child, inner, style)).rstrip(":"), []))
            elif child.local_name == "dd" and pairs:
                if len(value := self.blocks(child, inner, style)) > 1:
                    return []
                pairs[-1][1].extend(value)
            elif child.local_name == "div" and (group := self._definitions(child, inner)):
                pairs += [(one_line([block]), []) for block in group]
            else:
                return []
        return [Paragraph(": ".join(filter(None, (a, one_line(b)))), 1, "-") for a, b in pairs]

    def _table(self, node: Node, form: _Format) -> list[Block]:
        caption: list[Block] = []
        groups: dict[str, list[list[tuple[Cell, int, int]]]] = {}
        for group, inner, style in self._children(node, form):
            if group.local_name == "caption":
                caption += self.blocks(group, inner, style)
                continue
            for row in group.iter_children():
                # A hidden row stays, empty, because cells above it may span it.
                shown = self._shown(row, inner)
                cells = self._row(row, shown[0], group.local_name == "thead") if shown else []
                groups.setdefault(group.local_name, []).append(cells)
        rows = [row for name in ("thead", "tbody", "tfoot") for row in groups.get(name, ())]
        grid = [row for row, given in zip(spread(rows), rows, strict=True) if given]
        is_layout = node.etree_element.get("role") in ("presentation", "none")
        return caption + read_grid(grid, is_layout=is_layout)

    def _table_by_role(self, node: Node, form: _Format, style: Style) -> list[Block]:
        """Nothing, unless roles or styles make a table of other elements."""
        if node.local_name == "table" or _part_of_a_table(node, style) != "table":
            return []
        rows = [
            list(self._parts(row, inner, "cell"))
            for row, inner, _ in self._parts(node, form, "row")
        ]
        in_cells = "".join(_letters(cell.etree_element) for row in rows for cell, _, _ in row)
        if len(rows) < 2 or in_cells != _letters(node.etree_element):
            return []  # the rest of its text would be lost
        return read_grid([[self._cell(*cell) for cell in row] for row in rows])

    def _cell(self, node: Node, form: _Format, style: Style, *, in_head: bool = False) -> Cell:
        element: Element = node.etree_element
        is_header = in_head or node.local_name == "th" or "header" in element.get("role", "")
        # A tick or a flag may be all that a cell says.
        pictures = (escaped(picture.get("alt", "")) for picture in element.iter("img"))
        blocks = self.blocks(node, form, style) or [Paragraph(alt) for alt in pictures if alt]
        return Cell(blocks, is_header)

    def _parts(self, node: Node, form: _Format, part: str) -> Iterator[tuple[Node, _Format, Style]]:
        """The rows of a table, or the cells of a row, through whatever wraps them."""
        for child, inner, style in self._children(node, form):
            if _part_of_a_table(child, style) == part:
                yield child, inner, style
            else:
                yield from self._parts(child, inner, part)

    def _row(self, row: Node, form: _Format, in_head: bool) -> list[tuple[Cell, int, int]]:
        return [
            (
                self._cell(cell, inner, style, in_head=in_head),
                _number(cell.etree_element, "colspan"),
                _number(cell.etree_element, "rowspan") or 1000,
            )
            for cell, inner, style in self._children(row, form)
        ]


def _inherited(element: Element, tag: str, style: Style, form: _Format) -> _Format:
    run = form.run
    decoration = style.get("text-decoration", "line-through" * (tag in ("s", "del", "strike")))
    run = run._replace(
        struck=run.struck or "line-through" in decoration,
        script=_SCRIPTS.get(style.get("vertical-align", ""), _SCRIPTS.get(tag, run.script)),
        code=run.code or tag in ("code", "kbd", "samp", "tt"),
        link=element.get("href", "").strip() if tag == "a" else run.link,
    )
    if tag in ("sup", "sub"):  # common stylesheets reset their alignment, and move them otherwise
        run = run._replace(script=_SCRIPTS[tag])
    in_navigation = form.in_navigation or _is_menu(element, tag)
    visibility, size = style.get("visibility"), style.get("font-size")
    return _Format(
        Run("", run.struck) if in_navigation else run,
        form.is_invisible if visibility is None else visibility in ("hidden", "collapse"),
        form.is_tiny if size is None else is_zero(size),
        form.keeps_lines or tag == "pre" or style.get("white-space", "").startswith("pre"),
        in_navigation,
    )


def _is_menu(element: Element, tag: str) -> bool:
    if tag == "nav" or element.get("role") == "navigation":
        return True
    names = f"{element.get('class', '')} {element.get('id', '')}"
    if not (tag in ("header", "footer") or _MENU.search(names)) or element.findall(".//h1"):
        return False
    links = [_letters(link) for link in element.iter("a")]
    return len(links) > 1 and sum(map(len, links)) > _LINKS_OF_A_MENU * len(_letters(element))


def _letters(element: Element) -> str:
    return "".join("".join(element.itertext()).split())


def _part_of_a_table(node: Node, style: Style) -> str | None:
    by_role = _TABLE_PARTS.get(node.etree_element.get("role", ""))
    return by_role or _TABLE_DISPLAYS.get(style.get("display", ""))


def _text(text: str | None, form: _Format) -> Run:
    if not text or form.is_invisible or (form.is_tiny and text.strip()):
        return Run("")
    return form.run._replace(text=text if form.keeps_lines else re.sub(r"\s+", " ", text))


def _own_text(element: Element, tag: str) -> str | None:
    """What an element shows in place of its content, if it is one of those."""
    if tag == "math" or tag.endswith(":math"):
        return mathml(element)
    if tag == "a" and "".join(element.itertext()).strip() in ("#", "¶", "§", "🔗", "↩", "↩︎"):
        return " "  # a link to the heading itself, or back from a note
    if tag == "sup" and element.find("sup") is not None:
        return _powers(element)
    if tag == "select":
        options = list(element.iter("option"))
        chosen = [option for option in options if "selected" in option.attrib] or options[:1]
        return f" {', '.join(''.join(option.itertext()).strip() for option in chosen)} "
    if tag == "input":
        kind = element.get("type", "").lower()
        if kind in ("checkbox", "radio"):
            return " ☒ " if "checked" in element.attrib else " ☐ "
        return " " if kind in ("hidden", "password") else f" {element.get('value', '')} "
    return "" if tag == "br" else None


def _powers(element: Element) -> str:
    """Its text, in which each `sup` is a power."""
    inner = (
        (raised if child.tag == "sup" else str)(_powers(child)) + (child.tail or "")
        for child in element
    )
    return (element.text or "") + "".join(inner)


def _is_replaced(parent: Element, at: int) -> bool:
    """A deletion beside an insertion is a tracked change, which reads as accepted."""
    element = parent[at]
    if element.tag != "del":
        return False
    before = at > 0 and parent[at - 1].tag == "ins" and not (parent[at - 1].tail or "").strip()
    after = at + 1 < len(parent) and parent[at + 1].tag == "ins"
    return before or (after and not (element.tail or "").strip())


def _are_apart(left: Element, right: Element) -> bool:
    """Whether two elements that touch are labels, which a stylesheet elsewhere must part."""
    tags = {left.tag, right.tag}
    if not tags <= {"a", "span", "time", "small", "b", "strong"}:
        return False
    meeting = "".join(left.itertext())[-1:] + "".join(right.itertext())[:1]
    is_new_word = len(meeting) == 2 and not meeting[0].isupper() and meeting[1].isupper()
    return is_new_word and (meeting[0].isalnum() or meeting[0] == ":")


def _navigation(blocks: list[Block]) -> list[Block]:
    """One line of labels: as a list of links, a menu would be read as the page's own parts."""
    labels = [one_line([block]) for block in blocks]
    return [Paragraph(" · ".join(label for label in labels if any(map(str.isalnum, label))))]


def _item(blocks: list[Block], marker: str) -> list[Block]:
    inside = [replace(b, depth=b.depth + 1) if isinstance(b, Paragraph) else b for b in blocks]
    if marker and blocks and isinstance(first := blocks[0], Paragraph) and not first.marker:
        inside[0] = Paragraph(first.text, 1, marker)
    return inside


def _verbatim(piece: Run | Block) -> str:
    if isinstance(piece, Run):
        return "" if piece.struck else piece.text
    return f"{line}\n" if (line := one_line([piece]).replace("`", "")) else ""


def _number(element: Element, name: str, default: int = 1) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", element.get(name, ""))
    return int(digits[1]) if digits else default
