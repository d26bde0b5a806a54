"""A few nodes and their neighbours. Only the route for Cognee's own viewer gives so little."""

from collections.abc import Iterable

from msgspec import Struct

from gateway.cognee.graph import (
    ENTITY_TYPES,
    Edge,
    Graph,
    Properties,
    RawGraph,
    RawNode,
    sort_graph,
)
from gateway.cognee.replies import Id

SEEDS_A_CALL = 50
MOST_NODES = 5000  # the route's own limit


class ViewedNode(Properties, kw_only=True):
    id: Id
    name: str
    type: str
    entity_type: str  # the same as `type` if it has none
    is_unnamed: bool  # the viewer has put something else in place of a name like a hash


class ViewedLink(Struct, frozen=True):
    source: str
    target: str
    relation: str


class Neighbourhood(Struct):
    """It has every edge between two of its nodes."""

    nodes: list[ViewedNode]
    links: list[ViewedLink]

    @property
    def is_exact(self) -> bool:
        renamed = any(node.is_unnamed and node.type in ENTITY_TYPES for node in self.nodes)
        return len(self.nodes) < MOST_NODES and not renamed

    @property
    def chunk_ids(self) -> list[str]:
        return [node.id for node in self.nodes if node.type == "DocumentChunk"]


def sort_neighbourhoods(parts: Iterable[Neighbourhood]) -> Graph:
    """As those nodes and edges stand in the whole graph, with the entities' types."""
    nodes: dict[str, RawNode] = {}
    links: dict[ViewedLink, None] = {}
    for part in parts:
        links |= dict.fromkeys(part.links)
        for node in part.nodes:
            nodes[node.id] = RawNode(node.id, node.name, node.type, node)
            if node.type == "Entity" and node.entity_type != node.type:
                type_id = f"type:{node.entity_type}"
                nodes[type_id] = RawNode(type_id, node.entity_type, "EntityType")
                links[ViewedLink(node.id, type_id, "is_a")] = None
    edges = [Edge(link.source, link.target, link.relation) for link in links]
    return sort_graph(RawGraph(list(nodes.values()), edges))
