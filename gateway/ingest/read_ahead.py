"""Reads texts as they are added, so that the next graph to be loaded finds their readings saved."""

import asyncio
import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from sqlite3 import Connection

from gateway.cognee.graph import as_chunked
from gateway.errors import StorageFailed
from gateway.graph.saved_readings import reading_of
from gateway.ingest.outcome import Outcome
from gateway.store import readings, sources
from gateway.store.database import Database
from gateway.store.job_texts import Queued

log = logging.getLogger("gateway")

# By a text's hash: the source that it was read under, and the sealed reading.
Bodies = Mapping[str, tuple[str, bytes]]


async def read_texts(texts: Iterable[Queued]) -> Bodies:
    """An item is read under its first named source. A text that cannot be read is left out."""
    first: dict[str, Queued] = {}
    for text in sorted(texts, key=lambda text: not text.source):
        first.setdefault(text.sha256, text)
    bodies = {}
    for sha256, text in first.items():
        chunked = as_chunked(text.text)
        try:
            _, body = await asyncio.to_thread(reading_of, chunked, text.source or None, None)
        except Exception as error:  # adding does not depend on it
            log.warning("A text was not read as it was added: %s", type(error).__name__)
        else:
            bodies[sha256] = text.source, body or b""
    return bodies


async def save_readings(
    database: Database, bodies: Bodies, outcomes: Mapping[str, Outcome]
) -> None:
    """Hold the dataset's lock, and use it after the outcomes are recorded."""

    def save(db: Connection) -> None:
        for sha256 in bodies.keys() & outcomes.keys():
            (source, body), outcome = bodies[sha256], outcomes[sha256]
            dataset_id, item_id = outcome.dataset_id or "", outcome.item_id or ""
            # It has none if it failed or was cancelled.
            holders = sources.holders(db, dataset_id, item_id)
            if holders and source == next(filter(None, holders), ""):
                readings.save_items(db, dataset_id, {item_id: body})

    if bodies:
        with suppress(StorageFailed):  # a full disk costs only the time to read them again
            await database.write(save)
