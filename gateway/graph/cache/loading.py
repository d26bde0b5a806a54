"""Builds an index from Cognee's whole graph."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial

from gateway.cognee.client import Cognee
from gateway.cognee.conflicts import DisputedFact
from gateway.cognee.failures import is_missing_route
from gateway.cognee.graph import Edge, Graph
from gateway.cognee.replies import Dataset
from gateway.errors import CogneeStatus
from gateway.graph.cache.item_texts import read_items
from gateway.graph.cache.versions import GraphVersion, still_holds
from gateway.graph.cognee_part import DrawnEntity, DrawnLink
from gateway.graph.corpus import StoredText
from gateway.graph.grounding import Checker
from gateway.graph.index import Index
from gateway.store import sources
from gateway.store.database import Database

# Below this, Cognee gives the whole graph sooner than it answers the calls for a part.
_NODES_OF_A_LARGE_GRAPH = 5000


@dataclass(frozen=True, slots=True)
class Baseline:
    """A large graph as it stood at rest, to which later items can be added."""

    version: GraphVersion
    node_count: int
    shared_nodes: frozenset[str]
    drawn_by: str
    sources: sources.Checkpoint  # from before its items were read


@dataclass(frozen=True, slots=True)
class IndexUpdate:
    apply: Callable[[Index], None]  # brings an index up to date with it
    shared: bool = False  # Cognee keeps one graph for all datasets; this is the dataset's part
    baseline: Baseline | None = None
    item_ids: frozenset[str] = frozenset()  # all the items, if the whole graph was fetched


async def load(
    database: Database,
    cognee: Cognee,
    dataset: Dataset,
    held: Mapping[str, StoredText],
    version: GraphVersion | None,
    drawn_by: str,
) -> IndexUpdate:
    """`held` is what was loaded before. Of that, only an item that has changed is read again."""
    isolated = await cognee.isolation(dataset, fresh=True)  # Cognee may have been restarted
    baseline = None
    by_rule = drawn_by == "pattern_extracted"
    graph = await cognee.sorted_graph(dataset, described_only=by_rule and bool(isolated))
    is_large = graph.node_count >= _NODES_OF_A_LARGE_GRAPH and not graph.has_custom_model
    if isolated and is_large and version and await still_holds(cognee, dataset, version):
        rows = await database.read(lambda db: sources.checkpoint(db, dataset.id))
        baseline = Baseline(version, graph.node_count, frozenset(graph.shared), drawn_by, rows)
    own = None if isolated else await cognee.items(dataset)
    if isolated is None and own is not None:
        isolated = all(chunk.item_id in own for chunk in graph.chunks.values())
    own = None if isolated else own
    texts = await read_items(database, cognee, dataset, graph, held, own)
    item_ids = frozenset(text.item_id or "" for text in texts)
    disputed = await _disputed_facts(cognee, dataset) if graph.has_conflicts else []
    draw = partial(_draw, graph, texts, own, by_rule, disputed)
    return IndexUpdate(draw, not isolated, baseline, item_ids)


async def _disputed_facts(cognee: Cognee, dataset: Dataset) -> list[DisputedFact] | None:
    """None from a server that marks facts, and has no route to list them."""
    try:
        return await cognee.disputed_facts(dataset)
    except CogneeStatus as error:
        if is_missing_route(error):
            return None
        raise


def drawing_of(graph: Graph, bundled: bool) -> tuple[list[DrawnEntity], list[DrawnLink]]:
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
    return entities, links


def _draw(
    graph: Graph,
    texts: list[StoredText],
    own_items: Collection[str] | None,
    bundled: bool,
    disputed: list[DisputedFact] | None,
    index: Index,
) -> None:
    """Empties `graph`. With `own_items`, the index holds only what those items support."""
    index.hold_items(texts)
    if own_items is not None:
        graph = _own_part(graph, own_items, index.checker)
    entities, links = drawing_of(graph, bundled)
    index.dangling, index.disputed = graph.dangling, disputed
    # Freed piece by piece, since freeing it all in one step would stall every other thread.
    while graph.links:
        graph.links.pop()
    for table in (graph.entities, graph.chunks):
        while table:
            table.popitem()
    index.draw(entities, links)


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
