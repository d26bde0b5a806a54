"""One user's vectors in memory, and how near each text is to a question or to another text."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

from gateway.conversation.passages import INPUT, model_key
from gateway.conversation.vector_maker import SCALE, STORED
from gateway.store import conversation_vectors
from gateway.store.conversation_vectors import Tally
from gateway.store.word_index import Partition

Floats = NDArray[np.float32]

_CACHE_BYTES = 64_000_000  # about 80,000 short turns


@dataclass(frozen=True)
class Vectors:
    """A row for each passage. It never changes, so threads can share it."""

    tally: Tally
    positions: NDArray[np.intp]
    rows: NDArray[np.int8]

    @property
    def sides(self) -> NDArray[np.int8]:
        return self.rows[:, 0]

    def cosines(self, vector: Floats) -> Floats:
        # Not `@`: BLAS would start threads, which cost far more than this on a busy machine.
        found: Floats = np.einsum("ij,j->i", self.rows[:, 1:], vector / SCALE)
        return found

    def nearest_said(self, cosines: Floats, positions: Sequence[int], more: int) -> dict[int, int]:
        """For these texts and some more that are near, the row of the input's nearest passage."""
        said = np.flatnonzero(self.sides == INPUT)
        rows = said[np.isin(self.positions[said], positions)]
        if len(said) > more:
            said = said[np.argpartition(cosines[said], -more)[-more:]]
        rows = np.concatenate([rows, said])
        rows = rows[np.argsort(cosines[rows])]
        return dict(zip(self.positions[rows].tolist(), rows.tolist(), strict=True))

    def vector(self, row: int) -> Floats:
        return np.divide(self.rows[row, 1:], SCALE, dtype=np.float32)

    def extended(self, tally: Tally, texts: list[tuple[int, bytes]]) -> "Vectors":
        counts = [len(packed) // STORED.size for _, packed in texts]
        positions = np.repeat(np.array([position for position, _ in texts], np.intp), counts)
        rows = np.frombuffer(b"".join([packed for _, packed in texts]), np.int8)
        return Vectors(
            tally,
            np.concatenate([self.positions, positions]),
            np.concatenate([self.rows, rows.reshape(-1, STORED.size)]),
        )


_NONE = Vectors(Tally(), np.zeros(0, np.intp), np.zeros((0, STORED.size), np.int8))


class VectorCache:
    """Keeps those of the users who were asked about last. It follows what any process writes."""

    def __init__(self) -> None:
        self._held: dict[tuple[Partition, str], Vectors] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, db: Connection, partition: Partition, model: str) -> Vectors:
        """Call it within one snapshot."""
        key = model_key(model)
        now = conversation_vectors.tally(db, partition, key)
        held = self._held.get((partition, model), _NONE)
        if held.tally != now:
            texts = conversation_vectors.after(db, partition, key, held.tally.newest_id)
            if held.tally.texts + len(texts) != now.texts or not texts:  # some were deleted
                held, texts = _NONE, conversation_vectors.after(db, partition, key, 0)
            held = held.extended(now, texts)
        with self._lock:
            self._bytes += held.rows.nbytes - self._held.pop((partition, model), _NONE).rows.nbytes
            while self._bytes > _CACHE_BYTES and self._held:
                self._bytes -= self._held.pop(next(iter(self._held))).rows.nbytes
            if held.rows.size:
                self._held[partition, model] = held
        return held

    def clear(self) -> None:
        with self._lock:
            self._held, self._bytes = {}, 0
