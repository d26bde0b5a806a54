"""The main job on a real Cognee. `scripts/versions` runs this file against other versions."""

import os
import secrets

import pytest

from tests.support.gateway import gateway_thread, write_key_file

pytestmark = pytest.mark.cognee

TEAM = "Ada Lovelace maintains the billing service."
SYSTEMS = "The billing service depends on the ledger service."
ELSEWHERE = "Grace Hopper maintains the search service."


@pytest.fixture(scope="module")
def dataset():
    return f"flow-{secrets.token_hex(3)}"


@pytest.fixture(scope="module")
def gateway(real_cognee, tmp_path_factory, dataset):
    home = tmp_path_factory.mktemp("flow")
    write_key_file(home, real_cognee.token)
    with gateway_thread(home, real_cognee.url, cognee_timeout=120) as gateway:
        for source, text in (("team.md", TEAM), ("systems.md", SYSTEMS), ("other.md", ELSEWHERE)):
            added = gateway.add(text, dataset, source=source)
            assert (added.code, added.result.get("new_items")) == ("MEMORY_COGNEE_ADDED", 1), added
        yield gateway


def chain(gateway, dataset, start, end):
    reply = gateway.post("/v1/graph", dataset=dataset, link_from=start, link_to=end)
    assert reply.code == "OK", reply
    return reply.result["chain"]


def test_status_knows_sign_in_and_isolation(gateway):
    result = gateway.get("/v1/status").result
    assert result["health"] == "healthy"
    assert result["dataset_isolation"] is result["sign_in"]


@pytest.mark.parametrize("kind", ["CHUNKS", "CHUNKS_LEXICAL"])
def test_a_hit_cites_an_item_that_opens(gateway, dataset, kind):
    hits = gateway.post("/v1/search", query="Ada Lovelace", search_type=kind, dataset=dataset)
    hit = hits.result["hits"][0]
    assert (hit["text"], hit["source"], hit["dataset"]) == (TEAM, "team.md", dataset)
    item = gateway.get(f"/v1/items/{hit['cites']['item_id']}", dataset=dataset).result["item"]
    assert item["text"] == TEAM


def test_summaries_are_model_generated(gateway, dataset):
    reply = gateway.post("/v1/search", query="billing", search_type="SUMMARIES", dataset=dataset)
    assert reply["provenance"] == ["model_generated"]


def test_a_chain_crosses_two_notes_with_the_sentence_behind_each_link(gateway, dataset):
    steps = [
        step["grounding"] for step in chain(gateway, dataset, "ADA LOVELACE", "ledger service")
    ]
    assert [(s["status"], s["quote"], s["source"]) for s in steps] == [
        ("stated", TEAM, "team.md"),
        ("stated", SYSTEMS, "systems.md"),
    ]


def test_a_text_of_several_chunks_is_read_whole(gateway, dataset):
    filler = "".join(f"The team met on day {day}. " for day in range(300))
    text = (
        f"# Heron\n\n{filler}It is not true that Dr. Wren owns Kafka.\n\n## Dependencies\n- Vault"
    )
    long = f"{dataset}-long"
    gateway.add(text, long, source="heron.md")
    (step,) = chain(gateway, long, "heron", "vault")
    assert (step["relation"], step["grounding"]["status"]) == ("depends_on", "stated")
    assert step["grounding"]["section"] == "Heron > Dependencies"
    claim = {"from": "Wren", "relation": "owns", "to": "Kafka"}
    found = gateway.post("/v1/check", dataset=long, **claim).result["grounding"]
    assert found["status"] == "co_mentioned" and found["quote"] in text


def test_two_unrelated_entities_of_one_type_have_no_chain(gateway, dataset):
    assert chain(gateway, dataset, "Ada Lovelace", "Grace Hopper") is None


def test_the_same_text_again_adds_nothing(gateway, dataset):
    assert gateway.add(TEAM, dataset).result["new_items"] == 0


def test_a_job_stores_paths_urls_and_look_alike_formats_as_that_text(gateway, dataset):
    texts = ["/etc/hostname", "http://127.0.0.1:9/page", "BMW owns Mini.", "%PDF-1.4 né 日本"]
    job = gateway.post(
        "/v1/jobs", dataset=dataset, texts=[{"text": t} for t in texts], dry_run=False
    )
    ids = [text["item"]["id"] for text in gateway.finished(job.result["job"]["id"])["texts"]]
    opened = [gateway.get(f"/v1/items/{item_id}", dataset=dataset) for item_id in ids]
    assert [reply.result["item"]["text"] for reply in opened] == texts


def test_an_unbuilt_dataset_neither_hides_nor_borrows_anothers_hits(gateway, dataset, real_cognee):
    key, name = {"X-Api-Key": real_cognee.token}, f"{dataset}-empty"
    gateway.http.post(f"{real_cognee.url}/api/v1/datasets", json={"name": name}, headers=key)
    assert gateway.post("/v1/search", query=TEAM, dataset=name).result["hits"] == []
    assert gateway.post("/v1/graph", dataset=name).result["edges"] == []
    assert TEAM in [hit["text"] for hit in gateway.post("/v1/search", query=TEAM).result["hits"]]
    request = {"dataset": name, "reason": "It is empty.", "dry_run": False}
    gateway.approve(gateway.post("/v1/datasets/forget", **request))
    assert gateway.post("/v1/datasets/forget", **request).code == "MEMORY_COGNEE_FORGOTTEN"


def test_forgetting_a_note_breaks_its_chain_and_reports_what_survives(gateway, dataset):
    item = gateway.add("The ledger service depends on the search service.", dataset).result["item"]
    assert len(chain(gateway, dataset, "Ada Lovelace", "Grace Hopper")) == 4
    reply = gateway.post(
        "/v1/forget", dataset=dataset, item_id=item["id"], reason="It was wrong.", dry_run=False
    )
    assert reply.code == "MEMORY_COGNEE_FORGOTTEN", reply
    left = reply.result["receipt"]["graph_still_holds"]
    assert {node["label"] for node in left} == {"ledger service", "search service"}
    assert all(node["mentioned_by"] for node in left)
    # Cognee 0.5.8 keeps a link whose ends both survive. The receipt and the chain must say so.
    steps = chain(gateway, dataset, "Ada Lovelace", "Grace Hopper") or []
    ungrounded = [(s["from"], s["to"]) for s in steps if s["grounding"]["status"] == "not_found"]
    assert ungrounded == [(k["from"], k["to"]) for k in reply.result["receipt"]["orphaned_links"]]
    assert not steps or (ungrounded and gateway.get("/v1/status").result["version"] < "1.6")


def test_replace_forgets_the_older_text_unless_another_source_holds_it(gateway, dataset):
    name, old, new = f"{dataset}-replace", "Heron uses Flask.", "Heron uses Django."
    only = gateway.add(old, name, source="heron.md").result["item"]["id"]
    shared = gateway.add(TEAM, name, source="heron.md").result["item"]["id"]
    gateway.add(TEAM, name, source="team.md")
    assert len(chain(gateway, name, "Heron", "Flask")) == 1

    replaced = gateway.add(new, name, source="heron.md", replace=True).result["replaced"]

    assert {one["item_id"]: one["state"] for one in replaced} == {only: "forgotten", shared: "kept"}
    listed = gateway.get("/v1/datasets", dataset=name).result["items"]
    assert sorted(item["sources"] for item in listed) == [["heron.md"], ["team.md"]]
    hits = gateway.post("/v1/search", query=old, dataset=name).result["hits"]
    assert {hit["text"] for hit in hits} == {new, TEAM}
    assert chain(gateway, name, "Heron", "Django")[0]["grounding"]["quote"] == new
    ends = {"link_from": "Heron", "link_to": "Flask"}
    assert gateway.post("/v1/graph", dataset=name, **ends).code == "MEMORY_NOT_FOUND"


def test_items_past_cognees_first_page_are_listed_opened_and_forgotten(gateway, dataset, direct):
    name, texts = f"{dataset}-many", [f"Note number {n}." for n in range(150)]
    direct(name).add(*texts)
    first = gateway.get("/v1/datasets", dataset=name).result
    rest = gateway.get("/v1/datasets", dataset=name, offset=100).result
    ids = [item["id"] for item in first["items"] + rest["items"]]
    assert (first["total"], len(first["items"]), len(set(ids))) == (150, 100, 150)
    assert gateway.get(f"/v1/items/{ids[139]}", dataset=name).result["item"]["text"] in texts

    asked = {"dataset": name, "item_id": ids[139], "reason": "It was wrong.", "dry_run": False}
    forgotten = gateway.post("/v1/forget", **asked)

    assert forgotten.code == "MEMORY_COGNEE_FORGOTTEN", forgotten
    assert forgotten.evidence("items") == {"kind": "items", "before": 150, "after": 149}
    left = gateway.get("/v1/datasets", dataset=name, limit=1000).result["items"]
    assert {item["id"] for item in left} == set(ids) - {ids[139]}


needs_stand_in = pytest.mark.skipif(
    "G6_TEST_STAND_IN_MODEL" not in os.environ, reason="scripts/versions gives it a model"
)


@needs_stand_in
def test_a_completion_passes_the_gate_and_is_model_generated(gateway, dataset):
    asked = {"query": "Who maintains billing?", "search_type": "RAG_COMPLETION", "dry_run": False}
    reply = gateway.post("/v1/search", dataset=dataset, **asked)
    assert (reply.code, reply["provenance"]) == ("OK", ["model_generated"]), reply


@needs_stand_in
def test_a_text_that_the_model_refuses_fails_alone_and_is_taken_back(gateway, dataset):
    if gateway.get("/v1/status").result["version"] < "1.6":
        pytest.skip("older servers take many minutes to give up on a refused text")
    texts = [{"text": "The tax service depends on the audit service."}, {"text": "Unbuildable."}]
    before = gateway.get("/v1/datasets", dataset=dataset).result["total"]
    job = gateway.post("/v1/jobs", dataset=dataset, texts=texts, dry_run=False).result["job"]
    outcomes = gateway.finished(job["id"], seconds=900)["texts"]
    assert [text["state"] for text in outcomes] == ["added", "failed"], outcomes
    assert gateway.get("/v1/datasets", dataset=dataset).result["total"] == before + 1
    assert len(chain(gateway, dataset, "tax service", "audit service")) == 1
