"""Fixtures for tests of the graph operations. A pytest plugin."""

import pytest

from gateway.graph import saved_readings


@pytest.fixture
def texts_read(monkeypatch):
    read, real = [], saved_readings.read_text
    monkeypatch.setattr(saved_readings, "read_text", lambda t, *a: read.append(t) or real(t, *a))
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


class Notes:
    """Short ways to fill the fake's dataset `notes`, and to call the graph tools on it."""

    def __init__(self, fake, gateway):
        self.dataset, self.gateway = fake.dataset("notes"), gateway

    def put(self, *texts, drawn=False):
        """With `drawn`, Cognee has links of its own beside those that the gateway reads."""
        return [self.dataset.put(text, links=None if drawn else []) for text in texts]

    def delete(self, item):
        """Directly in Cognee."""
        del self.dataset.items[item.id]
        self.dataset.changes += 1

    def post(self, name, /, **fields):
        return self.gateway.post(f"/v1/graph/{name}", **{"dataset": "notes"} | fields)

    def get(self, name, /, **fields):
        return self.gateway.get(f"/v1/graph/{name}", **{"dataset": "notes"} | fields)

    def chain(self, start, goal, **fields):
        return self.post("chain", link_from=start, link_to=goal, fresh=True, **fields)

    def way(self, start, goal, **fields):
        """The chain's relations, or None."""
        steps = self.chain(start, goal, **fields).result["chain"]
        return steps and [step["relation"] for step in steps]

    def retract(self, *names, **fields):
        """An entity's name, or a link's three."""
        keys = ("from_entity", "relationship", "to_entity") if names[1:] else ("name",)
        given = dict(zip(keys, names, strict=True)) | {"reason": "Wrong.", "dry_run": False}
        return self.post("retract", **given | fields)


@pytest.fixture
def notes(fake, gateway):
    return Notes(fake, gateway)
