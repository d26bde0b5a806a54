"""Which sources hold which of Cognee's items. The empty source means that none was given."""

import hashlib
import json
from collections.abc import Collection, Iterable
from sqlite3 import Connection
from typing import NamedTuple

from gateway.store import readings


class Checkpoint(NamedTuple):
    """A dataset's rows at one moment."""

    last_row: int
    digest: bytes


def hold(
    db: Connection, dataset_id: str, item_id: str, source: str, sha256: str, job_seq: int
) -> None:
    db.execute(
        "INSERT INTO item_sources VALUES (?, ?, ?, ?, ?)"
        " ON CONFLICT DO UPDATE SET job_seq = max(job_seq, excluded.job_seq)",
        (dataset_id, item_id, source, sha256, job_seq),
    )


def holders(db: Connection, dataset_id: str, item_id: str) -> list[str]:
    rows = db.execute(
        "SELECT source FROM item_sources WHERE dataset_id = ? AND item_id = ? ORDER BY rowid",
        (dataset_id, item_id),
    )
    return [row[0] for row in rows]


def named_sources(db: Connection, dataset_id: str, item_ids: Iterable[str]) -> dict[str, list[str]]:
    """Each item's sources, oldest first. An item that has none is left out."""
    rows = db.execute(
        "SELECT item_id, source FROM item_sources WHERE dataset_id = ?"
        " AND item_id IN (SELECT value FROM json_each(?)) AND source != '' ORDER BY +rowid",
        (dataset_id, json.dumps(list(item_ids))),
    )
    found: dict[str, list[str]] = {}
    for item_id, source in rows:
        found.setdefault(item_id, []).append(source)
    return found


def checkpoint(db: Connection, dataset_id: str) -> Checkpoint:
    (last_row,) = db.execute("SELECT coalesce(max(rowid), 0) FROM item_sources").fetchone()
    return Checkpoint(last_row, _digest(db, dataset_id, last_row))


def held_since(db: Connection, dataset_id: str, then: Checkpoint) -> set[str] | None:
    """The items that have gained a source. None if any item may have lost one."""
    rows = db.execute(
        "SELECT item_id FROM item_sources WHERE rowid > ? AND +dataset_id = ?",
        (then.last_row, dataset_id),
    )
    gained = {row[0] for row in rows}
    return gained if _digest(db, dataset_id, then.last_row) == then.digest else None


def _digest(db: Connection, dataset_id: str, last_row: int) -> bytes:
    (rows,) = db.execute(
        "SELECT CAST(group_concat(rowid || ' ' || item_id || ' ' || source, char(10)) AS BLOB)"
        " FROM item_sources WHERE dataset_id = ? AND +rowid <= ?",
        (dataset_id, last_row),
    ).fetchone()
    return hashlib.sha256(rows or b"").digest()


def text_hashes(db: Connection, dataset_id: str, item_ids: Iterable[str]) -> dict[str, str]:
    rows = db.execute(
        "SELECT item_id, sha256 FROM item_sources WHERE dataset_id = ?"
        " AND item_id IN (SELECT value FROM json_each(?))",
        (dataset_id, json.dumps(list(item_ids))),
    )
    return dict(map(tuple, rows))


def items_of(db: Connection, dataset_id: str, source: str) -> dict[str, int]:
    """The items that a source holds, each with the job that last added it."""
    rows = db.execute(
        "SELECT item_id, job_seq FROM item_sources WHERE dataset_id = ? AND source = ?",
        (dataset_id, source),
    )
    return dict(map(tuple, rows))


def is_held_in_an_unknown_dataset(db: Connection, source: str) -> bool:
    """One that is not in Cognee's last list, and so may have any name."""
    rows = db.execute(
        "SELECT 1 FROM item_sources WHERE source = ?"
        " AND dataset_id NOT IN (SELECT id FROM known_datasets) LIMIT 1",
        (source,),
    )
    return rows.fetchone() is not None


def last_jobs(db: Connection, dataset_id: str) -> dict[str, int]:
    """Every item that a source holds, with the job that last added it."""
    rows = db.execute(
        "SELECT item_id, max(job_seq) FROM item_sources WHERE dataset_id = ? GROUP BY item_id",
        (dataset_id,),
    )
    return dict(map(tuple, rows))


def all_sources(db: Connection, dataset_id: str) -> list[str]:
    rows = db.execute(
        "SELECT DISTINCT source FROM item_sources WHERE dataset_id = ? AND source != ''",
        (dataset_id,),
    )
    return [row[0] for row in rows]


def release(db: Connection, dataset_id: str, item_id: str, source: str) -> None:
    db.execute(
        "DELETE FROM item_sources WHERE dataset_id = ? AND item_id = ? AND source = ?",
        (dataset_id, item_id, source),
    )


def drop_items(db: Connection, dataset_id: str, item_ids: Collection[str]) -> None:
    """With all else that is stored about them."""
    readings.drop_items(db, dataset_id, item_ids)
    db.executemany(
        "DELETE FROM item_sources WHERE dataset_id = ? AND item_id = ?",
        ((dataset_id, item_id) for item_id in item_ids),
    )


def drop_dataset(db: Connection, dataset_id: str) -> None:
    readings.drop_datasets(db, [dataset_id])
    db.execute("DELETE FROM item_sources WHERE dataset_id = ?", (dataset_id,))
    db.execute("DELETE FROM listed_datasets WHERE dataset_id = ?", (dataset_id,))


def has_items(db: Connection, dataset_id: str) -> bool:
    rows = db.execute("SELECT 1 FROM item_sources WHERE dataset_id = ? LIMIT 1", (dataset_id,))
    return rows.fetchone() is not None


def listed_under(db: Connection, token_hash: str) -> set[str]:
    """The datasets that Cognee last listed under this token."""
    rows = db.execute("SELECT dataset_id FROM listed_datasets WHERE token_hash = ?", (token_hash,))
    return {row[0] for row in rows}


def note_listed(db: Connection, dataset_ids: Iterable[str], token_hash: str) -> None:
    rows = ((dataset_id, token_hash) for dataset_id in dataset_ids)
    db.executemany("REPLACE INTO listed_datasets VALUES (?, ?)", rows)
