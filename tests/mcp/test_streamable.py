"""What `/mcp` shares with the routes: guards, keys, headers and metrics."""

import json
import subprocess
import sys

import pytest

from tests.support.gateway import Reply, eventually
from tests.support.mcp import ACCEPT, call


@pytest.fixture
def offering(fake, start_gateway):
    return start_gateway(fake, mcp_sensitive="ctx_cognee")


def test_the_headers_are_those_of_the_envelope(offering, fake):
    fake.dataset("notes").put("Ada Lovelace maintains the billing service.")
    for name, arguments, trust in [
        ("search", {"query": "Ada"}, "untrusted"),
        ("status", {}, "gateway"),
    ]:
        response = call(offering, name, arguments)
        envelope = response.json()["result"]["structuredContent"]
        assert response.headers["G6-Trust"] == envelope["trust"] == trust
        assert response.headers["G6-Request-Id"] == envelope["request_id"]


def test_a_call_is_counted_once_and_a_made_up_name_is_no_label(offering):
    call(offering, "status", {})
    call(offering, "private-words", {})

    eventually(lambda: 'NO_ROUTE",operation="mcp"} 1.0' in offering.http.get("/metrics").text)
    metrics = offering.http.get("/metrics").text
    assert 'g6_requests_total{code="G6_OK",operation="status"} 1.0' in metrics
    assert "private-words" not in metrics


@pytest.mark.parametrize("headers", [{"Origin": "http://example.com"}, {"Host": "example.com"}])
def test_a_web_page_is_refused(offering, fake, headers):
    assert Reply(call(offering, "status", {}, headers)).code == "GATEWAY_FORBIDDEN"
    assert not fake.seen


def test_once_a_key_exists_it_is_needed(offering, fake):
    assert offering.command("keys", "add", "host").returncode == 0
    assert Reply(call(offering, "status", {})).code == "GATEWAY_UNAUTHORIZED"
    assert not fake.seen


def test_there_is_no_stream_to_open(offering):
    reply = Reply(offering.http.get("/mcp", headers=ACCEPT))
    assert (reply.status, reply.headers["Allow"]) == (405, "POST")


@pytest.mark.parametrize(
    "value",
    [json.loads("[" * 70 + "]" * 70), float("nan"), "\ud800"],
    ids=["deep", "nan", "surrogate"],
)
def test_json_that_a_route_refuses_is_refused(offering, value):
    reply = call(offering, "add", {"dataset": "notes", "text": value}).json()
    assert (
        "error" in reply or reply["result"]["structuredContent"]["code"] == "G6_E_GATEWAY_INVALID"
    )


def test_a_text_over_the_sdks_own_limit_is_taken(offering):
    reply = call(offering, "add", {"dataset": "notes", "text": "wörd " * 790_000}).json()
    assert reply["result"]["structuredContent"]["result"]["would"]["characters"] == 3_950_000


def test_the_sdk_the_document_and_large_libraries_wait_until_they_are_used():
    late = "{'mcp', 'gateway.http.openapi', 'numpy', 'networkx'}"
    check = f"import sys, gateway.http.server; print(sorted({late} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "[]"
