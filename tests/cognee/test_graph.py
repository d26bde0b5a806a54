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


@pytest.mark.parametrize("described_only", [False, True])
def test_a_custom_models_nodes_are_entities_and_other_unknown_nodes_are_not(described_only):
    nodes = [
        ("item", "notes", "PdfDocument", {}),
        ("chunk", "chunk", "DocumentChunk", {"text": "Acme signed the lease."}),
        (
            "lease",
            "LegalDocument_lease",
            "LegalDocument",
            {"text": ["a"], "kind": "x", "title": "Lease"},
        ),
        ("acme", "Acme", "Company", {"description": {"size": 3}, "document_id": 7}),
        ("other", "Something new", "FutureScaffolding", {}),
    ]
    edges = [
        ("chunk", "is_part_of", "item"),
        ("chunk", "contains", "lease"),
        ("lease", "signed_by", "acme"),
        ("other", "about", "acme"),
    ]
    body = {
        "nodes": [dict(zip(("id", "label", "type", "properties"), n, strict=True)) for n in nodes],
        "edges": [dict(zip(("source", "label", "target"), e, strict=True)) for e in edges],
    }
    found = graph.parse_graph(json.dumps(body).encode(), described_only=described_only)
    entities = {(one.label, one.type, one.chunk.item_id) for one in found.entities.values()}
    assert entities == {("Lease", "legal_document", "item"), ("Acme", "company", "item")}
    assert found.links == [graph.Edge("lease", "acme", "signed_by")]
