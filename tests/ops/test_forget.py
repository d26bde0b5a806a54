from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.fake_store import graph_of
from tests.support.gateway import eventually


@pytest.fixture
def item(fake):
    return fake.dataset("notes").put("Ada maintains the billing service.")


def forget(gateway, **fields):
    defaults = {"dataset": "notes", "reason": "Out of date.", "dry_run": False}
    return gateway.post("/v1/forget", **defaults | fields)


def test_a_dry_run_names_the_item_and_deletes_nothing(fake, gateway, item):
    reply = gateway.post("/v1/forget", dataset="notes", item_id=item.id, reason="Old.")
    assert (reply.code, reply.result["gate_would"]) == ("MEMORY_DRY_RUN", "allow_with_notice")
    assert reply.result["would"]["item"]["id"] == item.id
    assert fake.calls("delete") == []


def test_the_receipt_names_what_survives_and_what_was_not_checked(fake, gateway, item):
    other = fake.dataset("notes").put("The billing service uses Postgres.")
    reply = forget(gateway, item_id=item.id)
    assert (reply.code, reply["applied"]) == ("MEMORY_COGNEE_FORGOTTEN", "yes")
    assert reply.evidence("action_gate")["decision"] == "allow_with_notice"
    (left,) = reply.result["receipt"]["graph_still_holds"]
    assert (left["label"], left["mentioned_by"]) == ("billing service", [other.id])
    assert "search history" in reply.result["receipt"]["not_checked"][0]


def test_nodes_that_still_carry_the_items_id_are_reported(fake, gateway, item):
    fake.dataset("notes").graph = graph_of([item])
    reply = forget(gateway, item_id=item.id)
    why = {left["id"]: left["why"] for left in reply.result["receipt"]["graph_still_holds"]}
    assert why[item.id] == why[item.chunk_id] == "carries_item_id"
    assert reply.warns("still holds")


def test_a_link_that_outlives_its_only_text_is_reported(fake, gateway, item):
    dataset = fake.dataset("notes")
    others = [dataset.put("Ada owns the wiki."), dataset.put("The billing service uses Postgres.")]
    kept = graph_of(others)
    kept["edges"] += [edge for edge in graph_of([item])["edges"] if edge["label"] == "maintains"]
    fake.fail("graph", (200, kept), skip=1)
    (link,) = forget(gateway, item_id=item.id).result["receipt"]["orphaned_links"]
    assert link == {"from": "ada", "relation": "maintains", "to": "billing service"}


@pytest.mark.parametrize("old", [False, True])
def test_the_140th_of_150_items_is_added_and_forgotten(fake, gateway, old):
    fake.old = old
    items = [fake.dataset("notes").put(f"Note {n}.") for n in range(150)][::-1]
    assert gateway.add(items[139].text).result["item"]["id"] == items[139].id
    fake.fail("delete", (200, {"status": "success"}))
    assert forget(gateway, item_id=items[139].id).code == "MEMORY_COGNEE_FORGET_NOT_DONE"
    assert forget(gateway, item_id=items[139].id).evidence("items")["after"] == 149


@pytest.mark.parametrize("status", [404, 500])
def test_forget_is_unchecked_when_the_second_listing_fails(fake, gateway, item, status):
    fake.fail("items", (status, {"detail": "No."}), skip=1)
    reply = forget(gateway, item_id=item.id)
    assert (reply.code, reply["applied"]) == ("MEMORY_COGNEE_FORGET_UNCHECKED", "unknown")
    assert "delete was sent" in reply["reason"]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({}, "MEMORY_NO_TARGET"),
        ({"item_id": " "}, "MEMORY_NO_TARGET"),
        ({"item_id": "x", "reason": ""}, "MEMORY_NO_REASON"),
        ({"item_id": "../.."}, "MEMORY_NOT_FOUND"),
        ({"source": "unknown.md"}, "MEMORY_NOT_FOUND"),
        ({"item_id": "x", "source": "a.md"}, "GATEWAY_INVALID"),
    ],
)
def test_a_bad_target_deletes_nothing(fake, gateway, item, fields, code):
    assert forget(gateway, **fields).code == code
    assert fake.calls("delete", "delete_dataset") == []


def test_forgetting_a_source_leaves_an_item_that_another_holds(fake, gateway, item):
    own = gateway.add("Bob owns the ledger.", source="a.md").result["item"]["id"]
    gateway.add(item.text, source="a.md")  # it was in Cognee before, under no source of ours
    receipt = forget(gateway, source="a.md").result["receipt"]
    assert ([gone["id"] for gone in receipt["items"]], receipt["kept"]) == ([own], [item.id])
    assert list(fake.dataset("notes").items) == [item.id]


def test_forget_waits_its_turn_and_the_text_does_not_return_from_the_queue(fake, gateway, item):
    arrived, go_on = fake.pause("cognify")
    gateway.add("Bob owns the ledger.", wait=False)
    assert arrived.wait(60)
    job = gateway.add(item.text, wait=False).result["job"]
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(forget, gateway, item_id=item.id)
        eventually(lambda: gateway.get("/v1/audit", operation="forget").result["total"])
        assert fake.calls("delete") == []
        go_on.set()
    assert reply.result().result["receipt"]["unqueued"] == 1
    assert gateway.finished(job["id"])["state"] == "cancelled"
    assert [i.text for i in fake.dataset("notes").items.values()] == ["Bob owns the ledger."]


def test_a_whole_dataset_is_held_until_a_person_approves(fake, gateway, item):
    request = {"dataset": "notes", "reason": "The trial is over.", "dry_run": False}
    gateway.write_policy('[[rule]]\ndecision = "allow"\n')  # too general to lift this hold
    held = gateway.post("/v1/datasets/forget", **request)
    assert (held.code, list(fake.datasets)) == ("MEMORY_COGNEE_HELD", ["notes"])
    gateway.approve(held)
    reply = gateway.post("/v1/datasets/forget", **request)
    assert (reply.code, reply.result["receipt"]["items"]) == ("MEMORY_COGNEE_FORGOTTEN", 1)
    assert fake.datasets == {}


def test_with_isolation_off_another_datasets_item_is_not_named(fake, gateway, item):
    fake.isolation = False
    theirs = fake.dataset("theirs").put("Ada owns the wiki.")
    reply = forget(gateway, item_id=item.id)
    assert theirs.id not in reply.text
    assert reply.warns("isolation is off")


def test_an_unchecked_dataset_delete_cancels_the_jobs_that_would_make_it_again(fake, gateway, item):
    gateway.write_policy('[[rule]]\noperation = "datasets_forget"\ndecision = "allow"\n')
    fake.fail("add", (503, {}), times=1000)
    job = gateway.add("Bob owns the ledger.", wait=False).result["job"]
    fake.fail("delete_dataset", lambda handler: handler.act() and "reset")
    reply = gateway.post("/v1/datasets/forget", dataset="notes", reason="Over.", dry_run=False)
    assert reply.code == "MEMORY_COGNEE_FORGET_UNCHECKED"
    assert (gateway.finished(job["id"])["state"], fake.datasets) == ("cancelled", {})
