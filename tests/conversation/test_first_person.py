from tests.support import talk


def post(gateway, route, **fields):
    return gateway.post(f"/v1/{route}", user="ada", **fields)


def test_i_is_the_user_in_what_is_declared_checked_and_forgotten(gateway):
    talk.turn(gateway, "I work at Initech.")
    claim = {"from": "I", "relation": "works at", "to": "Initech"}
    assert post(gateway, "check", **claim).result["grounding"]["status"] == "stated"

    link = {"from_entity": "Bob", "relationship": "knows", "to_entity": "me"}
    assert post(gateway, "graph/relationships", **link).result["to"] == "ada"
    assert post(gateway, "graph/entities", name="I", entity_type="person").result["name"] == "ada"
    chain = post(gateway, "graph/chain", link_from="Bob", link_to="Initech").result["chain"]
    assert [step["relation"] for step in chain] == ["knows", "works_at"]

    gone = post(gateway, "graph/forget", **link, reason="Wrong.", dry_run=False)
    assert gone.result["receipt"]["relationships"] == 1


def test_in_a_dataset_i_is_a_name_like_any_other(gateway):
    reply = gateway.post("/v1/graph/entities", name="I", entity_type="concept")
    assert reply.result["name"] == "I"
