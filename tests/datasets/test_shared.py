"""Another Cognee user shares a dataset, which may have the name of one of ours."""

import uuid

import httpx
import pytest

from gateway.ingest import worker
from tests.support.gateway import PATIENCE, eventually
from tests.support.jobs import notes, settled, stored, submit
from tests.support.real_cognee import DirectDataset

ALLOW = '[[rule]]\noperation = "datasets_forget"\ndecision = "allow"\n'
DELETE = {"reason": "Old.", "dry_run": False}
READ_ONLY = "MEMORY_COGNEE_READ_ONLY"


def declare(gateway, start, **where):
    link = {"from": start, "relation": "owns", "to": "ledger"}
    return gateway.post("/v1/graph/relationships", **link, **where)


def declared(gateway, **where):
    links = gateway.get("/v1/graph/export", **where).result["relationships"]
    return [link["from_entity"] for link in links]


def texts(dataset):
    return [item.text for item in dataset.items.values()]


def test_each_of_two_namesakes_has_its_own_texts_and_links(fake, gateway):
    fake.dataset("notes")
    theirs = fake.share("notes", "write")
    assert gateway.add("Ours.").status == 200
    assert gateway.add("Theirs.", None, dataset_id=theirs.id).status == 200
    declare(gateway, "Ada", dataset="notes")
    declare(gateway, "Bob", dataset_id=theirs.id)
    assert (stored(fake), texts(theirs)) == (["Ours."], ["Theirs."])
    assert declared(gateway, dataset="notes") == ["Ada"]
    assert declared(gateway, dataset_id=theirs.id) == ["Bob"]
    ends = {"link_from": "Bob", "link_to": "ledger"}
    assert gateway.post("/v1/graph/chain", dataset_id=theirs.id, **ends).result["chain"]
    assert gateway.post("/v1/graph/chain", dataset="notes", **ends).status == 404
    listed = gateway.get("/v1/datasets").result["datasets"]
    assert [one["id"] for one in listed if one["shared"]] == [theirs.id]


@pytest.mark.parametrize("ours_is_in_cognee", [True, False])
def test_deleting_theirs_leaves_our_links_and_jobs(fake, gateway, ours_is_in_cognee):
    if ours_is_in_cognee:
        fake.dataset("notes")
    declare(gateway, "Ada", dataset="notes")
    arrived, go_on = fake.pause("add")
    job_id = submit(gateway, notes(1)).result["job"]["id"]
    assert arrived.wait(60)
    theirs = fake.share("notes", "write", "delete")
    gateway.write_policy(ALLOW)
    assert gateway.get("/v1/jobs", dataset_id=theirs.id).result["total"] == 0
    deleted = gateway.post("/v1/datasets/forget", dataset_id=theirs.id, **DELETE)
    go_on.set()
    assert deleted.result["receipt"]["jobs_cancelled"] == 0
    assert gateway.finished(job_id)["state"] == "done"
    assert declared(gateway, dataset="notes") == ["Ada"]


def test_a_name_that_we_use_is_not_taken_over_by_a_share(fake, gateway):
    declare(gateway, "Ada", dataset="notes")
    theirs = fake.share("notes", "write")
    assert "`dataset_id`" in gateway.get("/v1/datasets", dataset="notes")["reason"]
    gateway.add("Private.")
    assert (stored(fake), texts(theirs)) == (["Private."], [])


def test_a_name_that_only_a_share_has_means_it_even_while_cognee_is_down(fake, gateway):
    theirs = fake.share("notes", "write")
    assert gateway.add("For the team.").warns("another Cognee user")
    assert (texts(theirs), "notes" in fake.datasets) == (["For the team."], False)
    fake.close()
    declare(gateway, "Bob", dataset="notes")
    assert declared(gateway, dataset_id=theirs.id) == ["Bob"]
    assert submit(gateway, notes(1), dataset_id=theirs.id).result["job"]["dataset"] == "notes"


def test_a_name_that_two_shares_have_is_ambiguous(fake, gateway):
    ids = {fake.share("notes", "write", owner=owner).id for owner in ("bob", "eve")}
    for reply in gateway.add("A text."), gateway.post("/v1/search", query="a", dataset="notes"):
        assert {candidate["id"] for candidate in reply.result["candidates"]} == ids


def test_an_approval_and_an_idempotency_key_fit_one_of_two_namesakes(fake, gateway):
    fake.dataset("notes")
    theirs = fake.share("notes", "write", "delete")
    submit(gateway, notes(1), idempotency_key="k")
    assert submit(gateway, notes(1), idempotency_key="k", dataset_id=theirs.id).status == 409
    gateway.approve(gateway.post("/v1/datasets/forget", dataset_id=theirs.id, **DELETE))
    assert gateway.post("/v1/datasets/forget", dataset="notes", **DELETE).status == 403
    assert gateway.post("/v1/datasets/forget", dataset_id=theirs.id, **DELETE).status == 200


def test_a_rule_for_a_name_covers_a_shared_dataset(fake, gateway):
    theirs = fake.share("notes", "write")
    gateway.write_policy('[[rule]]\ndataset = "notes"\ndecision = "block"\n')
    for where in {"dataset_id": theirs.id}, {"dataset": f"notes (shared {theirs.id})"}:
        assert submit(gateway, notes(1), **where).result["decision"] == "block"


def test_every_change_to_a_read_only_dataset_says_that_it_is(fake, gateway):
    item = fake.share("notes").put("Bob owns the ledger.")
    gateway.write_policy(ALLOW)
    for reply in (
        gateway.add("A text."),
        gateway.add(item.text),
        gateway.post("/v1/forget", dataset="notes", item_id=item.id, **DELETE),
        gateway.post("/v1/datasets/forget", dataset="notes", **DELETE),
    ):
        assert (reply.status, reply.code, reply["applied"]) == (403, READ_ONLY, "no")
    job = gateway.finished(submit(gateway, notes(2)).result["job"]["id"])
    assert {text["code"] for text in job["texts"]} == {f"G6_E_{READ_ONLY}"}
    settled(gateway)


@pytest.mark.parametrize("text", ["Bob owns the ledger.", "A new text."])
def test_the_audit_log_says_that_a_refused_job_changed_nothing(fake, gateway, text):
    fake.share("notes").put("Bob owns the ledger.")
    job = submit(gateway, [{"text": text, "source": "a.md"}]).result["job"]
    assert gateway.finished(job["id"])["state"] == "failed"
    settled(gateway)
    entries = gateway.get("/v1/audit").result["entries"]
    assert [one["applied"] for one in entries if one["operation"] == "jobs_create"] == ["no"]


def test_a_job_for_a_dataset_that_is_no_longer_shared_makes_no_dataset(fake, gateway):
    theirs = fake.share("notes", "write")
    gateway.write_policy('[[rule]]\ndecision = "review"\n')
    gateway.approve(submit(gateway, notes(1), dataset_id=theirs.id))
    fake.fail("add", lambda _: fake.datasets.clear() or "reset")
    job = gateway.finished(submit(gateway, notes(1), dataset_id=theirs.id).result["job"]["id"])
    assert (job["texts"][0]["code"], fake.datasets) == ("G6_E_MEMORY_NOT_FOUND", {})


def test_a_stalled_job_of_a_shared_dataset_says_why_and_is_cancelled_at_once(
    fake, gateway, monkeypatch
):
    monkeypatch.setattr(worker, "_FIRST_PAUSE", 3600)
    monkeypatch.setattr(worker, "_LONGEST_PAUSE", 3600)
    monkeypatch.setattr(worker.Batch, "_added", lambda *_: 1 / 0)
    theirs = fake.share("notes", "write", "delete")
    path = f"/v1/jobs/{submit(gateway, notes(1)).result['job']['id']}"
    eventually(lambda: gateway.get(path).result["job"]["waiting"], 30)
    gateway.post(f"{path}/cancel")
    eventually(lambda: not texts(theirs), 30)


def test_memories_never_go_to_a_shared_dataset_of_their_name(fake, gateway):
    theirs = fake.share("g6-memories", "write")
    arrived, go_on = fake.pause("cognify")
    gateway.post("/v1/memories", user="ada", content="I like green tea.")
    assert arrived.wait(60)
    go_on.set()
    assert (texts(theirs), len(fake.dataset("g6-memories").items)) == ([], 1)


@pytest.mark.cognee
def test_a_real_second_user_shares_a_namesake(real_cognee, real_gateway):
    gateway, name = real_gateway, f"team-{uuid.uuid4().hex[:8]}"
    bob = {"email": f"{name}@example.com", "password": uuid.uuid4().hex}
    with httpx.Client(base_url=real_cognee.url, timeout=PATIENCE, trust_env=False) as http:
        me = http.get("/api/v1/users/me", headers={"X-Api-Key": real_cognee.token}).json()["id"]
        http.post("/api/v1/auth/register", json=bob).raise_for_status()
        login = {"username": bob["email"], "password": bob["password"]}
        token = http.post("/api/v1/auth/login", data=login).json()["access_token"]
        http.headers["Authorization"] = f"Bearer {token}"
        theirs = DirectDataset(http, name)
        item_id, by_id = theirs.add("Bob owns the ledger."), {"dataset_id": theirs.id}

        def grant(permission):
            path = f"/api/v1/permissions/datasets/{me}?permission_name={permission}"
            http.post(path, json=[theirs.id]).raise_for_status()

        declare(gateway, "Ada", dataset=name)
        grant("read")
        gateway.write_policy(ALLOW)
        for reply in (
            gateway.add("Eve owns the queue.", None, **by_id),
            gateway.post("/v1/forget", item_id=item_id, **by_id, **DELETE),
            gateway.post("/v1/datasets/forget", **by_id, **DELETE),
        ):
            assert (reply.code, reply["applied"]) == (READ_ONLY, "no"), reply
        grant("write")
        assert gateway.add("Ada owns the cache.", name).status == 200
        assert gateway.add("Eve owns the queue.", None, **by_id).status == 200
        assert gateway.get("/v1/datasets", **by_id).result["total"] == 2
        grant("delete")
    assert gateway.post("/v1/datasets/forget", **by_id, **DELETE).status == 200
    assert gateway.get("/v1/datasets", dataset=name).result["total"] == 1
    assert declared(gateway, dataset=name) == ["Ada"]
