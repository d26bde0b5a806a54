import json

import pytest

from gateway.cognee import graph
from gateway.errors import CogneeReply
from tests.support.fake_store import Item, graph_of


@pytest.fixture
def reply(monkeypatch):
    monkeypatch.setattr(graph, "_SLICE", 100)
    texts = [f'Team {n} owns "}},{{"id" rack {n}],"edges":[.' for n in range(20)]
    return graph_of([Item("note", text, built=True) for text in texts])


def whole(body):
    return graph.sort_graph(graph.parse_raw_graph(body))


@pytest.mark.parametrize("layout", [{"separators": (",", ":")}, {}, {"indent": 2}])
def test_a_graph_read_in_slices_is_the_graph_read_whole(reply, layout, monkeypatch):
    body = json.dumps(reply, **layout).encode()
    expected = whole(body)
    monkeypatch.delattr(graph, "parse_raw_graph")
    assert graph.parse_graph(body) == expected
    assert len(expected.links) == 20


def test_properties_that_look_like_the_outer_lists_do_not_mislead(reply):
    for node in reply["nodes"]:
        node["properties"] |= {"parts": [{"id": "a"}, {"id": "b"}], "edges": []}
    body = json.dumps(reply).encode()
    assert graph.parse_graph(body) == whole(body)


def test_a_large_reply_that_is_cut_short_is_refused(reply):
    with pytest.raises(CogneeReply):
        graph.parse_graph(json.dumps(reply).encode()[:-30])


def test_only_the_edges_of_described_entities_need_be_read(reply):
    for node in reply["nodes"]:
        node["properties"]["description"] = "Ours" if "team 3" in node["label"] else node["label"]
    body = json.dumps(reply).encode()
    every, some = graph.parse_graph(body), graph.parse_graph(body, described_only=True)
    (described,) = (entity for entity in some.entities.values() if entity.is_described)
    assert (described.type, described.chunk.id) == ("thing", every.entities[described.id].chunk.id)
    assert some.links == [link for link in every.links if link.source == described.id]
    assert some.chunks_by_item().keys() == every.chunks_by_item().keys()
