"""Connections and transactions. Reads never wait; writes run one at a time, on one thread."""

import asyncio
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TypeVar

from gateway.computing import compute
from gateway.errors import SetupError, StorageFailed
from gateway.storage_faults import is_storage_fault, storage_failed
from gateway.store.migrations import migrate, refuse_if_newer

T = TypeVar("T")

_BUSY_SECONDS = 30
_LEAST_BUSY_SECONDS = 0.25


class Database:
    """Store modules are plain functions of a connection; this class supplies the connection."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.needs_scrub = True  # the last process may have left deleted rows in the log
        self._local = threading.local()
        self._connections: list[sqlite3.Connection] = []
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="sqlite-writer")
        try:
            if not path.exists():
                os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
            refuse_if_newer(self.connection)
            self.connection.execute("PRAGMA journal_mode = WAL")
            with self.transaction() as connection:
                migrate(connection)
        except (OSError, sqlite3.Error, StorageFailed, SetupError) as error:
            self.close()
            why = storage_failed(error) if isinstance(error, sqlite3.Error) else error
            raise SetupError(f"Cannot open {path}: {why}") from error

    @property
    def connection(self) -> sqlite3.Connection:
        """This thread's connection. Quick reads use it directly, even on the event loop."""
        connection: sqlite3.Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            connection = sqlite3.connect(
                self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._connections.append(connection)
            connection.row_factory = sqlite3.Row
            for pragma in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
                connection.execute(f"PRAGMA {pragma}")
            self._local.connection = connection
        return connection

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when the block ends."""
        try:
            connection = self.connection
            connection.execute("BEGIN IMMEDIATE")
            try:
                yield connection
                connection.execute("COMMIT")
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")
        except sqlite3.Error as error:
            if is_storage_fault(error):
                raise storage_failed(error) from error
            raise

    async def write(self, change: Callable[[sqlite3.Connection], T]) -> T:
        """Runs `change` in one transaction, off the event loop.

        Its time behind other writes counts towards its wait for another program's lock.
        """
        deadline = monotonic() + _BUSY_SECONDS

        def run() -> T:
            patience = max(deadline - monotonic(), _LEAST_BUSY_SECONDS)
            with self._waiting_at_most(patience), self.transaction() as connection:
                return change(connection)

        return await asyncio.get_running_loop().run_in_executor(self._writer, run)

    async def read(self, query: Callable[[sqlite3.Connection], T]) -> T:
        """Runs a slow `query` on one snapshot, off the event loop."""

        def run() -> T:
            connection = self.connection
            connection.execute("BEGIN")
            try:
                return query(connection)
            finally:
                connection.rollback()

        return await compute(run)

    async def scrub(self) -> bool:
        """Empties the write-ahead log, which keeps deleted rows. False if a reader prevents it.

        The queue's worker tries again for as long as `needs_scrub` is set.
        """

        def run() -> bool:
            # The flag is set on this thread, so that it cannot undo that of a later write.
            self.needs_scrub = False
            try:
                with self._waiting_at_most(2):
                    (blocked, *_) = self.connection.execute(
                        "PRAGMA wal_checkpoint(TRUNCATE)"
                    ).fetchone()
            except sqlite3.DatabaseError:
                blocked = True
            self.needs_scrub |= bool(blocked)
            return not blocked

        return await asyncio.get_running_loop().run_in_executor(self._writer, run)

    async def rewrite(self) -> bool:
        """Writes the file anew; false if it cannot, as on a full disk. Writes wait meanwhile.

        `secure_delete` zeroes a row where it lies, but not the copies left where it lay before
        pages were rebalanced.
        """

        def run() -> bool:
            try:
                self.connection.execute("VACUUM")
            except sqlite3.DatabaseError:
                return False
            return True

        return await asyncio.get_running_loop().run_in_executor(self._writer, run)

    @contextmanager
    def _waiting_at_most(self, seconds: float) -> Iterator[None]:
        """For another connection's lock."""
        self.connection.execute(f"PRAGMA busy_timeout = {round(seconds * 1000)}")
        try:
            yield
        finally:
            self.connection.execute(f"PRAGMA busy_timeout = {round(_BUSY_SECONDS * 1000)}")

    def close(self) -> None:
        self._writer.shutdown()
        while self._connections:
            self._connections.pop().close()
