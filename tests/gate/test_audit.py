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
