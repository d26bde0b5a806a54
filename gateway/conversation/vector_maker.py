"""Gives turns and memories their vectors in the background, so that no write waits for the model.

The database alone shows what is left to do, so nothing is lost when the gateway stops.
"""

import asyncio
import logging
import struct
from contextlib import suppress
from functools import partial
from sqlite3 import Connection

from gateway.conversation import passages
from gateway.conversation.passages import Passage
from gateway.errors import StorageFailed
from gateway.retrieval.embedder import DIMENSIONS, EmbedderClient, EmbedderFailed
from gateway.store import conversation_vectors, interactions, memories, users
from gateway.store.database import Database
from gateway.store.users import User
from gateway.store.word_index import Kind, Partition

log = logging.getLogger("gateway")

# A stored vector is its passage's side, and then a byte for each dimension. That costs a cosine
# about 0.002.
STORED = struct.Struct(f"{1 + DIMENSIONS}b")
SCALE = 127

_FLOATS = struct.Struct(f"<{DIMENSIONS}f")
_PASSAGES_AT_ONCE = 16
_PAUSE_SECONDS = 10  # after a failure, unless there is a new text or question before then


def missing(db: Connection, user: User, model: str) -> dict[Kind, int]:
    """How many texts of each kind have no vectors yet."""
    stored = {Kind.MEMORIES: memories.counts(db, user)[0], Kind.INTERACTIONS: user.interactions}
    key = passages.model_key(model)
    return {
        kind: count - conversation_vectors.tally(db, Partition(user.seq, kind), key).texts
        for kind, count in stored.items()
    }


class VectorMaker:
    def __init__(self, database: Database, embedder: EmbedderClient) -> None:
        self._database = database
        self._embedder = embedder
        # The users who may lack some, the next last. Each event is set when nothing more can be
        # done for that user now.
        self._waiting: dict[str, asyncio.Event] = {}
        self._woken = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._task = asyncio.create_task(self._run())

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            with suppress(asyncio.CancelledError):
                await self._task

    def wake(self, name: str) -> asyncio.Event:
        """Puts this user first."""
        done = self._waiting.pop(name, None) or asyncio.Event()
        if self._embedder.model:
            self._waiting[name] = done
            done.clear()
            self._woken.set()
        else:
            done.set()
        return done

    async def _run(self) -> None:
        if self._embedder.model:
            everyone = await self._database.read(users.everyone)
            self._waiting = {user.name: asyncio.Event() for user in everyone} | self._waiting
        while True:
            self._woken.clear()
            pause = None
            try:
                if self._waiting and (model := self._embedder.model):
                    await self._step(next(reversed(self._waiting)), model)
                    continue
            except Exception as error:  # words still find the texts, and it is tried again
                if not isinstance(error, EmbedderFailed | StorageFailed):
                    log.error("Making vectors failed with %s.", type(error).__name__)
                pause = _PAUSE_SECONDS
            for done in self._waiting.values():
                done.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self._woken.wait()

    async def _step(self, name: str, model: str) -> None:
        found = await self._database.read(partial(_next_texts, name, model))
        if found is None:
            if not self._woken.is_set():  # or a text may have come since that snapshot
                self._waiting.pop(name).set()
            return
        partition, texts = found
        inputs = [words for text in texts.values() for _, words in text]
        made = iter(await self._embedder.embed(inputs, background=True) if inputs else ())
        packed = {
            text_id: b"".join(_stored(side, next(made)) for side, _ in text)
            for text_id, text in texts.items()
        }
        key = passages.model_key(model)
        await self._database.write(lambda db: conversation_vectors.save(db, partition, key, packed))


def _next_texts(
    name: str, model: str, db: Connection
) -> tuple[Partition, dict[str, list[Passage]]] | None:
    if (user := users.find(db, name)) is None:
        return None
    for kind, count in missing(db, user, model).items():
        partition, texts = Partition(user.seq, kind), dict[str, list[Passage]]()
        limit = min(max(count, 0), _PASSAGES_AT_ONCE)
        for one in conversation_vectors.lacking(db, partition, passages.model_key(model), limit):
            if kind is Kind.MEMORIES and (memory := memories.get(db, user, one)):
                texts[one] = passages.of_memory(memory, name)
            elif turn := interactions.get(db, user, one):
                texts[one] = passages.of_turn(turn)
            if sum(map(len, texts.values())) >= _PASSAGES_AT_ONCE:
                break
        if texts:
            return partition, texts
    return None


def _stored(side: int, vector: bytes) -> bytes:
    # What is no number, or is in no unit vector, counts as 0.
    values = (round(value * SCALE) if abs(value) <= 1 else 0 for value in _FLOATS.unpack(vector))
    return STORED.pack(side, *values)
