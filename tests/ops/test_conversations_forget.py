import random

from tests.support.gateway import eventually, gateway_thread, write_key_file
from tests.support.talk import (
    MEMORIES,
    forget,
    on_disk,
    recalled,
    remember,
    respond,
    settled,
    think,
    turn,
)

SECRET = "Zebulon Quartz maintains the xylograph service."


def test_a_dry_run_is_the_default_and_needs_a_reason(lone_gateway):
    kept = turn(lone_gateway, SECRET, store_memory=True)
    reply = lone_gateway.post("/v1/conversations/forget", user="ada", reason="Asked to.")
    assert (reply.code, reply["applied"]) == ("MEMORY_DRY_RUN", "no")
    assert reply.result["would"] == {
        "interactions": 1,
        "memories": 1,
        "entities": 2,
        "links": 1,
        "unqueued": 1,
        "cognee_items": 0,
    }
    assert forget(lone_gateway, reason=" ").code == "MEMORY_NO_REASON"
    assert forget(lone_gateway, interaction_id=kept, memory_id=kept).code == "GATEWAY_INVALID"
    assert recalled(think(lone_gateway, "xylograph")) == [kept]


def test_an_interaction_leaves_no_bytes_behind(lone_gateway, home):
    before = turn(lone_gateway)
    fields = {"store_memory": True, "topics": ["xylograph"], "idempotency_key": "zebulon"}
    doomed = turn(lone_gateway, "Who is Zebulon?", SECRET, **fields)
    after = turn(lone_gateway, previous_interaction_id=doomed)
    assert b"xylograph" in on_disk(home)

    reply = forget(lone_gateway, interaction_id=doomed)
    assert (reply.code, reply.result["receipt"]["unqueued"]) == ("MEMORY_COGNEE_FORGOTTEN", 1)
    assert not any(word in on_disk(home) for word in (b"zebulon", b"quartz", b"xylograph"))
    reply = think(lone_gateway, SECRET)
    assert recalled(reply, "recent_interactions") == [after, before]
    assert reply.result["context"]["user_profile"]["total_interactions"] == 2


def test_a_user_among_others_leaves_no_bytes_behind(lone_gateway, home):
    chance = random.Random(1)
    for _ in range(120):
        user = chance.choice(["quentin", "bob"])
        names = (f"{chance.randrange(16**6):x}{user[::-1]}".title() for _ in range(20))
        said = " ".join(f"X{name} owns Y{name}." for name in names)
        turn(lone_gateway, said, user=user, store_memory=True, topics=[said[:20]])
    bobs = lone_gateway.get("/v1/conversations/export", user="bob").result

    assert forget(lone_gateway, "quentin").code == "MEMORY_COGNEE_FORGOTTEN"
    assert not any(word in on_disk(home) for word in (b"quentin", b"nitneuq"))
    assert lone_gateway.get("/v1/conversations/export", user="bob").result == bobs


def test_a_memory_goes_without_its_interaction(gateway, fake):
    stored = respond(gateway, store_memory=True, memory_content=SECRET).result
    settled(gateway)
    receipt = forget(gateway, memory_id=stored["memory_id"]).result["receipt"]
    assert (receipt["interactions"], receipt["memories"], receipt["cognee_items"]) == (0, 1, 1)
    assert fake.dataset(MEMORIES).items == {}
    assert gateway.post("/v1/validate", interaction_id=stored["interaction_id"]).result["valid"]


def test_a_retry_does_not_bring_back_a_turns_forgotten_memory(lone_gateway):
    fields = {"store_memory": True, "idempotency_key": "k"}
    first = respond(lone_gateway, **fields).result
    forget(lone_gateway, memory_id=first["memory_id"])
    retry = respond(lone_gateway, **fields)
    assert (retry["applied"], retry.result["interaction_id"]) == ("no", first["interaction_id"])
    assert retry.result["stored"] == {"interaction": True, "memory": False}


def test_a_graph_that_was_read_before_shows_nothing_forgotten(lone_gateway):
    def graph(user):
        return lone_gateway.post("/v1/graph/visualize", user=user).text.lower()

    turn(lone_gateway, "Grace Hopper owns the ledger service.")
    doomed = turn(lone_gateway, SECRET)
    assert "zebulon" in graph("ada")
    assert "zebulon" not in graph("bob")
    forget(lone_gateway, interaction_id=doomed)
    assert ("zebulon" in graph("ada"), "hopper" in graph("ada")) == (False, True)
    forget(lone_gateway)
    for user in ("bob", "ada"):
        turn(lone_gateway, SECRET, user=user)
        assert "hopper" not in graph(user)


def test_another_users_ids_are_unknown(lone_gateway):
    stored = respond(lone_gateway, user="bob", store_memory=True).result
    turn(lone_gateway)
    for name in ("interaction_id", "memory_id"):
        assert forget(lone_gateway, **{name: stored[name]}).code == "MEMORY_NOT_FOUND"
    assert "bob" not in forget(lone_gateway, "bobby").text


def test_a_receipt_tells_nothing_of_another_users_equal_memory(gateway, fake):
    for user in ("ada", "bob"):
        remember(gateway, SECRET, user)
        settled(gateway, user)
    reply = forget(gateway)
    (left,) = fake.dataset(MEMORIES).items
    assert not any(word in reply.text.lower() for word in ("zebulon", "bob", left, '"before"'))
    assert len(recalled(think(gateway, "Who?", "bob"), "relevant_memories")) == 1


def test_a_memory_on_its_way_to_cognee_is_deleted_there(gateway, fake):
    arrived, go_on = fake.pause("cognify")
    remember(gateway, SECRET)
    assert arrived.wait(60)
    gateway.services.eraser._lock_timeout = 0.2
    reply = forget(gateway)
    assert (reply.status, reply.result["receipt"]["cognee_pending"]) == (202, 1)
    go_on.set()
    eventually(lambda: not fake.dataset(MEMORIES).items)


def test_a_delete_owed_to_cognee_is_reported_and_outlives_a_restart(fake, home):
    write_key_file(home, fake.token)
    with gateway_thread(home, fake.url) as gateway:
        remember(gateway, SECRET)
        settled(gateway)
        for route in ("health", "datasets"):
            fake.fail(route, "hang up", times=10**6)
        for memories in (1, 0):
            reply = forget(gateway)
            receipt = reply.result["receipt"]
            assert (reply.code, receipt["memories"]) == ("ACCEPTED", memories)
            assert (receipt["cognee_items"], receipt["cognee_pending"]) == (0, 1)
            assert not any("Cognee" in check for check in receipt["checked"])
        assert b"zebulon" not in on_disk(home)
    fake.faults.clear()
    with gateway_thread(home, fake.url) as gateway:
        eventually(lambda: not fake.dataset(MEMORIES).items)
        eventually(lambda: forget(gateway, dry_run=True).code == "MEMORY_NOT_FOUND")


def test_without_a_token_the_gateways_part_is_still_deleted(gateway, fake, home):
    remember(gateway, SECRET)
    settled(gateway)
    (home / ".env").unlink()
    reply = forget(gateway)
    assert (reply.status, reply["applied"]) == (202, "yes")
    assert reply.warns("COGNEE_API_TOKEN")
    assert fake.calls("delete") == []


def test_a_rule_can_hold_a_forget(gateway):
    kept = turn(gateway)
    gateway.write_policy('[[rule]]\noperation = "forget"\ndecision = "review"')
    held = forget(gateway)
    assert held.code == "MEMORY_COGNEE_HELD"
    assert recalled(think(gateway, "Hello")) == [kept]
    gateway.approve(held)
    assert forget(gateway).code == "MEMORY_COGNEE_FORGOTTEN"
