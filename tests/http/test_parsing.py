import json

import pytest

from tests.support.gateway import Reply

ADD = {"text": "Café note.", "dataset": "notes"}


def post(gateway, body, path="/v1/add"):
    return Reply(gateway.http.post(path, content=body))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"text=a&dataset=b", "not JSON"),
        (b'{"text": "\xff"}', "not JSON"),
        (b'{"text": "\\ud800", "dataset": "notes"}', "not JSON"),
        (b'{"text": NaN}', "not JSON"),
        (b"[]", "a JSON object"),
        (b'{"text":' + b"[" * 64 + b"]" * 64 + b"}", "64 levels"),
        (b"[" * 100_000, "64 levels"),
        (json.dumps(ADD | {"dry_rnu": False}), "`dry_rnu`: no such field"),
        (json.dumps(ADD | {"content": "twice"}), "`text` is given twice"),
        (json.dumps(ADD | {"dry_run": None}), "`dry_run`"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_body_is_refused_with_its_cause(lone_gateway, body, words):
    reply = post(lone_gateway, body)
    assert (reply.status, reply.code) == (422, "GATEWAY_INVALID")
    assert words in reply["reason"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_body_reads_the_same_however_its_file_was_saved(lone_gateway, encoding):
    reply = post(lone_gateway, json.dumps(ADD, ensure_ascii=False).encode(encoding))
    assert reply.result["would"]["characters"] == len(ADD["text"])


def test_camel_case_and_twin_spellings_are_taken(gateway):
    reply = gateway.post("/v1/add", content="A note.", dataset="notes", dryRun=False)
    assert reply.code == "MEMORY_COGNEE_ADDED"


def test_a_field_in_the_query_of_a_post_cannot_pass_unseen(fake, gateway):
    reply = post(gateway, json.dumps(ADD | {"dry_run": False}), "/v1/add?dry_run=true")
    assert (reply.code, fake.seen) == ("GATEWAY_INVALID", [])


def test_an_unknown_query_field_is_refused_by_name(gateway):
    assert "`limt`" in gateway.get("/v1/datasets", limt=1)["reason"]
