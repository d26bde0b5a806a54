from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.gateway import eventually, gateway_process, write_key_file

LONG = 3600


@pytest.fixture
def notes(fake):
    dataset = fake.dataset("notes")
    dataset.put("Ada owns the queue.")
    return dataset


def read(gateway, dataset="notes", **fields):
    return gateway.post("/v1/graph", dataset=dataset, **fields)


def state(gateway, **fields):
    reply = read(gateway, **fields)
    return reply.evidence("graph_cache")["state"], reply.result["total_edges"]


def test_a_graph_is_loaded_once_however_many_ask(fake, notes, start_gateway):
    gateway = start_gateway(fake, cache_seconds=LONG)
    arrived, go_on = fake.pause("graph")
    with ThreadPoolExecutor(8) as pool:
        asked = [pool.submit(state, gateway) for _ in range(8)]
        arrived.wait()
        go_on.set()
    assert sorted(one.result() for one in asked) == [("hit", 1)] * 7 + [("loaded", 1)]
    assert len(fake.calls("graph")) == 1
    assert 'cache="graph",result="hit"} 7.0' in gateway.http.get("/metrics").text


def test_a_write_through_the_gateway_shows_in_the_next_read(fake, notes, start_gateway):
    gateway = start_gateway(fake, cache_seconds=LONG)
    read(gateway)
    gateway.add("Bob owns the cache.")
    assert state(gateway) == ("loaded", 2)


def test_a_dataset_made_through_the_gateway_joins_its_local_part(fake, start_gateway):
    gateway = start_gateway(fake, cache_seconds=LONG)
    assert gateway.post("/v1/graph/extract", content="Ada owns Redis.").warns("no such dataset")
    gateway.add("Bob owns the cache.", "main")
    reply = gateway.get("/v1/graph/stats")
    assert (reply.result["total_edges"], reply["warnings"]) == (2, [])


def test_a_local_write_from_another_process_shows_without_a_reload(fake, notes, start_gateway):
    gateway = start_gateway(fake, cache_seconds=LONG)
    read(gateway)
    with gateway_process(gateway.home, fake.url) as other:
        link = {"dataset": "notes", "from": "Bob", "relation": "owns", "to": "queue"}
        other.post("/v1/graph/relationships", **link)
        assert state(gateway) == ("hit", 2)
        other.post("/v1/graph/forget", reason="Wrong.", dry_run=False, **link)
        assert state(gateway) == ("hit", 1)


def test_fresh_finds_a_change_made_directly_in_cognee(fake, notes, start_gateway):
    gateway = start_gateway(fake, cache_seconds=LONG)
    read(gateway)
    assert state(gateway, fresh=True) == ("revalidated", 1)
    notes.put("Bob owns the cache.")
    assert state(gateway) == ("hit", 1)
    assert state(gateway, fresh=True) == ("loaded", 2)


@pytest.mark.parametrize(("old", "signal"), [(False, "activity"), (True, "item_digest")])
def test_a_direct_change_shows_once_the_bound_has_passed(fake, notes, start_gateway, old, signal):
    fake.old = old
    gateway = start_gateway(fake, cache_seconds=0.05)
    assert read(gateway).evidence("graph_cache")["checked_by"] == signal
    eventually(lambda: state(gateway) == ("revalidated", 1))
    notes.put("Bob owns the cache.")
    eventually(lambda: state(gateway) == ("loaded", 2))
    assert len(fake.calls("graph")) == 2


def test_searches_in_the_activity_log_are_no_change(fake, notes, start_gateway):
    def log(handler):
        searches = [{"id": f"s{len(fake.seen)}", "operation_name": "search"}] * 20
        return 200, searches if handler.seen.query["offset"] == "0" else [{"id": "build"}]

    fake.fail("activity", log, times=99)
    gateway = start_gateway(fake, cache_seconds=0)
    assert [state(gateway)[0] for _ in range(2)] == ["loaded", "revalidated"]


def test_nothing_is_kept_while_a_build_runs(fake, notes, start_gateway):
    fake.fail("activity", (200, [{"id": "1", "status": "DATASET_PROCESSING_STARTED"}]), times=2)
    gateway = start_gateway(fake, cache_seconds=LONG)
    assert read(gateway).warns("may be partial")
    assert [state(gateway)[0] for _ in range(3)] == ["loaded", "loaded", "hit"]


def test_without_isolation_no_signal_keeps_the_graph(fake, notes, start_gateway):
    fake.isolation = False
    gateway = start_gateway(fake, cache_seconds=0)
    assert [state(gateway)[0] for _ in range(2)] == ["loaded", "loaded"]


def test_a_changed_token_drops_the_graph(fake, notes, start_gateway):
    gateway = start_gateway(fake, cache_seconds=LONG)
    read(gateway)
    fake.token = "another-accounts-token"
    write_key_file(gateway.home, fake.token)
    eventually(lambda: state(gateway)[0] == "loaded")
    assert len(fake.calls("graph")) == 2


def test_with_cognee_down_graph_refuses_and_the_tools_show_only_their_part(
    fake, notes, start_gateway
):
    gateway = start_gateway(fake, cache_seconds=0)
    read(gateway)
    fake.close()
    eventually(lambda: read(gateway).code == "OUTSIDE_PROGRAM_MISSING")
    stats = gateway.get("/v1/graph/stats", dataset="notes")
    assert stats.result["total_nodes"] == 0 and stats.warns("only the gateway's part")


def test_the_least_recently_used_graph_makes_room(fake, start_gateway):
    for name in "abc":
        fake.dataset(name).put("Racks.", links=[(f"x{n}", "calls", f"y{n}") for n in range(250)])
    gateway = start_gateway(fake, cache_seconds=LONG, cache_mb=1)
    states = [state(gateway, dataset=name)[0] for name in "abacab"]
    assert states == ["loaded", "loaded", "hit", "loaded", "hit", "loaded"]
