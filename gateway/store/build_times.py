"""How long the latest batches took to upload and build."""

from sqlite3 import Connection
from typing import NamedTuple

_KEPT = 10


class BuildTime(NamedTuple):
    texts: int
    characters: int
    ms: int


def record(db: Connection, took: BuildTime) -> None:
    newest = db.execute("INSERT INTO build_times VALUES (NULL, ?, ?, ?)", took).lastrowid or 0
    db.execute("DELETE FROM build_times WHERE id <= ?", (newest - _KEPT,))


def latest(db: Connection) -> list[BuildTime]:
    return [BuildTime(*row) for row in db.execute("SELECT texts, characters, ms FROM build_times")]
