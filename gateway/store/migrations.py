"""Brings a database up to this release's schema.

Version N is the first N files of `schema/`, in name order. A released file never changes:
a change to the schema is a new file.
"""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from gateway.errors import SetupError

STEPS = sorted((Path(__file__).parent / "schema").glob("*.sql"))


def schema_version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def refuse_if_newer(connection: sqlite3.Connection) -> None:
    if (found := schema_version(connection)) > len(STEPS):
        raise SetupError(
            f"a newer release wrote it (schema {found}; this release knows {len(STEPS)}). "
            "It was left untouched; upgrade g6-gateway."
        )


def migrate(connection: sqlite3.Connection) -> None:
    """Call inside a transaction, so that a crash leaves the old version whole."""
    found = schema_version(connection)
    for version, step in enumerate(STEPS[found:], found + 1):
        for statement in _statements(step.read_text(encoding="utf-8")):
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {version}")


def _statements(script: str) -> Iterator[str]:
    # `executescript` would commit the transaction that guards the migration.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
