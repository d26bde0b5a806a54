"""One request meets another, a new rule or a fault, part of the way through."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from gateway.errors import StorageFailed
from gateway.ingest import batch
from gateway.store import job_texts, jobs
from tests.support.gateway import eventually
from tests.support.jobs import notes, settled, stored, submit

BLOCK_FORGET = '[[rule]]\noperation = "forget"\ndecision = "block"\n'


def started(gateway, texts, **fields):
    return submit(gateway, texts, **fields).result["job"]["id"]


def test_a_forgotten_source_does_not_return_with_an_add_that_broke_off(fake, gateway):
    gateway.add("The first text.", source="a.md")
    fake.fail("cognify", "reset", times=1000)
    assert gateway.add("The second text.", source="a.md")["applied"] == "yes"
    reply = gateway.post("/v1/forget", dataset="notes", source="a.md", reason="Old.", dry_run=False)
    fake.faults.clear()
    settled(gateway)
    assert (stored(fake), reply.result["receipt"]["unqueued"]) == ([], 1)


def test_a_replace_that_overtakes_a_job_cancels_its_older_text(fake, gateway):
    arrived, go_on = fake.pause("cognify")
    job_id = started(gateway, [*notes(70), {"text": "The old text.", "source": "a.md"}])
    assert arrived.wait(60)
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(gateway.add, "The new text.", source="a.md", replace=True)
        eventually(lambda: job_texts.depth(gateway.services.database.connection) == 72)
        go_on.set()
    assert reply.result().code == "MEMORY_COGNEE_ADDED"
    assert gateway.finished(job_id)["texts"][70]["state"] == "cancelled"
    assert "The old text." not in stored(fake)


def test_a_replace_that_is_blocked_after_the_build_says_so(fake, gateway):
    gateway.add("The old text.", source="a.md")
    fake.fail("cognify", lambda _: gateway.write_policy(BLOCK_FORGET))
    reply = gateway.add("The new text.", source="a.md", replace=True)
    assert (reply.code, reply["applied"], len(stored(fake))) == ("MEMORY_COGNEE_HELD", "yes", 2)
    assert "Nothing was sent" not in reply["reason"]


def test_a_job_cancelled_while_it_replaces_reports_what_it_forgot(fake, gateway):
    gateway.add("The old text.", source="0.md")
    arrived, go_on = fake.pause("delete")
    job_id = started(gateway, notes(1), replace=True)
    assert arrived.wait(60)
    gateway.post(f"/v1/jobs/{job_id}/cancel")
    go_on.set()
    replaced = eventually(lambda: gateway.finished(job_id)["replaced"], 10)
    assert [entry["state"] for entry in replaced] == ["forgotten"]


def test_a_cancelled_job_sends_no_more_halves_of_a_rejected_batch(fake, gateway):
    fake.poison = "service"
    arrived, go_on = fake.pause("cognify")
    job_id = started(gateway, notes(8))
    assert arrived.wait(60)
    gateway.post(f"/v1/jobs/{job_id}/cancel")
    go_on.set()
    settled(gateway)
    assert (len(fake.calls("add")), stored(fake)) == (1, [])


def test_a_job_is_taken_back_under_rules_that_allow_only_jobs(fake, gateway):
    gateway.write_policy(
        '[[rule]]\noperation = "jobs_create"\ndecision = "allow"\n[[rule]]\ndecision = "block"\n'
    )
    arrived, go_on = fake.pause("cognify")
    job_id = started(gateway, notes(2))
    assert arrived.wait(60)
    gateway.post(f"/v1/jobs/{job_id}/cancel")
    go_on.set()
    settled(gateway)
    assert stored(fake) == []


def test_a_job_that_is_blocked_after_its_upload_is_taken_back(fake, gateway):
    def block_and_break(_):
        gateway.write_policy(BLOCK_FORGET.replace("forget", "add"))
        return "reset"

    fake.fail("cognify", block_and_break)
    assert gateway.finished(started(gateway, notes(2)))["state"] == "failed"
    settled(gateway)
    assert stored(fake) == []


def test_a_job_behind_one_that_cannot_move_says_why(fake, gateway):
    fake.fail("datasets", "reset", times=1000)
    _, second = started(gateway, notes(40)), started(gateway, notes(1, "queue"))
    assert eventually(lambda: gateway.get(f"/v1/jobs/{second}").result["job"]["waiting"], 10)


def test_a_job_waits_out_a_full_disk_and_says_why(fake, gateway, monkeypatch):
    def full(*_):
        raise StorageFailed("The disk is full.")

    monkeypatch.setattr(job_texts, "settle", full)
    job_id = started(gateway, notes(3))
    waiting = eventually(lambda: gateway.get(f"/v1/jobs/{job_id}").result["job"]["waiting"], 10)
    monkeypatch.undo()
    job = gateway.finished(job_id)
    assert (waiting, job["state"], len(stored(fake))) == ("The disk is full.", "done", 3)


def test_a_cancelled_text_leaves_the_log_once_a_reader_has_gone(fake, gateway):
    fake.pause("datasets")
    job_id = started(gateway, notes(1, "marker"))
    with closing(sqlite3.connect(gateway.home / "gateway.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM jobs").fetchall()
        assert gateway.post(f"/v1/jobs/{job_id}/cancel")["applied"] == "yes"
    files = list(gateway.home.glob("gateway.db*"))
    eventually(lambda: all(b"marker" not in path.read_bytes() for path in files), 20)


def test_slow_rejections_end_the_turn_and_leave_the_texts_queued(fake, gateway, monkeypatch):
    monkeypatch.setattr(batch, "monotonic", lambda: 10_000 * len(fake.calls("cognify")))
    fake.poison = "service 1"
    job = gateway.finished(started(gateway, notes(3)))
    assert [text["state"] for text in job["texts"]] == ["added", "failed", "added"]
    assert [seen.body.count(b"filename=") for seen in fake.calls("add")] == [3, 3, 1, 1, 1]
    settled(gateway)


def test_a_retry_that_misses_the_failure_does_not_call_it_forgotten(fake, gateway):
    database = gateway.services.database
    arrived, _ = fake.pause("cognify")
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(gateway.add, "A text.", idempotency_key="k1")
        assert arrived.wait(60)
        with database.transaction() as db:  # as the first caller does, once it has been told
            jobs.delete(db, jobs.by_key(db, None, "k1").seq)
    assert (reply.result().code, reply.result()["applied"]) == ("GATEWAY_CONFLICT", "unknown")
    assert "forgotten" not in reply.result()["reason"]
