"""Builds an index from Cognee's graph, and tells when that graph may have changed."""

import hashlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial

from gateway.cognee.failures import TokenRefused, UnknownId
from gateway.cognee.graph import Edge, Graph
from gateway.cognee.replies import Dataset
from gateway.errors import CogneeStatus
from gateway.graph.cognee_part import DrawnEntity, DrawnLink
from gateway.graph.grounding import Checker
from gateway.graph.index import Index
from gateway.graph.library import StoredText
from gateway.ops.call import Call
from gateway.ops.graph.item_texts import read_items
from gateway.ops.pruning import prune_items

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
    draw: Callable[[Index], None]  # puts it in an index, in place of what Cognee gave before
    shared: bool = False  # Cognee keeps one graph for all datasets; this is the dataset's part


async def read_signal(call: Call, dataset: Dataset) -> Signal:
    if signal := await _newest_activity(call, dataset):
        return signal
    items = await call.cognee.items(dataset)
    listing = "".join(sorted(f"{item.id} {item.updated_at}\n" for item in items.values()))
    return Signal("item_digest", hashlib.sha256(listing.encode()).hexdigest())


async def load(call: Call, dataset: Dataset, held: Mapping[str, StoredText]) -> Loaded:
    """`held` is what was loaded before. Of that, only an item that has changed is read again."""
    isolated = await call.cognee.isolation(dataset, fresh=True)  # Cognee may have been restarted
    by_rule = call.services.drawn_by == "pattern_extracted"
    graph = await call.cognee.sorted_graph(dataset, described_only=by_rule and bool(isolated))
    own = None if isolated else await call.cognee.items(dataset)
    if isolated is None and own is not None:
        isolated = all(chunk.item_id in own for chunk in graph.chunks.values())
    own = None if isolated else own
    texts = await read_items(call, dataset, graph, held, own)
    await prune_items(call, dataset, {text.item_id or "" for text in texts})
    return Loaded(partial(_draw, graph, texts, own, by_rule), shared=not isolated)


def _draw(
    graph: Graph,
    texts: list[StoredText],
    own_items: Collection[str] | None,
    bundled: bool,
    index: Index,
) -> None:
    """Empties `graph`. With `own_items`, the index holds only what those items support."""
    index.hold_items(texts)
    if own_items is not None:
        graph = _own_part(graph, own_items, index.checker)
    # The bundled rules saw one chunk at a time, perhaps in an older release, and the reading of
    # the whole item replaces what they made of it. Unlike a model, they describe nothing.
    by_rule = {e.id for e in graph.entities.values() if bundled and not e.is_described}
    entities = [
        DrawnEntity(
            entity.id,
            entity.label,
            "date" if entity.is_date else None if entity.id in by_rule else entity.type,
            entity.chunk.item_id if entity.chunk else None,
            entity.id in by_rule,
        )
        for entity in graph.entities.values()
    ]
    links = [
        DrawnLink(edge.source, edge.label, edge.target)
        for edge in graph.links
        if edge.source not in by_rule or edge.target not in by_rule
    ]
    index.draw(entities, links)
    index.dangling = graph.dangling
    # Freed piece by piece, since freeing it all in one step would stall every other thread.
    for pieces in (links, graph.links):
        while pieces:
            pieces.pop()
    for table in (graph.entities, graph.chunks):
        while table:
            table.popitem()


def _own_part(graph: Graph, own_items: Collection[str], checker: Checker) -> Graph:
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
        support = checker.check(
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
