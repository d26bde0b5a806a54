import pytest


def test_adding_again_updates_the_type_merges_properties_and_keeps_the_spelling(tools):
    first = tools.call("entities", name="Redis", entity_type="tool", properties={"a": 1, "b": 1})
    assert (first.result["action"], first["applied"]) == ("created", "yes")
    again = tools.call("entities", name="REDIS", entityType="Service", properties='{"b": 2}')
    assert again.result == {
        "name": "Redis",
        "entity_type": "service",
        "properties": {"a": 1, "b": 2},
        "action": "updated",
        "total_nodes": 1,
    }


def test_an_entity_that_cognee_holds_is_updated_not_doubled(gateway, fake):
    fake.dataset("main").put("Ada owns the queue.")
    result = gateway.post("/v1/graph/entities", name="ADA", entity_type="person").result
    assert (result["name"], result["action"], result["total_nodes"]) == ("ADA", "updated", 2)


def test_another_snake_case_type_is_accepted_with_a_warning(tools):
    assert tools.call("entities", name="Oslo", entity_type="data_centre").warns("vocabulary")


@pytest.mark.parametrize(
    "wrong",
    [
        {"name": " "},
        {"name": "_'_"},
        {"entity_type": "Not a type!"},
        {"properties": "[1]"},
        {"properties": "{broken"},
        {"properties": '{"a": NaN}'},
        {"properties": {"a": "x " * 20_000}},
    ],
)
def test_a_refused_entity_leaves_nothing_behind(tools, wrong):
    reply = tools.call("entities", **{"name": "Redis", "entity_type": "tool"} | wrong)
    assert reply.status in (413, 422) and next(iter(wrong)) in reply["reason"]
    assert tools.counts() == (0, 0)


@pytest.mark.parametrize(
    ("one", "other"),
    [("Bo Li", "Boli"), ("Boli", "Bo Li"), ("Müller", "Muller"), ("$5", "€5"), (".env", "env")],
)
def test_two_declared_entities_with_like_spellings_stay_two(tools, one, other):
    tools.call("entities", name=one, entity_type="person", properties={"age": 30})
    second = tools.call("entities", name=other, entity_type="tool", properties={"size": 5}).result
    assert (second["name"], second["properties"], second["total_nodes"]) == (other, {"size": 5}, 2)
    forgotten = tools.call("forget", name=other, reason="A mistake.", dry_run=False)
    assert forgotten.result["receipt"]["still_in_graph"] == 0
    first = tools.call("entities", name=one, entity_type="person").result
    assert (first["name"], first["properties"], first["total_nodes"]) == (one, {"age": 30}, 1)


def test_a_declared_link_between_two_like_spellings_is_no_loop(tools):
    tools.link("ledger-db", "replaces", "Ledger DB")
    assert tools.counts() == (2, 1)


def test_a_declared_team_is_not_the_service_of_that_name(tools):
    tools.call("entities", name="Heron", entity_type="team")
    tools.call("extract", content="The Heron service calls Redis.")
    assert tools.counts() == (3, 1)
