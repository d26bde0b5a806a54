import pytest

from tests.support.gateway import eventually
from tests.support.jobs import notes, settled, stored, submit


def test_a_job_reports_each_texts_outcome(fake, gateway):
    reply = submit(gateway, [*notes(70), {"text": " "}, notes(70)[69]])
    assert (reply.status, reply.code) == (202, "ACCEPTED")
    job = gateway.finished(reply.result["job"]["id"])
    assert job["progress"] == {"total": 72, "queued": 0, "added": 71, "failed": 1, "cancelled": 0}
    assert job["texts"][70]["code"] == "G6_E_MEMORY_NO_TEXT"
    assert sum(text["new_items"] for text in job["texts"]) == len(stored(fake)) == 70
    items = fake.dataset("notes").items
    assert [items[t["item"]["id"]].text for t in job["texts"][:70]] == [
        n["text"] for n in notes(70)
    ]
    assert [listed["id"] for listed in gateway.get("/v1/jobs").result["jobs"]] == [job["id"]]


def test_a_job_is_a_dry_run_by_default(fake, gateway):
    reply = gateway.post("/v1/jobs", dataset="notes", texts=notes(2))
    assert (reply.code, fake.seen) == ("MEMORY_DRY_RUN", [])
    assert gateway.get("/v1/jobs").result["total"] == 0


def test_more_than_ten_thousand_texts_are_refused(gateway):
    assert submit(gateway, notes(10_001)).code == "GATEWAY_TOO_LARGE"


@pytest.mark.parametrize("old", [False, True])
def test_one_bad_text_fails_alone_and_does_not_stop_the_next_job(fake, gateway, old):
    fake.old, fake.poison = old, "service 5"
    job = gateway.finished(submit(gateway, notes(8)).result["job"]["id"])
    assert [text["index"] for text in job["texts"] if text["state"] == "failed"] == [5]
    assert job["state"] == "failed"
    assert "/srv/" not in job["texts"][5]["upstream_error"]
    after = gateway.finished(submit(gateway, notes(2, "queue")).result["job"]["id"])
    assert (after["state"], len(stored(fake))) == ("done", 9)


def test_an_item_that_the_job_did_not_create_is_never_taken_back(fake, gateway):
    fake.poison = "service 0"
    fake.dataset("notes").put(notes(1)[0]["text"], built=False)
    assert gateway.finished(submit(gateway, notes(1)).result["job"]["id"])["state"] == "failed"
    settled(gateway)
    assert fake.calls("delete") == []


def test_cancelling_takes_back_what_was_on_its_way_and_keeps_what_was_added(fake, gateway):
    arrived, go_on = fake.pause("cognify", skip=1)
    job_id = submit(gateway, notes(100)).result["job"]["id"]
    assert arrived.wait(60)
    job = gateway.post(f"/v1/jobs/{job_id}/cancel").result["job"]
    go_on.set()
    settled(gateway)
    added = job["progress"]["added"]
    assert (job["state"], job["progress"]["cancelled"]) == ("cancelled", 100 - added)
    assert stored(fake) == sorted(note["text"] for note in notes(added)) != []


def test_an_idempotency_key_makes_a_retry_harmless(gateway):
    key = {"Idempotency-Key": "k1"}
    first, again = (submit(gateway, notes(2), key) for _ in range(2))
    assert first.result["job"]["id"] == again.result["job"]["id"]
    assert (first["applied"], again["applied"]) == ("yes", "no")
    assert submit(gateway, notes(3), key).code == "GATEWAY_CONFLICT"


def test_past_the_queues_limit_the_answer_is_429(fake, start_gateway):
    gateway = start_gateway(fake, queue_limit=5)
    _, go_on = fake.pause("cognify")
    job = submit(gateway, notes(5)).result["job"]
    full = gateway.add("One more.")
    assert (full.status, full.code, full["retryable"]) == (429, "GATEWAY_BUSY", True)
    assert int(full.headers["Retry-After"]) > 0
    go_on.set()
    gateway.finished(job["id"])
    assert gateway.add("One more.").code == "MEMORY_COGNEE_ADDED"


def test_only_two_datasets_are_written_at_once(fake, gateway):
    _, go_on = fake.pause("cognify", times=5)
    jobs = [submit(gateway, notes(1), dataset=f"d{n}").result["job"] for n in range(5)]
    eventually(lambda: len(fake.calls("cognify")) == 2)
    assert gateway.post("/v1/search", query="team").code == "OK"
    assert len(fake.calls("add")) == 2
    go_on.set()
    assert {gateway.finished(job["id"])["state"] for job in jobs} == {"done"}


@pytest.mark.parametrize("route", ["items", "add", "cognify"])
def test_a_job_outlasts_a_broken_connection(fake, gateway, route):
    fake.dataset("notes")
    fake.fail(route, "reset")
    job = gateway.finished(submit(gateway, notes(3)).result["job"]["id"])
    assert (job["state"], len(stored(fake))) == ("done", 3)
    assert [text["new_items"] for text in job["texts"]] == [1, 1, 1]


@pytest.mark.slow
def test_a_settled_text_is_in_none_of_the_gateways_files(gateway):
    texts = [{"text": f"zq{n}marker " * (1 + n * 37 % 400)} for n in range(300)]
    gateway.finished(submit(gateway, texts).result["job"]["id"])
    for path in gateway.home.glob("gateway.db*"):
        assert b"marker" not in path.read_bytes(), path.name


def test_a_source_sent_in_pieces_replaces_only_its_older_items(fake, gateway):
    gateway.add("The old text.", source="a.md")
    pieces = [note | {"source": "a.md"} for note in notes(40)]
    job = gateway.finished(submit(gateway, pieces, replace=True).result["job"]["id"])
    assert [entry["state"] for entry in job["replaced"]] == ["forgotten"]
    assert stored(fake) == sorted(piece["text"] for piece in pieces)


def test_a_new_rule_holds_the_rest_of_a_job_until_it_is_approved(fake, gateway):
    arrived, go_on = fake.pause("cognify")
    job_id = submit(gateway, notes(40)).result["job"]["id"]
    assert arrived.wait(60)
    gateway.write_policy('[[rule]]\noperation = "add"\ndecision = "review"\n')
    go_on.set()
    waiting = eventually(lambda: gateway.get(f"/v1/jobs/{job_id}").result["job"]["waiting"])
    assert len(stored(fake)) < 40
    assert gateway.command("approve", waiting.split()[-1].strip("`.")).returncode == 0
    assert (gateway.finished(job_id)["state"], len(stored(fake))) == ("done", 40)
