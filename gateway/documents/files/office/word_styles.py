"""What a Word paragraph or run inherits from its styles, and the numbers of list items."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from gateway.documents.files.office.package import is_on, is_set, value

_BODY_LEVEL = 9
_HEADING_SIZE = 28  # half-points


class Styles:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {style.get("styleId"): style for style in styles.findall("style")}
        self._default = next(
            (
                name or ""
                for name, style in self._styles.items()
                if style.get("type") == "paragraph" and is_on(style.get("default"))
            ),
            "",
        )
        abstract = {one.get("abstractNumId"): one for one in numbering.findall("abstractNum")}
        self._levels = {
            (one.get("numId"), level.get("ilvl")): level
            for one in numbering.findall("num")
            for source in (abstract.get(value(one, "abstractNumId"), one), one)
            for level in source.iter("lvl")
        }
        # Lists of one definition count on, unless one says where it starts.
        self._lists = {
            one.get("numId"): value(one, "abstractNumId") for one in numbering.findall("num")
        }
        self._restarts = {
            (one.get("numId"), level.get("ilvl")): int(start)
            for one in numbering.findall("num")
            for level in one.findall("lvlOverride")
            if (start := value(level, "startOverride")).isdecimal()
        }
        self._counts: dict[tuple[str, int], int] = {}

    def of_paragraph(self, properties: Element | None) -> list[Element]:
        """Its style, and then those that it is based on."""
        return list(self._chain(value(properties, "pStyle", self._default)))

    def of_run(self, run: Element, paragraph_styles: list[Element]) -> dict[str, Element]:
        """The nearest setting of each property."""
        holders = [run, *self._chain(value(run, "rPr/rStyle")), *paragraph_styles]
        return {one.tag: one for holder in holders[::-1] for one in holder.findall("rPr/*")}

    def heading_level(self, paragraph: Element, styles: list[Element]) -> int | None:
        """0 for the title."""
        for holder in (paragraph, *styles):
            name = value(holder, "name").lower()
            if name == "title":
                return 0
            if name.startswith("heading ") and name[8:].isdecimal():
                return int(name[8:])
            if (level := value(holder, "pPr/outlineLvl")).isdecimal():
                return int(level) + 1 if int(level) < _BODY_LEVEL else None
        # A program that writes no styles still names Word's own.
        named = value(paragraph, "pPr/pStyle").removeprefix("Heading")
        return int(named) if not styles and named.isdecimal() else None

    def looks_like_a_heading(self, paragraph: Element, styles: list[Element]) -> bool:
        """Many writers use no styles, and only make the line bold and large."""
        runs = [run for run in paragraph.iter("r") if run.findtext("t", "").strip()]
        return bool(runs) and all(
            is_any_set(one, "b")
            and (size := value(one.get("sz"), ".")).isdecimal()
            and int(size) >= _HEADING_SIZE
            for one in (self.of_run(run, styles) for run in runs)
        )

    def list_item(self, paragraph: Element, styles: list[Element]) -> tuple[int, str]:
        """Its depth and its marker, or 0 and nothing. Each call counts an item."""
        holders = (paragraph, *styles)
        number = next(filter(None, (value(one, "pPr/numPr/numId") for one in holders)), "0")
        level = next(filter(None, (value(one, "pPr/numPr/ilvl") for one in holders)), "")
        if number == "0":
            return 0, ""
        definition = self._levels.get((number, level or "0"))
        depth = int(level or 0) + 1
        shared = self._lists.get(number, number)
        first = int(value(definition, "start", "1"))
        count = self._counts.get((shared, depth), first - 1) + 1
        self._counts[shared, depth] = count = self._restarts.pop((number, level or "0"), count)
        for deeper in range(depth + 1, _BODY_LEVEL + 1):
            self._counts.pop((shared, deeper), None)
        is_numbered = value(definition, "numFmt", "bullet") not in ("bullet", "none")
        # "List Bullet 2" is a list of its own, which only its indent puts inside another.
        name = value(styles[0], "name") if styles and not level else ""
        depth = int(name[-1]) if name.startswith("List") and name[-1].isdecimal() else depth
        return depth, f"{count}." if is_numbered else "-"

    def _chain(self, name: str) -> Iterator[Element]:
        seen = set()
        while name in self._styles and name not in seen:
            seen.add(name)
            yield self._styles[name]
            name = value(self._styles[name], "basedOn")


def is_any_set(properties: dict[str, Element], *names: str) -> bool:
    return any(is_set(properties.get(name), ".") for name in names)
