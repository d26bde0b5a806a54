"""Brings the index of a large graph up to date by fetching only its new items.

A build links only entities that one chunk contains. So if Cognee's log shows nothing but adds and
builds, all that is new lies around the new items' chunks. Cognee's own count of nodes confirms it.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from sqlite3 import Connection

from gateway.cognee.client import Cognee
from gateway.cognee.graph import Graph
from gateway.cognee.neighbourhood import SEEDS_A_CALL, sort_neighbourhoods
from gateway.cognee.replies import Dataset
from gateway.errors import CogneeReply, CogneeStatus
from gateway.graph.cache.item_texts import read_items
from gateway.graph.cache.loading import Baseline, IndexUpdate, drawing_of
from gateway.graph.cache.versions import GraphVersion, has_only_grown, still_holds
from gateway.graph.index import Index
from gateway.store import sources
from gateway.store.database import Database

_MOST_ITEMS = 200
# Fetching a chunk's neighbourhood costs Cognee about as much as this many nodes of the whole.
_NODES_A_CHUNK = 100


async def load_additions(
    database: Database,
    cognee: Cognee,
    dataset: Dataset,
    index: Index,
    baseline: Baseline,
    version: GraphVersion,
) -> IndexUpdate | None:
    """None if there is any doubt that the result would be what the whole graph gives."""
    with suppress(CogneeStatus, CogneeReply):  # the viewer's route may differ in another release
        if (
            await has_only_grown(cognee, dataset, baseline.version, version)
            and (rows := await database.read(partial(_same_sources, dataset, index, baseline)))
            and await cognee.isolation(dataset, fresh=True)
            and (part := await _fetch(cognee, dataset, index, baseline))
        ):
            baseline = replace(baseline, version=version, sources=rows)
            return await _confirm(database, cognee, dataset, index, part, baseline)
    return None


def _same_sources(
    dataset: Dataset, index: Index, baseline: Baseline, db: Connection
) -> sources.Checkpoint | None:
    """The sources as they are now, unless an item has another first source than it was read under.

    That can change while Cognee's graph does not.
    """
    now = sources.checkpoint(db, dataset.id)
    gained = sources.held_since(db, dataset.id, baseline.sources)
    in_doubt = index.items.keys() if gained is None else index.items.keys() & gained
    named = sources.named_sources(db, dataset.id, in_doubt)
    same = all(named.get(item, [None])[0] == index.items[item].source for item in in_doubt)
    return now if same else None


async def _fetch(
    cognee: Cognee, dataset: Dataset, index: Index, baseline: Baseline
) -> Graph | None:
    newest = await cognee.newest_items(dataset, _MOST_ITEMS)
    new = [item.id for item in newest if item.id not in index.items]
    if len(new) == len(newest):
        return None  # there may be more, or the dataset was deleted and made again
    # In two steps, since two edges from an item lie all the other items of its node set.
    parts = await cognee.neighbourhoods(dataset, new)
    chunks = [chunk for part in parts for chunk in part.chunk_ids]
    if len(chunks) > max(SEEDS_A_CALL, baseline.node_count // _NODES_A_CHUNK):
        return None
    parts += await cognee.neighbourhoods(dataset, chunks)
    graph = sort_neighbourhoods(parts)
    # A custom model's entities lie further from their chunks.
    return graph if all(part.is_exact for part in parts) and not graph.has_custom_model else None


async def _confirm(
    database: Database,
    cognee: Cognee,
    dataset: Dataset,
    index: Index,
    part: Graph,
    baseline: Baseline,
) -> IndexUpdate | None:
    entities, links = drawing_of(part, baseline.drawn_by == "pattern_extracted")
    held = [(old, new) for new in entities if (old := index.drawn_entities.get(new.id))]
    new_nodes = part.node_count - len(held) - len(part.shared & baseline.shared_nodes)
    node_count = baseline.node_count + new_nodes
    if (
        # Whether the rules drew an entity decides which of its older links count.
        any(old.by_rule != new.by_rule for old, new in held)
        or await cognee.nodes_when_built(dataset) != node_count
        or not await still_holds(cognee, dataset, baseline.version)
    ):
        return None
    texts = await read_items(database, cognee, dataset, part, {}, None)

    def draw(index: Index) -> None:
        index.add_items(texts)
        index.draw_more(entities, links)

    shared = baseline.shared_nodes | part.shared
    return IndexUpdate(draw, baseline=replace(baseline, node_count=node_count, shared_nodes=shared))
