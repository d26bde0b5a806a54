"""The full-text index: for each user and term, the texts that hold it.

FTS5 would not do. Its scores draw on every user's words, and before SQLite 3.42 it keeps the words
of a deleted row. Here a row packs one term's entries for a block of consecutive texts, so that a
search reads few rows and a write rewrites little.

A long text has most of its terms in `word_pages`.
"""

import json
import struct
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import IntEnum
from sqlite3 import Connection, Row
from typing import NamedTuple

from gateway.computing import paced
from gateway.store import word_pages

# An entry: the text's position, then how often the input says and asks the term, then the output.
ENTRY = struct.Struct("<I4B")
# Each text has one of these, under the empty term: its position, length in terms, and timestamp.
HEADER = struct.Struct("<IIq")

_BLOCK = 256
_OPENING = 2000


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
    pages: Mapping[int, bytes]

    @property
    def version_once_added(self) -> int:
        """`add` leaves the pages out, so a text that has some is outdated until it is replaced."""
        # As many bytes as the version has, or SQLite would later write the whole text again.
        return -self.version if self.pages else self.version


def add(
    db: Connection, partition: Partition, position: int, timestamp: int, document: Document
) -> None:
    rows = _packed(position, timestamp, document)
    place = (partition.user_seq, int(partition.kind), position // _BLOCK)
    append = " ON CONFLICT DO UPDATE SET entries = CAST(entries || excluded.entries AS BLOB)"
    db.execute(f"INSERT INTO word_index VALUES (?, ?, ?, '', ?){append}", (*place, rows.pop("")))
    # One statement, since after each this thread may have to wait for a busy one's turn to end.
    db.execute(
        f"INSERT INTO word_index SELECT ?, ?, ?, value, substr(?, key * {ENTRY.size} + 1,"
        f" {ENTRY.size}) FROM json_each(?) WHERE true{append}",
        (*place, b"".join(rows.values()), json.dumps(list(rows), ensure_ascii=False)),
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
    word_pages.remove(db, partition, position)


def clear(db: Connection, partition: Partition) -> None:
    db.execute("DELETE FROM word_index WHERE user_seq = ? AND kind = ?", partition)
    word_pages.clear(db, partition)


def opening(db: Connection, partition: Partition, position: int) -> str:
    """The start of a memory, or of what the user said in an interaction."""
    column = "content" if partition.kind is Kind.MEMORIES else "input"
    (text,) = db.execute(
        f"SELECT substr({column}, 1, {_OPENING}) FROM {partition.kind.table}"
        " WHERE user_seq = ? AND position = ?",
        (partition.user_seq, position),
    ).fetchone()
    return str(text)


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


class _Row(NamedTuple):
    block: int
    term: str
    entries: list[bytes]


class _Page(NamedTuple):
    position: int
    number: int
    terms: bytes


# None stands for the last: noting the texts' new version.
Change = _Row | _Page | None


class Replacement:
    """Gives the texts with these ids new entries. It is planned on one snapshot, and its `changes`
    can then be applied a few at a time. A text that is deleted meanwhile gets none."""

    def __init__(
        self, db: Connection, partition: Partition, documents: Mapping[str, Document]
    ) -> None:
        self._partition = partition
        self._version = max((one.version for one in documents.values()), default=0)
        self._ids = json.dumps(list(documents))
        wanted: defaultdict[tuple[int, str], list[bytes]] = defaultdict(list)
        pages: list[_Page] = []
        positions = set()
        for text_id, position, timestamp in self._texts(db, "id, position, timestamp"):
            document = documents[text_id]
            positions.add(position)
            for term, entry in _packed(position, timestamp, document).items():
                wanted[position // _BLOCK, term].append(entry)
            numbers = {*document.pages, *word_pages.numbers(db, partition, position)}
            pages += (_Page(position, one, document.pages.get(one, b"")) for one in numbers)
        stale = []
        # New rules change few terms, so most rows need no write.
        for block, term, entries in db.execute(
            "SELECT block, term, entries FROM word_index"
            " WHERE user_seq = ? AND kind = ? AND block IN (SELECT value FROM json_each(?))",
            (*partition, json.dumps(list({position // _BLOCK for position in positions}))),
        ):
            own = {entry for entry in _split(term, entries) if _position(entry) in positions}
            if own and (block, term) not in wanted:
                stale.append(_Row(block, term, []))
            elif own and own == set(wanted[block, term]):
                del wanted[block, term]
        new = [_Row(*place, entries) for place, entries in wanted.items()]
        self.changes: list[Change] = [*new, *pages, *stale, None]

    def apply(self, db: Connection, changes: Iterable[Change]) -> None:
        ((listed,),) = self._texts(db, "json_group_array(position)")
        present = set(json.loads(listed))
        for change in changes:
            if change is None:
                self._note_version(db)
            elif isinstance(change, _Row):
                self._write_row(db, change, present)
            elif change.position in present:
                word_pages.put(db, self._partition, *change)

    def _texts(self, db: Connection, columns: str) -> list[Row]:
        return db.execute(
            f"SELECT {columns} FROM {self._partition.kind.table}"
            " WHERE id IN (SELECT value FROM json_each(?))",
            (self._ids,),
        ).fetchall()

    def _write_row(self, db: Connection, row: _Row, present: set[int]) -> None:
        place = (*self._partition, row.block, row.term)
        where = "WHERE user_seq = ? AND kind = ? AND block = ? AND term = ?"
        stored = db.execute(f"SELECT entries FROM word_index {where}", place).fetchone()
        before = _split(row.term, stored[0]) if stored else []
        kept = [entry for entry in before if _position(entry) not in present]
        if after := _in_order(kept + [one for one in row.entries if _position(one) in present]):
            db.execute(
                "INSERT INTO word_index VALUES (?, ?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET entries = excluded.entries",
                (*place, after),
            )
        else:
            db.execute(f"DELETE FROM word_index {where}", place)

    def _note_version(self, db: Connection) -> None:
        db.execute(
            f"UPDATE {self._partition.kind.table} SET index_version = ?"
            " WHERE id IN (SELECT value FROM json_each(?))",
            (self._version, self._ids),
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
        self._has_pages = word_pages.exist(db, partition)

    def headers(self) -> bytes:
        return self._joined("term = ''")

    def entries(self, terms: Collection[str]) -> bytes:
        listed = json.dumps(list(terms), ensure_ascii=False)
        return self._joined("term IN (SELECT value FROM json_each(?))", listed) + self._paged(terms)

    def entries_of_longer(self, term: str) -> bytes:
        """Those of the terms that begin with this one and go on with a letter."""
        listed = self._joined("term >= ? AND term < ?", term + "a", term + "\U0010ffff")
        return listed + self._paged([term], longer=True)

    def _paged(self, terms: Iterable[str], *, longer: bool = False) -> bytes:
        return b"".join(
            entry
            for term in paced(terms if self._has_pages else ())
            for entry in word_pages.entries(self._db, self._partition, term, longer=longer)
        )

    def _joined(self, condition: str, *values: str) -> bytes:
        rows = self._db.execute(
            f"SELECT entries FROM word_index WHERE user_seq = ? AND kind = ? AND {condition}",
            (*self._partition, *values),
        )
        return b"".join([row[0] for row in rows.fetchall()])
