import pytest

LINKS = """billing-api reads_data_from ledger-db; ledger-db used_by reports; shop calls billing-api;
    kiosk depends_on shop; ledger-db runs_in leeds-dc; leeds-dc owned_by facilities;
    ledger-db owned_by payments; Ada manages payments; outage caused_by ledger-db;
    reports related_to wiki; reports calls billing-api"""


@pytest.fixture
def ask(tools):
    names = ("from_entity", "relationship", "to_entity")
    links = [dict(zip(names, link.split(), strict=True)) for link in LINKS.split(";")]
    tools.call("import", relationships=links)
    return lambda query, **fields: tools.call("query", query=query, **fields)


def reached(reply):
    return {entity["name"]: entity["depth"] for entity in reply.result["entities"][1:]}


def test_dependents_are_followed_inwards_to_the_depth_and_the_reply_says_what_it_used(ask):
    reply = ask("What depends on ledger-db?")
    assert reached(reply) == {"billing-api": 1, "reports": 1, "shop": 2}
    used = [reply.result[name] for name in ("kinds", "direction", "from_question")]
    assert used == [["dependency"], "in", ["kinds", "direction"]]
    assert "dependency links inwards" in reply["reason"] and reply.warns("raise `max_depth`")
    deeper = ask("What breaks if ledger-db goes down?", max_depth=3)
    assert reached(deeper)["kiosk"] == 3 and not deeper.warns("raise `max_depth`")


def test_only_followed_links_are_given_each_with_its_kind(ask):
    links = ask("What directly depends on ledger-db?").result["relationships"]
    assert [(x["relationship"], x["kind"], x["inverse"]) for x in links] == [
        ("reads_data_from", "dependency", False),
        ("used_by", "dependency", True),
    ]


@pytest.mark.parametrize(
    ("question", "fields", "names"),
    [
        ("Who owns ledger-db?", {}, ["payments"]),
        ("Who owns ledger-db?", {"max_depth": 2}, ["payments", "Ada"]),
        ("Who does ledger-db belong to?", {}, ["payments"]),
        ("What does the Ledger DB depend on?", {}, ["leeds-dc"]),
        ("What caused the outage?", {}, ["ledger-db"]),
        ("What depends on shop in production?", {}, ["kiosk"]),
        (
            "Who owns it?",
            {"entity_name": "leeds-dc", "kinds": ["ownership"], "max_depth": 1},
            ["facilities"],
        ),
        ("ledger-db", {"kinds": ["cause", "ownership"], "direction": "out"}, ["outage"]),
        ("shop", {"direction": "in"}, ["kiosk"]),
        ("What depends on ledger-db?", {"direction": "out"}, ["leeds-dc"]),
        ("What depends on ledger-db?", {"kinds": ["cause"]}, ["outage"]),
        ("What depends on leeds-dc?", {"relationship_filter": "owned_by"}, ["facilities"]),
    ],
)
def test_the_question_decides_only_what_the_fields_leave_open(ask, question, fields, names):
    assert list(reached(ask(question, **fields))) == names


def test_several_entities_may_be_asked_about(ask):
    result = ask("Who owns ledger-db and leeds-dc?").result
    assert [link["to"] for link in result["relationships"]] == ["payments", "facilities"]


def test_an_unclear_question_or_both_and_no_kinds_gives_everything(ask):
    everything = reached(ask("ledger-db"))
    assert "wiki" in everything
    assert reached(ask("Who owns ledger-db?", direction="both", kinds=[])) == everything
    assert reached(ask("Who owns the thing that needs ledger-db?")) == everything


@pytest.mark.parametrize(
    ("question", "fields"),
    [
        ("What does shop depend on?", {"entity_name": "shop"}),
        ("Who owns it?", {"entity_name": "shop"}),
        ("What depends on shop?", {"relationship_filter": '["calls", "depends_on"]'}),
        ("What affects shop?", {}),
        ("What could break shop?", {}),
    ],
)
def test_a_start_a_filter_or_a_vague_verb_leaves_the_answer_unnarrowed(ask, question, fields):
    reply = ask(question, **fields)
    assert reply.result["from_question"] == []
    assert reply.result["relationships"] == ask("shop", **fields).result["relationships"]
    assert {"kiosk", "billing-api"} <= set(reached(reply))


def test_no_link_of_that_kind_points_to_all_links_and_to_ask(ask):
    reply = ask("Who owns shop?")
    assert reached(reply) == {} and reply.warns("`ask`")
    assert reply.warns("read from the question") and reply.warns('`"kinds": []`')


@pytest.mark.parametrize("fields", [{"kinds": ["dependencies"]}, {"direction": "up"}])
def test_an_unknown_kind_or_direction_is_refused_with_the_known_ones(ask, fields):
    reply = ask("shop", **fields)
    assert reply.status == 422
    assert "'dependency'" in reply["reason"] or "'both'" in reply["reason"]


def test_each_link_has_its_quote_and_a_denied_one_is_not_followed(gateway, fake):
    stated = ["Checkout reads data from Postgres.", "The Storefront calls Checkout."]
    for text in stated:
        fake.dataset("main").put(text, links=[])
    denial = "Reporting no longer uses Postgres."
    fake.dataset("main").put(denial, links=[("Reporting", "uses", "Postgres")])
    reply = gateway.post("/v1/graph/query", query="What depends on Postgres?")
    assert [link["grounding"]["quote"] for link in reply.result["relationships"]] == stated
    assert reply.warns("denies")


def test_a_person_owns_what_they_run_and_a_host_is_depended_on(tools):
    tools.call("entities", name="Ada", entity_type="person")
    for runner in ("Ada", "platform team", "web-1"):
        tools.link(runner, "runs", "nginx")
    links = tools.call("query", query="nginx").result["relationships"]
    assert [link["kind"] for link in links] == ["ownership", "ownership", "dependency"]


def test_only_the_limit_caps_the_dependents_of_a_hub(tools):
    links = [
        {"from_entity": f"app{n}", "relationship": "calls", "to_entity": "db"} for n in range(250)
    ]
    tools.call("import", relationships=links)
    assert tools.call("query", query="What calls db?").warns("raise `limit`")
    assert len(reached(tools.call("query", query="What calls db?", limit=300))) == 250


def test_a_reporting_line_is_not_ownership(tools):
    tools.call(
        "extract",
        content="Tom Okafor reports to Mei Lin. Mei Lin manages Priya Nair. Mei Lin owns Heron. "
        "Tom Okafor owns ledger-db. Priya Nair maintains Kite.",
    )

    def names(question, **fields):
        return list(reached(tools.call("query", query=question, **fields)))

    assert names("What does Mei Lin own?") == ["Heron"]
    assert names("Who owns ledger-db?", max_depth=2) == ["Tom Okafor"]
    assert names("Who owns Kite?", max_depth=2) == ["Priya Nair"]
    assert "Mei Lin" in names("Who manages Priya Nair?")
    assert "Tom Okafor" in names("Who reports to Mei Lin?")
