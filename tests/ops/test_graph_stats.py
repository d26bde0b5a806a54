def test_15_nodes_and_23_edges_have_a_density_of_0_1095(tools):
    pairs = [(0, n) for n in range(1, 15)] + [(n, n + 1) for n in range(1, 10)]
    links = [
        {"from_entity": f"n{a}", "relationship": "owns", "to_entity": f"n{b}", "source": "map"}
        for a, b in pairs
    ]
    tools.call("import", relationships=links, entities=[{"name": "n0", "entity_type": "person"}])
    assert tools.get("/v1/graph/stats").result == {
        "total_nodes": 15,
        "total_edges": 23,
        "entity_types": {"concept": 14, "person": 1},
        "relationship_types": {"owns": 23},
        "most_connected_entity": "n0",
        "max_degree": 14,
        "sources": {"map": 15},
        "graph_density": 0.1095,
        "truncated": False,
    }


def test_an_empty_graph_has_no_hub_and_no_density(tools):
    result = tools.get("/v1/graph/stats").result
    assert (result["most_connected_entity"], result["graph_density"]) == (None, 0)


def test_cognees_items_count_under_their_sources(gateway):
    gateway.add("Ada owns the queue.", "main", source="team.md")
    assert gateway.get("/v1/graph/stats").result["sources"] == {"team.md": 2}
