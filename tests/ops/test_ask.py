import pytest

from gateway.datasets.scope import MEMORY_DATASET
from tests.support.talk import remember, settled

NOTES = {
    "hosting.md": "# Hosting\n\nThe Kestrel service runs in Leeds.",
    "team.md": "# Team\n\n- Priya Raman maintains Kestrel.\n\n# Lunch\n\nWe eat at noon.",
    "heron.md": "Heron runs in Dublin.",
    "wren.md": "Wren is a queue for nightly reports.",
    "budget.md": "The budget is agreed each March.",
}
KEY = "The spare key to the server room is kept in the red tin behind reception."


def give(gateway, notes, dataset="notes"):
    texts = [{"text": text, "source": source} for source, text in notes.items()]
    assert gateway.post("/v1/graph/import", dataset=dataset, texts=texts).code == "OK"


def ask(gateway, question, headers=None, **fields):
    return gateway.post("/v1/ask", headers, question=question, **fields)


def sources(reply):
    return [passage["source"] for passage in reply.result["passages"]]


@pytest.fixture
def notes(lone_gateway):
    give(lone_gateway, NOTES)
    return lone_gateway


def test_a_name_leads_to_a_text_that_shares_no_word_with_the_question(notes):
    reply = ask(notes, "who looks after the service in Leeds?")
    first, second = reply.result["passages"]
    assert (first["source"], first["section"], first["via"]) == ("hosting.md", "Hosting", None)
    assert (second["source"], second["dataset"], second["item_id"]) == ("team.md", "notes", None)
    assert "Kestrel" in second["via"] and "noon" not in second["quote"]
    assert all(one["quote"] in NOTES[one["source"]] for one in (first, second))
    assert (reply["trust"], reply["provenance"]) == ("untrusted", ["retrieved"])
    assert reply.evidence("ranking")["used"] == ["words"]


@pytest.mark.parametrize(
    ("question", "unmatched"),
    [
        ("Who maintains Zorblax?", ["Zorblax"]),
        ("who maintains zorblax", ["zorblax"]),
        ("Who won the world cup in March?", ["won", "world", "cup"]),
        ("How do I bake sourdough bread at noon?", ["bake", "sourdough", "bread"]),
        ("量子计算", ["量子计算"]),
    ],
)
def test_a_question_about_something_else_gets_no_passage(notes, question, unmatched):
    reply = ask(notes, question)
    assert (reply.result["passages"], reply.result["unmatched"]) == ([], unmatched)
    assert "`unmatched`" in reply["reason"]


def test_a_partial_match_says_what_is_missing(notes):
    reply = ask(notes, "Does Heron run on Zorblax?")
    assert (sources(reply)[0], reply.result["unmatched"]) == ("heron.md", ["Zorblax"])
    assert "only a part" in reply["reason"]


def test_a_common_word_that_titles_a_text_counts_as_a_name(notes):
    reply = ask(notes, "zorblax hosting")
    assert (sources(reply)[0], reply.result["unmatched"]) == ("hosting.md", ["zorblax"])


def test_a_tables_header_is_no_passage_by_itself(notes):
    rows = "".join(
        f"| {n}:00 | The backup of shard {n} starts, and takes an hour. |\n" for n in range(9)
    )
    give(notes, {"a.md": f"# Night\n\n| Time | Event |\n|---|---|\n{rows}"})
    passages = ask(notes, "time of each event").result["passages"]
    assert passages and all("backup" in one["quote"] for one in passages)


def test_one_sentence_in_a_long_note_comes_first(notes):
    filler = [f"In week {n} the team went over its plans and moved on." for n in range(100)]
    short = ["The server is old.", "The room is cold.", "A key result is due.", "Keep a spare."]
    long = " ".join([*filler[:60], KEY, *filler[60:]])
    give(notes, {"long.md": long} | {f"{n}.md": text for n, text in enumerate(short)})
    best = ask(notes, "Where is the spare key to the server room kept?").result["passages"][0]
    assert KEY in best["quote"] and len(best["quote"]) < 600


@pytest.mark.parametrize(
    ("texts", "question"),
    [
        (["王芳负责维护订单数据库。", "食堂中午十二点开门。"], "谁维护订单数据库？"),
        (
            ["田中さんは請求サービスを管理しています。", "会議は月曜日です。"],
            "請求サービスは誰が管理していますか？",
        ),
        (
            ["결제 서비스는 서울에서 운영됩니다.", "점심은 정오입니다."],
            "결제 서비스는 어디에서 운영되나요?",
        ),
        (["Анна отвечает за базу заказов.", "Обед в полдень."], "Кто отвечает за базы заказов?"),
        (["Jörg betreut die Datenbank.", "Das Essen ist um zwölf."], "Wer betreut die Datenbank?"),
    ],
)
def test_any_script_works(lone_gateway, texts, question):
    give(lone_gateway, dict(zip("ab", texts, strict=True)))
    assert [one["quote"] for one in ask(lone_gateway, question).result["passages"]] == texts[:1]


def test_words_find_an_identifier_that_joins_them(notes):
    give(notes, {"a.yaml": "name: loadgenerator\nreplicas: 3\n"})
    assert sources(ask(notes, "how many replicas has the load generator"))[0] == "a.yaml"


def test_a_comment_is_never_quoted(notes):
    give(
        notes,
        {"a.md": "Plover is fast.\n\n<!-- x -->\n\nPlover is small.\n\n<!-- Plover is awful. -->"},
    )
    assert not any("<!--" in one["quote"] for one in ask(notes, "Plover").result["passages"])


@pytest.mark.parametrize("limit", [1, 20, 60])
def test_the_quotes_fit_in_max_characters(notes, limit):
    result = ask(notes, "Who maintains Kestrel in Leeds?", max_characters=limit).result
    assert 0 < sum(len(one["quote"]) for one in result["passages"]) <= limit
    assert result["truncated"]
    assert not ask(notes, "Who maintains Kestrel in Leeds?").result["truncated"]


def test_via_is_null_when_the_passage_that_led_here_did_not_fit(lone_gateway):
    long = f"The Leeds office hosts Kestrel, {'and it has done so for a very long time, ' * 6}too."
    give(lone_gateway, {"a": "Leeds has an office.", "b": long, "c": "Ada maintains Kestrel."})
    whole, short = (ask(lone_gateway, "Leeds office", max_characters=n) for n in (999, 99))
    assert {one["source"]: one["via"] for one in whole.result["passages"]}["c"] == "Kestrel"
    assert sources(short)[0] == "a" and not any(one["via"] for one in short.result["passages"])


def test_a_copied_passage_is_given_once_but_a_few_words_once_for_each_text(notes):
    give(notes, {"a.md": KEY, "b.md": KEY, "ada.md": "On leave.", "bob.md": "On leave."})
    assert len(sources(ask(notes, "Where is the spare key?"))) == 1
    assert sorted(sources(ask(notes, "Who is on leave?"))) == ["ada.md", "bob.md"]


@pytest.mark.parametrize(("count", "truncated"), [(80, False), (200, True)])
def test_a_list_of_equal_matches_is_whole_or_says_that_it_is_not(lone_gateway, count, truncated):
    give(lone_gateway, {str(n): f"Payments owns svc{n}." for n in range(count)})
    result = ask(lone_gateway, "What does Payments own?", max_characters=100_000).result
    assert (len(result["passages"]) < count, result["truncated"]) == (truncated, truncated)


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Staff get 25 days of annual leave.", "How much annual leave may a new employee claim?"),
        ("The car park closes at nine.", "Is the car park open on Sunday?"),
        ("Die Kantine öffnet um zwölf.", "Wann öffnet die Kantine am Wochenende normalerweise?"),
        ("Deploy with {{ vault_token }} set.", "vault_token"),
        ("See https://status.acme.example/uptime for more.", "status uptime"),
        ("![fire exit map](x.png)", "fire exit map"),
        (
            "备用钥匙在前台抽屉。",
            "".join(map(chr, range(0x4E10, 0x4E90))) + "备用钥匙在前台抽屉吗？",
        ),
    ],
)
def test_what_is_stored_is_found_among_other_words_or_in_markup(notes, text, question):
    give(notes, {"a.md": text})
    assert sources(ask(notes, question))[0] == "a.md"


def test_a_yaml_comment_is_found(notes):
    give(notes, {"a.yaml": "name: plover\n# The pager goes to the night porter.\nport: 80\n"})
    best = ask(notes, "who gets the pager").result["passages"][0]
    assert best["quote"] == "# The pager goes to the night porter."


def test_a_cut_quote_keeps_the_sentence_that_matches(notes):
    give(notes, {"a.md": "The meeting was long and went over hiring plans. The door code is 4471."})
    (found,) = ask(notes, "door code", max_characters=40).result["passages"]
    assert found["quote"] == "The door code is 4471."


def test_via_is_the_name_in_the_sentence_that_was_asked_about(lone_gateway):
    heron = "# Heron\n\nHeron runs in Leeds.\n\nHeron reads data from ledger-db."
    team = "- Priya Nair maintains Heron.\n- Tom Okafor owns ledger-db."
    give(lone_gateway, {"heron.md": heron, "team.md": team})
    passages = ask(lone_gateway, "Who maintains what runs in Leeds?").result["passages"]
    assert [one["via"] for one in passages] == [None, "Heron"]


def test_a_dataset_that_cognee_fails_to_give_is_named_and_the_rest_answer(gateway, fake):
    gateway.add("Heron runs in Dublin.", "one")
    gateway.add("Heron runs in Leeds.", "two")
    fake.fail("graph", (500, {"detail": "No."}))
    reply = ask(gateway, "Where does Heron run?")
    (skipped,), (found,) = reply.evidence("datasets_skipped")["names"], reply.result["passages"]
    assert {skipped, found["dataset"]} == {"one", "two"}


def test_a_forgotten_text_is_not_quoted_and_its_words_are_unmatched(notes):
    for source in ("heron.md", "wren.md", "budget.md", "team.md"):
        assert ask(notes, NOTES[source]).result["passages"]
        asked = {"dataset": "notes", "source": source, "reason": "Old.", "dry_run": False}
        assert notes.post("/v1/graph/forget", **asked).code == "OK"
        assert source not in sources(ask(notes, NOTES[source]))
    assert ask(notes, "Dublin").result["unmatched"] == ["Dublin"]
    assert sources(ask(notes, "Leeds")) == ["hosting.md"]


def test_with_no_dataset_all_that_the_key_may_read_are_ranked_together(notes):
    give(notes, {"pay.md": "Heron costs ninety euros.", "misc.md": "Dublin is rainy."}, "secret")
    everything = ask(notes, "What does Heron cost?")
    assert [one["dataset"] for one in everything.result["passages"]] == ["secret", "notes"]
    key = notes.add_key("team", datasets=["notes"], read_only=True)
    scoped = ask(notes, "What does Heron cost?", key)
    assert (sources(scoped), scoped.result["unmatched"]) == (["heron.md"], ["cost"])
    assert ask(notes, "Heron", key, dataset="secret").status == 403


def test_conversations_and_memories_never_show(gateway):
    gateway.add("Heron runs in Dublin.")
    remember(gateway, "Zebulon maintains Heron.")
    gateway.post("/v1/graph/extract", user="ada", content="Zebulon owns Heron.")
    settled(gateway)
    reply = ask(gateway, "Does Zebulon maintain Heron?")
    assert "Zebulon" in reply.result["unmatched"]
    assert all(one["dataset"] == "notes" for one in reply.result["passages"])
    assert ask(gateway, "Heron", dataset=MEMORY_DATASET).status == 403


def test_cognees_items_come_with_their_ids_and_the_links_that_they_state(gateway):
    item = gateway.add("Priya Raman maintains Kestrel.", source="team.md").result["item"]
    gateway.add("Heron depends on Redis.", source="heron.md")
    reply = ask(gateway, "Who maintains Kestrel?", dataset="notes")
    (found,), (link,) = reply.result["passages"], reply.result["links"]
    assert (found["item_id"], found["source"]) == (item["id"], "team.md")
    assert (link["from"].lower(), link["relation"], link["passage"]) == (
        "priya raman",
        "maintains",
        0,
    )
    assert reply.evidence("ranking")["used"] == ["words", "cognee_search"]


@pytest.mark.parametrize("decision", ["block", "review"])
def test_a_question_that_the_gate_holds_is_not_sent_and_is_still_answered(gateway, fake, decision):
    gateway.add("Heron runs in Dublin.", source="heron.md")
    gateway.write_policy(f'[[rule]]\noperation = "search"\ndecision = "{decision}"\n')
    reply = ask(gateway, "Where does Heron run?")
    assert (sources(reply), reply.evidence("ranking")["words_only_because"]) == (
        ["heron.md"],
        "held",
    )
    assert reply.warns("words alone")
    assert not any(b"Heron run?" in call.body for call in fake.seen)


def test_an_unknown_dataset_is_refused_with_the_nearest(gateway):
    give(gateway, NOTES, "handbook")
    reply = ask(gateway, "Heron", dataset="handbok")
    assert (reply.code, reply.result["nearest"]) == ("MEMORY_NOT_FOUND", ["handbook"])


def test_with_cognee_down_and_no_text_here_it_says_so(lone_gateway):
    for fields in ({}, {"dataset": "notes"}):
        assert ask(lone_gateway, "Heron", **fields).code == "OUTSIDE_PROGRAM_MISSING"


@pytest.mark.parametrize(
    "question", ["?!", "the", "\U0001f600", "a " * 999, "' OR 1=1 --", "\u0301"]
)
def test_an_odd_question_is_answered(notes, question):
    assert ask(notes, question).code == "OK"


def test_a_blank_question_is_refused(notes):
    assert ask(notes, " ").code == "MEMORY_NO_QUERY"
