"""Fixtures for tests of the graph operations. A pytest plugin."""

import pytest

from gateway.graph import saved_readings


@pytest.fixture
def texts_read(monkeypatch):
    read, real = [], saved_readings.read_text
    monkeypatch.setattr(saved_readings, "read_text", lambda t, s: read.append(t) or real(t, s))
    return read


@pytest.fixture
def tools(lone_gateway):
    """A gateway with no Cognee, and short ways to call the graph tools."""

    def call(name, /, **fields):
        return lone_gateway.post(f"/v1/graph/{name}", **fields)

    def link(start, relation, end, **fields):
        ends = {"from_entity": start, "to_entity": end}
        return call("relationships", relationship=relation, **ends, **fields)

    def counts(**fields):
        stats = lone_gateway.get("/v1/graph/stats", **fields).result
        return stats["total_nodes"], stats["total_edges"]

    lone_gateway.call, lone_gateway.link, lone_gateway.counts = call, link, counts
    return lone_gateway
