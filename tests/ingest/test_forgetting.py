"""A delete meets texts that are still queued."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import pytest

from tests.support.gateway import eventually
from tests.support.jobs import notes, settled, stored, submit

ALLOW = '[[rule]]\noperation = "datasets_forget"\ndecision = "allow"\n'
DELETE = {"dataset": "notes", "reason": "Old.", "dry_run": False}


def forget(gateway, **fields):
    return gateway.post("/v1/forget", **DELETE | fields)


def forget_dataset(gateway, **fields):
    gateway.write_policy(ALLOW)
    return gateway.post("/v1/datasets/forget", **DELETE | fields)


def queue(gateway, text, source="a.md", **fields):
    return gateway.add(text, source=source, wait=False, **fields).result["job"]["id"]


def building(fake, gateway, dataset="notes"):
    """Starts a build, and returns the event that lets it end."""
    arrived, go_on = fake.pause("cognify")
    queue(gateway, "A slow text.", "slow.md", dataset=dataset)
    assert arrived.wait(60)
    return go_on


@pytest.mark.parametrize("target", ["source", "item", "dataset"])
def test_a_delete_that_waits_spares_what_was_sent_after_it(fake, gateway, target, monkeypatch):
    item = gateway.add("The text.", source="a.md").result["item"]
    go_on, waits, hold = building(fake, gateway), [], gateway.services.locks.hold
    monkeypatch.setattr(gateway.services.locks, "hold", lambda key: waits.append(key) or hold(key))
    fields = {"source": {"source": "a.md"}, "item": {"item_id": item["id"]}}.get(target, {})
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(forget if fields else forget_dataset, gateway, **fields)
        eventually(lambda: waits)
        later = queue(gateway, "The text.")
        gateway.post("/v1/graph/entities", dataset="notes", name="Dublin", entity_type="place")
        go_on.set()
    assert reply.result().code == "MEMORY_COGNEE_FORGOTTEN"
    (text,) = gateway.finished(later)["texts"]
    assert (text["state"], text["new_items"]) == ("added", 1)
    assert len(gateway.get("/v1/graph/export", dataset="notes").result["entities"]) == 1


@pytest.mark.parametrize("target", ["source", "item"])
def test_a_delete_that_a_later_add_overtakes_says_so(fake, gateway, target, monkeypatch):
    item = gateway.add("The text.", source="a.md").result["item"]
    hold = gateway.services.locks.hold

    @asynccontextmanager
    async def overtaken(key):
        await asyncio.to_thread(gateway.add, "The text.", source="a.md")
        async with hold(key):
            yield

    monkeypatch.setattr(gateway.services.locks, "hold", overtaken)
    reply = forget(gateway, **{"source": "a.md"} if target == "source" else {"item_id": item["id"]})
    assert (reply.status, "added again" in reply["reason"]) == (409, True)
    assert stored(fake) == ["The text."]


@pytest.mark.parametrize("route", ["graph", "items", "delete"])
def test_a_forget_that_fails_says_that_it_cancelled_a_queued_text(fake, gateway, route):
    gateway.add("The old text.", source="a.md")
    fake.fail("add", (503, {}), times=1000)
    job_id = queue(gateway, "The new text.")
    eventually(lambda: gateway.get(f"/v1/jobs/{job_id}").result["job"]["waiting"])
    fake.fail(route, (500, {}), times=1000)
    reply = forget(gateway, source="a.md")
    assert (reply.status, reply.result["unqueued"]) == (502, 1)
    assert reply["applied"] != "no"
    assert "1 queued text was cancelled" in reply["reason"]


def test_a_source_is_forgotten_while_its_dataset_is_being_made(fake, gateway):
    arrived, go_on = fake.pause("add")
    job_id = submit(gateway, notes(33)).result["job"]["id"]
    assert arrived.wait(60)
    assert forget(gateway, source="32.md", dry_run=True).result["would"]["unqueued"] == 1
    assert forget(gateway, source="32.md").result["receipt"]["unqueued"] == 1
    assert forget(gateway, source="none.md").status == 404
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(forget, gateway, source="0.md")  # it is being sent
        eventually(lambda: gateway.get("/v1/jobs").result["jobs"][0]["progress"]["cancelled"] == 2)
        go_on.set()
    assert reply.result().result["receipt"]["unqueued"] == 1
    assert gateway.finished(job_id)["progress"]["cancelled"] == 2
    settled(gateway)
    assert stored(fake) == sorted(note["text"] for note in notes(32)[1:])


def test_a_text_that_is_being_built_is_gone_when_its_forget_answers(fake, gateway):
    go_on = building(fake, gateway)
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(forget, gateway, source="slow.md")
        eventually(lambda: gateway.get("/v1/jobs").result["jobs"][0]["progress"]["cancelled"])
        go_on.set()
    assert (reply.result().result["receipt"]["unqueued"], stored(fake)) == (1, [])


def test_queued_texts_are_forgotten_while_cognee_is_down(fake, gateway):
    gateway.add("The stored text.", source="stored.md")
    fake.close()
    ids = [queue(gateway, f"For {source}.", source) for source in ("a.md", "stored.md", "b.md")]
    assert forget(gateway, source="a.md").result["receipt"]["unqueued"] == 1
    for reply in forget(gateway, source="stored.md"), forget_dataset(gateway):
        assert (reply.status, reply["applied"], reply.result["unqueued"]) == (503, "yes", 1)
    assert [gateway.finished(one)["state"] for one in ids] == ["cancelled"] * 3


def test_another_datasets_source_of_the_same_name_does_not_need_cognee(fake, gateway):
    gateway.add("The stored text.", "other", source="README.md")
    fake.close()
    queue(gateway, "The queued text.", "README.md")
    assert forget(gateway, source="README.md").result["receipt"]["unqueued"] == 1


def test_a_dataset_that_only_the_gateway_has_is_deleted(fake, gateway):
    gateway.post("/v1/graph/entities", dataset="notes", name="Dublin", entity_type="place")
    assert forget_dataset(gateway).code == "MEMORY_COGNEE_FORGOTTEN"
    assert gateway.get("/v1/graph/export", dataset="notes").result["entities"] == []
    assert forget_dataset(gateway).status == 404


def test_a_forget_says_what_was_extracted_under_its_source(fake, gateway):
    text = "Ada Lovelace maintains the billing service."
    gateway.add(text, source="a.md")
    gateway.post("/v1/graph/extract", dataset="notes", content=text, source="a.md")
    would = forget(gateway, source="a.md", dry_run=True).result["would"]
    reply = forget(gateway, source="a.md")
    (left,) = reply.result["receipt"]["gateway_still_holds"]
    assert (left["texts"], left["relationships"], [left]) == (1, 1, would["gateway_still_holds"])
    assert reply.warns("/v1/graph/forget")
    assert forget(gateway, source="a.md").warns("/v1/graph/forget")


def test_two_slow_builds_do_not_hold_up_a_forget_on_a_third_dataset(fake, gateway):
    gateway.add("The text.", source="a.md")
    for dataset in "one", "two":
        building(fake, gateway, dataset)
    queue(gateway, "It waits for a slot.", "b.md")
    assert (forget(gateway, source="a.md").status, stored(fake)) == (200, [])


def test_a_forget_behind_a_build_has_a_deadline(fake, gateway):
    gateway.add("The text.", source="a.md")
    gateway.services.locks._seconds = 0.1
    building(fake, gateway)
    reply = forget(gateway, source="a.md")
    assert (reply.code, reply["applied"], reply["retryable"]) == ("GATEWAY_TIMEOUT", "no", True)
    assert "G6_BUILD_TIMEOUT" in reply["reason"]
