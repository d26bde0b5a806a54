"""The words of charts and SmartArt, which Word and PowerPoint keep in parts of their own."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from gateway.documents.files.blocks import Block, Paragraph, Table
from gateway.documents.files.office.package import Package, Relation
from gateway.documents.files.runs import escaped


def read_drawing(package: Package, element: Element, relations: dict[str, Relation]) -> list[Block]:
    """Of a `chart` or a `relIds`, which refers to the part."""
    relation = relations.get(element.get("r:id") or element.get("r:dm", ""))
    if relation is None:
        return []
    part = package.part(relation.target)
    if element.tag == "chart":
        return list(_chart(part))
    return [Paragraph(_words(point), 1, "-") for point in part.findall("ptLst/pt/t")]


def _chart(chart: Element) -> Iterator[Block]:
    yield from (Paragraph(_words(title)) for title in chart.findall("chart/title"))
    series = list(chart.iter("ser"))
    labels = _points(series[0], "cat") if series else {}
    if labels:
        columns = [_points(one, "val") for one in series]
        header = ["", *("".join(_points(one, "tx").values()) for one in series)]
        rows = [[label, *(one.get(at, "") for one in columns)] for at, label in labels.items()]
        yield Table([header, *rows])


def _points(series: Element, name: str) -> dict[str | None, str]:
    return {p.get("idx"): escaped(p.findtext("v", "")) for p in series.findall(f"{name}//pt")}


def _words(element: Element) -> str:
    lines = ("".join(t.text or "" for t in one.iter("t")) for one in element.iter("p"))
    return escaped(" ".join(lines))
