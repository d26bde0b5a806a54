import asyncio
import os
import resource
import sqlite3
import subprocess
import sys
import unicodedata
import uuid
from contextlib import closing, contextmanager

import pytest

from gateway.conversation import documents, reindex
from gateway.conversation.documents import document, index_version
from gateway.store import interactions, users, word_index
from gateway.store.database import Database
from gateway.store.interactions import Interaction
from gateway.text import terms
from gateway.text.lexicon import KNOWN_VERBS
from tests.support import talk
from tests.support.gateway import gateway_process, gateway_thread


@pytest.fixture
def change(monkeypatch):
    """Changes the rules within a `with` block, as another release would."""

    def clear_caches():
        for cached in (terms.word_term, documents._time_terms, index_version):
            cached.cache_clear()

    @contextmanager
    def changed(edit):
        try:
            with monkeypatch.context() as patch:
                edit(patch)
                clear_caches()
                yield
        finally:
            clear_caches()

    return changed


def new_verb(patch):
    patch.setitem(KNOWN_VERBS, "glarked", KNOWN_VERBS["bought"]._replace(base="zorbl"))


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "gateway.db")) as database:
        yield database


def store(database, *texts):
    turns = [Interaction(str(uuid.uuid4()), 1, None, None, None, [], [], t, "") for t in texts]
    with database.transaction() as db:
        for turn in turns:
            interactions.add(db, users.find_or_create(db, "ada"), turn, document(turn.input))
    return turns


def catch_up(database):
    while not asyncio.run(reindex.reindex(database, "ada")):
        pass


def rows(path):
    with closing(sqlite3.connect(path)) as db:
        return set(db.execute("SELECT * FROM word_index"))


def stored_terms(database):
    return {term for *_, term, _ in rows(database.path)}


def sql(home, *statements):
    with closing(sqlite3.connect(home / "gateway.db")) as db, db:
        for statement in statements:
            db.execute(statement)


@pytest.mark.parametrize(
    "edit",
    [
        new_verb,
        lambda patch: patch.setattr(terms, "_STOP_WORDS", terms._STOP_WORDS | {"zorbl"}),
        lambda patch: patch.setattr(documents, "WEEKDAYS", ["someday"]),
        lambda patch: patch.setattr(documents, "version", lambda library: "99"),
        lambda patch: patch.setattr(unicodedata, "unidata_version", "99"),
        lambda patch: patch.setattr(terms, "__file__", __file__),
    ],
    ids=["verbs", "function words", "weekdays", "stemmer", "unicode", "code"],
)
def test_the_version_follows_all_that_terms_depend_on(change, edit):
    before = index_version()
    with change(edit):
        assert index_version() != before
    assert index_version() == before


def test_another_process_has_the_same_version():
    script = f"import {documents.__name__} as d; print(d.index_version())"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert int(printed) == index_version()


def test_after_a_list_changes_recall_finds_the_words_and_forget_removes_them(fake, home, change):
    with change(new_verb), gateway_thread(home, fake.url) as gateway:
        turn = talk.turn(gateway, "We glarked.")
        memory = talk.remember(gateway, "Ada glarked.").result["memory_id"]
        talk.turn(gateway, "The ledger is fine.")
    assert b"zorbl" in talk.on_disk(home)
    with gateway_thread(home, fake.url) as gateway:
        reply = talk.think(gateway, "glarked")
        assert talk.recalled(reply)[0] == turn
        assert talk.recalled(reply, "relevant_memories") == [memory]
        assert not reply.warns("rebuilt")
        talk.forget(gateway, interaction_id=turn)
        talk.forget(gateway, memory_id=memory)
        assert [word for word in (b"glark", b"zorbl") if word in talk.on_disk(home)] == []


def test_a_forget_before_the_rebuild_removes_the_old_terms(fake, home, change):
    with change(new_verb), gateway_thread(home, fake.url) as gateway:
        turn = talk.turn(gateway, "We glarked.")
        talk.turn(gateway, "The ledger is fine.")
    with gateway_thread(home, fake.url) as gateway:
        talk.forget(gateway, interaction_id=turn)
        assert [word for word in (b"glark", b"zorbl") if word in talk.on_disk(home)] == []


def test_a_rebuild_gives_the_index_that_the_requests_wrote(fake, home):
    with gateway_thread(home, fake.url) as gateway:
        talk.turn(gateway, "Ada: Who ran?", "Bob ran today.", topics=["sport"], entities=["Zoë"])
        talk.remember(gateway, "Ada drinks tea.", tags=["habit"])
        written = rows(home / "gateway.db")
        outdate = (f"UPDATE {kind.table} SET index_version = 0" for kind in word_index.Kind)
        sql(home, "DELETE FROM word_index", *outdate)
        talk.think(gateway, "Hello.")
        assert rows(home / "gateway.db") == written


def test_batches_that_cut_across_blocks_give_the_same_index(database, change, monkeypatch):
    store(database, *(f"Invoice {number} glarked." for number in range(600)))
    written = rows(database.path)
    monkeypatch.setattr(reindex, "_BATCH", 70)
    with change(new_verb):
        catch_up(database)
        assert "glark" not in stored_terms(database)
    catch_up(database)
    assert rows(database.path) == written


def test_an_index_that_is_up_to_date_is_not_written_to(database, monkeypatch):
    store(database, "We glarked.")
    monkeypatch.delattr(Database, "write")
    assert asyncio.run(reindex.reindex(database, "ada"))


def test_a_text_forgotten_during_the_rebuild_does_not_come_back(database, change, monkeypatch):
    with change(new_verb):
        _, secret = store(database, "The ledger is fine.", "My tortoise glarked.")
    read = reindex._read

    def read_then_forget(user, *arguments):
        batch = read(user, *arguments)
        with closing(Database(database.path)) as other:
            with other.transaction() as db:
                interactions.delete(db, user, secret)
            store(other, "An oboe.")  # it takes the position of the forgotten one
        return batch

    monkeypatch.setattr(reindex, "_read", read_then_forget)
    catch_up(database)
    assert stored_terms(database) & {"tortois", "glark", "zorbl", "obo"} == {"obo"}


def test_what_a_gateway_with_other_rules_stores_later_is_indexed_again(database, change):
    store(database, "The ledger is fine.")
    catch_up(database)
    with change(new_verb):
        store(database, "We glarked.")
    catch_up(database)
    assert stored_terms(database) & {"glark", "zorbl"} == {"glark"}


def test_two_gateways_that_rebuild_at_once_enter_each_text_once(database):
    store(database, *(f"Invoice {number} is paid." for number in range(300)))
    written = rows(database.path)
    sql(database.path.parent, "UPDATE interactions SET index_version = 0")

    async def both():
        with closing(Database(database.path)) as other:
            await asyncio.gather(*(reindex.reindex(one, "ada") for one in (database, other) * 2))

    asyncio.run(both())
    assert rows(database.path) == written


def test_a_batch_that_stops_halfway_changes_nothing_and_is_done_again(database, change):
    with change(new_verb):
        store(database, "We glarked.")
    before, home = rows(database.path), database.path.parent
    sql(home, "CREATE TRIGGER stop BEFORE INSERT ON word_index BEGIN SELECT RAISE(FAIL, ''); END")
    with pytest.raises(sqlite3.IntegrityError):
        catch_up(database)
    assert rows(database.path) == before
    sql(home, "DROP TRIGGER stop")
    catch_up(database)
    assert "glark" in stored_terms(database)


def test_a_recall_does_not_wait_for_a_database_that_another_gateway_keeps(database, monkeypatch):
    store(database, "We glarked.")
    sql(database.path.parent, "UPDATE interactions SET index_version = 0")
    monkeypatch.setattr(reindex, "_WRITE_SECONDS", 0.01)
    with closing(Database(database.path)) as other, other.transaction():
        assert not asyncio.run(reindex.reindex(database, "ada"))


def test_out_of_time_think_answers_from_the_old_index_and_says_so(fake, home, monkeypatch):
    with gateway_thread(home, fake.url) as gateway:
        turn = talk.turn(gateway, "I adopted a tortoise.")
        sql(home, "UPDATE interactions SET index_version = 0")
        monkeypatch.setattr(reindex, "_SECONDS", -1)
        reply = talk.think(gateway, "tortoise")
        assert talk.recalled(reply) == [turn]
        assert reply.warns("being rebuilt")


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_on_a_full_disk_think_answers_and_the_rebuild_follows_later(fake, home):
    with gateway_process(home, fake.url) as gateway:
        turn = talk.turn(gateway, "I adopted a tortoise.")
        sql(home, "UPDATE interactions SET index_version = 0")
        pid, unlimited = gateway.process.pid, resource.RLIM_INFINITY
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (4096, unlimited))
        reply = talk.think(gateway, "tortoise")
        assert talk.recalled(reply) == [turn]
        assert reply.warns("being rebuilt")
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        assert not talk.think(gateway, "tortoise").warns("being rebuilt")
