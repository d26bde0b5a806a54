import asyncio
from contextlib import closing

import pytest

from gateway.documents.extraction import extract
from gateway.graph.fact_writer import store_extraction
from gateway.store import graph
from gateway.store.database import Database
from gateway.store.graph import Owner

USER = Owner("user", "wilhelmina")


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "gateway.db")) as database:
        with database.transaction() as db:
            for source, text in (
                ("one", "Ada Lovelace owns Quixotica. Ada Lovelace owns Zanzibar."),
                ("two", "Ada Lovelace owns Zanzibar."),
            ):
                store_extraction(db, USER, source, extract(text), text)
        yield database


def on_disk(database):
    assert asyncio.run(database.scrub())
    return b"".join(path.read_bytes() for path in database.path.parent.iterdir()).lower()


def test_what_two_sources_gave_survives_one_and_the_rest_leaves_no_copy(database):
    assert b"quixotica" in on_disk(database)
    with database.transaction() as db:
        graph.delete(db, USER, graph.of_source(db, USER, "one"))
        assert [f.target for f in graph.after(db, USER) if f.kind == "link"] == ["zanzibar"]
    assert b"quixotica" not in on_disk(database)


def test_the_last_source_takes_the_owners_name_with_it(database):
    with database.transaction() as db:
        graph.delete(db, USER, graph.of_source(db, USER, "one"))
        graph.delete(db, USER, graph.of_source(db, USER, "two"))
    assert b"wilhelmina" not in on_disk(database)


def test_a_dataset_and_a_user_of_one_name_have_different_graphs(database):
    with database.transaction() as db:
        assert graph.delete_graph(db, Owner("dataset", USER.name)) == 0
        assert graph.delete_graph(db, USER) > 0
    assert b"zanzibar" not in on_disk(database)
