import sqlite3
from contextlib import closing

from tests.support.talk import turn


def validate(gateway, headers=None, **fields):
    return gateway.post("/v1/validate", headers, **fields).result


def test_a_full_turn_has_no_errors_or_warnings(lone_gateway):
    fields = {"topics": ["tea"], "intent": "greeting", "sentiment": "neutral"}
    last = turn(lone_gateway, previous_interaction_id=turn(lone_gateway), **fields)
    result = validate(lone_gateway)
    assert (result["valid"], result["interaction_id"]) == (True, last)
    assert result["errors"] == result["warnings"] == []
    assert list(result["details"].values()) == [True] * 5


def test_what_is_optional_gives_warnings(lone_gateway):
    result = validate(lone_gateway, interaction_id=turn(lone_gateway, store_memory=True))
    assert result["valid"]
    assert not result["details"]["has_topics"]
    assert not result["details"]["linked_to_previous"]
    for word in ("topics", "previous", "intent", "sentiment", "not in Cognee (held)"):
        assert word in " ".join(result["warnings"])


def test_a_missing_turn_is_an_error(lone_gateway):
    for result in (validate(lone_gateway), validate(lone_gateway, interaction_id="unknown")):
        assert (result["valid"], len(result["errors"])) == (False, 1)
        assert not any(result["details"].values())


def test_details_are_read_from_the_store(lone_gateway, home):
    damaged = turn(lone_gateway)
    with closing(sqlite3.connect(home / "gateway.db")) as db:
        db.executescript("UPDATE interactions SET timestamp = 0; DELETE FROM users")
    result = validate(lone_gateway, interaction_id=damaged)
    assert (result["valid"], len(result["errors"])) == (False, 2)
    assert result["details"]["interaction_exists"]


def test_another_users_turn_is_missing(lone_gateway):
    mine, theirs = turn(lone_gateway), turn(lone_gateway, user="bob")
    assert validate(lone_gateway, user="ada")["interaction_id"] == mine
    assert not validate(lone_gateway, user="ada", interaction_id=theirs)["valid"]
    key = lone_gateway.add_key("agent", users=["ada"])
    assert validate(lone_gateway, key)["interaction_id"] == mine
    assert not any(validate(lone_gateway, key, interaction_id=theirs)["details"].values())
