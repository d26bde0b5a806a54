import sqlite3
from contextlib import closing

import pytest

from gateway.gate.audit import Audit
from gateway.store.database import Database

NOTE = "Ada owns the ledger."


def tamper(gateway, script):
    with closing(sqlite3.connect(gateway.home / "gateway.db")) as db:
        db.executescript(script)


def verify(gateway):
    with closing(Database(gateway.home / "gateway.db")) as database:
        return Audit(gateway.home).verify(database.connection)


def test_the_decision_is_on_record_before_the_send_and_its_outcome_after(fake, gateway):
    before = []
    fake.fail("add", lambda _: before.extend(gateway.get("/v1/audit").result["entries"]))
    reply = gateway.add(NOTE)
    (entry,) = gateway.get("/v1/audit").result["entries"]
    assert before == [entry | {"outcome": None, "applied": None}]
    assert (entry["outcome"], entry["applied"]) == (reply["code"], "yes")
    assert (entry["request_id"], entry["datasets"]) == (reply["request_id"], ["notes"])


def test_holds_are_recorded_and_dry_runs_are_not(gateway):
    gateway.write_policy('[[rule]]\ndataset = "hr"\ndecision = "block"\n')
    gateway.add(NOTE, "hr")
    gateway.add(NOTE)
    gateway.post("/v1/add", text=NOTE, dataset="notes")
    assert gateway.get("/v1/audit").result["total"] == 2
    (entry,) = gateway.get("/v1/audit", decision="block").result["entries"]
    assert (entry["outcome"], entry["rule"]) == ("G6_E_MEMORY_COGNEE_HELD", 1)
    assert verify(gateway) == (4, None)


def test_nothing_is_sent_when_the_record_cannot_be_written(fake, gateway):
    tamper(gateway, "ALTER TABLE audit RENAME TO elsewhere")
    reply = gateway.add(NOTE)
    assert (reply.code, reply["applied"], fake.seen) == ("GATEWAY_STORAGE", "no", [])


@pytest.mark.parametrize(
    "script",
    [
        "UPDATE audit SET record = replace(record, 'notes', 'other') WHERE id = 1",
        "UPDATE audit SET decision_id = 3 WHERE id = 2",
        "DELETE FROM audit WHERE id = 2",
        "DELETE FROM audit WHERE id > 2",
        "DELETE FROM audit",
        "DELETE FROM audit WHERE id > 2; DELETE FROM audit_head",
        "DELETE FROM audit WHERE id > 2;"
        "UPDATE audit_head SET id = 2, hash = (SELECT hash FROM audit WHERE id = 2)",
    ],
)
def test_a_changed_or_shortened_log_does_not_verify_even_after_more_is_written(gateway, script):
    gateway.add(NOTE)
    gateway.add(NOTE)
    tamper(gateway, script)
    assert verify(gateway)[1]
    gateway.add(NOTE)
    assert verify(gateway)[1]


@pytest.mark.parametrize(
    "secret",
    [
        "ghp_" + "a1B2" * 9,
        "https://wiki/page?access_token=0f3a9c77e1",
        "https://0f3a9c77e10f3a9c77e1@git/repo",
        "https%3A%2F%2Fada%3Ahunter22%40wiki",
    ],
)
def test_a_credential_in_any_field_stays_out_of_the_log_and_the_approvals(gateway, secret):
    gateway.write_policy('[[rule]]\ndecision = "review"\n')
    real = {"dataset": secret, "dry_run": False}
    replies = [
        gateway.post("/v1/add", text="A text.", source=secret, idempotency_key=secret, **real),
        gateway.post("/v1/forget", source=secret, reason=secret, **real),
        gateway.post("/v1/forget", item_id=secret, reason="Old.", **real),
        gateway.post("/v1/datasets/forget", reason="Old.", **real),
        gateway.post("/v1/graph/forget", source=secret, reason="Old.", **real),
        gateway.post("/v1/graph/extract", content="A text.", source=secret, dataset=secret),
    ]
    assert {reply.code for reply in replies} == {"MEMORY_COGNEE_HELD"}
    assert gateway.get("/v1/audit").result["total"] == len(replies)
    assert all(secret.encode() not in f.read_bytes() for f in gateway.home.glob("gateway.db*"))
