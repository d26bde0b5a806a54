import logging
import re

import pytest

from tests.support.gateway import Reply


@pytest.mark.parametrize("path", ["/", "/v1/nothing", "/v1/status/"])
def test_an_unknown_path_is_an_envelope_and_never_a_redirect(lone_gateway, path):
    reply = lone_gateway.get(path)
    assert (reply.status, reply.code) == (404, "GATEWAY_NO_ROUTE")
    assert reply["completion_state"] == "blocked-escalated"


@pytest.mark.parametrize(("path", "allowed"), [("/v1/jobs", "POST"), ("/healthz", "GET")])
def test_a_wrong_method_is_an_envelope_that_names_the_right_ones(lone_gateway, path, allowed):
    reply = Reply(lone_gateway.http.put(path))
    assert (reply.status, reply.code) == (405, "GATEWAY_METHOD")
    assert allowed in reply.headers["Allow"]


def test_a_fault_of_our_own_is_an_envelope_and_logs_no_text(gateway, monkeypatch, caplog):
    async def broken(call, request, datasets):
        raise ValueError(request.query)

    monkeypatch.setattr("gateway.ops.search._retrieve", broken)
    reply = gateway.post("/v1/search", query="private words")
    assert (reply.status, reply.code) == (500, "GATEWAY_INTERNAL")
    assert reply["request_id"] in caplog.text
    assert "private words" not in caplog.text + reply.text


def test_each_request_logs_one_line_with_its_id_and_no_user_text(gateway, caplog):
    caplog.set_level(logging.INFO, "gateway")
    reply = gateway.get("/v1/datasets", dataset="private-name")
    gateway.get("/healthz")
    ours = [r.getMessage() for r in caplog.records if r.name == "gateway"]
    (line,) = [message for message in ours if reply["request_id"] in message]
    assert "operation=datasets status=404" in line
    assert "private-name" not in "".join(ours)


def test_server_timing_tells_our_time_from_cognees(gateway):
    def cognee_ms(path):
        timing = gateway.get(path).headers["Server-Timing"]
        return float(re.fullmatch(r"gateway;dur=[\d.]+, cognee;dur=([\d.]+)", timing)[1])

    assert cognee_ms("/healthz") == 0 < cognee_ms("/v1/datasets")


def test_healthz_makes_no_call_to_cognee(fake, gateway):
    assert (gateway.get("/healthz").code, fake.seen) == ("OK", [])


def test_metrics_count_requests_decisions_upstream_time_queue_and_cache(gateway):
    gateway.add("Ada owns the ledger.")
    gateway.post("/v1/search", query="ledger")
    metrics = gateway.http.get("/metrics").text
    for sample in (
        'g6_requests_total{code="G6_E_MEMORY_COGNEE_ADDED",operation="add"} 1.0',
        'g6_gate_decisions_total{decision="allow",operation="add"} 1.0',
        "g6_upstream_seconds_count",
        "g6_queue_depth 0.0",
        'g6_cache_lookups_total{cache="datasets",result="hit"}',
    ):
        assert sample in metrics
