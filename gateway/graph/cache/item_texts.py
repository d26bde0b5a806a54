"""Puts each of Cognee's items together from its chunks, and reads it unless it was read before."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import accumulate

from gateway.cognee.client import Cognee
from gateway.cognee.graph import Chunk, Graph
from gateway.cognee.replies import Dataset
from gateway.computing import compute, paced
from gateway.errors import StorageFailed
from gateway.garbage_collection import loading_to_keep
from gateway.graph.corpus import StoredText
from gateway.graph.saved_readings import Interner, reading_of
from gateway.store import readings, sources
from gateway.store.database import Database

_AT_ONCE = 200
_OPENING = 40


async def read_items(
    database: Database,
    cognee: Cognee,
    dataset: Dataset,
    graph: Graph,
    held: Mapping[str, StoredText],
    own: Collection[str] | None,
) -> list[StoredText]:
    """With `own`, only those items."""
    by_item = await compute(graph.chunks_by_item)
    items = {item: chunks for item, chunks in by_item.items() if own is None or item in own}
    exact = (await cognee.known()).health.has_exact_chunks
    whole = {} if exact else await _fetch_whole(cognee, dataset, items, held)
    return await compute(_read, database, dataset.id, items, whole, held)


async def _fetch_whole(
    cognee: Cognee,
    dataset: Dataset,
    items: Mapping[str, list[Chunk]],
    held: Mapping[str, StoredText],
) -> dict[str, str]:
    """The text of each item that has several chunks. On these servers an id is one text's."""
    wanted = [item_id for item_id, chunks in items.items() if len(chunks) > 1]
    texts = {item_id: held[item_id].text for item_id in wanted if item_id in held}
    listed = await cognee.items(dataset) if len(texts) < len(wanted) else {}
    for item_id in wanted:
        if item_id in listed and item_id not in texts:
            texts[item_id] = await cognee.item_text(dataset, listed[item_id])
    return texts


@loading_to_keep()
def _read(
    database: Database,
    dataset_id: str,
    items: Mapping[str, list[Chunk]],
    whole: Mapping[str, str],
    held: Mapping[str, StoredText],
) -> list[StoredText]:
    db = database.connection
    named = sources.named_sources(db, dataset_id, items)
    found: dict[str, StoredText] = {}
    unread: dict[str, tuple[str, str | None]] = {}
    for item_id, chunks in items.items():
        text = whole.get(item_id) or "".join([chunk.text for chunk in chunks])
        source = named.get(item_id, [None])[0]
        if (stored := held.get(item_id)) and (stored.text, stored.source) == (text, source):
            found[item_id] = stored
        else:
            unread[item_id] = text, source
    ids, interner = list(unread), Interner()
    for batch in (ids[at : at + _AT_ONCE] for at in range(0, len(ids), _AT_ONCE)):
        saved, unsaved = readings.of_items(db, dataset_id, batch), dict[str, bytes]()
        for item_id in paced(batch):
            text, source = unread[item_id]
            reading, body = reading_of(text, source, saved.get(item_id))
            found[item_id] = StoredText(text, interner.intern(reading), source, item_id)
            unsaved |= {item_id: body} if body else {}
        if unsaved:
            # A full disk costs only the time to read them again.
            with suppress(StorageFailed), database.transaction():
                readings.save_items(db, dataset_id, unsaved)
    for item_id, stored in found.items():
        stored.chunks = _places(stored.text, items[item_id], joined=item_id not in whole)
    return [found[item_id] for item_id in items]


def _places(text: str, chunks: list[Chunk], *, joined: bool) -> list[tuple[int, str]]:
    if joined:
        starts = [0, *accumulate(len(chunk.text) for chunk in chunks)]
    else:
        starts = [0]
        for chunk in chunks[1:]:
            starts.append(max(text.find(chunk.text.strip()[:_OPENING], starts[-1] + 1), starts[-1]))
    return [(start, chunk.id) for start, chunk in zip(starts, chunks, strict=False)]
