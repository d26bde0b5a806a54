"""Looking into an SQLite file without changing anything on disk."""

import sqlite3
from pathlib import Path


def open_untouched(path: Path) -> sqlite3.Connection:
    # Even a read-only connection creates the log's files, unless it is told that nobody writes.
    in_use = path.with_name(f"{path.name}-wal").exists()
    return sqlite3.connect(f"{path.as_uri()}?{'mode=ro' if in_use else 'immutable=1'}", uri=True)
