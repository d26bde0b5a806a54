import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from gateway.store import graph
from gateway.store.graph import Owner
from tests.support.gateway import eventually, gateway_process
from tests.support.talk import respond, turn


def history(gateway, user="ada"):
    return gateway.get("/v1/conversations/export", user=user).result


def test_a_turn_is_kept_as_it_was_given(lone_gateway):
    first = turn(lone_gateway, timestamp=1_600_000_000_000)
    fields = {"intent": "question", "sentiment": "mixed", "topics": ["茶"], "entities": ["Ada"]}
    fields |= {"previous_interaction_id": first, "timestamp": 1_700_000_000_000}
    reply = respond(lone_gateway, "Tea?\r\n\0", "Yes.", store_memory=True, **fields)
    assert (reply["applied"], reply.result["timestamp"]) == ("yes", 1_700_000_000_000)
    assert reply.result["stored"] == {"interaction": True, "memory": True}

    kept = history(lone_gateway)
    said = {"id": reply.result["interaction_id"], "input": "Tea?\r\n\0", "output": "Yes."}
    assert kept["interactions"][1] == fields | said
    assert [(m["id"], m["content"]) for m in kept["memories"]] == [
        (reply.result["memory_id"], "Yes.")
    ]


def test_memory_fields_without_store_memory_store_none_and_say_so(lone_gateway):
    reply = respond(lone_gateway, memory_content="Ada likes tea.")
    assert (reply.result["stored"]["memory"], reply.result["memory_id"]) == (False, None)
    assert reply.warns("`store_memory` is false")


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"user": " "}, "MEMORY_NO_TARGET"),
        ({"answer": ""}, "MEMORY_NO_TEXT"),
        ({"intent": "rant"}, "GATEWAY_INVALID"),
        ({"importance": 2}, "GATEWAY_INVALID"),
        ({"timestamp": 10**30}, "GATEWAY_INVALID"),
        ({"previous_interaction_id": "unknown"}, "MEMORY_NOT_FOUND"),
    ],
)
def test_a_bad_turn_is_refused_and_nothing_is_stored(lone_gateway, fields, code):
    assert respond(lone_gateway, store_memory=True, **fields).code == code
    assert history(lone_gateway)["interactions"] == history(lone_gateway)["memories"] == []


def test_another_users_previous_turn_is_as_unknown_as_none(lone_gateway):
    theirs = respond(lone_gateway, previous_interaction_id=turn(lone_gateway, user="bob"))
    unknown = respond(lone_gateway, previous_interaction_id="unknown")
    assert (theirs.status, theirs["reason"]) == (404, unknown["reason"])


def test_retries_with_one_key_store_one_turn(gateway):
    key = {"Idempotency-Key": "k"}
    with ThreadPoolExecutor(6) as pool:
        replies = list(
            pool.map(lambda _: respond(gateway, store_memory=True, headers=key), range(6))
        )
    fields = ("interaction_id", "memory_id", "timestamp")
    assert len({tuple(reply.result[name] for name in fields) for reply in replies}) == 1
    assert [reply["applied"] for reply in replies].count("yes") == 1
    assert len(history(gateway)["interactions"]) == len(history(gateway)["memories"]) == 1
    assert respond(gateway, "Something else.", headers=key).code == "GATEWAY_CONFLICT"
    assert respond(gateway, user="bob", headers=key)["applied"] == "yes"


@pytest.mark.parametrize("auto_extract", [True, False])
def test_links_go_into_the_users_graph_with_the_turn_as_source(fake, start_gateway, auto_extract):
    gateway = start_gateway(fake, auto_extract=auto_extract)
    source = turn(gateway, "Who?", "Grace Hopper maintains the billing service. " + "Fine. " * 200)
    facts = graph.after(gateway.services.database.connection, Owner("user", "ada"))
    links = [(f.key, f.relation, f.target, f.source) for f in facts if f.kind == "link"]
    assert links == [("grace hopper", "maintains", "billing service", source)] * auto_extract


def test_a_scoped_key_reaches_only_its_users(lone_gateway):
    turn(lone_gateway, user="bob")
    key = lone_gateway.add_key("agent", users=["ada*"])
    assert respond(lone_gateway, headers=key).code == "OK"
    refused = [
        respond(lone_gateway, user="bob", headers=key),
        lone_gateway.post("/v1/think", key, user="bob", input="Hello"),
        lone_gateway.post("/v1/validate", key, user="bob"),
        lone_gateway.post("/v1/memories", key, user="bob", content="Hello"),
        lone_gateway.post("/v1/conversations/forget", key, user="bob", reason="None."),
        lone_gateway.post("/v1/graph/query", key, user="bob", query="Hello"),
        lone_gateway.get("/v1/graph/export", key, user="bob"),
        lone_gateway.get("/v1/memories", key, user="bob"),
        lone_gateway.get("/v1/conversations/export", key, user="bob"),
    ]
    assert {reply.code for reply in refused} == {"GATEWAY_FORBIDDEN"}


def test_a_killed_gateway_loses_no_acknowledged_turn(home, fake):
    acknowledged = []

    def talk(gateway):
        with suppress(httpx.TransportError):
            for number in itertools.count():
                acknowledged.append(respond(gateway, store_memory=number % 3 == 0).result)

    with gateway_process(home, fake.url) as gateway:
        talkers = [threading.Thread(target=talk, args=(gateway,)) for _ in range(8)]
        for talker in talkers:
            talker.start()
        eventually(lambda: len(acknowledged) > 150)
        gateway.process.kill()
        for talker in talkers:
            talker.join()
    with gateway_process(home, fake.url) as gateway:
        kept = history(gateway)
        context = gateway.post("/v1/think", user="ada", input="Hello").result["context"]
    assert {r["interaction_id"] for r in acknowledged} <= {t["id"] for t in kept["interactions"]}
    assert {r["memory_id"] for r in acknowledged} - {None} <= {m["id"] for m in kept["memories"]}
    assert context["user_profile"]["total_interactions"] == len(kept["interactions"])


def test_in_a_users_graph_i_is_that_user_but_not_in_the_answer(lone_gateway):
    def chain(user, start, end):
        return lone_gateway.post("/v1/graph/chain", user=user, link_from=start, link_to=end)

    turn(lone_gateway, "I moved to Lisbon.", "I work at Acme. Lisbon is in Portugal.")
    export = lone_gateway.get("/v1/graph/export", user="ada").result
    assert [link["to_entity"] for link in export["relationships"]] == ["Lisbon", "Portugal"]
    lone_gateway.post("/v1/graph/import", user="copy", **export)
    for user, start in (("ada", "I"), ("ada", "me"), ("ada", "Ada"), ("copy", "ada")):
        first, _ = chain(user, start, "Portugal").result["chain"]
        assert first["grounding"]["status"] == "stated"
        assert first["grounding"]["quote"] == "I moved to Lisbon."
    query = lone_gateway.post("/v1/graph/query", user="ada", query="Where did I move?")
    assert "moved_to" in query.text
