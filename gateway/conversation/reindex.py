"""Indexes a user's texts again once the rules that make terms have changed.

It is done for one user at a time, just before a recall, so a start never waits for it. Until it is
indexed again, a text keeps its old entries, most of which still match. A long text is
finished in the same way, just after it is stored.
"""

import asyncio
import time
from collections.abc import Iterator, Mapping
from functools import partial
from sqlite3 import Connection
from weakref import WeakValueDictionary

from gateway.conversation.documents import index_version, memory_document, turn_document
from gateway.errors import StorageFailed
from gateway.store import interactions, memories, users, word_index
from gateway.store.database import Database
from gateway.store.steps import write_in_steps
from gateway.store.users import User
from gateway.store.word_index import Document, Kind, Partition, Replacement

UNFINISHED = (
    "This user's word index is being rebuilt after an upgrade, so some matches may be missed. "
    "Each call rebuilds more of it, unless the disk is full."
)

_SECONDS = 1.0  # that one recall spends on it, and then the batch in hand is finished
_WRITE_SECONDS = 2.0  # a forget keeps the database for longer, and a recall must not wait for it
_BATCH = 1024

# So that recalls which come together do not each read the same texts.
_locks: WeakValueDictionary[tuple[Database, int], asyncio.Lock] = WeakValueDictionary()


async def reindex(database: Database, name: str) -> bool:
    """Works on the user's index for a short while. Returns whether all of it is up to date."""
    user = users.find(database.connection, name)
    if user is None or _outdated(database.connection, user) is None:
        return True
    deadline = time.monotonic() + _SECONDS
    async with _lock(database, user):
        while partition := _outdated(database.connection, user):
            if time.monotonic() > deadline:
                return False
            batch = await database.read(partial(_read, user, partition.kind, deadline))
            try:
                await _replace(database, partition, batch, _WRITE_SECONDS)
            except (StorageFailed, TimeoutError):
                return False
    return True


async def add_pages(
    database: Database, user: User, kind: Kind, text_id: str, document: Document
) -> None:
    """Writes what `word_index.add` left out. If this is cut short, a recall does it."""
    if document.pages:
        async with _lock(database, user):
            await _replace(database, Partition(user.seq, kind), {text_id: document})


def _lock(database: Database, user: User) -> asyncio.Lock:
    return _locks.setdefault((database, user.seq), asyncio.Lock())


async def _replace(
    database: Database,
    partition: Partition,
    documents: Mapping[str, Document],
    patience: float | None = None,
) -> None:
    planned = await database.read(lambda db: Replacement(db, partition, documents))
    await write_in_steps(database, planned.changes, planned.apply, patience)


def _outdated(db: Connection, user: User) -> Partition | None:
    """Memories come first, since they are few and matter most."""
    for kind in (Kind.MEMORIES, Kind.INTERACTIONS):
        partition = Partition(user.seq, kind)
        if word_index.other_version(db, partition, index_version()) is not None:
            return partition
    return None


def _read(user: User, kind: Kind, deadline: float, db: Connection) -> dict[str, Document]:
    batch = {}
    for text_id, words in _documents(db, user, kind):
        batch[text_id] = words
        if time.monotonic() > deadline:
            break
    return batch


def _documents(db: Connection, user: User, kind: Kind) -> Iterator[tuple[str, Document]]:
    for text_id in word_index.outdated(db, Partition(user.seq, kind), index_version(), _BATCH):
        if kind is Kind.MEMORIES and (memory := memories.get(db, user, text_id)):
            yield text_id, memory_document(memory)
        elif turn := interactions.get(db, user, text_id):
            yield text_id, turn_document(turn)
