import json


def test_drawn_declared_and_unsupported_links_look_different(gateway, fake):
    fake.dataset("main").put("Ada owns Redis.")
    fake.dataset("main").put("Lunch is at noon.", links=[("Ada", "built", "Kafka")])
    gateway.post("/v1/graph/relationships", from_entity="Bob", relation="owns", to_entity="Kafka")
    content = gateway.post("/v1/graph/visualize").result["content"]
    assert [content.count(arrow) for arrow in (' -->|"owns', '-.->|"built', '==>|"owns')] == [1] * 3


def test_a_drawing_grows_outwards_from_its_root_with_each_link_once(tools):
    for start, end in ("ab", "ba", "bb", "bc", "cd", "xy"):
        tools.link(start, "owns", end)
    result = tools.call("visualize", root_entity="A", max_nodes=3, format="json").result
    edges = sorted(edge["from"] + edge["to"] for edge in json.loads(result["content"])["edges"])
    assert (edges, result["truncated"]) == (["ab", "ba", "bb", "bc"], True)
    assert tools.call("visualize", root_entity="x").result["truncated"] is False
    assert tools.call("visualize", root_entity="nobody").code == "MEMORY_NOT_FOUND"
