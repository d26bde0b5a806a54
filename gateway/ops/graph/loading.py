"""Builds an index from Cognee's graph, and tells when that graph may have changed."""

import asyncio
import hashlib
from collections.abc import Collection
from dataclasses import dataclass

from gateway.cognee.failures import TokenRefused, UnknownId
from gateway.cognee.graph import Edge, Graph
from gateway.cognee.replies import Dataset
from gateway.errors import CogneeStatus
from gateway.graph.index import Index
from gateway.graph.library import Library, StoredText
from gateway.graph.parts import Link, Node
from gateway.ops.call import Call
from gateway.ops.graph.collector import full_collections_deferred
from gateway.store.graph import Owner
from gateway.text.names import normalise

# Before this release, the activity log is not known to record every change.
_FIRST_WITH_ACTIVITY = (1, 6)
# Every search adds a row, so the newest change may be far down.
_ACTIVITY_PAGES = ((20, 0), (500, 20))


@dataclass(frozen=True, slots=True)
class Signal:
    """Equal for as long as the graph is the same."""

    kind: str
    value: str
    building: bool = False


@dataclass(frozen=True, slots=True)
class Loaded:
    index: Index
    shared: bool = False  # Cognee keeps one graph for all datasets; this is the dataset's part


async def read_signal(call: Call, dataset: Dataset) -> Signal:
    if signal := await _newest_activity(call, dataset):
        return signal
    items = await call.cognee.items(dataset)
    listing = "".join(sorted(f"{item.id} {item.updated_at}\n" for item in items.values()))
    return Signal("item_digest", hashlib.sha256(listing.encode()).hexdigest())


async def load(call: Call, dataset: Dataset) -> Loaded:
    isolated = await call.cognee.isolation(dataset, fresh=True)  # Cognee may have been restarted
    graph = await call.cognee.sorted_graph(dataset)
    own = None if isolated else await call.cognee.items(dataset)
    if isolated is None and own is not None:
        isolated = all(chunk.item_id in own for chunk in graph.chunks.values())
    owner = Owner("dataset", dataset.name)
    index = await asyncio.to_thread(build_index, owner, graph, None if isolated else own)
    return Loaded(index, shared=not isolated)


@full_collections_deferred()
def build_index(owner: Owner, graph: Graph, own_items: Collection[str] | None = None) -> Index:
    """Empties `graph`. With `own_items`, the index holds only what those items support."""
    index = Index(owner)
    chunks = [c for c in graph.chunks.values() if own_items is None or c.item_id in own_items]
    for chunk in chunks:
        index.library.add(StoredText(chunk.text, chunk.item_id, chunk.id))
    if own_items is not None:
        graph = _own_part(graph, own_items, index.library)
    nodes = (
        Node(
            entity.id,
            normalise(entity.label),
            [],
            entity.label,
            "date" if entity.is_date else entity.type,
            entity.chunk.item_id if entity.chunk else None,
        )
        for entity in graph.entities.values()
    )
    index.draw(nodes, (Link(edge.source, edge.label, edge.target, True) for edge in graph.links))
    index.dangling = graph.dangling
    # Freed piece by piece, since freeing it all in one step would stall every other thread.
    for pieces in (chunks, graph.links):
        while pieces:
            pieces.pop()
    for table in (graph.entities, graph.chunks):
        while table:
            table.popitem()
    return index


def _own_part(graph: Graph, own_items: Collection[str], library: Library) -> Graph:
    """Nothing records which text gave a link or a type, so one that another may have is dropped."""
    ours: dict[str, set[str]] = {}
    theirs: dict[str, set[str]] = {}
    for chunk in graph.chunks.values():
        mentions = ours if chunk.item_id in own_items else theirs
        for entity_id in chunk.entity_ids:
            mentions.setdefault(entity_id, set()).add(chunk.id)
    entities = {entity_id: graph.entities[entity_id] for entity_id in ours}
    for entity_id in ours.keys() & theirs.keys():
        entities[entity_id].type = None
        entities[entity_id].chunk = graph.chunks[min(ours[entity_id])]

    def together(mentions: dict[str, set[str]], edge: Edge) -> bool:
        return not mentions.get(edge.source, set()).isdisjoint(mentions.get(edge.target, set()))

    def worded(edge: Edge) -> bool:
        support = library.check(
            entities[edge.source].label, edge.label, entities[edge.target].label
        )
        return support.status == "stated"

    links = [e for e in graph.links if together(ours, e) and (not together(theirs, e) or worded(e))]
    return Graph(entities, links)


async def _newest_activity(call: Call, dataset: Dataset) -> Signal | None:
    if (await call.cognee.known()).health.older_than(_FIRST_WITH_ACTIVITY):
        return None
    for limit, offset in _ACTIVITY_PAGES:
        try:
            rows = await call.cognee.activity(dataset, limit, offset)
        except CogneeStatus as error:
            if (
                isinstance(error, TokenRefused | UnknownId)
                or error.result["upstream_status"] != 404
            ):
                raise
            return None
        for row in rows:
            if row.operation_name != "search":
                building = (row.status or "").endswith("STARTED")
                return Signal("activity", f"{row.id} {row.status}", building)
        if len(rows) < limit:
            break
    return None
