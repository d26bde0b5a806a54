import json

import pytest

from gateway.clock import now_ms
from tests.support.talk import MEMORIES, recalled, remember, settled, think, turn

DAY = 24 * 3600 * 1000


def test_a_new_user_gets_an_empty_context(lone_gateway):
    reply = think(lone_gateway, "What is the API?")
    assert (reply.code, reply["trust"], reply["warnings"]) == ("OK", "untrusted", [])
    assert reply.result["extracted_topics"] == ["API"]
    assert reply.result["context"] == {
        "recent_interactions": [],
        "related_interactions": [],
        "relevant_memories": [],
        "user_profile": {"total_interactions": 0, "top_topics": [], "last_seen": None},
    }
    assert think(lone_gateway, "API", extract_topics=False).result["extracted_topics"] == []


def test_recent_turns_are_ten_within_a_week_and_related_ones_of_any_age(lone_gateway):
    old = turn(lone_gateway, "My tortoise.", timestamp=now_ms() - 8 * DAY, topics=["pets"])
    assert recalled(think(lone_gateway, "x"), "recent_interactions") == []
    new = [turn(lone_gateway, f"Note {n}.", topics=["Notes", "notes"]) for n in range(12)]
    turn(lone_gateway, "Bob's tortoise.", user="bob", topics=["secrets"])

    reply = think(lone_gateway, "tortoise")
    context = reply.result["context"]
    assert recalled(reply, "recent_interactions") == new[:1:-1]
    assert recalled(reply)[0] == old
    assert context["user_profile"] == {
        "total_interactions": 13,
        "top_topics": [{"topic": "notes", "count": 12}, {"topic": "pets", "count": 1}],
        "last_seen": context["recent_interactions"][0]["timestamp"],
    }
    assert "Bob" not in reply.text


def test_search_syntax_is_plain_text(lone_gateway):
    wanted = turn(lone_gateway, "The ledger is near the vault.")
    for text in ('"ledger', "-ledger*", "NEAR(ledger x)", "NOT ledger", "a:ledger\0' OR 1", "NEAR"):
        assert recalled(think(lone_gateway, text)) == [wanted]
    assert recalled(think(lone_gateway, '* " -')) == []


@pytest.mark.parametrize("limit", [400, 1500, 9000])
def test_max_characters_bounds_the_whole_context(lone_gateway, limit):
    for number in range(4):
        turn(lone_gateway, f"Ledger {number}.", 'A "long" answer. ' * 400, topics=[f"t{number}"])
    remember(lone_gateway, "The ledger is slow. " * 300)
    reply = think(lone_gateway, "ledger", max_characters=limit)
    context = reply.result["context"]
    assert limit * 0.8 < len(json.dumps(context)) <= limit
    assert context["relevant_memories"][0]["truncated"]
    assert reply.warns("max_characters")


def test_a_memory_is_found_by_its_words_the_moment_it_is_stored(lone_gateway):
    remember(lone_gateway, "Ada likes tea.", memory_type="preference", importance=1, tags=["drink"])
    reply = think(lone_gateway, "Any drinks?")
    (memory,) = reply.result["context"]["relevant_memories"]
    assert (memory["content"], memory["distance"]) == ("Ada likes tea.", None)
    assert memory["metadata"] == {
        "type": "preference",
        "importance": 1,
        "user": "ada",
        "tags": ["drink"],
    }
    assert reply.warns("words alone")


def test_cognee_is_not_asked_for_a_user_with_no_built_memory(gateway, fake):
    turn(gateway)
    think(gateway, "Hello")
    assert fake.seen == []


@pytest.mark.parametrize("old", [False, True])
def test_a_hit_gives_our_own_text_and_only_to_its_owner(gateway, fake, old):
    fake.old = old
    mine = remember(gateway, "Ada likes tea.").result["memory_id"]
    remember(gateway, "Bob has a secret.", user="bob")
    settled(gateway)
    settled(gateway, "bob")
    items = list(fake.dataset(MEMORIES).items.values())
    assert "bob" not in items[1].node_set
    for item in items:  # as if Cognee ignored the node set, and had changed the text
        item.node_set, item.text = items[0].node_set, f"{item.text} Tampered."

    reply = think(gateway, "beverages")
    assert recalled(reply, "relevant_memories") == [mine]
    assert reply.evidence("memory_search") == {
        "kind": "memory_search",
        "state": "searched",
        "hits": 1,
    }
    assert "secret" not in reply.text
    assert "Tampered" not in reply.text


@pytest.mark.parametrize(
    ("fault", "state"), [("stall", "late"), ((500, {"detail": "Bob has a secret."}), "failed")]
)
def test_think_answers_when_cognee_does_not(fake, start_gateway, fault, state):
    gateway = start_gateway(fake, think_timeout=0.3)
    memory = remember(gateway, "Ada likes tea.").result["memory_id"]
    settled(gateway)
    fake.fail("search", fault)
    reply = think(gateway, "tea")
    assert recalled(reply, "relevant_memories") == [memory]
    assert reply.evidence("memory_search")["state"] == state
    assert reply.warns("not by meaning")
    assert "secret" not in reply.text


def test_an_input_that_the_gate_holds_is_not_sent(gateway, fake):
    memory = remember(gateway, "Ada likes tea.").result["memory_id"]
    settled(gateway)
    searches = len(fake.calls("search"))
    reply = think(gateway, "tea ghp_" + "a1" * 18)
    assert recalled(reply, "relevant_memories") == [memory]
    assert reply.warns("The gate held the query")
    assert len(fake.calls("search")) == searches
