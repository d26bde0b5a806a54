import sqlite3
from contextlib import closing

import pytest

from gateway.store import sources
from gateway.store.migrations import migrate


@pytest.fixture
def db():
    with closing(sqlite3.connect(":memory:")) as connection:
        migrate(connection)
        sources.hold(connection, "notes", "item-1", "a.md", "hash", 1)
        yield connection


def test_a_checkpoint_shows_which_of_its_items_have_gained_a_source(db):
    then = sources.checkpoint(db, "notes")
    assert sources.held_since(db, "notes", then) == set()
    sources.hold(db, "notes", "item-2", "b.md", "hash", 2)
    sources.hold(db, "other", "item-3", "c.md", "hash", 3)
    assert sources.held_since(db, "notes", then) == {"item-2"}


def test_a_lost_source_shows_even_if_another_takes_its_row(db):
    then = sources.checkpoint(db, "notes")
    sources.release(db, "notes", "item-1", "a.md")
    assert sources.held_since(db, "notes", then) is None
    sources.hold(db, "notes", "item-1", "b.md", "hash", 1)
    assert sources.held_since(db, "notes", then) is None
