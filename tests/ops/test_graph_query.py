import pytest


@pytest.fixture
def ask(tools):
    tools.link("Ada", "owns", "auth service")
    tools.link("auth service", "depends_on", "token manager")
    tools.link("token manager", "references", "src/keys.py")
    tools.link("src/keys.py", "part_of", "A")
    tools.link("auth", "related_to", "A")
    return lambda query, **fields: tools.call("query", query=query, **fields).result


def names(result):
    return [entity["name"] for entity in result["entities"]]


def test_it_goes_either_way_to_the_depth_and_no_link_points_outside(ask):
    result = ask("Show me everything related to the Auth Service.")
    assert (result["matched_entities"], result["max_depth"]) == (["auth service"], 2)
    assert names(result) == ["auth service", "Ada", "token manager", "src/keys.py"]
    assert len(result["relationships"]) == 3
    assert names(ask("anything", entity_name="ada", max_depth=0)) == ["Ada"]


@pytest.mark.parametrize(
    ("question", "matched"),
    [
        ("Is Ada's team using (src/keys.py)?", ["Ada", "src/keys.py"]),
        ("Is a token-manager needed?", ["token manager"]),
        ("What does A use?", ["A"]),
        ("Who is the author?", []),
    ],
)
def test_entities_are_matched_as_whole_names(ask, question, matched):
    assert ask(question)["matched_entities"] == matched


@pytest.mark.parametrize("only", ["owns, Part of", ["owns", "part_of"]])
def test_a_filter_limits_the_links_followed(ask, only):
    assert names(ask("auth service", relationship_filter=only)) == ["auth service", "Ada"]


def test_a_filter_that_leaves_out_every_link_says_so(tools):
    tools.call("extract", content="The auth service calls Redis.")
    for only, warned in (("calls", True), ("references", False)):
        reply = tools.call("query", query="Redis", relationship_filter=only)
        assert any("left out every link" in warning for warning in reply["warnings"]) == warned


def test_no_match_gives_an_empty_result_with_suggestions(ask):
    result = ask("What is the tokn managr?")
    assert (result["entities"], result["suggestions"][0]) == ([], "token manager")


def test_a_hub_is_capped_heaviest_first_and_the_reply_says_so(tools):
    links = [
        {"from_entity": "hub", "relationship": "owns", "to_entity": f"rack {n}", "weight": n}
        for n in range(1, 151)
    ]
    tools.call("import", relationships=links)
    reply = tools.call("query", query="hub")
    assert reply.warns("capped") and reply.result["capped_hubs"] == ["hub"]
    assert (len(names(reply.result)), names(reply.result)[1]) == (101, "rack 150")
