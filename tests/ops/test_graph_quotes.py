import pytest

LINK = {"from_entity": "Atlas", "relationship": "depends_on", "to_entity": "Redis"}
ODD = "Take Redis away, and Atlas keels over within\nthe minute."


def declare(notes, quote, **fields):
    return notes.post("relationships", **LINK | fields, quote=quote)


def step(notes, **fields):
    return notes.chain("Atlas", "Redis", min_grounding="negated", **fields).result["chain"][0]


def test_a_quote_is_cited_until_its_text_is_deleted_in_cognee(notes):
    _, item = notes.put("Atlas and Redis are old.", f"# Outages\n\nIt rained. {ODD}")
    reply = declare(notes, " Atlas keels over within the minute ")
    assert reply.warns("not `stated`")
    cited = step(notes)
    assert (cited["provenance"], cited["grounding"]) == ("declared", reply.result["grounding"])
    words = "Atlas keels over within\nthe minute"
    assert cited["grounding"] == {
        "status": "co_mentioned",
        "quote": ODD,
        "item_id": item.id,
        "chunk_id": item.chunk_id,
        "source": None,
        "section": "Outages",
        "declared_quote": {"quote": words, "item_id": item.id, "source": None},
    }
    notes.post("relationships", **LINK, weight=2)
    assert notes.get("export").result["relationships"][0]["quote"] == words

    notes.delete(item)
    assert "keels" not in notes.get("export").text
    assert step(notes)["grounding"]["quote"] == "Atlas and Redis are old."
    assert step(notes)["grounding"]["declared_quote"] is None
    assert not any(b"keels" in path.read_bytes() for path in notes.gateway.home.glob("gateway.db*"))


def test_it_follows_an_edit_that_keeps_the_words_and_no_other(notes):
    def edit(text):
        return notes.gateway.add(text, source="outages.md", replace=True).result["item"]["id"]

    edit("Without the cache it keels over.")
    declare(notes, "Without the cache it keels over.")
    item_id = edit("News first.\n\nWithout the\ncache it keels over.")
    grounding = step(notes)["grounding"]
    assert (grounding["status"], grounding["item_id"]) == ("not_found", item_id)
    edit("Without the cache it carries on.")
    assert step(notes)["grounding"]["quote"] is None


def test_the_rules_alone_decide_what_is_stated(notes):
    _, second, third = notes.put("Atlas depends on Redis.", "Now, Atlas depends on Redis.", ODD)
    grounding = declare(notes, "Now, Atlas depends on Redis.").result["grounding"]
    assert (grounding["status"], grounding["item_id"]) == ("stated", second.id)
    grounding = declare(notes, ODD).result["grounding"]
    assert (grounding["status"], grounding["quote"]) == ("stated", "Atlas depends on Redis.")
    assert grounding["declared_quote"]["item_id"] == third.id


@pytest.mark.parametrize(
    "text", ["It is not true that Atlas depends on Redis.", "Ask whether Atlas depends on Redis."]
)
def test_words_cut_out_of_a_denial_or_a_doubt_are_not_stated(notes, text):
    notes.put(text)
    grounding = declare(notes, "Atlas depends on Redis").result["grounding"]
    assert (grounding["status"] != "stated", grounding["quote"]) == (True, text)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        (ODD, "Take Redis away and Atlas keels over within a minute."),
        (ODD, "take redis away, ... keels over"),
        ("**Atlas** can’t start without [Redis](redis.md).", "Atlas can't start without Redis."),
        ("Atlas is unable to run without Redis.", "able to run without Redis"),
        ("计费服务依赖于账本数据库。", "计费服务依赖账本数据库"),
    ],
)
def test_a_near_miss_is_refused_with_words_that_are_accepted(notes, text, quote):
    notes.put(f"Borealis calls Kafka.\n\n{text}\n\nCastor is retired.")
    refused = declare(notes, quote)
    assert (refused.status, refused.result["nearest"]) == (404, [text])
    assert notes.get("export").result["relationships"] == []
    assert declare(notes, text).result["grounding"]["declared_quote"]["quote"] == text


def test_an_import_cites_only_what_its_own_texts_have(notes, fake):
    notes.put(ODD)
    declare(notes, ODD)
    assert notes.post("import", dataset="copy", **notes.get("export").result).status == 200
    assert "keels" not in notes.get("export", dataset="copy").text
    item = fake.dataset("copy").put(ODD)
    assert step(notes, dataset="copy")["grounding"]["item_id"] == item.id


def test_a_failing_cognee_is_not_taken_for_a_missing_quote(notes, fake):
    notes.put(ODD)
    fake.fail("graph", (500, {"detail": "No."}))
    assert declare(notes, ODD).code == "OUTSIDE_SERVICE_STATUS"


def test_a_quote_that_names_neither_end_gets_a_warning(notes):
    notes.put(ODD, "Castor is retired.")
    assert not declare(notes, "keels over").warns("neither end")
    assert declare(notes, "Castor is retired.").warns("neither end")
