"""The full-text index: for each user and term, the texts that hold it.

FTS5 would not do. Its scores draw on every user's words, and before SQLite 3.42 it keeps the words
of a deleted row. Here a row packs one term's entries for a block of consecutive texts, so that a
search reads few rows and a write rewrites little.
"""

import json
import struct
from collections import defaultdict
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

    @property
    def table(self) -> str:
        return self.name.lower()


class Partition(NamedTuple):
    """One user's texts of one kind."""

    user_seq: int
    kind: Kind


class Document(NamedTuple):
    length: int
    counts: Mapping[str, Sequence[int]]
    version: int  # of the rules that made the terms


def add(
    db: Connection, partition: Partition, position: int, timestamp: int, document: Document
) -> None:
    rows = _packed(position, timestamp, document)
    place = (partition.user_seq, int(partition.kind), position // _BLOCK)
    db.executemany(
        "INSERT INTO word_index VALUES (?, ?, ?, ?, ?)"
        " ON CONFLICT DO UPDATE SET entries = CAST(entries || excluded.entries AS BLOB)",
        ((*place, term, entries) for term, entries in rows.items()),
    )


def remove(db: Connection, partition: Partition, position: int) -> None:
    """Goes through the whole block, so it does not depend on how the text was split into terms."""
    place, mark = (*partition, position // _BLOCK), struct.pack("<I", position)
    rows = db.execute(
        "SELECT rowid, term, entries FROM word_index"
        " WHERE user_seq = ? AND kind = ? AND block = ? AND instr(entries, ?)",
        (*place, mark),
    )
    for rowid, term, entries in rows.fetchall():
        each = _split(term, entries)
        if kept := b"".join(entry for entry in each if not entry.startswith(mark)):
            db.execute("UPDATE word_index SET entries = ? WHERE rowid = ?", (kept, rowid))
        else:
            db.execute("DELETE FROM word_index WHERE rowid = ?", (rowid,))


def clear(db: Connection, partition: Partition) -> None:
    db.execute("DELETE FROM word_index WHERE user_seq = ? AND kind = ?", partition)


def other_version(db: Connection, partition: Partition, version: int) -> int | None:
    """A version other than this one that some text was indexed by. It takes two index lookups."""
    rows = f"FROM {partition.kind.table} WHERE user_seq = :user"
    ends = db.execute(
        f"SELECT (SELECT min(index_version) {rows}), (SELECT max(index_version) {rows})",
        {"user": partition.user_seq},
    ).fetchone()
    return next((end for end in ends if end != version), None)


def outdated(db: Connection, partition: Partition, version: int, limit: int) -> list[str]:
    """The ids of some texts that another version indexed, those stored last first."""
    rows = db.execute(
        f"SELECT id FROM {partition.kind.table} WHERE user_seq = ? AND index_version = ?"
        " ORDER BY seq DESC LIMIT ?",
        (partition.user_seq, other_version(db, partition, version), limit),
    )
    return [row[0] for row in rows]


def replace(db: Connection, partition: Partition, documents: Mapping[str, Document]) -> None:
    """Gives the texts with these ids new entries. A text that has been deleted gets none."""
    rows: defaultdict[tuple[int, str], list[bytes]] = defaultdict(list)
    positions = set()
    for text_id, document in documents.items():
        for position, timestamp in db.execute(
            f"UPDATE {partition.kind.table} SET index_version = ? WHERE user_seq = ? AND id = ?"
            " RETURNING position, timestamp",
            (document.version, partition.user_seq, text_id),
        ).fetchall():
            positions.add(position)
            for term, entry in _packed(position, timestamp, document).items():
                rows[position // _BLOCK, term].append(entry)
    stored = db.execute(
        "SELECT rowid, block, term, entries FROM word_index"
        " WHERE user_seq = ? AND kind = ? AND block IN (SELECT value FROM json_each(?))",
        (*partition, json.dumps(list({position // _BLOCK for position in positions}))),
    )
    # New rules change few terms, so most rows need no write.
    for rowid, block, term, before in stored.fetchall():
        kept = [entry for entry in _split(term, before) if _position(entry) not in positions]
        after = _in_order(kept + rows.pop((block, term), []))
        if not after:
            db.execute("DELETE FROM word_index WHERE rowid = ?", (rowid,))
        elif after != before:
            db.execute("UPDATE word_index SET entries = ? WHERE rowid = ?", (after, rowid))
    db.executemany(
        "INSERT INTO word_index VALUES (?, ?, ?, ?, ?)",
        ((*partition, block, term, _in_order(entries)) for (block, term), entries in rows.items()),
    )


def _packed(position: int, timestamp: int, document: Document) -> dict[str, bytes]:
    rows = {term: ENTRY.pack(position, *counts) for term, counts in document.counts.items()}
    rows[""] = HEADER.pack(position, document.length, timestamp)
    return rows


def _split(term: str, entries: bytes) -> list[bytes]:
    size = (ENTRY if term else HEADER).size
    return [entries[start : start + size] for start in range(0, len(entries), size)]


def _position(entry: bytes) -> int:
    return int.from_bytes(entry[:4], "little")


def _in_order(entries: list[bytes]) -> bytes:
    """As `add` leaves them. Among texts of the same timestamp, a search goes by this order."""
    return b"".join(sorted(entries, key=_position))


class Reader:
    """Reads one partition. Use it within one snapshot."""

    def __init__(self, db: Connection, partition: Partition) -> None:
        self._db = db
        self._partition = partition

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
            (*self._partition, *values),
        )
        return b"".join([row[0] for row in rows.fetchall()])
