import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from gateway.errors import SetupError, StorageFailed
from gateway.store.database import Database
from tests.support.gateway import gateway_process, write_key_file


def overwrite_table(path, table):
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute(
            "SELECT rootpage FROM sqlite_schema WHERE name = ?", [table]
        ).fetchone()
        (size,) = db.execute("PRAGMA page_size").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


@pytest.fixture
def path(tmp_path):
    Database(tmp_path / "g.db").close()
    return tmp_path / "g.db"


def failure_of_a_write(database, before="SELECT 1"):
    database.connection.execute(before)
    with pytest.raises(StorageFailed) as caught, database.transaction() as db:
        db.execute("INSERT INTO audit VALUES (1, NULL, ?, 'hash')", ["x" * 100_000])
    return caught.value


@pytest.mark.parametrize(
    ("pragma", "cause"), [("max_page_count = 1", "disk is full"), ("query_only = 1", "read-only")]
)
def test_a_full_or_read_only_database_is_named(path, pragma, cause):
    with closing(Database(path)) as database:
        failure = failure_of_a_write(database, f"PRAGMA {pragma}")
    assert cause in failure.reason and "is kept" in failure.reason and failure.retryable
    assert ("free space" in failure.reason) == ("full" in cause)


def test_another_programs_lock_is_named(path):
    with closing(Database(path)) as database, closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        reason = failure_of_a_write(database, "PRAGMA busy_timeout = 0").reason
    assert "locked by another program" in reason and "space" not in reason


def test_writes_that_queue_behind_a_lock_share_its_deadline(path, monkeypatch):
    now = [0]
    monkeypatch.setattr("gateway.store.database.monotonic", lambda: now[0])
    queued = threading.Event()

    def slow(db):
        queued.wait(60)
        now[0] += 20
        return db.execute("PRAGMA busy_timeout").fetchone()[0]

    async def run():
        writes = [asyncio.create_task(database.write(slow)) for _ in range(3)]
        await asyncio.sleep(0)
        queued.set()
        return await asyncio.gather(*writes)

    with closing(Database(path)) as database:
        assert asyncio.run(run()) == [30_000, 10_000, 250]


def test_a_broken_constraint_is_not_blamed_on_storage(path):
    with (
        closing(Database(path)) as database,
        pytest.raises(sqlite3.IntegrityError),
        database.transaction() as db,
    ):
        db.executemany("INSERT INTO audit VALUES (1, NULL, '', ?)", ["a", "b"])


def test_a_file_that_was_cut_short_is_refused_with_the_way_out(path):
    path.write_bytes(path.read_bytes()[:10_000])
    with pytest.raises(SetupError, match=r"is damaged.*from a backup"):
        Database(path)


@pytest.mark.slow
def test_a_request_that_meets_damage_says_so_and_promises_nothing(fake, home):
    write_key_file(home, fake.token)
    Database(home / "gateway.db").close()
    overwrite_table(home / "gateway.db", "audit")
    with gateway_process(home, fake.url) as gateway:
        answer = gateway.add("Ada owns the ledger.")
    assert (answer.code, answer["retryable"]) == ("GATEWAY_STORAGE", False)
    assert "is damaged" in answer["reason"] and "backup" in answer["reason"]
    assert "space" not in answer["reason"] and "is kept" not in answer["reason"]


@pytest.mark.slow
def test_the_log_names_the_damage_that_a_read_meets(fake, home):
    write_key_file(home, fake.token)
    with closing(Database(home / "gateway.db")) as database, database.transaction() as db:
        db.execute("INSERT INTO audit VALUES (1, NULL, '{}', 'hash')")
    overwrite_table(home / "gateway.db", "audit")
    with gateway_process(home, fake.url) as gateway:
        answer = gateway.get("/v1/audit")
    assert (
        f"{answer['request_id']} failed because the database is damaged" in gateway.log.read_text()
    )
