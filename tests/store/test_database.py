import asyncio
import resource
import sqlite3
import sys
from contextlib import closing

import pytest

from gateway.errors import SetupError
from gateway.gate.judge import NO_TOKEN, NO_TOKEN_WHY, RULE
from gateway.ingest.schemas import show_job
from gateway.store import jobs, migrations
from gateway.store.database import Database
from tests.support.gateway import gateway_process, write_key_file


def version_and_tables(path):
    with closing(sqlite3.connect(path)) as db:
        return migrations.schema_version(db), set(db.execute("SELECT sql FROM sqlite_schema"))


@pytest.mark.parametrize("steps", range(1, len(migrations.STEPS)))
def test_an_older_schema_is_brought_up_to_date_with_its_rows(tmp_path, monkeypatch, steps):
    with monkeypatch.context() as older:
        older.setattr(migrations, "STEPS", migrations.STEPS[:steps])
        with closing(Database(tmp_path / "old.db")) as database, database.transaction() as db:
            db.execute("INSERT INTO audit VALUES (1, NULL, 'kept', 'hash')")
    with closing(Database(tmp_path / "old.db")) as database:
        assert database.connection.execute("SELECT record FROM audit").fetchone()[0] == "kept"
    Database(tmp_path / "new.db").close()
    assert version_and_tables(tmp_path / "old.db") == version_and_tables(tmp_path / "new.db")


@pytest.mark.parametrize(
    ("stored", "waiting", "hold", "rule"),
    [
        (f"The gate holds this job. {NO_TOKEN_WHY}", NO_TOKEN_WHY, NO_TOKEN, None),
        ("The gate holds this job. Rule 12 says review.", "Rule 12 says review.", RULE, 12),
        ("Nothing answers.", "Nothing answers.", None, None),
        (None, None, None, None),
    ],
)
def test_a_hold_that_was_prose_becomes_data(tmp_path, monkeypatch, stored, waiting, hold, rule):
    with monkeypatch.context() as older:
        older.setattr(migrations, "STEPS", migrations.STEPS[:4])
        with closing(Database(tmp_path / "g.db")) as database, database.transaction() as db:
            db.execute(
                "INSERT INTO jobs (id, kind, operation, dataset, replaces, characters, approved,"
                " runner, digest, created_at, waiting)"
                " VALUES ('j', 'job', 'add', 'notes', 0, 1, 0, '', '', 0, ?)",
                (stored,),
            )
    with closing(Database(tmp_path / "g.db")) as database:
        job = jobs.get(database.connection, "j")
        assert (job.waiting, job.hold, job.hold_rule) == (waiting, hold, rule)
        assert show_job(database.connection, job).waiting == stored


def test_remaking_the_facts_table_keeps_rows_readings_and_used_ids(tmp_path, monkeypatch):
    fact = "INSERT INTO graph_facts (graph_id, kind, key, source, provenance, relation, target)"
    fact += " VALUES (1, 'text', ?, '', '', '', '') RETURNING id"
    with monkeypatch.context() as older:
        older.setattr(migrations, "STEPS", migrations.STEPS[:9])
        with closing(Database(tmp_path / "old.db")) as database, database.transaction() as db:
            assert [db.execute(fact, [key]).fetchall()[0][0] for key in "ab"] == [1, 2]
            db.execute("DELETE FROM graph_facts WHERE id = 2")
            db.execute("INSERT INTO text_readings VALUES (1, x'01', x'02')")
    with closing(Database(tmp_path / "old.db")) as database, database.transaction() as db:
        assert db.execute(fact, ["c"]).fetchall()[0][0] == 3
        assert tuple(db.execute("SELECT * FROM text_readings").fetchone()) == (1, b"\1", b"\2")
        db.execute("DELETE FROM graph_facts WHERE key = 'a'")
        assert db.execute("SELECT * FROM text_readings").fetchall() == []


def test_a_migration_that_fails_leaves_the_old_version_whole(tmp_path, monkeypatch):
    Database(tmp_path / "g.db").close()
    before = version_and_tables(tmp_path / "g.db")
    (tmp_path / "bad.sql").write_text("CREATE TABLE half (a);\nNOT SQL;\n")
    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, tmp_path / "bad.sql"])
    with pytest.raises(SetupError):
        Database(tmp_path / "g.db")
    assert version_and_tables(tmp_path / "g.db") == before


@pytest.mark.parametrize(("newer", "words"), [(True, "newer release"), (False, "not a database")])
def test_a_newer_or_foreign_file_is_refused_untouched(tmp_path, newer, words):
    path = tmp_path / "g.db"
    if newer:
        with closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA user_version = 9999")
    else:
        path.write_text("Some other file. " * 100)
    before = path.read_bytes()
    with pytest.raises(SetupError, match=words):
        Database(path)
    assert path.read_bytes() == before


def test_the_database_is_for_its_owner_alone(gateway):
    gateway.add("A note.")
    assert {path.stat().st_mode & 0o777 for path in gateway.home.glob("gateway.db*")} == {0o600}


@pytest.mark.skipif(sys.platform != "linux", reason="prlimit stands in for the full disk")
def test_a_full_disk_is_a_clear_error_and_loses_nothing_acknowledged(fake, home):
    write_key_file(home, fake.token)
    arrived, go_on = fake.pause("cognify")
    with gateway_process(home, fake.url) as gateway:
        job = gateway.add("Ada owns the ledger.", wait=False).result["job"]
        assert arrived.wait(60)
        pid, unlimited = gateway.process.pid, resource.RLIM_INFINITY
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (4096, unlimited))
        go_on.set()
        full = gateway.add("Bob owns the queue.")
        assert (full.status, full.code, full["applied"]) == (507, "GATEWAY_STORAGE", "no")
        assert "free space" in full["reason"]
        assert gateway.get("/v1/datasets").code == "OK"
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        assert gateway.finished(job["id"])["state"] == "done"
    assert len(fake.dataset("notes").items) == 1


def test_a_scrub_does_not_undo_a_later_writes_request_for_one(tmp_path):
    with closing(Database(tmp_path / "g.db")) as database:

        async def both():
            later = database.write(lambda db: setattr(database, "needs_scrub", True))
            await asyncio.gather(database.scrub(), later)

        for _ in range(20):
            asyncio.run(both())
            assert database.needs_scrub
