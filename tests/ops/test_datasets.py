import pytest

from gateway.datasets.scope import MEMORY_DATASET


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("count", [150, 1000, 2100])
def test_every_item_is_counted_whether_or_not_the_server_pages(fake, gateway, old, count):
    fake.old = old
    items = [fake.dataset("notes").put(f"Note {n}.") for n in range(count)]
    result = gateway.get("/v1/datasets", dataset="notes", offset=count - 1).result
    assert (result["total"], [item["id"] for item in result["items"]]) == (count, [items[0].id])


def test_an_item_shows_no_server_path(fake, gateway):
    fake.dataset("notes").put("A note.")
    reply = gateway.get("/v1/datasets", dataset_id=fake.dataset("notes").id)
    assert reply.result["items"][0]["created_at"] == 1767323045678
    assert "/srv/" not in reply.text


def test_an_unknown_dataset_is_not_found_and_the_nearest_are_named(fake, gateway):
    fake.dataset("team-notes")
    reply = gateway.get("/v1/datasets", dataset="team-note")
    assert (reply.status, reply.code, reply["trust"]) == (404, "MEMORY_NOT_FOUND", "untrusted")
    assert reply.result["nearest"] == ["team-notes"]
    assert "team-note" not in reply["reason"]


def test_a_dataset_deleted_behind_the_gateways_back_is_not_found(fake, gateway):
    fake.dataset("notes")
    gateway.get("/v1/datasets")
    del fake.datasets["notes"]
    assert gateway.get("/v1/datasets", dataset="notes").code == "MEMORY_NOT_FOUND"


def test_the_memory_dataset_is_in_no_general_route(fake, gateway):
    memories = fake.dataset(MEMORY_DATASET)
    item = memories.put("A private memory.")
    assert gateway.get("/v1/datasets").result["datasets"] == []
    assert gateway.post("/v1/search", query="private").result["hits"] == []
    for given in (
        {"dataset": MEMORY_DATASET},
        {"dataset_id": memories.id},
        {"dataset": memories.id},
    ):
        replies = [
            gateway.get("/v1/datasets", **given),
            gateway.get(f"/v1/items/{item.id}", **given),
            gateway.post("/v1/search", query="private", **given),
            gateway.post("/v1/add", text="More.", dry_run=False, **given),
            gateway.post("/v1/forget", item_id=item.id, reason="No.", **given),
            gateway.post("/v1/datasets/forget", reason="No.", **given),
        ]
        assert {reply.status for reply in replies} <= {403, 404}


def test_an_item_opens_with_its_text_and_sources(gateway):
    item = gateway.add("Ada owns the ledger.", source="a.md").result["item"]
    gateway.add("Ada owns the ledger.", source="b.md")
    shown = gateway.get(f"/v1/items/{item['id']}", dataset="notes").result["item"]
    assert (shown["text"], shown["sources"]) == ("Ada owns the ledger.", ["a.md", "b.md"])
    assert gateway.get("/v1/items/other", dataset="notes").code == "MEMORY_NOT_FOUND"
