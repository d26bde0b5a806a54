import pytest

from tests.support import talk


@pytest.fixture
def gateway(lone_gateway):
    return lone_gateway


def remember(gateway, content, **fields):
    return talk.remember(gateway, content, **fields).result["memory_id"]


def recalled(gateway, question):
    return talk.recalled(talk.think(gateway, question), "relevant_memories")


def successors(gateway, path="/v1/memories"):
    listed = gateway.get(path, user="ada").result["memories"]
    return {memory["id"]: memory["superseded_by"] for memory in listed}


def test_a_replaced_memory_gives_its_place_to_the_current_one(gateway):
    berlin = remember(gateway, "Ada lives in Berlin.")
    lisbon = remember(gateway, "Lisbon is home.", replaces=berlin)
    turn = talk.respond(gateway, store_memory=True, memory_content="Porto.", replaces=lisbon)
    porto = turn.result["memory_id"]
    assert recalled(gateway, "Where do I live?") == [porto]
    assert recalled(gateway, "Where did I live before?") == [berlin, porto]
    chain = {berlin: lisbon, lisbon: porto, porto: None}
    assert successors(gateway) == successors(gateway, "/v1/conversations/export") == chain


def test_forgetting_a_replacement_closes_the_chain_or_restores_the_older(gateway):
    first = remember(gateway, "Ada lives in Berlin.")
    second = remember(gateway, "Ada lives in Lisbon.", replaces=first)
    third = remember(gateway, "Ada lives in Porto.", replaces=second)
    assert not talk.forget(gateway, memory_id=second).warns("current again")
    assert successors(gateway) == {first: third, third: None}
    assert talk.forget(gateway, memory_id=third, dry_run=True).warns(first)
    assert talk.forget(gateway, memory_id=third).warns(first)
    assert recalled(gateway, "Where do I live?") == [first]


def test_only_the_users_own_current_memory_can_be_replaced(gateway):
    old, theirs = remember(gateway, "Tea."), remember(gateway, "Milk.", user="bob")
    new = remember(gateway, "Coffee.", replaces=old, idempotency_key="one")
    assert remember(gateway, "Coffee.", replaces=old, idempotency_key="one") == new
    for wrong in ("no-such-id", theirs):
        assert talk.remember(gateway, "Water.", replaces=wrong).status == 404
        assert talk.respond(gateway, store_memory=True, replaces=wrong).status == 404
    again = talk.remember(gateway, "Water.", replaces=old)
    assert again.status == 409
    assert new in again["reason"]
    assert "store_memory" in talk.respond(gateway, replaces=new)["reason"]
    assert successors(gateway) == {old: new, new: None}
    assert gateway.get("/v1/conversations/export", user="ada").result["interactions"] == []


def test_by_words_alone_news_of_the_same_thing_comes_first(gateway):
    old = remember(gateway, "The thesis is due on 1 March.")
    new = remember(gateway, "The thesis was postponed, by the whole committee, to 15 May.")
    assert recalled(gateway, "When is the thesis due?") == [new, old]
    assert recalled(gateway, "When was the thesis originally due?") == [old, new]
