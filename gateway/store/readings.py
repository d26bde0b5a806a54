"""The saved reading and vectors of each of Cognee's items, and of each of the gateway's texts."""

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
    db.executemany(
        "INSERT INTO item_readings (dataset_id, item_id, body) VALUES (?, ?, ?)"
        " ON CONFLICT DO UPDATE SET body = excluded.body",
        rows,
    )


def save_texts(db: Connection, bodies: Mapping[int, bytes]) -> None:
    """A text that was forgotten while it was being read gets none."""
    db.executemany(
        "INSERT INTO text_readings (fact_id, body) SELECT id, ? FROM graph_facts WHERE id = ?"
        " ON CONFLICT DO UPDATE SET body = excluded.body",
        ((body, fact_id) for fact_id, body in bodies.items()),
    )


# Which text: one of Cognee's, by its dataset's id and its own, or the gateway's, by its fact's.
TextKey = tuple[str, str] | tuple[int]


def exists(db: Connection, key: TextKey) -> bool:
    table, where = _place(key)
    return db.execute(f"SELECT 1 FROM {table} WHERE {where}", key).fetchone() is not None


def vectors_of(db: Connection, key: TextKey) -> bytes | None:
    table, where = _place(key)
    row = db.execute(f"SELECT vectors FROM {table} WHERE {where}", key).fetchone()
    return row[0] if row else None


def save_vectors(db: Connection, key: TextKey, vectors: bytes) -> None:
    """A text that has no saved reading, as when it was just forgotten, gets none."""
    table, where = _place(key)
    db.execute(f"UPDATE {table} SET vectors = ? WHERE {where}", (vectors, *key))


def _place(key: TextKey) -> tuple[str, str]:
    if len(key) == 1:
        return "text_readings", "fact_id = ?"
    return "item_readings", "dataset_id = ? AND item_id = ?"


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
