from itertools import pairwise

import pytest


def test_a_limited_search_does_not_claim_that_the_graph_has_no_chain(tools):
    tools.link("Ada", "owns", "Atlas")
    tools.link("Atlas", "depends_on", "Redis")
    tools.call("entities", name="Bob", entity_type="person")
    for limit in ({"max_hops": 1}, {"min_grounding": "stated"}):
        reply = tools.call("chain", link_from="Ada", link_to="Redis", **limit)
        assert reply.result["chain"] is None
        assert "within `max_hops` and `min_grounding`" in reply["reason"]
    assert "in this graph" in tools.call("chain", link_from="Ada", link_to="Bob")["reason"]


def test_a_chain_that_is_not_the_shortest_says_so(tools):
    tools.call("extract", content="Zuul was quick while Redis was up.", source="a")
    tools.call("extract", content="Zuul calls Kafka. Kafka needs Redis.", source="b")
    reply = tools.call("chain", link_from="Zuul", link_to="Redis", alternatives=1)
    assert (len(reply.result["chain"]), reply.result["chain_grounding"]) == (2, "stated")
    assert reply["reason"].startswith("A shorter chain joins them only loosely")
    assert reply.result["passed_over_shorter"]
    assert len(reply.result["alternatives"][0]["chain"]) == 1
    tools.link("Zuul", "related_to", "Redis")
    declared = tools.call("chain", link_from="Zuul", link_to="Redis")
    assert len(declared.result["chain"]) == 1
    assert declared["reason"].startswith("A shortest chain")
    assert not declared.result["passed_over_shorter"]


def test_a_long_chain_with_weak_links_points_to_mentions(tools):
    names = ["Zuul", "Redis", "Kafka", "Nginx", "Grafana"]
    for one, other in pairwise(names):
        tools.call("extract", content=f"{one} was quick while {other} was up.", source=one)
    far, near = (tools.call("chain", link_from="Zuul", link_to=end) for end in ("Grafana", "Nginx"))
    assert (len(far.result["chain"]), len(near.result["chain"])) == (4, 3)
    assert "Try `mentions`" in far["reason"]
    assert "mentions" not in near["reason"]


@pytest.mark.parametrize(("owner", "is_invalid"), [("[Ada", True), ("[Ada]", False)])
def test_a_text_that_is_invalid_in_its_format_is_warned_of(tools, owner, is_invalid):
    text = {"text": f"name: Atlas\nowner: {owner}", "source": "atlas.yaml"}
    read = tools.call("extract", content=text["text"], source=text["source"], dry_run=True)
    assert ("invalid in the format" in str(read["warnings"])) == is_invalid
    tools.call("import", texts=[text])
    tools.link("Bob", "owns", "Redis")
    tools.link("Cy", "owns", "Kafka")
    for goal in ("Kafka", "the spare key"):
        reply = tools.call("chain", link_from="Bob", link_to=goal)
        assert ("1 of the texts gave no links" in str(reply["warnings"])) == is_invalid
