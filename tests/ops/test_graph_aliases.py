import pytest

APART = "Atlas depends on Postgres.", "Ada Lovelace maintains Elephant."


def test_an_alias_joins_two_entities_everywhere_until_it_is_undone(notes):
    notes.put(*APART)
    alias = {"name": "elephant", "same_as": "postgres"}
    assert notes.way("Atlas", "Ada Lovelace") is None
    reply = notes.post("aliases", **alias)
    assert reply.result == {
        "entity": "Postgres",
        "names": ["Postgres", "Elephant"],
        "distinct_from": [],
        "action": "created",
    }
    for mentions in (False, True):
        found = notes.chain("Atlas", "Ada Lovelace", mentions=mentions)
        assert [step["to"] for step in found.result["chain"]] == ["Postgres", "Postgres"]
        assert found.result["chain_grounding"] == "stated"
        assert found.evidence("corrections")["applied"] == [alias]
    owners = notes.post("query", query="Who owns Postgres?").result["relationships"]
    assert [link["from"] for link in owners] == ["Ada Lovelace"]
    assert notes.get("stats").result["total_nodes"] == 3
    assert "Elephant" not in notes.post("visualize").result["content"]
    asked = notes.gateway.post("/v1/ask", question="Who maintains Elephant?", dataset="notes")
    assert [link["to"] for link in asked.result["links"]][:1] == ["Postgres"]

    again = notes.post("aliases", name="Postgres", same_as="the Elephant")
    assert (again.result["action"], again["applied"]) == ("unchanged", "no")
    undone = notes.post("aliases", name="Postgres", same_as="Elephant", undo=True)
    assert undone.result["names"] == ["Postgres"]
    entries = notes.gateway.get("/v1/audit", limit=2).result["entries"]
    assert [entry["target"] for entry in entries] == ["the undoing of an alias", None]
    assert notes.way("Atlas", "Ada Lovelace") is None
    assert notes.post("aliases", **alias, undo=True).status == 404


def test_a_new_name_finds_the_entity_and_counts_in_later_texts(notes):
    notes.put(APART[0])
    assert notes.post("aliases", name="warehouse", same_as="Postgres").warns("named no entity")
    notes.put("Borealis calls warehouse.")
    assert notes.way("Atlas", "Borealis") == ["depends_on", "references"]
    assert notes.way("Atlas", "warehouse") == ["depends_on"]


@pytest.mark.parametrize(
    ("short", "long"),
    [("Frankfurt", "the Frankfurt cluster"), ("Priya", "Priya Raman"), ("Boli", "Bo Li")],
)
@pytest.mark.parametrize("turned", [False, True])
def test_names_that_the_texts_join_can_be_kept_apart(notes, short, long, turned):
    notes.put(f"Atlas depends on {long}.", f"Redis is owned by {short}.")
    assert notes.way("Atlas", "Redis")
    alias = dict(zip(("name", "distinct_from"), (long, short)[:: 1 - 2 * turned], strict=True))
    assert notes.post("aliases", **alias).result["distinct_from"] == [alias["distinct_from"]]
    broken = notes.chain("Atlas", "Redis")
    assert broken.result["chain"] is None
    assert broken.evidence("corrections")["applied"] == [alias]
    assert notes.way("Atlas", "Redis", mentions=True) is None
    assert notes.chain(short, "Redis").result["chain_grounding"] == "stated"
    assert notes.chain(long, "Atlas").result["chain_grounding"] == "stated"
    if short != "Boli":  # the check of a claim goes by a name's key alone
        claim = {"from": "Atlas", "relation": "depends on", "to": short, "dataset": "notes"}
        assert notes.gateway.post("/v1/check", **claim).result["grounding"]["status"] != "stated"
    notes.post("aliases", **alias, undo=True)
    assert notes.way("Atlas", "Redis")


def test_a_contradiction_is_refused_with_the_aliases_behind_it(notes):
    notes.put("Atlas calls Borealis. Borealis calls Castor. Castor calls Draco.")
    notes.post("aliases", name="Atlas", same_as="Borealis")
    notes.post("aliases", name="Castor", same_as="Draco")
    notes.post("aliases", name="Atlas", distinct_from="Draco")
    refused = notes.post("aliases", name="Borealis", same_as="Castor")
    assert (refused.code, len(refused.result["corrections"])) == ("GATEWAY_CONFLICT", 4)
    assert notes.post("aliases", name="borealis", distinct_from="ATLAS").status == 409
    imported = notes.post("import", corrections=[{"name": "Draco", "same_as": "Borealis"}])
    assert imported.status == 409
    assert notes.get("corrections").result["total"] == 3


def test_a_distinction_holds_against_a_join_that_is_partly_the_texts(notes):
    notes.put("Atlas runs in the Frankfurt cluster.", "Redis runs in Frankfurt.", "Ada owns Fra1.")
    notes.post("aliases", name="Fra1", same_as="Frankfurt cluster")
    assert notes.way("Ada", "Redis")
    notes.post("aliases", name="Frankfurt", distinct_from="Fra1")
    assert (notes.way("Ada", "Redis"), notes.way("Ada", "Atlas")) == (None, ["owns", "runs_in"])


def test_entities_that_cognee_keeps_apart_are_joined_by_their_name(notes):
    nodes = [("a", "atlas"), ("b1", "billing"), ("b2", "billing"), ("c", "castor")]
    notes.dataset.graph = {
        "nodes": [{"id": one, "label": label, "type": "Entity"} for one, label in nodes],
        "edges": [
            {"source": a, "target": b, "label": "uses"} for a, b in (("a", "b1"), ("b2", "c"))
        ],
    }
    assert notes.way("atlas", "castor") is None
    assert notes.post("aliases", name="billing", same_as="billing").status == 200
    assert notes.way("atlas", "castor") == ["uses", "uses"]
    assert notes.way("atlas", "billing") == ["uses"]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"name": "Atlas"}, "MEMORY_NO_TARGET"),
        ({"name": "Atlas", "same_as": "a", "distinct_from": "b"}, "GATEWAY_INVALID"),
        ({"name": "Atlas", "same_as": "the ATLAS"}, "GATEWAY_INVALID"),
        ({"name": "Atlas", "distinct_from": "atlas"}, "GATEWAY_INVALID"),
        ({"name": "Atlsa", "same_as": "Postgers"}, "MEMORY_NOT_FOUND"),
        ({"name": "Atlas", "distinct_from": "Postgers"}, "MEMORY_NOT_FOUND"),
    ],
)
def test_a_bad_alias_is_refused_and_stores_nothing(notes, fields, code):
    notes.put(*APART)
    reply = notes.post("aliases", **fields)
    assert reply.code == code
    assert reply.status != 404 or reply.result["nearest"] == ["Postgres"]
    assert notes.get("export").result["corrections"] == []


@pytest.mark.parametrize("name", ["PG", "the big warehouse", "大象"])
def test_ask_finds_the_passages_that_use_another_name(notes, fake, name):
    notes.put(*APART)
    fake.dataset("other").put("Borealis calls Kafka.")

    def ask(**where):
        return notes.gateway.post("/v1/ask", question=f"And {name}?", **where)

    assert ask(dataset="notes").result["unmatched"]
    notes.post("aliases", name=name, same_as="Postgres")
    for reply in (ask(dataset="notes"), ask()):
        assert (reply.result["passages"][0]["quote"], reply.result["unmatched"]) == (APART[0], [])
        assert [link["to"] for link in reply.result["links"]] == ["Postgres"]
        assert reply.warns("Corrections")
