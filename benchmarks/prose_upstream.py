"""A stand-in for Cognee that holds texts, with the graph that the bundled rules would give them."""

from itertools import chain
from typing import NamedTuple

import msgspec

from benchmarks.graph_upstream import (
    DATASET_ID,
    Reply,
    activity_row,
    edge,
    node,
    node_id,
    replies_with,
)
from gateway.local.extraction import knowledge_graph

Query = dict[str, list[str]]


class Item(NamedTuple):
    id: str
    chunk_id: str
    text: str
    labels: dict[str, str]  # of its entities, by id
    edges: list[tuple[str, str, str]]


class StandIn:
    """Each text is one chunk. Give `replies` to a server, and `publish` after each change."""

    def __init__(self) -> None:
        self.replies: dict[str, Reply] = {}
        self._items: list[Item] = []
        self._entities: dict[str, str] = {}
        self._log: list[object] = []

    def add(self, text: str) -> None:
        chunk, item = (node_id(kind, len(self._log)) for kind in (3, 4))
        drawn, ids = knowledge_graph(text), self._entities
        labels = {ids.setdefault(n.id, node_id(1, len(ids))): n.name.lower() for n in drawn.nodes}
        edges = [(chunk, "is_part_of", item), *((chunk, "contains", one) for one in labels)]
        edges += (
            (ids[link.source_node_id], link.relationship_name, ids[link.target_node_id])
            for link in drawn.edges
        )
        self._items.append(Item(item, chunk, text, labels, edges))
        self._log.append(activity_row(len(self._log)))

    def delete_newest(self) -> None:
        self._items.pop()
        self._log.append(activity_row(len(self._log), "delete"))

    def publish(self) -> None:
        labels = dict(chain.from_iterable(item.labels.items() for item in self._items))
        nodes = [node(one, label, "Entity", description=label) for one, label in labels.items()]
        for item in self._items:
            nodes.append(node(item.chunk_id, "chunk", "DocumentChunk", text=item.text))
            nodes.append(node(item.id, "note", "TextDocument"))
        edges = [edge(*one) for item in self._items for one in item.edges]
        listing = [{"id": item.id, "name": "note"} for item in reversed(self._items)]
        log, summary = self._log[::-1], [{"numNodes": len(nodes)}]
        by_seed = {seed: item for item in self._items for seed in (item.id, item.chunk_id)}
        self.replies |= replies_with(msgspec.json.encode({"nodes": nodes, "edges": edges}))
        self.replies |= {
            "/api/v1/activity/pipeline-runs": lambda query: log[_page(query)],
            f"/api/v1/datasets/{DATASET_ID}/data": lambda query: listing[_page(query)],
            "/api/v1/datasets/graph-summary": lambda query: summary,
            "/api/v1/visualize/json": lambda query: _viewed(
                [by_seed[seed] for seed in query["seed_node_ids"]]
            ),
        }


def _page(query: Query) -> slice:
    offset = int(query.get("offset", ["0"])[0])
    return slice(offset, offset + int(query["limit"][0]))


def _viewed(items: list[Item]) -> object:
    def viewed(id_: str, name: str, kind: str, **properties: str) -> object:
        common = {"id": id_, "name": name, "type": kind, "entity_type": kind, "is_unnamed": False}
        return common | properties

    nodes = []
    for item in items:
        nodes.append(viewed(item.id, "note", "TextDocument"))
        nodes.append(viewed(item.chunk_id, "chunk", "DocumentChunk", text=item.text))
        nodes += (viewed(n, label, "Entity", description=label) for n, label in item.labels.items())
    edges = chain.from_iterable(item.edges for item in items)
    return {
        "nodes": nodes,
        "links": [{"source": a, "relation": r, "target": b} for a, r, b in edges],
    }
