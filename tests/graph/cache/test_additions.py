import asyncio
import secrets

import pytest

from gateway.cognee import neighbourhood
from gateway.cognee.client import Cognee
from gateway.graph.cache import additions, loading
from gateway.launch_record import FILE_NAME, LaunchedModels, LaunchRecord

FIRST = "Ada Berg owns Atlas. Atlas depends on Redis."
SECOND = (
    "Bob Lund owns Atlas since 2019-03-04. " + "The team met on time. " * 99 + "Heron calls Redis."
)


@pytest.fixture(autouse=True)
def every_graph_is_large(monkeypatch):
    monkeypatch.setattr(loading, "_NODES_OF_A_LARGE_GRAPH", 0)


@pytest.fixture
def fetched_whole(monkeypatch):
    fetched, real = [], Cognee.sorted_graph
    monkeypatch.setattr(
        Cognee, "sorted_graph", lambda *given, **how: fetched.append(1) or real(*given, **how)
    )
    return fetched


@pytest.fixture
def notes(real_gateway, direct, fetched_whole):
    """A real dataset of one item, whose graph the gateway has loaded."""
    name = f"grow-{secrets.token_hex(3)}"
    added = real_gateway.add(FIRST, name, source="atlas.md")
    dataset = direct(name)
    dataset.name, dataset.first = name, added.result["item"]["id"]
    return dataset


def picture(gateway, dataset):
    graph = gateway.post("/v1/graph", dataset=dataset.name, fresh=True).result
    nodes = sorted((node["id"], node["label"], node["type"]) for node in graph["nodes"])
    checks = (
        gateway.post(
            "/v1/graph/chain", dataset=dataset.name, link_from=x["from_id"], link_to=x["to_id"]
        ).result["chain"]
        for x in sorted(graph["edges"], key=str)
    )
    return nodes, sorted(graph["edges"], key=str), list(checks)


def afresh(gateway, dataset):
    gateway.services.graph_cache._entries.clear()
    return picture(gateway, dataset)


@pytest.mark.cognee
@pytest.mark.parametrize("bundled", [True, False])
def test_new_items_are_fetched_alone_and_give_what_the_whole_graph_does(
    real_gateway, real_cognee, notes, fetched_whole, bundled
):
    models = LaunchedModels(
        extraction="x", embeddings="y", bundled_extractor=bundled, writes_answers=False
    )
    record = LaunchRecord(cognee_url=real_cognee.url, models=models)
    (real_gateway.home / FILE_NAME).write_text(record.model_dump_json())
    picture(real_gateway, notes)
    real_gateway.add(SECOND, notes.name, source="heron.md", node_set="team")
    picture(real_gateway, notes)
    for text in ("Kestrel calls Heron.", "", "Cy Dahl owns Kestrel."):
        notes.add(text)
    picture(real_gateway, notes)
    notes.build()
    grown = picture(real_gateway, notes)
    assert len(fetched_whole) == 1
    assert "cy dahl" in {label.lower() for _, label, _ in grown[0]}
    assert grown == afresh(real_gateway, notes)


def delete(dataset, monkeypatch):
    dataset.delete(dataset.first)


def update(dataset, monkeypatch):
    dataset.update(dataset.first, "Ada Berg owns Atlas. Atlas depends on Kafka.")


def list_too_few(dataset, monkeypatch):
    async def newest_only(cognee, dataset, count):
        return await real(cognee, dataset, 1)

    real = Cognee.newest_items
    monkeypatch.setattr(Cognee, "newest_items", newest_only)
    dataset.add("Plover calls Atlas.")


def reach_the_routes_limit(dataset, monkeypatch):
    monkeypatch.setattr(neighbourhood, "MOST_NODES", 3)


def build_meanwhile(dataset, monkeypatch):
    async def late(call, *given):
        await asyncio.to_thread(lambda: (dataset.add("Plover calls Atlas."), dataset.build()))
        return await real(call, *given)

    real = additions.still_holds
    monkeypatch.setattr(additions, "still_holds", late)


@pytest.mark.cognee
@pytest.mark.parametrize(
    "doubt", [delete, update, list_too_few, reach_the_routes_limit, build_meanwhile]
)
def test_any_doubt_has_the_whole_graph_fetched(
    real_gateway, notes, fetched_whole, monkeypatch, doubt
):
    picture(real_gateway, notes)
    doubt(notes, monkeypatch)
    notes.add("Kestrel calls Heron.")
    notes.build()
    real_gateway.post("/v1/graph", dataset=notes.name, fresh=True)
    assert len(fetched_whole) == 2


@pytest.mark.cognee
def test_an_item_that_gains_a_source_is_read_under_it(real_gateway, notes):
    text = "It depends on Kafka."
    notes.add(text)
    notes.build()
    picture(real_gateway, notes)
    real_gateway.add(text, notes.name, source="plover/README.md")
    assert picture(real_gateway, notes) == afresh(real_gateway, notes)


@pytest.mark.parametrize("status", ["COMPLETED", "ERRORED"])
def test_a_failed_build_or_a_missing_route_has_the_whole_graph_fetched(fake, gateway, status):
    def build(status):
        row = {"operation_name": "cognify_pipeline", "status": f"DATASET_PROCESSING_{status}"}
        log.insert(0, row | {"id": str(len(log))})

    log, notes = [], fake.dataset("notes")
    fake.fail("activity", lambda handler: (200, log), times=99)
    for text in ("Ada owns Atlas.", "Bob owns Redis."):
        notes.put(text)
        build(status)
        build("COMPLETED")
        reply = gateway.post("/v1/graph", dataset="notes", fresh=True)
    assert reply.result["total_edges"] == len(fake.calls("graph")) == 2
    assert len(fake.calls("unknown")) == (status == "COMPLETED")
