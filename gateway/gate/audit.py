"""The audit log: hash-chained under a key that is kept outside the database."""

import hashlib
import hmac
import json
import os
import secrets
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from sqlite3 import Connection

import msgspec
from msgspec import Struct

from gateway.clock import now_ms
from gateway.errors import SetupError

KEY_FILE_NAME = "audit.key"


class Decided(Struct):
    timestamp: int
    request_id: str
    operation: str
    kinds: list[str]
    client: str | None
    datasets: list[str]
    characters: int
    digest: str
    target: str | None
    reason: str | None
    decision: str
    gate_code: str
    rule: int | None
    approval_id: str | None


class Ended(Struct):
    timestamp: int
    code: str
    applied: str


class Entry(Struct):
    id: int
    hash: str
    decided: Decided
    ended: Ended | None


class Audit:
    def __init__(self, home: Path) -> None:
        self._key = _load_key(home / KEY_FILE_NAME)

    def digest(self, *parts: str) -> str:
        """A keyed hash: without the key, a guessed text cannot be checked against it."""
        return hmac.new(self._key, json.dumps(parts).encode(), hashlib.sha256).hexdigest()

    def decided(self, db: Connection, record: Decided) -> int:
        return self._append(db, None, record)

    def ended(self, db: Connection, decision_id: int, code: str, applied: str) -> None:
        self._append(db, decision_id, Ended(now_ms(), code, applied))

    def verify(self, db: Connection) -> tuple[int, str | None]:
        """How many rows hold, and what is wrong after them, if anything is."""
        count, previous = 0, ""
        for row in db.execute("SELECT * FROM audit ORDER BY id"):
            expected = self._link(previous, count + 1, row["decision_id"], row["record"])
            if row["id"] != count + 1 or row["hash"] != expected:
                return count, f"Row {count + 1} was changed or removed, or audit.key was replaced."
            count, previous = count + 1, row["hash"]
        head = db.execute("SELECT id, hash, seal FROM audit_head").fetchone()
        if (head or count) and tuple(head or ()) != (count, previous, self.digest(previous)):
            return count, f"The rows after row {count} were removed."
        return count, None

    def _append(self, db: Connection, decision_id: int | None, record: Struct) -> int:
        last, previous = self._head(db)
        text = msgspec.json.encode(record).decode()
        link = self._link(previous, last + 1, decision_id, text)
        db.execute("INSERT INTO audit VALUES (?, ?, ?, ?)", (last + 1, decision_id, text, link))
        db.execute(
            "REPLACE INTO audit_head VALUES (1, ?, ?, ?)", (last + 1, link, self.digest(link))
        )
        return last + 1

    def _head(self, db: Connection) -> tuple[int, str]:
        """Where the chain goes on. After tampering it goes on broken, so that it still shows."""
        last = last_row(db)
        head = db.execute("SELECT id, hash, seal FROM audit_head").fetchone()
        if head and head["seal"] == self.digest(head["hash"]):
            return max(last, head["id"]), head["hash"]
        return last, "broken" if head or last else ""

    def _link(self, previous: str, row_id: int, decision_id: int | None, record: str) -> str:
        return self.digest(previous, str(row_id), str(decision_id), record)


def verify_log(db: Connection, home: Path) -> tuple[int, str | None]:
    """As `Audit.verify`, but a missing key is reported, and not made anew."""
    if (home / KEY_FILE_NAME).exists():
        return Audit(home).verify(db)
    if db.execute("SELECT 1 FROM audit UNION SELECT 1 FROM audit_head").fetchone():
        return 0, f"{KEY_FILE_NAME} is missing, so no row can be checked."
    return 0, None


def entries(
    db: Connection, wanted: Callable[[Decided], bool], limit: int, offset: int = 0
) -> tuple[list[Entry], int]:
    """A page of decisions, newest first, each with its latest outcome; and how many match."""
    page, total = [], 0
    for row_id, link, decided in _decisions(db):
        if wanted(decided):
            if offset <= total < offset + limit:
                page.append(Entry(row_id, link, decided, _outcome(db, row_id)))
            total += 1
    return page, total


def last_row(db: Connection) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM audit").fetchone()[0])


def forgot_after(db: Connection, row: int, other_than: str) -> bool:
    """Whether a delete has been allowed, or has ended, since that row, but for that request's.

    A delete that ends after the row may have been allowed long before it.
    """
    rows = db.execute(
        "SELECT record FROM audit "
        "WHERE id IN (SELECT coalesce(decision_id, id) FROM audit WHERE id > ?)",
        (row,),
    ).fetchall()
    return any(
        "forget" in one.kinds
        and one.decision not in ("review", "block")
        and one.request_id != other_than
        for one in (msgspec.json.decode(record, type=Decided) for (record,) in rows)
    )


def _decisions(db: Connection) -> Iterator[tuple[int, str, Decided]]:
    decoder = msgspec.json.Decoder(Decided)
    rows = db.execute(
        "SELECT id, hash, record FROM audit WHERE decision_id IS NULL ORDER BY id DESC"
    )
    return ((row_id, link, decoder.decode(record)) for row_id, link, record in rows)


def _outcome(db: Connection, decision_id: int) -> Ended | None:
    row = db.execute(
        "SELECT record FROM audit WHERE decision_id = ? ORDER BY id DESC LIMIT 1", (decision_id,)
    ).fetchone()
    return msgspec.json.decode(row[0], type=Ended) if row else None


def _load_key(path: Path) -> bytes:
    try:
        if not path.exists():
            # Linked into place whole, so that two starts at once agree on one key.
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as new:
                new.write(secrets.token_hex(32))
                new.flush()
                os.fsync(new.fileno())
                os.link(new.name, path)
    except FileExistsError:
        pass
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from error
    try:
        return path.read_bytes().strip()
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error
