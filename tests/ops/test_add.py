import hashlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.gateway import eventually

NOTE = "Ada Lovelace maintains the billing service."
DIGEST = hashlib.sha256(NOTE.encode()).hexdigest()


def test_add_is_a_dry_run_by_default_and_needs_no_cognee(lone_gateway):
    reply = lone_gateway.post("/v1/add", text=NOTE, dataset="notes")
    assert (reply.status, reply.code, reply["applied"]) == (200, "MEMORY_DRY_RUN", "no")
    assert reply.result["would"]["characters"] == len(NOTE)
    assert reply.result["would"]["sha256"] == DIGEST
    assert reply.result["gate_would"] == "review"


def test_add_names_the_item_for_its_text_and_gives_its_evidence(gateway):
    reply = gateway.add(NOTE, source="team.md")
    assert (reply.code, reply["applied"]) == ("MEMORY_COGNEE_ADDED", "yes")
    assert reply.result["item"]["name"] == f"g6-{DIGEST[:16]}"
    assert (reply.result["new_items"], reply.result["cognify"]) == (1, ["PipelineRunCompleted"])
    assert reply.evidence("action_gate")["code"] == "G6_E_KEY_FILE_APPROVED"
    assert reply.evidence("sign_in")["state"] == "token_sent"
    assert reply.evidence("items") == {"kind": "items", "before": 0, "after": 1}


def test_add_without_a_token_is_held_and_gives_the_line_to_add(fake, start_gateway):
    reply = start_gateway(fake, token=False).add(NOTE)
    assert (reply.status, reply.code) == (403, "MEMORY_COGNEE_HELD")
    assert "COGNEE_API_TOKEN=" in reply["reason"]
    assert fake.seen == []


@pytest.mark.parametrize("old", [False, True])
def test_a_text_held_under_another_name_is_added_and_says_so(fake, gateway, old):
    fake.old = old
    item = fake.dataset("notes").put(NOTE, "theirs")
    reply = gateway.add(NOTE)
    assert (reply.code, reply.result["new_items"]) == ("MEMORY_COGNEE_ADDED", 0)
    assert reply.result["item"] == {"id": item.id, "name": "theirs"}
    assert "under another name" in reply["reason"]


@pytest.mark.parametrize("name", ["my notes", "a.b", "tab\there"])
def test_a_dataset_name_that_cognee_cannot_use_creates_nothing(fake, gateway, name):
    reply = gateway.add(NOTE, name)
    assert (reply.status, reply.code) == (422, "GATEWAY_INVALID")
    assert fake.seen == []


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"dataset": "notes"}, "MEMORY_NO_TEXT"),
        ({"dataset": "notes", "text": " \n"}, "MEMORY_NO_TEXT"),
        ({"text": NOTE}, "MEMORY_NO_TARGET"),
        ({"text": NOTE, "dataset": ""}, "MEMORY_NO_TARGET"),
        ({"text": NOTE, "dataset": "notes", "replace": True}, "MEMORY_NO_TARGET"),
    ],
)
def test_what_is_missing_has_its_own_code(gateway, fields, code):
    assert gateway.post("/v1/add", **fields).code == code


def changed(**fields):
    def fault(handler):
        status, body = handler.act()
        runs = body.values() if handler.seen.route == "cognify" else [body]
        for run in runs:
            run.update(fields)
        return status, body

    return fault


@pytest.mark.parametrize("route", ["add", "cognify"])
@pytest.mark.parametrize(
    "fault",
    [
        (200, {}),
        changed(status="PipelineRunStarted"),
        changed(dataset_id="0b8f2a7c-6c1b-4a52-9d3e-1daa5f0e4e19"),
    ],
    ids=["empty", "still going", "another dataset"],
)
def test_a_reply_without_a_finished_run_is_not_built(fake, gateway, route, fault):
    fake.fail(route, fault)
    reply = gateway.add(NOTE)
    assert (reply.status, reply.code) == (502, "MEMORY_COGNEE_NOT_BUILT")
    assert reply["applied"] != "no"


def test_a_failed_run_is_not_built_and_its_item_is_taken_back(fake, gateway):
    dataset = fake.dataset("notes")
    fake.fail("cognify", (200, {dataset.id: {"status": "PipelineRunErrored"}}))
    reply = gateway.add(NOTE)
    assert (reply.code, reply["applied"]) == ("MEMORY_COGNEE_NOT_BUILT", "no")
    assert dataset.items == {}


def test_an_item_missing_from_the_listing_is_not_built(fake, gateway):
    fake.fail("items", (200, []))
    assert gateway.add(NOTE).code == "MEMORY_COGNEE_NOT_BUILT"


@pytest.mark.parametrize("fault", ["stall", "drip"])
def test_a_build_that_times_out_says_what_was_sent_and_is_mended(fake, start_gateway, fault):
    gateway = start_gateway(fake, build_timeout=1)
    fake.fail("cognify", fault)
    reply = gateway.add(NOTE, source="team.md")
    assert (reply.status, reply.code, reply["applied"]) == (504, "OUTSIDE_SERVICE_TIMEOUT", "yes")
    assert "uploaded" in reply["reason"]
    eventually(lambda: not gateway.get("/v1/datasets", dataset="notes").warns("partial"))
    assert [item.built for item in fake.dataset("notes").items.values()] == [True]
    assert gateway.get("/v1/datasets", dataset="notes").result["items"][0]["sources"] == ["team.md"]


def test_adds_that_wait_together_share_an_upload_and_a_build(fake, gateway):
    arrived, go_on = fake.pause("cognify")
    with ThreadPoolExecutor(9) as pool:
        adds = [pool.submit(gateway.add, NOTE)]
        assert arrived.wait(60)
        adds += [pool.submit(gateway.add, f"Team {n} owns service {n}.") for n in range(8)]
        eventually(lambda: "g6_queue_depth 9.0" in gateway.http.get("/metrics").text)
        assert gateway.get("/v1/datasets", dataset="notes").warns("partial")
        go_on.set()
    assert {add.result().code for add in adds} == {"MEMORY_COGNEE_ADDED"}
    assert len({add.result().result["item"]["id"] for add in adds}) == 9
    assert (len(fake.calls("add")), len(fake.calls("cognify"))) == (2, 2)


def test_replace_forgets_the_older_text_unless_another_source_holds_it(fake, gateway):
    only = gateway.add("Bob owns the ledger.", source="a.md").result["item"]["id"]
    shared = gateway.add(NOTE, source="a.md").result["item"]["id"]
    gateway.add(NOTE, source="b.md")
    reply = gateway.add("Eve owns the ledger.", source="a.md", replace=True)
    states = {entry["item_id"]: entry["state"] for entry in reply.result["replaced"]}
    assert states == {only: "forgotten", shared: "kept"}
    listed = gateway.get("/v1/datasets", dataset="notes").result["items"]
    assert [item["sources"] for item in listed] == [["a.md"], ["b.md"]]


def test_replace_forgets_nothing_when_the_new_text_fails(fake, gateway):
    gateway.add(NOTE, source="a.md")
    fake.poison = "Eve"
    assert gateway.add("Eve owns the ledger.", source="a.md", replace=True).status == 502
    assert [item.text for item in fake.dataset("notes").items.values()] == [NOTE]


def test_replace_is_gated_as_a_forget(fake, gateway):
    gateway.write_policy('[[rule]]\noperation = "forget"\ndecision = "block"\n')
    assert gateway.add(NOTE, source="a.md", replace=True).code == "MEMORY_COGNEE_HELD"
    assert gateway.add(NOTE, source="a.md").code == "MEMORY_COGNEE_ADDED"


def test_a_held_text_changes_something_only_if_its_source_is_new(gateway):
    replies = [gateway.add(NOTE, source=source) for source in ("a.md", "a.md", "b.md")]
    assert [reply["applied"] for reply in replies] == ["yes", "no", "yes"]
