"""The people whose conversations are kept, their topics, and their requests' idempotency keys."""

import secrets
from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple


class User(NamedTuple):
    seq: int
    name: str
    node_set: str
    interactions: int
    timezone: str | None = None


class Keyed(NamedTuple):
    """What the request with some idempotency key stored."""

    digest: str
    interaction_id: str | None
    memory_id: str | None


def find(db: Connection, name: str) -> User | None:
    row = db.execute("SELECT * FROM users WHERE name = ?", (name,)).fetchone()
    return User(*row) if row else None


def everyone(db: Connection) -> list[User]:
    return [User(*row) for row in db.execute("SELECT * FROM users")]


def find_or_create(db: Connection, name: str) -> User:
    if user := find(db, name):
        return user
    (row,) = db.execute(
        "INSERT INTO users (name, node_set) VALUES (?, ?) RETURNING *",
        (name, f"g6-{secrets.token_hex(12)}"),
    )
    return User(*row)


def set_timezone(db: Connection, user: User, name: str) -> None:
    db.execute("UPDATE users SET timezone = ? WHERE seq = ?", (name, user.seq))


def drop_if_empty(db: Connection, user: User) -> None:
    db.execute(
        "DELETE FROM users WHERE seq = :seq AND interactions = 0"
        " AND NOT EXISTS (SELECT 1 FROM memories WHERE user_seq = :seq)",
        {"seq": user.seq},
    )


def tally(db: Connection, user: User, topics: Iterable[str], change: int) -> None:
    """Counts an interaction with these topics in (1) or out (-1)."""
    db.execute("UPDATE users SET interactions = interactions + ? WHERE seq = ?", (change, user.seq))
    db.executemany(
        "INSERT INTO user_topics VALUES (?, ?, ?, ?)"
        " ON CONFLICT DO UPDATE SET count = count + excluded.count",
        (
            (user.seq, key, change, topic)
            for key, topic in {t.casefold(): t for t in topics}.items()
        ),
    )
    if change < 0:
        db.execute("DELETE FROM user_topics WHERE user_seq = ? AND count <= 0", (user.seq,))


def clear_tally(db: Connection, user: User) -> None:
    db.execute("UPDATE users SET interactions = 0 WHERE seq = ?", (user.seq,))
    db.execute("DELETE FROM user_topics WHERE user_seq = ?", (user.seq,))


def top_topics(db: Connection, user: User, limit: int) -> list[tuple[str, int]]:
    rows = db.execute(
        "SELECT topic, count FROM user_topics WHERE user_seq = ? ORDER BY count DESC, key LIMIT ?",
        (user.seq, limit),
    )
    return [(topic, count) for topic, count in rows]


def keyed(db: Connection, name: str, key: str) -> Keyed | None:
    row = db.execute(
        "SELECT digest, interaction_id, memory_id FROM conversation_keys"
        " WHERE user_seq = (SELECT seq FROM users WHERE name = ?) AND key = ?",
        (name, key),
    ).fetchone()
    return Keyed(*row) if row else None


def keep_key(db: Connection, user: User, key: str, stored: Keyed) -> None:
    db.execute("INSERT INTO conversation_keys VALUES (?, ?, ?, ?, ?)", (user.seq, key, *stored))
