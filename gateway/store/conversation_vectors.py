"""The vectors of turns and memories: a row for each text, which a trigger deletes with it."""

from collections.abc import Mapping
from sqlite3 import Connection
from typing import NamedTuple

from gateway.store.word_index import Partition

_OWN = "user_seq = ? AND kind = ? AND model = ?"


class Tally(NamedTuple):
    texts: int = 0
    newest_id: int = 0


def tally(db: Connection, partition: Partition, model: int) -> Tally:
    query = f"SELECT count(*), coalesce(max(id), 0) FROM conversation_vectors WHERE {_OWN}"
    return Tally(*db.execute(query, (*partition, model)).fetchone())


def after(db: Connection, partition: Partition, model: int, row_id: int) -> list[tuple[int, bytes]]:
    """The position and the vectors of each text that got them since that row was written."""
    query = f"SELECT position, vectors FROM conversation_vectors WHERE {_OWN} AND id > ?"
    return db.execute(query, (*partition, model, row_id)).fetchall()


def lacking(db: Connection, partition: Partition, model: int, limit: int) -> list[str]:
    """The ids of texts that have no vectors by this model, those stored last first."""
    rows = db.execute(
        f"SELECT id FROM {partition.kind.table} AS texts WHERE user_seq = ? AND NOT EXISTS"
        f" (SELECT 1 FROM conversation_vectors WHERE {_OWN} AND position = texts.position)"
        " ORDER BY position DESC LIMIT ?",
        (partition.user_seq, *partition, model, limit),
    )
    return [text_id for (text_id,) in rows]


def save(db: Connection, partition: Partition, model: int, vectors: Mapping[str, bytes]) -> None:
    """By the texts' ids. A text that has been deleted gets none."""
    db.executemany(
        "INSERT OR REPLACE INTO conversation_vectors (user_seq, kind, position, model, vectors)"
        f" SELECT user_seq, ?, position, ?, ? FROM {partition.kind.table} WHERE id = ?",
        ((partition.kind, model, packed, text_id) for text_id, packed in vectors.items()),
    )
