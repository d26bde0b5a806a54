"""A graph's vectors in memory, and the background task that makes those that are missing."""

import logging
from collections import deque
from contextlib import suppress
from sqlite3 import Connection

import numpy as np

from gateway.computing import batches
from gateway.errors import StorageFailed
from gateway.graph.corpus import StoredText
from gateway.retrieval import vectors
from gateway.retrieval.embedder import DIMENSIONS, EmbedderClient, EmbedderFailed
from gateway.retrieval.snippet_index import Scores, SnippetIndex
from gateway.store import readings
from gateway.store.database import Database

log = logging.getLogger("gateway")

_BETWEEN_LOOKS = 128  # snippets, at whether their text is still there
_SPARE = 1.1  # room to grow, so that one more text does not copy the whole matrix


class VectorIndex:
    """Only the thread that has the graph's index uses it, apart from `make_missing`."""

    def __init__(self, model: str, dataset_id: str) -> None:
        self.model = model
        self._dataset_id = dataset_id
        self._matrix: Scores = np.zeros((0, DIMENSIONS), dtype=np.float32)
        self._spans: dict[StoredText, range] = {}  # of each text that has been looked up
        self._missing: dict[StoredText, None] = {}
        self._made: deque[tuple[StoredText, Scores]] = deque()
        self._version = -1

    @property
    def size(self) -> int:
        return self._matrix.nbytes

    @property
    def missing(self) -> int:
        """How many snippets have no vector yet."""
        return sum(len(self._spans[stored]) for stored in self._missing)

    def follow(self, index: SnippetIndex, db: Connection) -> None:
        if self._version != index.version:
            self._load(index, db)
        while self._made:
            stored, matrix = self._made.popleft()
            if stored in self._missing:
                del self._missing[stored]
                self._put(stored, matrix)

    def cosines(self, index: SnippetIndex, question: bytes) -> Scores:
        # einsum, since BLAS's threads would spin on the cores that other requests need.
        rows = self._matrix[: len(index.snippets)]
        found: Scores = np.einsum("ij,j->i", rows, np.frombuffer(question, "<f4")) * index.alive
        return found

    async def make_missing(self, embedder: EmbedderClient, database: Database) -> None:
        """What a failure leaves undone is tried again at the next question."""
        done = {stored for stored, _ in list(self._made)}
        for stored in list(self._missing):
            if stored in self._missing and stored not in done:
                try:
                    await self._make(stored, embedder, database)
                except EmbedderFailed:
                    log.warning("The bundled embedding model did not answer.")
                    return

    async def _make(self, stored: StoredText, embedder: EmbedderClient, database: Database) -> None:
        inputs, known = await database.read(lambda db: self._saved(db, stored))
        made: vectors.Vectors = {}
        for some in batches(inputs, _BETWEEN_LOOKS):
            if not readings.exists(database.connection, self._key(stored)):
                return  # it has been forgotten
            made |= await vectors.embed_missing(embedder, some, known)
        if (matrix := vectors.matrix_of(inputs, made)) is not None:
            self._made.append((stored, matrix))
        body = vectors.sealed(made, self.model, stored.text)
        with suppress(StorageFailed):  # a full disk costs only the time to make them again
            await database.write(lambda db: readings.save_vectors(db, self._key(stored), body))

    def _load(self, index: SnippetIndex, db: Connection) -> None:
        """A text keeps its row numbers until the snippets are numbered anew."""
        self._spans = {s: span for s, span in self._spans.items() if index.spans.get(s) == span}
        self._missing = {stored: None for stored in self._missing if stored in self._spans}
        if len(self._matrix) < len(index.snippets):
            grown = np.zeros((int(len(index.snippets) * _SPARE), DIMENSIONS), dtype=np.float32)
            grown[: len(self._matrix)] = self._matrix
            self._matrix = grown
        for stored, span in index.spans.items():
            if span and stored not in self._spans:
                self._spans[stored] = span
                matrix = vectors.matrix_of(*self._saved(db, stored))
                self._put(stored, 0 if matrix is None else matrix)
                if matrix is None:
                    self._missing[stored] = None
        self._version = index.version

    def _put(self, stored: StoredText, rows: Scores | float) -> None:
        self._matrix[self._spans[stored].start : self._spans[stored].stop] = rows

    def _saved(self, db: Connection, stored: StoredText) -> tuple[list[str], vectors.Vectors]:
        saved = readings.vectors_of(db, self._key(stored))
        inputs = vectors.inputs_of(stored.text, stored.source, stored.reading)
        return inputs, vectors.opened(saved, self.model, stored.text)

    def _key(self, stored: StoredText) -> readings.TextKey:
        return (self._dataset_id, stored.item_id) if stored.item_id else (stored.fact_id,)
