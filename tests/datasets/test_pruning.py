import secrets

import pytest

from tests.support.gateway import write_key_file


def stored(gateway):
    """The sources, and how many readings."""
    db = gateway.services.database.connection
    sources = {row[0] for row in db.execute("SELECT source FROM item_sources")}
    return sources, db.execute("SELECT count(*) FROM item_readings").fetchone()[0]


def load(gateway, dataset="notes"):
    assert gateway.post("/v1/graph", dataset=dataset, fresh=True).code == "OK"


@pytest.mark.cognee
def test_an_item_deleted_in_cognee_loses_its_source_and_an_unbuilt_one_keeps_it(
    real_gateway, direct
):
    dataset = f"prune-{secrets.token_hex(3)}"
    gone, unbuilt = (
        real_gateway.add(f"Ada owns {name}.", dataset, source=name).result["item"]["id"]
        for name in ("Atlas", "Heron")
    )
    cognee = direct(dataset)
    cognee.delete(gone)
    cognee.unbuild(unbuilt)
    load(real_gateway, dataset)
    assert stored(real_gateway) == ({"Heron"}, 1)


def test_nothing_is_pruned_while_the_listing_fails(gateway, fake):
    gateway.add("Ada owns Atlas.", source="a.md")
    fake.dataset("notes").items.clear()
    fake.fail("items", (500, {}))
    load(gateway)
    assert stored(gateway) == ({"a.md"}, 1)


def test_an_add_that_ends_during_the_pruning_keeps_its_source(gateway, fake):
    gateway.add("Ada owns Atlas.", source="a.md")
    fake.dataset("notes").items.clear()

    def add_meanwhile(handler):
        listing = handler.act()
        gateway.add("Bob owns Redis.", source="b.md")
        return listing

    fake.fail("items", add_meanwhile, skip=1)
    load(gateway)
    assert stored(gateway) == ({"b.md"}, 1)


def test_an_add_prunes_a_dataset_whose_graph_nobody_asks_for(gateway, fake):
    gateway.add("Ada owns Atlas.", source="a.md")
    fake.dataset("notes").items.clear()
    gateway.add("Bob owns Redis.", source="b.md")
    assert stored(gateway) == ({"b.md"}, 1)


@pytest.mark.cognee
def test_a_dataset_deleted_in_cognee_loses_its_sources(real_gateway, direct):
    dataset = f"prune-{secrets.token_hex(3)}"
    real_gateway.add("Ada owns Atlas.", dataset, source="a.md")
    direct(dataset).delete_all()
    real_gateway.get("/v1/datasets")
    assert stored(real_gateway) == (set(), 0)


@pytest.mark.parametrize("change", ["token", "sign-in"])
def test_sources_stay_while_a_dataset_may_only_be_out_of_sight(fake, start_gateway, change):
    first = start_gateway(fake)
    first.add("Ada owns Atlas.", source="a.md")
    fake.datasets.clear()
    if change == "token":
        fake.token = "another-accounts-token"
    else:
        fake.sign_in = False
    restarted = start_gateway(fake)
    assert restarted.get("/v1/datasets").code == "OK"
    assert stored(restarted)[0] == {"a.md"}


def test_sources_stay_if_the_token_changes_during_a_listing(gateway, fake):
    gateway.add("Ada owns Atlas.", source="a.md")

    def change_account(handler):
        fake.datasets.clear()
        fake.token = "another-accounts-token"
        write_key_file(gateway.home, fake.token)

    gateway.services.upstream.known = None
    gateway.services.directory.drop()
    fake.fail("health", change_account)
    assert gateway.get("/v1/datasets").code == "OK"
    assert stored(gateway)[0] == {"a.md"}
