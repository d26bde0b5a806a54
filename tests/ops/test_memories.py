import pytest

from gateway.store import approvals
from tests.support.gateway import eventually, write_key_file
from tests.support.talk import MEMORIES, forget, remember, respond, settled, states, think


def nudge(gateway):
    """Another memory wakes the queue, which would otherwise look again within ten seconds."""
    remember(gateway, "Another.", user="eve")


def test_memories_are_listed_last_first_and_by_page(lone_gateway):
    for number in range(3):
        remember(lone_gateway, f"Memory {number}.")
    remember(lone_gateway, "Bob's.", user="bob")
    page = lone_gateway.get("/v1/memories", user="ada", limit=2, offset=1).result
    assert [memory["content"] for memory in page["memories"]] == ["Memory 1.", "Memory 0."]
    assert page["total"] == 3


def test_respond_does_not_wait_for_cognee_and_a_retry_says_built(gateway, fake):
    _, go_on = fake.pause("health")
    fields = {"store_memory": True, "idempotency_key": "k"}
    assert respond(gateway, **fields).result["memory_status"]["state"] == "queued"
    go_on.set()
    settled(gateway)
    assert respond(gateway, **fields).result["memory_status"]["state"] == "built"


def test_a_memory_held_for_want_of_a_token_goes_once_there_is_one(fake, start_gateway, home):
    gateway = start_gateway(fake, token=False)
    reply = respond(gateway, store_memory=True)
    assert reply.result["memory_status"]["state"] == "held"
    assert reply.warns("COGNEE_API_TOKEN")
    assert fake.seen == []
    write_key_file(home, fake.token)
    settled(gateway)


def test_one_approval_releases_a_held_memory(gateway, fake):
    status = remember(gateway, "The key is ghp_" + "a1" * 18).result["memory_status"]
    nudge(gateway)
    settled(gateway, "eve")
    assert states(gateway) == ["held"]
    assert len(fake.dataset(MEMORIES).items) == 1
    with gateway.services.database.transaction() as db:
        (approval,) = approvals.current(db)
        approvals.approve(db, approval.id, 600)
    assert f"g6-gateway approve {approval.id}" in status["reason"]
    settled(gateway)


def test_a_blocked_memory_stays_local(gateway, fake):
    gateway.write_policy(f'[[rule]]\ndataset = "{MEMORIES}"\ndecision = "block"')
    result = respond(gateway, store_memory=True).result
    assert result["stored"] == {"interaction": True, "memory": True}
    assert states(gateway) == ["blocked"]
    assert fake.seen == []


def test_a_memory_stored_while_cognee_is_down_goes_when_it_is_back(gateway, fake):
    fake.fail("health", "hang up", times=10**6)
    remember(gateway, "Ada likes tea.")
    eventually(lambda: fake.calls("health"))
    assert states(gateway) == ["queued"]
    fake.faults.clear()
    settled(gateway)


def test_a_full_queue_does_not_lose_the_turn(fake, start_gateway):
    gateway = start_gateway(fake, token=False, queue_limit=1)
    remember(gateway, "First.")
    assert respond(gateway, store_memory=True).warns("G6_QUEUE_LIMIT")
    assert states(gateway) == ["local", "held"]


@pytest.mark.parametrize("sign_in", [True, False])
def test_memories_stay_local_while_isolation_is_off(gateway, fake, sign_in):
    fake.isolation, fake.sign_in = False, sign_in
    remember(gateway, "Ada likes tea.")
    settled(gateway, state="local")
    assert remember(gateway, "And cake.").warns("isolation is off")
    assert think(gateway, "tea").warns("isolation is off")
    assert fake.calls("add") == []
    fake.isolation = fake.sign_in = True
    settled(gateway)


def test_isolation_is_checked_again_before_each_send(gateway, fake):
    remember(gateway, "Ada likes tea.")
    settled(gateway)
    fake.isolation = False
    remember(gateway, "Bob likes cake.", user="bob")
    settled(gateway, "bob", "local")
    assert len(fake.calls("add")) == 1


def test_a_memory_that_cognee_cannot_build_says_so_and_fails_no_other(gateway, fake):
    fake.poison = "hemlock"
    remember(gateway, "Ada grows hemlock.")
    remember(gateway, "Bob likes cake.", user="bob")
    settled(gateway, state="failed")
    settled(gateway, "bob")


def test_no_general_route_shows_a_memory(gateway):
    remember(gateway, "Quentin likes oolong.", user="quentin")
    settled(gateway, "quentin")
    think(gateway, "oolong", user="quentin")
    replies = [
        gateway.post("/v1/search", query="tea"),
        gateway.post("/v1/search", query="tea", dataset=MEMORIES),
        *(gateway.get(f"/v1/{path}") for path in ("datasets", "jobs", "audit")),
    ]
    assert not any(word in r.text.lower() for r in replies for word in ("quentin", "oolong"))


@pytest.mark.cognee
def test_two_users_with_one_sentence_on_the_real_cognee(real_cognee, start_gateway):
    gateway = start_gateway(real_cognee, think_timeout=120)
    sentence = "My dog is a golden retriever."
    ids = {user: remember(gateway, sentence, user).result["memory_id"] for user in ("ada", "bob")}
    remember(gateway, "The invoices are due on Friday.")
    settled(gateway)
    settled(gateway, "bob")

    def found(user):
        memories = think(gateway, "Any canine companions?", user).result["context"][
            "relevant_memories"
        ]
        assert all(memory["distance"] is not None for memory in memories)
        return [memory["id"] for memory in memories]

    assert found("ada")[0] == ids["ada"]
    assert found("bob") == [ids["bob"]]
    reply = forget(gateway)
    assert (reply.code, reply.result["receipt"]["cognee_items"]) == ("MEMORY_COGNEE_FORGOTTEN", 2)
    assert not reply.warns("still holds")
    assert found("ada") == []
    assert found("bob") == [ids["bob"]]
    assert forget(gateway, "bob", memory_id=ids["bob"]).result["receipt"]["cognee_items"] == 1
