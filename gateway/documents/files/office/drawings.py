"""The words of charts and SmartArt, which Word and PowerPoint keep in parts of their own."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from gateway.documents.files.blocks import Block, Paragraph, Table
from gateway.documents.files.office.package import Package, Relation, is_on
from gateway.documents.files.runs import Run, escaped, inline


def read_drawing(package: Package, element: Element, relations: dict[str, Relation]) -> list[Block]:
    """Of a `chart` or a `relIds`, which refers to the part."""
    relation = relations.get(element.get("r:id") or element.get("r:dm", ""))
    if relation is None:
        return []
    part = package.part(relation.target)
    if element.tag == "chart":
        return list(_chart(part))
    return [Paragraph(_words(point), 1, "-") for point in part.findall("ptLst/pt/t")]


def read_text_boxes(drawing: Element) -> list[Block]:
    """Of a sheet's drawing."""
    shapes = [
        s for s in drawing.iter("sp") if not any(is_on(n.get("hidden")) for n in s.iter("cNvPr"))
    ]
    return [
        Paragraph(
            inline(Run(r.findtext("t", "\n"), _is_struck(r)) for r in line if r.tag in ("r", "br"))
        )
        for shape in shapes
        for line in shape.findall("txBody/p")
    ]


def _is_struck(run: Element) -> bool:
    return any(one.get("strike", "noStrike") != "noStrike" for one in run.findall("rPr"))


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
    code = series.findtext(f"{name}//formatCode")  # only numbers have one
    points = {p.get("idx"): p.findtext("v", "") for p in series.findall(f"{name}//pt")}
    return {at: escaped(_shown(text, code)) for at, text in points.items()}


def _shown(text: str, code: str | None) -> str:
    from gateway.documents.files.office.numbers import shown_number  # which is slow to import

    try:
        return shown_number(float(text), code) if code else text
    except ValueError:
        return text


def _words(element: Element) -> str:
    lines = ("".join(t.text or "" for t in one.iter("t")) for one in element.iter("p"))
    return escaped(" ".join(lines))
