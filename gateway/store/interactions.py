"""Interactions. Every function but `owner` keeps to one user's."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from sqlite3 import Connection

from gateway.store import users, word_index
from gateway.store.users import User
from gateway.store.word_index import Document, Kind, Partition

_COLUMNS = "id, timestamp, previous_id, intent, sentiment, topics, entities, input, output"


@dataclass(frozen=True, slots=True)
class Interaction:
    id: str
    timestamp: int
    previous_id: str | None
    intent: str | None
    sentiment: str | None
    topics: list[str]
    entities: list[str]
    input: str = field(repr=False)
    output: str = field(repr=False)


def add(db: Connection, user: User, turn: Interaction, document: Document) -> None:
    ((position,),) = db.execute(
        f"INSERT INTO interactions (user_seq, position, {_COLUMNS}, index_version) VALUES (?,"
        " (SELECT coalesce(max(position) + 1, 0) FROM interactions WHERE user_seq = ?)"
        f"{', ?' * 10}) RETURNING position",
        (
            *(user.seq, user.seq, turn.id, turn.timestamp, turn.previous_id),
            *(turn.intent, turn.sentiment, json.dumps(turn.topics), json.dumps(turn.entities)),
            *(turn.input, turn.output, document.version_once_added),
        ),
    )
    word_index.add(db, Partition(user.seq, Kind.INTERACTIONS), position, turn.timestamp, document)
    users.tally(db, user, turn.topics, 1)


def delete(db: Connection, user: User, turn: Interaction) -> None:
    ((position,),) = db.execute(
        "DELETE FROM interactions WHERE user_seq = ? AND id = ? RETURNING position",
        (user.seq, turn.id),
    )
    word_index.remove(db, Partition(user.seq, Kind.INTERACTIONS), position)
    users.tally(db, user, turn.topics, -1)


def delete_all(db: Connection, user: User) -> None:
    db.execute("DELETE FROM interactions WHERE user_seq = ?", (user.seq,))
    word_index.clear(db, Partition(user.seq, Kind.INTERACTIONS))
    users.clear_tally(db, user)


def get(db: Connection, user: User, interaction_id: str) -> Interaction | None:
    return next(iter(_select(db, user, "AND id = ?", interaction_id)), None)


def timestamp_of(db: Connection, user: User, interaction_id: str) -> int | None:
    """None if there is no such interaction. Unlike `get`, it reads no text."""
    row = db.execute(
        "SELECT timestamp FROM interactions WHERE user_seq = ? AND id = ?",
        (user.seq, interaction_id),
    ).fetchone()
    return row[0] if row else None


def at(db: Connection, user: User, positions: Sequence[int]) -> list[Interaction]:
    return [turn for one in positions for turn in _select(db, user, "AND position = ?", one)]


def since(db: Connection, user: User, timestamp: int, limit: int) -> list[Interaction]:
    """Newest first."""
    rest = "AND timestamp >= ? ORDER BY timestamp DESC, seq DESC LIMIT ?"
    return _select(db, user, rest, timestamp, limit)


def history(db: Connection, user: User) -> list[Interaction]:
    return _select(db, user, "ORDER BY timestamp, seq")


def last_seen(db: Connection, user: User) -> int | None:
    row = db.execute("SELECT max(timestamp) FROM interactions WHERE user_seq = ?", (user.seq,))
    latest: int | None = row.fetchone()[0]
    return latest


def last_stored(db: Connection, among: Sequence[User] | None) -> str | None:
    """The id of the one stored last, by any of these users or, with None, by anyone."""
    if among is None:
        rows = db.execute("SELECT seq, id FROM interactions ORDER BY seq DESC LIMIT 1").fetchall()
    else:
        query = "SELECT seq, id FROM interactions WHERE user_seq = ? ORDER BY position DESC LIMIT 1"
        rows = [row for user in among for row in db.execute(query, (user.seq,))]
    return str(max(map(tuple, rows))[1]) if rows else None


def owner(db: Connection, interaction_id: str) -> User | None:
    """A user with no name stands in if the interaction is there and its user's row is not."""
    row = db.execute(
        "SELECT user_seq, coalesce(name, ''), coalesce(node_set, ''), coalesce(interactions, 0)"
        " FROM interactions LEFT JOIN users ON users.seq = user_seq WHERE id = ?",
        (interaction_id,),
    ).fetchone()
    return User(*row) if row else None


def _select(db: Connection, user: User, rest: str, *values: object) -> list[Interaction]:
    rows = db.execute(
        f"SELECT {_COLUMNS} FROM interactions WHERE user_seq = ? {rest}", (user.seq, *values)
    )
    return [
        Interaction(**dict(row) | {name: json.loads(row[name]) for name in ("topics", "entities")})
        for row in rows
    ]
