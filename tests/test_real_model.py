"""What only a Cognee with a language model makes: superseded facts, and a custom graph model."""

import httpx
import pytest

from tests.support.gateway import PATIENCE, gateway_thread
from tests.support.real_cognee import DirectDataset, own_cognee
from tests.support.scripted_model import STAFF, scripted_model

pytestmark = pytest.mark.cognee

OLD, NEW = "Atlas runs in Frankfurt.", "Atlas now runs in Dublin."
SUPERSEDED = [{"status": "superseded", "fact": OLD, "rivals": [NEW]}]


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    home = tmp_path_factory.mktemp("scripted")
    with scripted_model(home), own_cognee(home) as cognee, gateway_thread(home, cognee.url) as one:
        key = {"X-Api-Key": cognee.token}
        with httpx.Client(
            base_url=cognee.url, headers=key, timeout=PATIENCE, trust_env=False
        ) as http:
            one.moves, one.staff = DirectDataset(http, "moves"), DirectDataset(http, "staff")
            old = f"# Hosting\n\n{OLD}\n\n# People\n\nAda maintains Atlas."
            one.moves.add(old, NEW, "Borealis uses Redis.", "Borealis uses Memcached.")
            one.moves.build()
            assert not one.post("/v1/graph", dataset="moves").warns("superseded")
            one.moves.review()
            one.post("/v1/graph", dataset="moves", fresh=True)
            yield one


def chain(gateway, start, goal, **fields):
    ends = {"link_from": start, "link_to": goal, "dataset": "moves", "fresh": True}
    return gateway.post("/v1/graph/chain", **ends | fields)


def test_a_superseded_link_is_marked_wherever_it_is_shown(gateway):
    for mentions in (False, True):
        reply = chain(gateway, "Frankfurt", "Dublin", mentions=mentions)
        assert [step["conflicts"] for step in reply.result["chain"]] == [SUPERSEDED, []]
        assert reply.warns("superseded")
    assert not chain(gateway, "Ada", "Dublin").warns("superseded")
    query = gateway.post("/v1/graph/query", dataset="moves", query="Where does Atlas run?")
    marks = {link["to"]: link["conflicts"] for link in query.result["relationships"]}
    assert marks == {"frankfurt": SUPERSEDED, "dublin": []}
    assert gateway.post("/v1/graph", dataset="moves").warns("superseded")
    drawing = gateway.post("/v1/graph/visualize", dataset="moves", format="dot").result["content"]
    assert drawing.count("(superseded)") == 1
    claim = {"from": "Atlas", "relation": "runs in", "to": "Frankfurt"}
    assert gateway.post("/v1/check", dataset="moves", **claim).result["conflicts"] == SUPERSEDED


@pytest.mark.parametrize("kind", ["CHUNKS", "CHUNKS_LEXICAL", "SUMMARIES"])
def test_only_the_hit_with_the_superseded_fact_is_marked_so(gateway, kind):
    reply = gateway.post("/v1/search", dataset="moves", query="Atlas", search_type=kind)
    hits = [hit for hit in reply.result["hits"] if "Atlas" in hit["text"]]
    marks = {OLD in hit["text"]: hit["conflicts"] for hit in hits}
    assert (marks, reply.warns("superseded")) == ({True: SUPERSEDED, False: []}, True)


def test_ask_marks_the_passage_and_not_the_rest_of_its_chunk(gateway):
    question = "Where does Atlas run, and who maintains it?"
    found = gateway.post("/v1/ask", dataset="moves", question=question)
    marks = {one["quote"].splitlines()[-1]: one["conflicts"] for one in found.result["passages"]}
    assert marks == {OLD: SUPERSEDED, NEW: [], "Ada maintains Atlas.": []}
    assert [link["to"] for link in found.result["links"] if link["conflicts"]] == ["frankfurt"]
    assert f"superseded by: {NEW}" in gateway.command("ask", "-d", "moves", question).stdout


def test_facts_conflict_until_a_person_chooses_one_in_cognee(gateway):
    def statuses():
        reply = gateway.post("/v1/graph/query", dataset="moves", query="Borealis", fresh=True)
        links = reply.result["relationships"]
        assert {link["relationship"] for link in links} == {"uses", "references"}
        return {(link["to"], one["status"]) for link in links for one in link["conflicts"]}

    assert statuses() == {("redis", "conflicting"), ("memcached", "conflicting")}
    gateway.moves.choose("Borealis uses Redis.")
    assert statuses() == {("memcached", "superseded")}


def test_the_deprecated_completion_still_answers(gateway):
    asked = {"query": "Who maintains Atlas?", "search_type": "TRIPLET_COMPLETION"}
    reply = gateway.post("/v1/search", dataset="moves", dry_run=False, **asked)
    assert [hit["text"] for hit in reply.result["hits"]] == ["A written answer."]
    assert reply.warns("GRAPH_COMPLETION")


def test_a_custom_graph_model_gives_entities_and_links(gateway):
    gateway.staff.add("Ada maintains Atlas. Bob maintains Borealis.", "Ada maintains Borealis.")
    gateway.staff.build(graph_model=STAFF)
    graph = gateway.post("/v1/graph", dataset="staff", fresh=True).result
    types = {node["label"]: node["type"] for node in graph["nodes"]}
    assert types == dict.fromkeys(("Ada", "Bob"), "engineer") | dict.fromkeys(
        ("Atlas", "Borealis"), "software_system"
    )
    drawn = [(e["from"], e["to"]) for e in graph["edges"] if e["relation"] == "looks_after"]
    assert sorted(drawn) == [("Ada", "Atlas"), ("Ada", "Borealis"), ("Bob", "Borealis")]
    assert len(chain(gateway, "Atlas", "Bob", dataset="staff").result["chain"]) == 3
