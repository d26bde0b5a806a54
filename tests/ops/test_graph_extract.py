FIRST = "The auth service depends on the token manager."
SECOND = "The notification service triggers email delivery."


def test_each_link_is_stored_once_with_its_sentence(tools):
    reply = tools.call("extract", content=f"{FIRST} {SECOND}")
    links = [(x["relationship"], x["quote"], x["source"]) for x in reply.result["relationships"]]
    assert links == [
        ("depends_on", FIRST, "text-extraction"),
        ("triggers", SECOND, "text-extraction"),
    ]
    assert tools.call("extract", text=f"{FIRST} {SECOND}")["applied"] == "no"
    assert tools.counts() == (4, 2)


def test_a_dry_run_previews_and_stores_nothing(tools):
    reply = tools.call("extract", content=FIRST, dry_run=True)
    assert (reply.code, reply.result["gate_would"]) == ("MEMORY_DRY_RUN", "allow")
    assert (len(reply.result["entities"]), tools.counts()) == (2, (0, 0))


def test_a_chain_over_two_texts_quotes_a_sentence_with_a_pronoun(tools):
    tools.call("extract", content="Ada Lovelace is an engineer. She owns the auth service.")
    tools.call("extract", content=FIRST, source="plan.md")
    reply = tools.call("chain", link_from="Ada Lovelace", link_to="token manager")
    cited = [(s["grounding"]["quote"], s["grounding"]["source"]) for s in reply.result["chain"]]
    assert cited == [("She owns the auth service.", "text-extraction"), (FIRST, "plan.md")]
    assert reply.result["chain_grounding"] == "stated"
    assert reply.evidence("grounding")["independent"] is False
