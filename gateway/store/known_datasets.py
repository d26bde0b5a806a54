"""Cognee's last list of datasets."""

from collections.abc import Collection
from sqlite3 import Connection
from typing import NamedTuple


class KnownDataset(NamedTuple):
    id: str
    name: str
    key: str


def named(db: Connection, name: str) -> list[KnownDataset]:
    rows = db.execute("SELECT id, name, key FROM known_datasets WHERE name = ?", (name,))
    return [KnownDataset(*row) for row in rows]


def by_id(db: Connection, dataset_id: str) -> KnownDataset | None:
    rows = db.execute("SELECT id, name, key FROM known_datasets WHERE id = ?", (dataset_id,))
    return next((KnownDataset(*row) for row in rows.fetchall()), None)


def are_current(db: Connection, listed: Collection[KnownDataset]) -> bool:
    stored = {KnownDataset(*row) for row in db.execute("SELECT id, name, key FROM known_datasets")}
    return stored == set(listed) and not _unsettled(db)


def record(db: Connection, listed: Collection[KnownDataset]) -> None:
    """Rows that an earlier release kept under a shared dataset's name move to its key."""
    db.execute("DELETE FROM known_datasets")
    db.executemany("REPLACE INTO known_datasets VALUES (?, ?, ?)", listed)
    for name in _unsettled(db):
        if len(found := named(db, name)) == 1 and found[0].key != name:
            _move(db, name, found[0].key)
    db.execute("DELETE FROM unsettled_names")


def is_in_use(db: Connection, key: str) -> bool:
    """Whether declared links or waiting texts are kept under this key."""
    row = db.execute(
        "SELECT EXISTS (SELECT 1 FROM graphs WHERE owner_kind = 'dataset' AND owner = :key)"
        " OR EXISTS (SELECT 1 FROM jobs WHERE dataset = :key AND closed_at IS NULL)"
        " OR EXISTS (SELECT 1 FROM unfinished WHERE dataset = :key)",
        {"key": key},
    ).fetchone()
    return bool(row[0])


def is_unsettled(db: Connection, name: str) -> bool:
    """Whether Cognee's next list may show that this name's rows are a shared dataset's."""
    row = db.execute("SELECT 1 FROM unsettled_names WHERE name = ?", (name,)).fetchone()
    return row is not None


def _unsettled(db: Connection) -> list[str]:
    return [row[0] for row in db.execute("SELECT name FROM unsettled_names")]


def _move(db: Connection, old: str, new: str) -> None:
    db.execute("UPDATE jobs SET dataset = ? WHERE dataset = ?", (new, old))
    db.execute("UPDATE OR IGNORE unfinished SET dataset = ? WHERE dataset = ?", (new, old))
    db.execute(
        "UPDATE OR IGNORE graphs SET owner = ? WHERE owner_kind = 'dataset' AND owner = ?",
        (new, old),
    )
