"""The full-text index: for each user and term, the texts that hold it.

FTS5 would not do. Its scores draw on every user's words, and before SQLite 3.42 it keeps the words
of a deleted row. Here a row packs one term's entries for a block of consecutive texts, so that a
search reads few rows and a write rewrites little.
"""

import json
import struct
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from sqlite3 import Connection
from typing import NamedTuple

# An entry: the text's position, then how often the input says and asks the term, then the output.
ENTRY = struct.Struct("<I4B")
# Each text has one of these, under the empty term: its position, length in terms, and timestamp.
HEADER = struct.Struct("<IIq")

_BLOCK = 256


class Kind(IntEnum):
    INTERACTIONS = 0
    MEMORIES = 1


class Shelf(NamedTuple):
    """One user's texts of one kind."""

    user_seq: int
    kind: Kind


class Document(NamedTuple):
    length: int
    counts: Mapping[str, Sequence[int]]


def add(db: Connection, shelf: Shelf, position: int, timestamp: int, document: Document) -> None:
    rows = {term: ENTRY.pack(position, *counts) for term, counts in document.counts.items()}
    rows[""] = HEADER.pack(position, document.length, timestamp)
    place = (shelf.user_seq, int(shelf.kind), position // _BLOCK)
    db.executemany(
        "INSERT INTO word_index VALUES (?, ?, ?, ?, ?)"
        " ON CONFLICT DO UPDATE SET entries = CAST(entries || excluded.entries AS BLOB)",
        ((*place, term, entries) for term, entries in rows.items()),
    )


def remove(db: Connection, shelf: Shelf, position: int) -> None:
    """Goes through the whole block, so it does not depend on how the text was split into terms."""
    place, mark = (*shelf, position // _BLOCK), struct.pack("<I", position)
    rows = db.execute(
        "SELECT rowid, term, entries FROM word_index"
        " WHERE user_seq = ? AND kind = ? AND block = ? AND instr(entries, ?)",
        (*place, mark),
    )
    for rowid, term, entries in rows.fetchall():
        size = (ENTRY if term else HEADER).size
        each = (entries[start : start + size] for start in range(0, len(entries), size))
        if kept := b"".join(entry for entry in each if not entry.startswith(mark)):
            db.execute("UPDATE word_index SET entries = ? WHERE rowid = ?", (kept, rowid))
        else:
            db.execute("DELETE FROM word_index WHERE rowid = ?", (rowid,))


def clear(db: Connection, shelf: Shelf) -> None:
    db.execute("DELETE FROM word_index WHERE user_seq = ? AND kind = ?", shelf)


class Reader:
    """Reads one shelf. Use it within one snapshot."""

    def __init__(self, db: Connection, shelf: Shelf) -> None:
        self._db = db
        self._shelf = shelf

    def headers(self) -> bytes:
        return self.entries([""])

    def entries(self, terms: Iterable[str]) -> bytes:
        listed = json.dumps(list(terms), ensure_ascii=False)
        return self._joined("term IN (SELECT value FROM json_each(?))", listed)

    def entries_of_longer(self, term: str) -> bytes:
        """Those of the terms that begin with this one and go on with a letter."""
        return self._joined("term >= ? AND term < ?", term + "a", term + "\U0010ffff")

    def _joined(self, condition: str, *values: str) -> bytes:
        rows = self._db.execute(
            f"SELECT entries FROM word_index WHERE user_seq = ? AND kind = ? AND {condition}",
            (*self._shelf, *values),
        )
        return b"".join([row[0] for row in rows.fetchall()])
