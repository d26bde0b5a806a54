from gateway.cli.query import Kind
from gateway.text.relation_kinds import KINDS
from tests.cli.test_terminal import CONTROLS, NASTY


def declare(gateway, start, relation, end, **fields):
    ends = {"from_entity": start, "to_entity": end}
    gateway.post("/v1/graph/relationships", relationship=relation, **ends, **fields)


def test_dependents_are_a_tree_with_the_sentence_behind_each_link(g6, gateway):
    gateway.post("/v1/graph/extract", content="Billing depends on Redis.", source="team.md")
    declare(gateway, "Billing", "used_by", "Shop")
    declare(gateway, "Mailer", "calls", "Redis")
    result = g6("query", "What breaks if Redis goes down?")
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        "Redis",
        "├─ Billing",
        "│  │ Billing depends on Redis",
        "│  │   “Billing depends on Redis.”",
        "│  │   stated in team.md (extracted by rule)",
        "│  └─ Shop",
        "│       Billing used by Shop",
        "│         not found: no stored passage names both (declared by a caller)",
        "└─ Mailer",
        "     Mailer calls Redis",
        "       not found: no stored passage names both (declared by a caller)",
        "",
        "3 links. Followed dependency links inwards, to a depth of 2.",
    ]


def test_each_link_of_a_circle_is_shown_once(g6, gateway):
    for start, end in ("ab", "bc", "ca", "bb"):
        declare(gateway, start, "calls", end)
    for direction in ("in", "out", "both"):
        shown = g6("query", "b", "--direction", direction, "--max-depth", 5).stdout
        assert shown.count(" calls ") == 4


def test_the_options_reach_the_route(g6, gateway):
    declare(gateway, "Ada", "owns", "Redis")
    options = "--kind", "cause", "--kind", "ownership", "--direction", "in", "--max-depth", 1
    found = g6("query", "Redis", *options, "--json").json["result"]
    assert (found["kinds"], found["direction"]) == (["cause", "ownership"], "in")
    assert tuple(Kind) == KINDS
    assert g6("query", "Redis", "--kind", "owner").exit_code == 2
    assert "--max-depth" in g6("query", "Redis", "--max-depth", 999).stderr


def test_no_link_no_entity_and_no_dataset_each_exit_3_and_say_why(g6, gateway):
    declare(gateway, "Ada", "owns", "Redis", dataset="notes")
    for arguments, why in [
        (("What depends on Redis?", "-d", "notes"), "none of that kind"),
        (("What depends on Reddis?", "-d", "notes"), "Nearest: Redis"),
        (("What depends on Redis?",), "--dataset: notes"),
    ]:
        result, as_json = g6("query", *arguments), g6("query", *arguments, "--json")
        assert result.exit_code == as_json.exit_code == 3
        assert why in result.stderr
        assert as_json.json["result"]["relationships"] == []


def test_an_entity_that_only_a_missing_cognee_could_have_exits_5(command_for, lone_gateway):
    assert command_for(lone_gateway)("query", "Redis").exit_code == 5


def test_stored_names_stay_text(g6, gateway):
    declare(gateway, f"Ada {NASTY}", "owns", "Redis")
    shown = g6("query", "Who owns Redis?").stdout
    assert "Ada" in shown and not CONTROLS.search(shown)
