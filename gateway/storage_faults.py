"""Why SQLite failed, and the way out."""

import sqlite3
from dataclasses import dataclass

from gateway.errors import StorageFailed


@dataclass(frozen=True)
class Fault:
    cause: str  # it follows the database's name
    remedy: str


DAMAGED = Fault(
    "is damaged",
    "Stop the gateway. Restore G6_HOME from a backup, or move gateway.db and any gateway.db-* "
    "files aside to start afresh. A new database has no client keys, sources, declared links or "
    "conversations; Cognee's texts stay.",
)
_FULL = Fault(
    "has no room, because the disk is full",
    "Make some free space for G6_HOME and for temporary files (TMPDIR).",
)
_READ_ONLY = Fault(
    "is read-only", "Give this user permission to write to G6_HOME and its files, then restart."
)
_BY_CODE = {
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_READONLY_DBMOVED: Fault(
        "was moved or deleted while in use", "Put it back, then restart the gateway."
    ),
    sqlite3.SQLITE_CANTOPEN: Fault(
        "cannot be opened",
        "Check that G6_HOME is there, its permissions, and the limit on open files (ulimit -n).",
    ),
    sqlite3.SQLITE_BUSY: Fault(
        "is locked by another program", "Close the program that has gateway.db open, or wait."
    ),
    # A spent quota, and a full disk under the log's index, come with this code too.
    sqlite3.SQLITE_IOERR: Fault(
        "met a disk error",
        "Check the free space and any quota of G6_HOME, then the system's log for a failing disk.",
    ),
}
UNKNOWN = Fault("failed", "Run `g6-gateway doctor`.")


def fault_of(error: sqlite3.Error) -> Fault:
    code = getattr(error, "sqlite_errorcode", 0)  # an error that Python itself raises has none
    return _BY_CODE.get(code) or _BY_CODE.get(code & 0xFF, UNKNOWN)


def is_storage_fault(error: sqlite3.Error) -> bool:
    """The other kinds of `sqlite3.Error`, such as a broken constraint, are mistakes in the code."""
    return isinstance(error, sqlite3.OperationalError) or type(error) is sqlite3.DatabaseError


def storage_failed(error: sqlite3.Error) -> StorageFailed:
    fault = fault_of(error)
    kept = "" if fault in (DAMAGED, UNKNOWN) else " What was acknowledged before is kept."
    failure = StorageFailed(f"The gateway's database {fault.cause} ({error}). {fault.remedy}{kept}")
    failure.retryable = fault is not DAMAGED
    return failure
