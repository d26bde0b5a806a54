"""Cognee's graph, sorted into entities, links and the passages that they came from."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import TypeVar

from msgspec import Struct

from gateway.cognee import custom_model
from gateway.cognee.replies import decode, unexpected_reply
from gateway.errors import CogneeReply

T = TypeVar("T")
_FindNames = Callable[[Collection[str]], dict[str, str]]

# An allow-list: most of the graph is scaffolding, and a relation's label does not tell which.
ENTITY_TYPES = ("Entity", "Timestamp")
_OF_TEXTS = frozenset({"is_part_of", "made_from"})
# No custom `graph_model` gives these. Any other type is an entity if a chunk leads to it.
_SCAFFOLDING = frozenset({"TextDocument", "TextSummary", "EntityType", "NodeSet", "FactConflict"})

_SLICE = 1_000_000
_OPENING = re.compile(rb'\s*\{\s*"nodes"\s*:\s*\[')
_MIDDLE = re.compile(rb'\]\s*,\s*"edges"\s*:\s*\[')
_CLOSING = re.compile(rb"\]\s*\}\s*\Z")
_BETWEEN = re.compile(rb'\}\s*(,)\s*\{\s*"(?:id|source)"')
_LONGEST_MARK = 64
_LETTERS = re.compile(r"[^\W_]")


class Properties(Struct, gc=False):
    """A custom `graph_model` may have fields of these names, and of any type."""

    text: object = None
    chunk_index: object = None
    document_id: object = None
    description: object = None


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
        carried = (
            (node.id, node.properties and node.properties.document_id) for node in self.nodes
        )
        return {one for one, item in carried if isinstance(item, str) and item in item_ids}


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
    has_conflicts: bool = False
    has_custom_model: bool = False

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
    find_names = partial(custom_model.names_in_properties, body)
    if len(body) > _SLICE:
        try:
            nodes, edges = _arrays(body)
            sliced = _sliced(body, nodes, list[RawNode]), _sliced(body, edges, list[Edge])
            return _sort(*sliced, described_only, find_names)
        except CogneeReply:
            pass  # a slice that was cut in the wrong place never parses; the whole still may
    raw = parse_raw_graph(body)
    return _sort(raw.nodes, raw.edges, described_only, find_names)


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


def _sort(
    nodes: Iterable[RawNode],
    edges: Iterable[Edge],
    described_only: bool = False,
    find_names: _FindNames = lambda _: {},
) -> Graph:
    graph = Graph()
    known: dict[str, Entity | Chunk | RawNode] = {}
    unusual: dict[str, RawNode] = {}
    for node in nodes:
        if node.type in ENTITY_TYPES:
            entity = Entity(node.id, node.label, node.type == "Timestamp", _is_described(node))
            known[node.id] = graph.entities[node.id] = entity
        elif node.type == "DocumentChunk":
            known[node.id] = graph.chunks[node.id] = _chunk(node)
        else:
            known[node.id] = RawNode(node.id, node.label, node.type)
            if node.type in ("EntityType", "NodeSet"):
                graph.shared.add(node.label if node.type == "EntityType" else node.id)
            elif node.type == "FactConflict":
                graph.has_conflicts = True
            elif node.type not in _SCAFFOLDING:
                unusual[node.id] = RawNode(node.id, node.label, node.type)
    graph.node_count = len(known)
    if described_only:
        kept = {entity.id for entity in graph.entities.values() if entity.is_described}
        kept.update(unusual)
        edges = (e for e in edges if e.label in _OF_TEXTS or e.source in kept or e.target in kept)
    at_unusual: list[Edge] = []
    _sort_edges(graph, known, _setting_aside(edges, unusual, at_unusual) if unusual else edges)
    _add_custom_entities(graph, unusual, at_unusual, find_names)
    return graph


def _chunk(node: RawNode) -> Chunk:
    given = node.properties or Properties()
    text, index, item_id = given.text or "", given.chunk_index, given.document_id
    if isinstance(text, str) and isinstance(index, int | None) and isinstance(item_id, str | None):
        return Chunk(node.id, text, index, item_id, [])
    raise unexpected_reply()


def _setting_aside(
    edges: Iterable[Edge], ids: Collection[str], aside: list[Edge]
) -> Iterator[Edge]:
    for edge in edges:
        if edge.source in ids or edge.target in ids:
            aside.append(edge)
        yield edge


def _add_custom_entities(
    graph: Graph, nodes: dict[str, RawNode], edges: list[Edge], find_names: _FindNames
) -> None:
    """Each chunk makes nodes of its own, so those of one type and name become one entity."""
    roots = [e for e in edges if e.source in graph.chunks and e.label == "contains"]
    if not roots:
        return
    graph.has_custom_model = True
    onward: dict[str, list[str]] = {}
    for edge in (e for e in edges if e.target in nodes or e.target in graph.entities):
        onward.setdefault(edge.source, []).append(edge.target)
    held = [
        (graph.chunks[e.source], one)
        for e in roots
        for one in custom_model.reached(e.target, onward)
    ]
    custom = [nodes[one] for one in sorted({one for _, one in held} & nodes.keys())]
    unnamed = {node.id for node in custom if node.label == f"{node.type}_{node.id}"}
    names = find_names(unnamed) if unnamed else {}
    # A root with no name only holds what the chunk says, and would join it all.
    containers = {edge.target for edge in roots} & (unnamed - names.keys())
    entities, by_name = dict(graph.entities), dict[tuple[str, str], Entity]()
    for node in (one for one in custom if one.id not in containers):
        label, kind = names.get(node.id, node.label), custom_model.type_name(node.type)
        entity = by_name.setdefault(
            (kind, label.lower()), Entity(node.id, label, False, True, kind)
        )
        entities[node.id] = graph.entities[entity.id] = entity
    for chunk, entity in ((chunk, entities[one]) for chunk, one in held if one in entities):
        chunk.entity_ids.append(entity.id)
        entity.chunk = entity.chunk or chunk
    links = (e for e in edges if e.source in entities and e.target in entities)
    distinct = {(entities[e.source].id, entities[e.target].id, e.label): None for e in links}
    graph.links += (Edge(*link) for link in distinct)


def _is_described(node: RawNode) -> bool:
    description = str((node.properties and node.properties.description) or "")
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
            elif (
                type(source) is Chunk
                and target.type.endswith("Document")
                and edge.label != "contains"
            ):
                source.item_id = target.id
        elif type(source) is RawNode and source.type == "TextSummary":
            graph.summary_chunks[source.id] = target.id
