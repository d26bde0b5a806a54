"""Reads and embeds texts while Cognee builds them, so that the first question finds that done."""

import asyncio
import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from sqlite3 import Connection

from gateway.cognee.graph import as_chunked
from gateway.computing import compute
from gateway.documents.reading import Reading
from gateway.errors import StorageFailed
from gateway.graph.saved_readings import reading_of
from gateway.ingest.outcome import Outcome
from gateway.retrieval.embedder import EmbedderClient, EmbedderFailed
from gateway.store import readings, sources
from gateway.store.database import Database
from gateway.store.job_texts import Queued

log = logging.getLogger("gateway")

_EMBEDDING_SECONDS = 30


@dataclass(slots=True)
class _Read:
    source: str
    text: str
    reading: Reading
    body: bytes
    vectors: bytes | None = None


class ReadAhead:
    """It works in the background inside its `with` block. Adding depends on none of it."""

    def __init__(self, texts: Iterable[Queued], embedder: EmbedderClient) -> None:
        # An item is read under its first named source.
        self._texts: dict[str, Queued] = {}
        for text in sorted(texts, key=lambda text: not text.source):
            self._texts.setdefault(text.sha256, text)
        self._embedder = embedder
        self._done: dict[str, _Read] = {}

    def __enter__(self) -> "ReadAhead":
        self._reading = asyncio.create_task(self._read())
        self._embedding = asyncio.create_task(self._embed())
        return self

    def __exit__(self, *_: object) -> None:
        self._reading.cancel()
        self._embedding.cancel()

    async def finish(self) -> None:
        """The model serves the build first. What it has not done soon after is left to `ask`."""
        await self._reading
        await asyncio.wait([self._embedding], timeout=_EMBEDDING_SECONDS)

    async def save(self, database: Database, outcomes: Mapping[str, Outcome]) -> None:
        """Hold the dataset's lock, and use it after the outcomes are recorded."""

        def save(db: Connection) -> None:
            for sha256 in self._done.keys() & outcomes.keys():
                read, outcome = self._done[sha256], outcomes[sha256]
                item = dataset_id, item_id = outcome.dataset_id or "", outcome.item_id or ""
                # It has none if it failed or was cancelled.
                holders = sources.holders(db, *item)
                if holders and read.source == next(filter(None, holders), ""):
                    readings.save_items(db, dataset_id, {item_id: read.body})
                    if read.vectors:
                        readings.save_vectors(db, item, read.vectors)

        if self._done:
            with suppress(StorageFailed):  # a full disk costs only the time to read them again
                await database.write(save)

    async def _read(self) -> None:
        for sha256, queued in self._texts.items():
            text = as_chunked(queued.text)
            try:
                reading, body = await compute(reading_of, text, queued.source or None, None)
            except Exception as error:
                log.warning("A text was not read as it was added: %s", type(error).__name__)
            else:
                self._done[sha256] = _Read(queued.source, text, reading, body or b"")

    async def _embed(self) -> None:
        if (model := self._embedder.model) is None:
            return
        from gateway.retrieval import vectors  # here, so that start-up does not wait for NumPy

        await self._reading
        with suppress(EmbedderFailed):
            for read in self._done.values():
                inputs = await compute(vectors.inputs_of, read.text, read.source, read.reading)
                made = await vectors.embed_missing(self._embedder, inputs, {})
                read.vectors = vectors.sealed(made, model, read.text)
