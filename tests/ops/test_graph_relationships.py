import pytest


def test_missing_ends_become_concepts_and_the_same_link_again_updates_it(tools):
    tools.call("entities", name="Ada", entity_type="person")
    assert tools.link("ada", "owns", "Queue").result["action"] == "created"
    again = tools.link("ADA", "owns", "queue", weight=2.5, source="review").result
    assert (again["from"], again["to"], again["action"]) == ("Ada", "Queue", "updated")
    assert (again["total_nodes"], again["total_edges"]) == (2, 1)
    found = tools.call("query", query="Ada").result
    assert [entity["entity_type"] for entity in found["entities"]] == ["person", "concept"]
    assert [link["weight"] for link in found["relationships"]] == [2.5]


@pytest.mark.parametrize(("relation", "weight"), [("owns", 0), ("owns", -1), ("a->b", 1), ("", 1)])
def test_a_refused_link_leaves_nothing_behind(tools, relation, weight):
    assert tools.link("Ada", relation, "queue", weight=weight).status == 422
    assert tools.counts() == (0, 0)


def test_a_declared_link_is_checked_against_the_stored_texts(tools):
    tools.call("extract", content="The cart service never calls the stock service.", source="a.md")
    reply = tools.link("cart service", "calls", "stock service")
    assert reply.warns("denies") and reply.warns("vocabulary")
    assert reply.result["grounding"]["source"] == "a.md"


def test_a_link_that_cognee_holds_too_counts_once(gateway, fake):
    fake.dataset("main").put("Ada owns the queue.")
    link = {"from": "Ada", "relation": "owns", "to": "queue"}
    result = gateway.post("/v1/graph/relationships", **link).result
    assert (result["total_edges"], result["grounding"]["status"]) == (1, "stated")
