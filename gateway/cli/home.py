"""The database in `G6_HOME`, for the commands that only the person may run."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from gateway.cli.exits import Exit, Failure

if TYPE_CHECKING:
    from gateway.settings import Settings
    from gateway.store.database import Database


@contextmanager
def open_database(settings: "Settings", *, create: bool = False) -> Iterator["Database"]:
    """Without `create`, a mistyped `G6_HOME` is an error, and not an empty log that verifies."""
    import os
    import sqlite3

    from gateway.storage_faults import storage_failed
    from gateway.store.database import Database

    if create:
        settings.create_home()
    elif not os.path.lexists(settings.database_file):
        raise Failure(
            f"There is no {settings.database_file}: no gateway has run in this G6_HOME.",
            Exit.NOT_FOUND,
        )
    with closing(Database(settings.database_file)) as database:
        try:
            yield database
        except sqlite3.Error as error:
            why = storage_failed(error)
            raise Failure(f"Cannot read {settings.database_file}: {why}") from None
