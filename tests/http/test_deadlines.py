"""What becomes of a request whose caller leaves, or whose time is up."""

import json
import socket
import threading
from contextlib import contextmanager

import pytest

from gateway.computing import checkpoint
from gateway.graph.cache import item_texts
from gateway.graph.presenter import Presenter
from gateway.ops import check, graph_aliases, graph_extract, graph_forget, graph_retract
from tests.support.gateway import PATIENCE, Reply, eventually

CLAIM = {"from": "Atlas", "relation": "uses", "to": "Redis"}


@contextmanager
def calling(gateway, path, fields, headers=""):
    """Sends a request, and hangs up when the block ends."""
    body = json.dumps(fields).encode()
    head = (
        f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{headers}Content-Length: {len(body)}\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", gateway.port)) as connection:
        connection.sendall(head.encode() + body)
        yield


def last_audited(gateway):
    def ended():
        entry = gateway.get("/v1/audit").result["entries"][0]
        return entry["outcome"] and (entry["outcome"], entry["applied"])

    return eventually(ended)


@pytest.fixture
def endless():
    def work(*_):
        work.started.set()
        try:
            while True:
                checkpoint()
        finally:
            work.ended.set()

    work.started, work.ended = threading.Event(), threading.Event()
    return work


def test_a_read_stops_when_its_caller_hangs_up(lone_gateway, monkeypatch, endless):
    monkeypatch.setattr(check, "check_against", endless)
    with calling(lone_gateway, "/v1/check", {"text": "Atlas uses Redis.", **CLAIM}):
        assert endless.started.wait(PATIENCE)
    assert endless.ended.wait(PATIENCE)
    eventually(lambda: "G6_E_GATEWAY_CALLER_LEFT" in lone_gateway.http.get("/metrics").text)


def test_a_tool_call_stops_when_its_host_hangs_up(fake, start_gateway, monkeypatch, endless):
    monkeypatch.setattr(check, "check_against", endless)
    gateway = start_gateway(fake, mcp_sensitive="check")
    call = {"name": "check", "arguments": {"text": "Atlas uses Redis.", **CLAIM}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    headers = "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n"
    with calling(gateway, "/mcp", message, headers):
        assert endless.started.wait(PATIENCE)
    assert endless.ended.wait(PATIENCE)


def test_a_change_that_is_stopped_before_its_write_is_audited_as_not_applied(
    lone_gateway, monkeypatch, endless
):
    monkeypatch.setattr(graph_extract, "read_text", endless)
    with calling(lone_gateway, "/v1/graph/extract", {"text": "Atlas uses Redis."}):
        assert endless.started.wait(PATIENCE)
    assert last_audited(lone_gateway) == ("G6_E_GATEWAY_CALLER_LEFT", "no")
    assert lone_gateway.get("/v1/graph/export").result["texts"] == []


def test_a_change_that_times_out_after_its_write_says_that_it_is_stored(
    fake, start_gateway, monkeypatch, endless
):
    gateway = start_gateway(fake, compute_timeout=1)
    with monkeypatch.context() as patched:
        patched.setattr(Presenter, "__init__", endless)
        reply = gateway.post("/v1/graph/entities", name="Atlas", entity_type="project")
    assert (reply.status, reply.code, reply["applied"]) == (504, "GATEWAY_TIMEOUT", "yes")
    assert "G6_COMPUTE_TIMEOUT" in reply["reason"]


@pytest.mark.parametrize(
    ("operation", "last_step", "fields"),
    [
        (graph_forget, "_receipt", {"name": "Redis", "reason": "Wrong.", "dry_run": False}),
        (graph_retract, "_hidden", {"name": "Redis", "reason": "Wrong.", "dry_run": False}),
        (graph_aliases, "_answer", {"name": "Redis", "same_as": "Atlas"}),
    ],
)
def test_a_caller_who_leaves_after_a_change_leaves_it_audited_as_applied(
    lone_gateway, monkeypatch, endless, operation, last_step, fields
):
    lone_gateway.post("/v1/graph/relationships", **CLAIM)
    monkeypatch.setattr(operation, last_step, endless)
    with calling(lone_gateway, operation.OPERATION.path, fields):
        assert endless.started.wait(PATIENCE)
    assert last_audited(lone_gateway) == ("G6_E_GATEWAY_CALLER_LEFT", "yes")


def test_a_graph_goes_on_loading_when_its_caller_hangs_up(gateway, monkeypatch):
    gateway.add("Atlas uses Redis.")
    started, released, loads = threading.Event(), threading.Event(), []
    read = item_texts._read

    def slowly(*arguments):
        loads.append(1)
        started.set()
        while not released.wait(0.01):
            checkpoint()
        return read(*arguments)

    monkeypatch.setattr(item_texts, "_read", slowly)
    with calling(gateway, "/v1/check", {"dataset": "notes", **CLAIM}):
        assert started.wait(PATIENCE)
    eventually(lambda: "G6_E_GATEWAY_CALLER_LEFT" in gateway.http.get("/metrics").text)
    released.set()
    assert (
        gateway.post("/v1/check", dataset="notes", **CLAIM).result["grounding"]["status"]
        == "stated"
    )
    assert len(loads) == 1


def test_a_read_only_key_is_refused_before_the_body_is_parsed(lone_gateway):
    key = lone_gateway.add_key("reader", read_only=True)
    reply = Reply(lone_gateway.http.post("/v1/graph/import", content=b"not JSON", headers=key))
    assert (reply.status, reply["reason"]) == (403, "This client key is read-only.")
