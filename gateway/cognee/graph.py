"""Cognee's graph, sorted into entities, links and the passages that they came from."""

from dataclasses import dataclass, field

from msgspec import Struct

from gateway.cognee.replies import decode

# An allow-list: most of the graph is scaffolding, and a relation's label does not tell which.
ENTITY_TYPES = ("Entity", "Timestamp")


class Properties(Struct, gc=False):
    text: str | None = None
    chunk_index: int | None = None
    document_id: str | None = None


class Node(Struct, gc=False):
    id: str
    label: str
    type: str
    properties: Properties | None = None


class Edge(Struct, gc=False):
    source: str
    target: str
    label: str


class RawGraph(Struct):
    nodes: list[Node]
    edges: list[Edge]


class Entity(Struct, gc=False):
    id: str
    label: str
    is_date: bool
    type: str | None = None


class Chunk(Struct, gc=False):
    id: str
    text: str
    index: int | None
    item_id: str | None
    entity_ids: list[str]


@dataclass
class Graph:
    entities: dict[str, Entity] = field(default_factory=dict)
    links: list[Edge] = field(default_factory=list)
    chunks: dict[str, Chunk] = field(default_factory=dict)
    summary_chunks: dict[str, str] = field(default_factory=dict)
    dangling: int = 0


def parse_raw_graph(body: bytes) -> RawGraph:
    return decode(body, RawGraph)


def sort_graph(raw: RawGraph) -> Graph:
    graph = Graph()
    nodes = {node.id: node for node in raw.nodes}
    for node in raw.nodes:
        if node.type in ENTITY_TYPES:
            graph.entities[node.id] = Entity(node.id, node.label, node.type == "Timestamp")
        elif node.type == "DocumentChunk":
            known = node.properties or Properties()
            graph.chunks[node.id] = Chunk(
                node.id, known.text or "", known.chunk_index, known.document_id, []
            )
    for edge in raw.edges:
        source, target = nodes.get(edge.source), nodes.get(edge.target)
        if source is None or target is None:
            graph.dangling += 1
        else:
            _sort_edge(graph, edge, source, target)
    return graph


def _sort_edge(graph: Graph, edge: Edge, source: Node, target: Node) -> None:
    if source.type in ENTITY_TYPES:
        # Older servers make up SELF edges for a graph that has none.
        if target.type in ENTITY_TYPES and edge.label != "SELF":
            graph.links.append(edge)
        elif target.type == "EntityType":
            graph.entities[source.id].type = target.label
    elif source.type == "DocumentChunk":
        if target.type in ENTITY_TYPES:
            graph.chunks[source.id].entity_ids.append(target.id)
        elif target.type.endswith("Document"):
            graph.chunks[source.id].item_id = target.id
    elif source.type == "TextSummary" and target.type == "DocumentChunk":
        graph.summary_chunks[source.id] = target.id
