"""One request meets another, a new rule or a fault, part of the way through."""

from tests.support.jobs import settled, stored, submit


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
