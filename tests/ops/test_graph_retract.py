import pytest

WRONG = "Atlas", "depends_on", "Postgres"
TEXTS = "Ada Lovelace owns Atlas. Atlas depends on Postgres.", "Borealis depends on Postgres."


def listed(notes):
    return [
        tuple(one.values()) for one in notes.get("corrections", fresh=True).result["corrections"]
    ]


@pytest.mark.parametrize("drawn", [False, True])
def test_a_link_is_hidden_everywhere_until_that_is_undone(notes, drawn):
    notes.put(*TEXTS, drawn=drawn)
    preview = notes.retract(*WRONG, dry_run=True)
    assert (preview.code, preview.result["would"]["total_relationships"]) == ("MEMORY_DRY_RUN", 1)
    assert notes.way("Ada Lovelace", "Borealis")

    receipt = notes.retract("ATLAS", "Depends On", "the postgres").result["receipt"]
    assert receipt["checked"]
    broken = notes.chain("Ada Lovelace", "Borealis", alternatives=2)
    assert (broken.result["chain"], broken.result["alternatives"]) == (None, [])
    assert broken.evidence("corrections")["applied"] == receipt["corrections"]
    assert len(notes.way("Atlas", "Postgres", mentions=True) or "no") > 1
    assert not notes.chain("Borealis", "Postgres").warns("Corrections")
    users = notes.post("query", query="What depends on Postgres?")
    assert [link["from"].lower() for link in users.result["relationships"]] == ["borealis"]
    assert users.warns("Corrections")
    assert notes.get("stats").result["total_edges"] == 2
    assert notes.post("visualize").result["edge_count"] == 2
    assert len(notes.gateway.post("/v1/graph", dataset="notes").result["edges"]) == 2
    asked = notes.gateway.post("/v1/ask", question="What does Atlas depend on?", dataset="notes")
    assert "depends_on" not in [
        x["relation"] for x in asked.result["links"] if x["from"] == "Atlas"
    ]
    assert asked.warns("Corrections")

    assert notes.retract(*WRONG, reason="Again.")["applied"] == "no"
    assert notes.retract(*WRONG, undo=True).result["receipt"]["checked"]
    assert notes.way("Ada Lovelace", "Borealis")
    assert notes.retract(*WRONG, undo=True).status == 404


def test_an_entity_is_hidden_with_its_links_and_is_no_step_of_any_chain(notes):
    notes.put(*TEXTS)
    assert notes.retract("postgres").result["receipt"]["total_relationships"] == 2
    for mentions in (False, True):
        assert notes.way("Atlas", "Borealis", mentions=mentions) is None
        refused = notes.chain("Atlas", "Postgres", mentions=mentions)
        assert refused.result["corrections"] == [{"name": "Postgres", "reason": "Wrong."}]
    assert notes.post("query", query="What uses Postgres?").warns("Corrections")
    assert notes.get("stats").result["total_nodes"] == 3
    assert notes.post("entities", name="Postgres", entity_type="tool").warns("retracted")
    assert notes.post("aliases", name="Atlas", same_as="Postgres").status == 409
    notes.retract("Postgres", undo=True)
    assert notes.way("Atlas", "Borealis")


def test_it_outlasts_its_text_and_holds_for_other_spellings_and_wordings(notes):
    (item,) = notes.put("Priya Raman owns the ledger-db service.")
    notes.retract("Priya Raman", "owns", "ledger-db service")
    notes.delete(item)
    assert [in_effect for _, in_effect in listed(notes)] == [False]
    notes.put("LedgerDB Service is owned by Priya Raman.", "Pam Roy owns the ledger-db service.")
    notes.post(
        "relationships", **{"from": "ledger-db service", "to": "Priya Raman"}, relation="owned_by"
    )
    assert notes.way("Priya Raman", "ledger-db service") is None
    assert notes.way("Pam Roy", "ledger-db service")
    notes.post("aliases", name="Pam Roy", same_as="Priya Raman")
    assert notes.way("Pam Roy", "ledger-db service") is None
    assert notes.retract("Pam Roy", "owns", "ledger-db service", undo=True).status == 200
    assert notes.way("Priya Raman", "ledger-db service")


def test_a_models_link_goes_with_the_rules_link_from_the_same_sentence(notes):
    notes.put("Atlas uses Redis. Atlas depends on Redis.", drawn=True)
    reply = notes.retract("Atlas", "uses", "Redis")
    receipt = reply.result["receipt"]
    assert {link["relation"] for link in receipt["relationships"]} == {"uses", "references"}
    assert [link["relation"] for link in receipt["still_linked"]] == ["depends_on"]
    assert reply.warns("still_linked")
    notes.retract("Atlas", "uses", "Redis", undo=True)
    assert listed(notes) == []


def test_a_step_through_a_shared_passage_can_be_retracted(notes):
    notes.put("Atlas calls Redis.", "Borealis calls Kafka.", "Thanks, Atlas and Borealis!")
    assert notes.way("Atlas", "Borealis", mentions=True) == ["mentioned_with"]
    notes.retract("Borealis", "mentioned_with", "Atlas")
    assert notes.way("Atlas", "Borealis", mentions=True) is None


def test_what_is_not_there_is_refused_with_what_is(notes):
    notes.put(*TEXTS)
    assert notes.retract("Postgers").result["nearest"] == ["Postgres"]
    turned = notes.retract(*WRONG[::-1])
    assert turned.result["nearest"] == ["Atlas depends_on Postgres"]
    assert notes.retract("Atlas", reason=" ").code == "MEMORY_NO_REASON"
    assert notes.post("retract", from_entity="Atlas", reason="x").code == "MEMORY_NO_TARGET"
    assert listed(notes) == []


def test_corrections_are_gated_and_audited_even_in_an_import(notes):
    notes.put(*TEXTS)
    notes.gateway.write_policy(
        '[[rule]]\noperation = ["graph_retract", "graph_aliases"]\ndecision = "review"'
    )
    for record in ({"name": "Atlas", "reason": "Junk."}, {"name": "Atlas", "same_as": "Borealis"}):
        assert notes.post("import", corrections=[record]).status == 403
    assert notes.post("aliases", name="Atlas", same_as="Borealis").status == 403
    notes.gateway.approve(notes.retract(*WRONG))
    assert notes.retract(*WRONG).status == 200
    entry = notes.gateway.get("/v1/audit").result["entries"][0]
    assert (entry["operation"], entry["reason"]) == ("graph_retract", "Wrong.")


def test_corrections_survive_a_restart_and_an_export_and_go_with_the_dataset(
    notes, fake, start_gateway
):
    notes.put(*TEXTS)
    notes.retract(*WRONG)
    notes.retract("Ada Lovelace")
    notes.post("aliases", name="PG", same_as="Postgres")
    notes.post("aliases", name="Atlas", distinct_from="Borealis")
    before = listed(notes)
    notes.gateway = start_gateway(fake)
    assert listed(notes) == before

    for text in TEXTS:
        fake.dataset("copy").put(text, links=[])
    first = notes.get("export", limit=3).result
    for page in (first, notes.get("export", after=first["next"]).result, first):
        assert notes.post("import", dataset="copy", **page).status == 200
    assert notes.get("corrections", dataset="copy").result == notes.get("corrections").result
    assert notes.way("Atlas", "PG", dataset="copy") is None

    notes.gateway.write_policy('[[rule]]\noperation = "datasets_forget"\ndecision = "allow"')
    notes.gateway.post("/v1/datasets/forget", dataset="notes", reason="Over.", dry_run=False)
    assert listed(notes) == []


def test_a_users_corrections_are_their_own_and_go_with_them(tools):
    for user in ("ada", "bob"):
        tools.call("extract", user=user, content=TEXTS[0], source="notes")
    tools.call("retract", user="ada", name="Atlas", reason="Junk.", dry_run=False)
    assert (tools.counts(user="ada"), tools.counts(user="bob")) == ((2, 0), (3, 2))
    tools.call("forget", user="ada", source="notes", reason="Old.", dry_run=False)
    assert tools.get("/v1/graph/corrections", user="ada").result["total"] == 1
    tools.post("/v1/conversations/forget", user="ada", reason="Asked.", dry_run=False)
    assert tools.get("/v1/graph/corrections", user="ada").result["total"] == 0


@pytest.mark.parametrize("retracted", ["uses", "references"])
@pytest.mark.parametrize("undone", ["uses", "references"])
def test_declaring_the_sentences_own_wording_does_not_bring_a_link_back(notes, retracted, undone):
    notes.put("Atlas uses Redis.")
    notes.retract("Atlas", retracted, "Redis")
    ends = {"from": "Atlas", "to": "Redis"}
    assert notes.post("relationships", **ends, relation="uses").warns("stays hidden")
    assert notes.way("Atlas", "Redis") is None
    assert not notes.post("relationships", **ends, relation="calls").warns("stays hidden")
    assert notes.retract("Atlas", undone, "Redis", undo=True).result["receipt"]["checked"]
    assert listed(notes) == []


def test_a_wording_stays_retracted_when_its_text_goes_or_comes(notes):
    (item,) = notes.put("Atlas uses Redis.")
    notes.retract("Atlas", "uses", "Redis")
    notes.delete(item)
    for start in ("Atlas", "Borealis"):
        notes.post("relationships", from_entity=start, relation="uses", to="Redis")
    assert notes.way("Atlas", "Redis") is None

    notes.retract("Borealis", "uses", "Redis")
    notes.put("Borealis uses Redis.")
    assert notes.way("Borealis", "Redis") is None
    notes.put("Borealis calls Redis.")
    assert notes.way("Borealis", "Redis") == ["references"]
