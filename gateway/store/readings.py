"""The saved reading of each of Cognee's items, and of each text in the gateway's part."""

import json
from collections.abc import Collection, Iterable, Mapping
from sqlite3 import Connection


def of_items(db: Connection, dataset_id: str, item_ids: Iterable[str]) -> dict[str, bytes]:
    rows = db.execute(
        "SELECT item_id, body FROM item_readings WHERE dataset_id = ?"
        " AND item_id IN (SELECT value FROM json_each(?))",
        (dataset_id, json.dumps(list(item_ids))),
    )
    return dict(map(tuple, rows))


def of_text(db: Connection, fact_id: int) -> bytes | None:
    row = db.execute("SELECT body FROM text_readings WHERE fact_id = ?", (fact_id,)).fetchone()
    return bytes(row[0]) if row else None


def save_items(db: Connection, dataset_id: str, bodies: Mapping[str, bytes]) -> None:
    rows = ((dataset_id, item_id, body) for item_id, body in bodies.items())
    db.executemany("INSERT OR REPLACE INTO item_readings VALUES (?, ?, ?)", rows)


def save_texts(db: Connection, bodies: Mapping[int, bytes]) -> None:
    """A text that was forgotten while it was being read gets none."""
    db.executemany(
        "INSERT OR REPLACE INTO text_readings SELECT id, ? FROM graph_facts WHERE id = ?",
        ((body, fact_id) for fact_id, body in bodies.items()),
    )


def item_ids(db: Connection, dataset_id: str) -> set[str]:
    rows = db.execute("SELECT item_id FROM item_readings WHERE dataset_id = ?", (dataset_id,))
    return {row[0] for row in rows}


def drop_items(db: Connection, dataset_id: str, gone: Iterable[str]) -> None:
    db.executemany(
        "DELETE FROM item_readings WHERE dataset_id = ? AND item_id = ?",
        ((dataset_id, item_id) for item_id in gone),
    )


def datasets_but(db: Connection, kept: Collection[str]) -> list[str]:
    """The other datasets that have readings. It steps through the index from one to the next."""
    rows = db.execute(
        "WITH RECURSIVE held(id) AS (SELECT min(dataset_id) FROM item_readings UNION ALL"
        " SELECT (SELECT min(dataset_id) FROM item_readings WHERE dataset_id > id) FROM held"
        " WHERE id IS NOT NULL)"
        " SELECT id FROM held WHERE id IS NOT NULL AND id NOT IN (SELECT value FROM json_each(?))",
        (json.dumps(list(kept)),),
    )
    return [row[0] for row in rows]


def drop_datasets(db: Connection, gone: Iterable[str]) -> None:
    db.executemany("DELETE FROM item_readings WHERE dataset_id = ?", ((one,) for one in gone))
