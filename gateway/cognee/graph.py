"""Cognee's graph, sorted into entities, links and the passages that they came from."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeVar

from msgspec import Struct

from gateway.cognee.replies import decode, unexpected_reply
from gateway.errors import CogneeReply

T = TypeVar("T")

# An allow-list: most of the graph is scaffolding, and a relation's label does not tell which.
ENTITY_TYPES = ("Entity", "Timestamp")
_OF_TEXTS = frozenset({"is_part_of", "made_from"})

_SLICE = 1_000_000
_OPENING = re.compile(rb'\s*\{\s*"nodes"\s*:\s*\[')
_MIDDLE = re.compile(rb'\]\s*,\s*"edges"\s*:\s*\[')
_CLOSING = re.compile(rb"\]\s*\}\s*\Z")
_BETWEEN = re.compile(rb'\}\s*(,)\s*\{\s*"(?:id|source)"')
_LONGEST_MARK = 64
_LETTERS = re.compile(r"[^\W_]")


class Properties(Struct, gc=False):
    text: str | None = None
    chunk_index: int | None = None
    document_id: str | None = None
    description: str | None = None


class RawNode(Struct, gc=False):
    id: str
    label: str
    type: str
    properties: Properties | None = None


class Edge(Struct, gc=False):
    source: str
    target: str
    label: str


class RawGraph(Struct):
    nodes: list[RawNode]
    edges: list[Edge]

    def nodes_of_items(self, item_ids: Collection[str]) -> set[str]:
        """The ids of the nodes that carry one of these items' ids."""
        return {n.id for n in self.nodes if n.properties and n.properties.document_id in item_ids}


class Chunk(Struct, gc=False):
    id: str
    text: str
    index: int | None
    item_id: str | None
    entity_ids: list[str]


class Entity(Struct, gc=False):
    id: str
    label: str
    is_date: bool
    is_described: bool = True  # by more than its own name
    type: str | None = None
    chunk: Chunk | None = None  # the first that mentions it


@dataclass
class Graph:
    entities: dict[str, Entity] = field(default_factory=dict)
    links: list[Edge] = field(default_factory=list)
    chunks: dict[str, Chunk] = field(default_factory=dict)
    summary_chunks: dict[str, str] = field(default_factory=dict)
    dangling: int = 0
    node_count: int = 0  # of every kind
    # Beside entities, the nodes that items share: each entity type's name and node set's id.
    shared: set[str] = field(default_factory=set)

    def chunks_by_item(self) -> dict[str, list[Chunk]]:
        """In order. Since 1.6, an item's chunks put together are exactly its text."""
        items: dict[str, list[Chunk]] = {}
        for chunk in sorted(self.chunks.values(), key=lambda chunk: chunk.index or 0):
            items.setdefault(chunk.item_id or chunk.id, []).append(chunk)
        return items


def as_chunked(text: str) -> str:
    """What the chunks of an uploaded text come to: Cognee reads it with universal newlines."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_raw_graph(body: bytes) -> RawGraph:
    return decode(body, RawGraph)


def parse_graph(body: bytes, *, described_only: bool = False) -> Graph:
    """With `described_only`, an entity's edges are read only if a described one is at an end.

    A large graph is decoded a slice at a time. One call would hold the interpreter's lock
    throughout, and all the scaffolding in memory.
    """
    if len(body) > _SLICE:
        try:
            nodes, edges = _arrays(body)
            sliced = _sliced(body, nodes, list[RawNode]), _sliced(body, edges, list[Edge])
            return _sort(*sliced, described_only)
        except CogneeReply:
            pass  # a slice that was cut in the wrong place never parses; the whole still may
    raw = parse_raw_graph(body)
    return _sort(raw.nodes, raw.edges, described_only)


def sort_graph(raw: RawGraph) -> Graph:
    return _sort(raw.nodes, raw.edges)


def _arrays(body: bytes) -> tuple[range, range]:
    """Where the nodes are, and where the edges."""
    opening = _OPENING.match(body)
    closing = _CLOSING.search(body, len(body) - _LONGEST_MARK)
    windows = range(0, len(body), _SLICE)
    middles = (_MIDDLE.search(body, at, at + _SLICE + _LONGEST_MARK) for at in windows)
    if not (opening and closing and (middle := next(filter(None, middles), None))):
        raise unexpected_reply()
    return range(opening.end(), middle.start()), range(middle.end(), closing.start())


def _sliced(body: bytes, array: range, shape: type[list[T]]) -> Iterator[T]:
    def slices() -> Iterator[list[T]]:
        start = array.start
        while start < array.stop:
            between = _BETWEEN.search(body, start + _SLICE, array.stop)
            stop = between.start(1) if between else array.stop
            yield decode(b"[%b]" % body[start:stop], shape)
            start = stop + 1

    return chain.from_iterable(slices())


def _sort(nodes: Iterable[RawNode], edges: Iterable[Edge], described_only: bool = False) -> Graph:
    graph = Graph()
    known: dict[str, Entity | Chunk | RawNode] = {}
    for node in nodes:
        if node.type in ENTITY_TYPES:
            entity = Entity(node.id, node.label, node.type == "Timestamp", _is_described(node))
            known[node.id] = graph.entities[node.id] = entity
        elif node.type == "DocumentChunk":
            given = node.properties or Properties()
            chunk = Chunk(node.id, given.text or "", given.chunk_index, given.document_id, [])
            known[node.id] = graph.chunks[node.id] = chunk
        else:
            known[node.id] = RawNode(node.id, node.label, node.type)
            if node.type in ("EntityType", "NodeSet"):
                graph.shared.add(node.label if node.type == "EntityType" else node.id)
    graph.node_count = len(known)
    if described_only:
        kept = {entity.id for entity in graph.entities.values() if entity.is_described}
        edges = (e for e in edges if e.label in _OF_TEXTS or e.source in kept or e.target in kept)
    _sort_edges(graph, known, edges)
    return graph


def _is_described(node: RawNode) -> bool:
    description = (node.properties and node.properties.description) or ""
    description, label = description.lower(), node.label.lower()
    return description != label and _LETTERS.findall(description) != _LETTERS.findall(label)


def _sort_edges(
    graph: Graph, known: dict[str, Entity | Chunk | RawNode], edges: Iterable[Edge]
) -> None:
    labels: dict[str, str] = {}
    source_id = source = None
    for edge in edges:
        if edge.source != source_id:  # edges come in runs, and a look-up is most of the work
            source_id, source = edge.source, known.get(edge.source)
        if source is None or (target := known.get(edge.target)) is None:
            graph.dangling += 1
        elif type(target) is Entity:
            if type(source) is Chunk:
                source.entity_ids.append(target.id)
                target.chunk = target.chunk or source
            # Older servers make up SELF edges for a graph that has none.
            elif type(source) is Entity and edge.label != "SELF":
                label = labels.setdefault(edge.label, edge.label)
                graph.links.append(Edge(source.id, target.id, label))  # of shared strings
        elif type(target) is RawNode:
            if type(source) is Entity and target.type == "EntityType":
                source.type = target.label
            elif type(source) is Chunk and target.type.endswith("Document"):
                source.item_id = target.id
        elif type(source) is RawNode and source.type == "TextSummary":
            graph.summary_chunks[source.id] = target.id
