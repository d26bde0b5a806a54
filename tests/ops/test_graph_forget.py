import pytest

REAL = {"reason": "Out of date.", "dry_run": False}


@pytest.fixture
def tools(tools):
    tools.call("extract", content="Ada owns Redis. Ada owns Quixotica.", source="one.md")
    tools.link("Ada", "owns", "Redis", source="two.md")
    return tools


def test_it_is_a_dry_run_unless_told_otherwise(tools):
    reply = tools.call("forget", name="Ada", reason="Left.")
    assert reply.result["would"] == {"entities": 1, "relationships": 2, "texts": 0}
    assert (reply.code, tools.counts()) == ("MEMORY_DRY_RUN", (3, 2))


def test_a_source_goes_and_what_another_gave_too_stays(tools):
    receipt = tools.call("forget", source="one.md", **REAL).result["receipt"]
    assert (receipt["texts"], receipt["still_in_graph"], tools.counts()) == (1, 3, (2, 1))
    files = tools.home.glob("gateway.db*")
    assert not any(b"quixotica" in path.read_bytes().lower() for path in files)


def test_an_entity_takes_its_links_and_the_receipt_names_the_texts_that_stay(tools):
    reply = tools.call("forget", entity="redis", **REAL)
    assert reply.result["receipt"]["still_named_by"] == ["one.md"] and reply.warns("still name it")
    assert tools.counts() == (2, 1)


def test_a_link_goes_from_every_source_and_leaves_its_ends(tools):
    tools.call("forget", from_entity="Ada", relationship="owns", to_entity="Redis", **REAL)
    assert tools.counts() == (3, 1)


@pytest.mark.parametrize(
    ("target", "code"),
    [
        ({}, "MEMORY_NO_TARGET"),
        ({"from_entity": "Ada"}, "MEMORY_NO_TARGET"),
        ({"name": "Ada", "source": "one.md"}, "GATEWAY_INVALID"),
        ({"name": "Reddis"}, "MEMORY_NOT_FOUND"),
        ({"source": "on.md"}, "MEMORY_NOT_FOUND"),
        ({"from": "Redis", "relation": "owns", "to": "Ada"}, "MEMORY_NOT_FOUND"),
    ],
)
def test_an_unclear_or_unknown_target_deletes_nothing(tools, target, code):
    assert (tools.call("forget", **target, **REAL).code, tools.counts()) == (code, (3, 2))


def test_what_only_cognee_holds_is_not_claimed_to_be_deleted(gateway, fake):
    fake.dataset("main").put("Ada owns the queue.")
    assert "Only Cognee" in gateway.post("/v1/graph/forget", name="Ada", **REAL)["reason"]
    gateway.post("/v1/graph/entities", name="Ada", entity_type="person")
    assert gateway.post("/v1/graph/forget", name="Ada", **REAL).warns("still in the graph")


def test_a_link_under_another_name_or_direction_is_suggested(tools):
    reply = tools.call(
        "forget", from_entity="Redis", relationship="manages", to_entity="Ada", **REAL
    )
    assert (reply.status, reply.result["nearest"]) == (404, ["Ada owns Redis"])


def test_a_forgotten_name_is_left_nowhere_in_the_databases_files(tools):
    names = [f"Zanzibar{n:04}x" for n in range(3000)]
    tools.call(
        "import", relationships=[{"from": n, "relation": "owns", "to": "Ada"} for n in names[::-1]]
    )
    for name in names[::500]:
        receipt = tools.call("forget", name=name, **REAL).result["receipt"]
        assert any("rewritten" in check for check in receipt["checked"])
        stored = b"".join(path.read_bytes() for path in tools.home.glob("gateway.db*"))
        assert name.lower().encode() not in stored.lower()


def test_a_correction_that_keeps_the_name_is_reported(tools):
    alias = {"name": "cache", "same_as": "Redis"}
    tools.call("aliases", **alias)
    reply = tools.call("forget", name="Redis", **REAL)
    assert reply.result["receipt"]["still_in_corrections"] == [alias]
    assert reply.warns("Corrections still name it")


def test_a_dry_run_says_which_texts_and_corrections_would_stay(tools):
    tools.call("aliases", name="cache", same_as="Redis")
    reply = tools.call("forget", name="Redis", reason="Left.")
    assert reply.warns("Stored texts name it") and reply.warns("Corrections name it")


@pytest.mark.parametrize("dry_run", [True, False])
def test_it_says_that_cognees_items_and_a_users_turns_stay(gateway, dry_run):
    def forget(**target):
        reply = gateway.post("/v1/graph/forget", **target, reason="Old.", dry_run=dry_run)
        assert reply.status == 200
        return reply

    gateway.add("Ada owns Redis.", "main", source="one.md")
    for source, content in (("one.md", "Bob owns Kafka."), ("two.md", "Cy owns Vault.")):
        gateway.post("/v1/graph/extract", content=content, source=source)
    gateway.post("/v1/graph/entities", name="Redis", entity_type="tool")
    assert forget(source="one.md").warns("Cognee's items with the same source stay")
    assert forget(name="Redis").warns("Cognee's items that name it stay")
    assert not forget(source="two.md")["warnings"]

    turn = gateway.post("/v1/respond", user="ada", input="I live in Berlin.", output="Noted.")
    for target in ({"name": "Berlin"}, {"source": turn.result["interaction_id"]}):
        assert forget(user="ada", **target).warns("`think` still finds them")
