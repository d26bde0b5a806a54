"""A reply is lost, a model is out of reach, or a caller leaves."""

import json
import socket
import threading
from contextlib import ExitStack, contextmanager

import pytest

from gateway.cognee.model_failures import cause_in
from gateway.ingest import worker
from tests.support.gateway import eventually, gateway_process, gateway_thread, write_key_file
from tests.support.jobs import notes, settled, stored, submit

QUOTA = 422, {"detail": "LLM quota or billing limit reached. [LLMQuotaExceededError]"}
UNCLEAR = 500, {"error": "Internal server error", "detail": "litellm.InternalServerError: oops"}
DOWN = {"status": "degraded", "details": "API check failed: LLM connection test timed out"}


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(worker, "_FIRST_PAUSE", 0.01)
    monkeypatch.setattr(worker, "_LONGEST_PAUSE", 0.05)


def job(gateway, job_id):
    return gateway.get(f"/v1/jobs/{job_id}").result["job"]


def sources(gateway):
    items = gateway.get("/v1/datasets", dataset="notes").result["items"]
    return [item["sources"] for item in items]


@contextmanager
def request_left_open(gateway, path, **fields):
    body = json.dumps({"dataset": "notes", "dry_run": False} | fields).encode()
    with socket.create_connection(("127.0.0.1", gateway.port)) as connection:
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
        connection.sendall(head.encode() + body)
        yield


@pytest.mark.parametrize("route", ["add", "cognify"])
def test_a_replace_whose_reply_is_lost_is_finished_by_its_job(fake, gateway, route):
    gateway.add("The old text.", source="a.md")
    fake.fail(route, lambda handler: handler.act() and "reset")
    go_on = fake.pause("add", skip=1)[1]
    reply = gateway.add("The new text.", source="a.md", replace=True)
    go_on.set()
    assert (reply.status, "older items" in reply["reason"]) == (502, True)
    assert gateway.finished(reply.result["job_id"])["replaced"][0]["state"] == "forgotten"
    assert stored(fake) == ["The new text."]


def test_a_replace_whose_build_cannot_be_read_is_taken_back(fake, gateway):
    gateway.add("The old text.", source="a.md")
    fake.fail("cognify", (200, b"<html>"))
    assert "older items stay" in gateway.add("New.", source="a.md", replace=True)["reason"]
    settled(gateway)
    assert stored(fake) == ["The old text."]


@pytest.mark.parametrize(
    ("failure", "why"),
    [
        (QUOTA, "quota"),
        ((402, {"error": "Token budget exhausted"}), "quota"),
        ((500, {"detail": "litellm.AuthenticationError: Incorrect API key"}), "its key"),
        ((500, {"detail": "litellm.ServiceUnavailableError: busy"}), "not answering"),
        (UNCLEAR, "not answering"),
    ],
)
def test_a_job_waits_for_its_model_and_says_why(fake, gateway, failure, why):
    fake.fail("model_health", (503, {"components": {"llm_provider": DOWN}}), times=1000)
    fake.fail("cognify", failure, times=6)
    arrived, go_on = fake.pause("items", skip=5)
    job_id = submit(gateway, notes(4)).result["job"]["id"]
    assert arrived.wait(60)
    assert why in job(gateway, job_id)["waiting"]
    go_on.set()
    assert gateway.finished(job_id)["progress"]["added"] == 4
    assert [seen.body.count(b"filename=") for seen in fake.calls("add")] == [4] * 7
    assert fake.calls("delete") == []


def test_the_cause_stays_in_sight_while_a_job_tries_again(fake, gateway):
    fake.fail("cognify", QUOTA)
    arrived, go_on = fake.pause("cognify", skip=1)
    job_id = submit(gateway, notes(2)).result["job"]["id"]
    assert arrived.wait(60)
    assert gateway.get(f"/v1/jobs/{job_id}").warns("quota")
    assert "quota" in gateway.get("/v1/jobs").result["jobs"][0]["last_failure"]
    go_on.set()
    assert gateway.finished(job_id)["last_failure"] is None


def test_a_model_that_fails_an_upload_fails_no_text(fake, gateway):
    fake.fail("add", UNCLEAR, times=6)
    ended = gateway.finished(submit(gateway, notes(2)).result["job"]["id"])
    assert ended["progress"]["added"] == 2


def test_an_add_whose_caller_has_gone_waits_for_its_model(fake, gateway):
    left = threading.Event()
    fake.fail("cognify", lambda _: left.wait(60) and QUOTA)
    with request_left_open(gateway, "/v1/add", text="The text."):
        eventually(lambda: fake.calls("cognify"))
    (listed,) = eventually(lambda: gateway.get("/v1/jobs").result["jobs"])
    left.set()
    assert (gateway.finished(listed["id"])["state"], fake.calls("delete")) == ("done", [])


def test_a_job_whose_builds_time_out_on_a_silent_model_is_not_given_up(fake, start_gateway):
    gateway = start_gateway(fake, build_timeout=0.2)
    fake.fail("model_health", (503, {"components": {"llm_provider": DOWN}}), times=1000)
    fake.fail("cognify", "stall", times=1000)
    job_id = submit(gateway, notes(1)).result["job"]["id"]
    eventually(lambda: len(fake.calls("cognify")) > 5, 30)
    assert job(gateway, job_id)["progress"]["queued"] == 1


def test_a_text_that_breaks_a_working_model_fails_alone(fake, gateway):
    fake.fail("cognify", UNCLEAR, times=2)
    ended = gateway.finished(submit(gateway, notes(2)).result["job"]["id"])
    assert [text["state"] for text in ended["texts"]] == ["failed", "added"]


def test_an_error_that_quotes_a_text_is_not_taken_for_an_outage():
    assert cause_in("litellm.BadRequestError: cannot read 'Fix the RateLimitError'") == "text"


def test_a_waiting_caller_is_told_of_a_spent_quota(fake, gateway):
    fake.fail("cognify", QUOTA)
    reply = gateway.add("A text.")
    assert (reply["retryable"], reply["applied"], stored(fake)) == (True, "no", [])
    assert "quota" in reply["reason"]


@pytest.mark.parametrize("forgotten", [False, True])
def test_an_upload_that_lands_late_keeps_its_source_or_is_taken_back(fake, gateway, forgotten):
    held = []
    fake.dataset("notes")
    fake.fail("add", lambda handler: held.append(handler) or "hang up")
    assert gateway.add("The text.", source="a.md")["applied"] == "unknown"
    settled(gateway)
    if forgotten:
        gateway.post("/v1/forget", dataset="notes", source="a.md", reason="Old.", dry_run=False)
    held[0].act()
    if forgotten:
        eventually(lambda: stored(fake) == [], 20)
    else:
        eventually(lambda: sources(gateway) == [["a.md"]], 20)
        assert all(item.built for item in fake.dataset("notes").items.values())


def test_a_stored_text_keeps_a_further_source_whose_build_reply_was_lost(fake, gateway):
    gateway.add("The text.", source="a.md")
    fake.fail("cognify", "reset")
    gateway.add("The text.", source="b.md")
    settled(gateway)
    assert sources(gateway) == [["a.md", "b.md"]]


def test_an_add_whose_caller_has_gone_is_listed_and_can_be_cancelled(fake, gateway):
    arrived, go_on = fake.pause("cognify")
    with request_left_open(gateway, "/v1/add", text="The text."):
        assert arrived.wait(60)
    eventually(lambda: gateway.get("/v1/audit").result["entries"][0]["outcome"])
    (listed,) = gateway.get("/v1/jobs").result["jobs"]
    assert gateway.post(f"/v1/jobs/{listed['id']}/cancel")["applied"] == "yes"
    go_on.set()
    settled(gateway)
    assert (stored(fake), job(gateway, listed["id"])["state"]) == ([], "cancelled")


def test_an_add_that_a_restart_cut_off_goes_on_as_a_job(fake, home, start_gateway):
    write_key_file(home, fake.token)
    arrived, _ = fake.pause("cognify")
    with ExitStack() as caller, gateway_thread(home, fake.url) as first:
        caller.enter_context(request_left_open(first, "/v1/add", text="The text."))
        assert arrived.wait(60)
    second = start_gateway(fake)
    (listed,) = eventually(lambda: second.get("/v1/jobs").result["jobs"], 20)
    assert second.finished(listed["id"])["state"] == "done"


def test_an_add_is_listed_once_the_gateway_beside_this_one_has_died(
    fake, home, gateway, monkeypatch
):
    monkeypatch.setattr(worker, "_UNAWAITED_MS", 0)
    fake.fail("cognify", "stall", times=1000)
    with (
        gateway_process(home, fake.url) as other,
        request_left_open(gateway, "/v1/add", text="It is awaited.", dataset="ours"),
    ):
        eventually(lambda: fake.calls("cognify"))
        with request_left_open(other, "/v1/add", text="The text."):
            eventually(lambda: len(fake.calls("cognify")) == 2)
            other.process.kill()
        (listed,) = eventually(lambda: gateway.get("/v1/jobs").result["jobs"], 30)
        assert listed["dataset"] == "notes"
        assert gateway.post(f"/v1/jobs/{listed['id']}/cancel")["applied"] == "yes"


def test_an_add_that_outlasts_its_deadline_goes_on_as_a_job(fake, gateway, monkeypatch):
    monkeypatch.setattr(gateway.services.worker, "longest_wait", lambda job: 0.1)
    _, go_on = fake.pause("cognify")
    reply = gateway.add("The text.")
    go_on.set()
    assert (reply.code, reply["applied"]) == ("GATEWAY_TIMEOUT", "unknown")
    assert gateway.finished(reply.result["job_id"])["state"] == "done"


def test_a_forget_stops_waiting_when_its_caller_leaves(fake, gateway):
    gateway.add("The text.", source="a.md")
    arrived, go_on = fake.pause("cognify")
    job_id = submit(gateway, notes(1)).result["job"]["id"]
    assert arrived.wait(60)

    def forgets():
        return gateway.get("/v1/audit", operation="forget").result["entries"]

    with request_left_open(gateway, "/v1/forget", source="a.md", reason="Old."):
        eventually(forgets)
    assert eventually(lambda: forgets()[0]["outcome"], 20) == "G6_E_GATEWAY_CALLER_LEFT"
    go_on.set()
    gateway.finished(job_id)
    assert "The text." in stored(fake)
