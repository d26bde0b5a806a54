"""Memories. Every function keeps to one user's."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from sqlite3 import Connection

from gateway.store import word_index
from gateway.store.users import User
from gateway.store.word_index import Document, Kind, Partition

_COLUMNS = (
    "id, timestamp, interaction_id, memory_type, importance, tags, content, job_seq, unsent,"
    " item_id, superseded_by"
)


@dataclass(frozen=True, slots=True)
class Memory:
    id: str
    timestamp: int
    interaction_id: str | None
    memory_type: str
    importance: float
    tags: list[str]
    content: str = field(repr=False)
    job_seq: int | None = None
    unsent: str | None = None  # why it has no job: "blocked" or "queue_full"
    item_id: str | None = None  # Cognee's, once it is built
    superseded_by: str | None = None


def add(db: Connection, user: User, memory: Memory, document: Document) -> None:
    ((position,),) = db.execute(
        f"INSERT INTO memories (user_seq, position, {_COLUMNS}, index_version) VALUES (?,"
        " (SELECT coalesce(max(position) + 1, 0) FROM memories WHERE user_seq = ?)"
        f"{', ?' * 9}, NULL, NULL, ?) RETURNING position",
        (
            *(user.seq, user.seq, memory.id, memory.timestamp, memory.interaction_id),
            *(memory.memory_type, memory.importance, json.dumps(memory.tags), memory.content),
            *(memory.job_seq, memory.unsent, document.version_once_added),
        ),
    )
    word_index.add(db, Partition(user.seq, Kind.MEMORIES), position, memory.timestamp, document)


def delete(db: Connection, user: User, memory: Memory) -> None:
    """A memory that it superseded passes to its successor, or is current again."""
    # Its turn keeps the idempotency key, or a late retry would store the turn and the memory again.
    db.execute(
        "UPDATE conversation_keys SET memory_id = NULL"
        " WHERE user_seq = ? AND memory_id = ? AND interaction_id IS NOT NULL",
        (user.seq, memory.id),
    )
    ((position, successor),) = db.execute(
        "DELETE FROM memories WHERE user_seq = ? AND id = ? RETURNING position, superseded_by",
        (user.seq, memory.id),
    )
    db.execute(
        "UPDATE memories SET superseded_by = ? WHERE user_seq = ? AND superseded_by = ?",
        (successor, user.seq, memory.id),
    )
    word_index.remove(db, Partition(user.seq, Kind.MEMORIES), position)


def supersede(db: Connection, user: User, memory_id: str, by: str) -> None:
    db.execute(
        "UPDATE memories SET superseded_by = ? WHERE user_seq = ? AND id = ?",
        (by, user.seq, memory_id),
    )


def successors(db: Connection, user: User) -> dict[str, str]:
    """For each superseded memory, the one that took its place."""
    rows = db.execute(
        "SELECT id, superseded_by FROM memories WHERE user_seq = ? AND superseded_by IS NOT NULL",
        (user.seq,),
    )
    return dict(map(tuple, rows))


def latest(successors: Mapping[str, str], memory_id: str) -> str:
    """The current memory at the end of a chain of replacements."""
    while memory_id in successors:
        memory_id = successors[memory_id]
    return memory_id


def delete_all(db: Connection, user: User) -> None:
    db.execute("DELETE FROM memories WHERE user_seq = ?", (user.seq,))
    word_index.clear(db, Partition(user.seq, Kind.MEMORIES))


def get(db: Connection, user: User, memory_id: str) -> Memory | None:
    return next(iter(_select(db, user, "AND id = ?", memory_id)), None)


def of_interaction(db: Connection, user: User, interaction_id: str) -> Memory | None:
    rest = "AND seq IN (SELECT seq FROM memories WHERE interaction_id = ?)"
    return next(iter(_select(db, user, rest, interaction_id)), None)


def of_item(db: Connection, user: User, item_id: str) -> Memory | None:
    return next(iter(_select(db, user, "AND item_id = ?", item_id)), None)


def at(db: Connection, user: User, positions: Sequence[int]) -> list[Memory]:
    return [found for one in positions for found in _select(db, user, "AND position = ?", one)]


def listed(db: Connection, user: User, limit: int = -1, offset: int = 0) -> list[Memory]:
    """The one stored last comes first."""
    return _select(db, user, "ORDER BY position DESC LIMIT ? OFFSET ?", limit, offset)


def counts(db: Connection, user: User) -> tuple[int, int]:
    """How many there are, and how many of them Cognee has built."""
    row = db.execute(
        "SELECT count(*), count(item_id) FROM memories WHERE user_seq = ?", (user.seq,)
    ).fetchone()
    return row[0], row[1]


def _select(db: Connection, user: User, rest: str, *values: object) -> list[Memory]:
    rows = db.execute(
        f"SELECT {_COLUMNS} FROM memories WHERE user_seq = ? {rest}", (user.seq, *values)
    )
    return [Memory(**dict(row) | {"tags": json.loads(row["tags"])}) for row in rows]
