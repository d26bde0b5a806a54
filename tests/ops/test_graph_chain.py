def test_a_limited_search_does_not_claim_that_the_graph_has_no_chain(tools):
    tools.link("Ada", "owns", "Atlas")
    tools.link("Atlas", "depends_on", "Redis")
    tools.call("entities", name="Bob", entity_type="person")
    for limit in ({"max_hops": 1}, {"min_grounding": "stated"}):
        reply = tools.call("chain", link_from="Ada", link_to="Redis", **limit)
        assert reply.result["chain"] is None
        assert "within `max_hops` and `min_grounding`" in reply["reason"]
    assert "in this graph" in tools.call("chain", link_from="Ada", link_to="Bob")["reason"]
