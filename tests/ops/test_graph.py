import pytest

from gateway.launch_record import FILE_NAME, LaunchedModels, LaunchRecord
from tests.support.fake_store import graph_of

TEAM = "Ada Lovelace maintains the billing service."
DESIGN = "The billing service depends on the ledger database."


@pytest.fixture
def notes(fake):
    return fake.dataset("notes")


def chain(gateway, start="Ada Lovelace", end="ledger database", **fields):
    return gateway.post("/v1/graph", dataset="notes", link_from=start, link_to=end, **fields)


def relations(steps):
    return [step["relation"] for step in steps]


def test_each_step_cites_its_sentence_item_chunk_and_source(gateway, notes):
    gateway.add(f"Welcome. {TEAM}", source="team.md")
    design = notes.put(DESIGN)
    reply = chain(gateway, "LEDGER_database", "ada lovelace")
    first, second = reply.result["chain"]
    assert (first["from"], first["followed"]) == ("billing service", "the other way")
    cited = {"status": "stated", "quote": DESIGN, "item_id": design.id, "chunk_id": design.chunk_id}
    assert first["grounding"] == cited | {"source": None, "section": None, "declared_quote": None}
    assert (second["grounding"]["quote"], second["grounding"]["source"]) == (TEAM, "team.md")
    assert reply["provenance"] == ["model_generated", "retrieved"]
    assert reply.evidence("grounding")["independent"] is True
    assert "owner@example.com" not in reply.text and "/srv" not in reply.text


def test_two_unrelated_entities_of_one_type_have_no_chain(gateway, notes):
    notes.put(f"{TEAM} Bob owns the queue.")
    result = chain(gateway, end="Bob").result
    assert (result["chain"], result["nodes"], result["edges"]) == (None, [], [])
    assert (result["total_nodes"], result["total_edges"]) == (4, 2)


def test_a_large_graph_is_cut_short_but_its_chain_searches_all_of_it(gateway, notes):
    notes.put("Racks.", links=[(f"rack {n}", "calls", f"rack {n + 1}") for n in range(4999)])
    result = gateway.post("/v1/graph", dataset="notes").result
    assert (result["truncated"], len(result["nodes"]), result["total_nodes"]) == (True, 500, 5000)
    ids = {node["id"] for node in result["nodes"]}
    assert result["edges"] and all({e["from_id"], e["to_id"]} <= ids for e in result["edges"])
    assert len(chain(gateway, "rack 4990", "rack 4999").result["chain"]) == 9
    assert len(chain(gateway, "rack 4990", "rack 4999", limit=20).result["nodes"]) == 20


def test_a_link_whose_end_is_missing_is_dropped_and_counted(gateway, notes):
    notes.graph = graph_of([notes.put(TEAM)])
    notes.graph["edges"].append({"source": "gone", "target": "lost", "label": "owns"})
    result = gateway.post("/v1/graph", dataset="notes").result
    assert (result["dangling_edges"], relations(result["edges"])) == (1, ["maintains"])


def test_one_end_alone_and_an_unknown_end_are_refused(gateway, notes):
    notes.put(TEAM)
    assert gateway.post("/v1/graph", dataset="notes", link_from="x").code == "MEMORY_NO_TARGET"
    reply = chain(gateway, end="biling service")
    assert (reply.code, reply.result["nearest"]) == ("MEMORY_NOT_FOUND", ["billing service"])
    assert "`link_to`" in reply["reason"]


def test_a_denied_link_is_left_out_unless_asked_for(gateway, notes):
    notes.put(TEAM)
    notes.put("Ada Lovelace no longer maintains the billing service.", links=[])
    reply = chain(gateway, end="billing service")
    assert reply.result["chain"] is None and reply.warns("denies")
    asked = chain(gateway, end="billing service", min_grounding="negated")
    assert asked.result["chain_grounding"] == "negated"


def test_min_grounding_goes_round_a_link_that_the_model_made_up(gateway, notes):
    notes.put(TEAM)
    notes.put(DESIGN)
    notes.put("Lunch is at noon.", links=[("Ada Lovelace", "built", "ledger database")])
    short = chain(gateway, alternatives=3, unsupported=True).result
    assert (relations(short["chain"]), short["chain_grounding"]) == (["built"], "not_found")
    assert [other["chain_grounding"] for other in short["alternatives"]] == ["stated"]
    assert relations(short["unsupported_links"]) == ["built"]
    assert len(chain(gateway, min_grounding="stated").result["chain"]) == 2
    assert chain(gateway, min_grounding="stated", max_hops=1).result["chain"] is None


def test_a_chain_may_end_in_a_date_but_not_pass_through_one(gateway, notes):
    notes.put("Dates.", links=[("Ada Lovelace", "joined_in", "2019"), ("Bob", "left_in", "2019")])
    assert chain(gateway, end="Bob").result["chain"] is None
    assert relations(chain(gateway, end="2019").result["chain"]) == ["joined_in"]


def test_same_named_entities_are_told_apart_and_blamed_for_a_broken_chain(gateway, notes):
    notes.graph = graph_of([notes.put(TEAM), notes.put("Twin depends on the ledger database.")])
    next(n for n in notes.graph["nodes"] if n["label"] == "twin")["label"] = "billing service"
    ambiguous = chain(gateway, end="billing service")
    by_neighbour = {c["neighbours"][0]: c["id"] for c in ambiguous.result["candidates"]}
    assert (ambiguous.status, set(by_neighbour)) == (409, {"ada lovelace", "ledger database"})
    assert len(chain(gateway, end=by_neighbour["ada lovelace"]).result["chain"]) == 1
    broken = chain(gateway)
    assert broken.warns("same name") and len(broken.result["same_named"]) == 2

    for ends in (("Ada Lovelace", "billing service"), ("billing service", "ledger database")):
        link = dict(zip(("from", "to"), ends, strict=True))
        gateway.post("/v1/graph/relationships", dataset="notes", relation="related_to", **link)
    assert len(chain(gateway).result["chain"]) == 2


def test_a_chain_crosses_from_cognees_links_to_declared_ones(gateway, notes):
    notes.put(TEAM)
    link = {"from": "Billing Service", "relation": "depends_on", "to": "Ledger Database"}
    gateway.post("/v1/graph/relationships", dataset="notes", **link)
    steps = chain(gateway).result["chain"]
    assert [(s["provenance"], s["grounding"]["status"]) for s in steps] == [
        ("model_generated", "stated"),
        ("declared", "not_found"),
    ]
    assert steps[1]["to"] == "Ledger Database"


def test_the_bundled_extractors_links_are_not_checked_independently(gateway, fake, notes):
    models = LaunchedModels(
        extraction="x", embeddings="y", bundled_extractor=True, writes_answers=False
    )
    record = LaunchRecord(cognee_url=fake.url, models=models)
    (gateway.home / FILE_NAME).write_text(record.model_dump_json())
    notes.put(TEAM)
    reply = chain(gateway, end="billing service")
    assert reply.result["chain"][0]["provenance"] == "pattern_extracted"
    assert reply.evidence("grounding")["independent"] is False


@pytest.mark.parametrize("probe_fails", [False, True])
def test_without_isolation_only_the_datasets_own_part_is_shown(gateway, fake, notes, probe_fails):
    fake.isolation = False
    if probe_fails:
        fake.fail("search", (500, {"error": "No."}))
    notes.put(TEAM)
    other = fake.dataset("other")
    other.put(DESIGN)
    other.put("Ada Lovelace owns the billing service.")
    reply = gateway.post("/v1/graph", dataset="notes")
    assert relations(reply.result["edges"]) == ["maintains"] and reply.warns("isolation")
    assert "ledger" not in reply.text + chain(gateway).text
    claim = {"from": "Ada Lovelace", "relation": "owns", "to": "billing service"}
    assert gateway.post("/v1/check", dataset="notes", **claim).result["grounding"]["quote"] == TEAM


def test_deleting_a_dataset_drops_the_gateways_part_too(gateway, notes):
    gateway.post("/v1/graph/extract", dataset="notes", content=TEAM)
    gateway.write_policy('[[rule]]\noperation = "datasets_forget"\ndecision = "allow"')
    gateway.post("/v1/datasets/forget", dataset="notes", reason="Old.", dry_run=False)
    assert gateway.get("/v1/graph/stats", dataset="notes").result["total_nodes"] == 0


@pytest.mark.cognee
def test_the_real_cognees_changes_show_however_they_are_made(real_cognee, start_gateway):
    gateway = start_gateway(real_cognee, cache_seconds=0)
    question = {"dataset": "graph-cache", "link_from": "Ada Lovelace", "link_to": "ledger database"}
    item = gateway.add(TEAM, "graph-cache").result["item"]
    gateway.post("/v1/graph/extract", dataset="graph-cache", content=DESIGN, source="plan.md")
    gateway.post("/v1/search", dataset="graph-cache", query="Ada")
    reply = gateway.post("/v1/graph", **question)
    assert [step["grounding"]["quote"] for step in reply.result["chain"]] == [TEAM, DESIGN]
    cache = reply.evidence("graph_cache")
    assert (cache["state"], cache["checked_by"]) == ("revalidated", "activity")

    second = start_gateway(real_cognee)
    second.post("/v1/forget", dataset="graph-cache", item_id=item["id"], reason="x", dry_run=False)
    assert gateway.post("/v1/graph", **question).code == "MEMORY_NOT_FOUND"
