"""Reads the arrows of a Mermaid flowchart or sequence diagram."""

import re
from itertools import product

from gateway.documents.builder import Builder, Scope
from gateway.text.extractor import Claim, Name, named
from gateway.text.names import may_be_name

_LINE = re.compile(r"[^\s;][^\r\n;]*")
_ID = r"\w+(?:[-.]\w+)*"
_SHAPE = re.compile(rf"""({_ID})\s?[\[({{]+[/\\]?("[^"]*"|[^\])}}]*?)[/\\]?[\])}}]+(?::::\w+)?""")
_PARTICIPANT = re.compile(rf"(?:participant|actor)\s+({_ID})\s+as\s+(.+)")
_MESSAGE = re.compile(rf"({_ID})\s*(--?)(?:>>|>|\)|x)[+-]?\s*({_ID})\s*:")
_ARROW = re.compile(
    r"\s*(?P<back><)?(?:(?:--|==|-\.)\s(?P<within>[^>|]+?)\s)?[-=.]{2,}(?P<head>>|[ox](?=\s))?"
    r"\s*(?:\|(?P<after>[^|]*)\|)?\s*"
)
_DECORATION = re.compile(r"<br\s*/?>.*|\\n.*|fa:\S+|<[^>]*>|[\"`*]")
_UNLABELLED = "points to"


def read_mermaid(builder: Builder, start: int, end: int, scope: Scope) -> None:
    lines = list(_LINE.finditer(builder.text, start, end))
    kind = next((m[0].split()[0] for m in lines if not m[0].startswith("%%")), "")
    labels = {
        found[1]: _DECORATION.sub("", found[2]).strip()
        for line in lines
        for found in (*_SHAPE.finditer(line[0][:1000]), *_PARTICIPANT.finditer(line[0]))
    }

    def names(ids: str) -> list[Name]:
        shown = (labels.get(one.strip(), one.strip()) for one in ids.split("&"))
        return [named(label) for label in shown if may_be_name(label) and label[-1] != "?"]

    for line in lines:
        if line[0].startswith("%%"):
            continue
        span = builder.add_verbatim("record", scope, *line.span())
        if span is None or span.cut:
            continue
        for source, wording, target in _arrows(builder, kind, line[0]):
            for pair in product(names(source), names(target)):
                builder.add_names(pair)
                claim = Claim(pair[0], wording, pair[1], scope.mood)
                builder.add_claim(claim, span.start, span.end)


def _arrows(builder: Builder, kind: str, line: str) -> list[tuple[str, str, str]]:
    if kind == "sequenceDiagram":
        message = _MESSAGE.match(line)
        # A dotted arrow is the answer to an earlier one.
        return [(message[1], "sends to", message[3])] if message and message[2] == "-" else []
    if kind not in ("graph", "flowchart"):
        return []
    bare = _SHAPE.sub(r"\1", line)
    arrows = list(_ARROW.finditer(bare))
    edges = [0, *(edge for arrow in arrows for edge in arrow.span()), len(bare)]
    nodes = [bare[first:last] for first, last in zip(edges[::2], edges[1::2], strict=True)]
    found = []
    for arrow, source, target in zip(arrows, nodes, nodes[1:], strict=False):
        label = _DECORATION.sub("", arrow["within"] or arrow["after"] or "").strip()
        wording = label.lower() if builder.extractor.is_predicate(label) else _UNLABELLED
        if not arrow["head"] or arrow["back"]:
            wording = wording if wording != _UNLABELLED else "connected to"
        found.append((source, wording, target))
    return found
