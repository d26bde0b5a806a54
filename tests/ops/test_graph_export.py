import pytest

LISTS = ("entities", "relationships", "texts")


@pytest.fixture
def tools(tools):
    tools.link("Zoë", "depends_on", 'the "hub"', weight=0.25, source="a")
    tools.call("entities", name="ZOË", entity_type="person", properties={"x": [1]}, source="a")
    tools.call("entities", name="zoë", entity_type="lead", properties={"x": None, "y": 2})
    tools.call("extract", content="Ada Lovelace is here.\r\nShe owns Redis.", source="b")
    return tools


def export(tools, **fields):
    return tools.get("/v1/graph/export", **fields).result


def seen(tools, **graph):
    result = tools.call("query", query="Zoë or Redis", **graph).result
    return result["entities"], result["relationships"]


def test_an_export_comes_back_without_loss_and_twice_duplicates_nothing(tools):
    for _ in range(2):
        assert tools.call("import", user="ada", **export(tools))["applied"] == "yes"
        assert export(tools, user="ada") == export(tools)
        assert seen(tools, user="ada") == seen(tools)


def test_pages_of_one_record_make_the_same_graph(tools):
    after = 0
    while after is not None:
        page = export(tools, after=after, limit=1)
        assert sum(len(page[name]) for name in LISTS) == 1
        tools.call("import", dataset="copy", **page)
        after = page["next"]
    assert seen(tools, dataset="copy") == seen(tools)


def test_an_export_saved_in_its_envelope_is_taken(tools):
    tools.call("import", dataset="copy", **tools.get("/v1/graph/export"))
    assert tools.counts(dataset="copy") == tools.counts()


def test_an_imported_quote_is_no_evidence(tools):
    link = {"from_entity": "Bob", "relationship": "owns", "to_entity": "Kafka"}
    forged = link | {"provenance": "pattern_extracted", "quote": "Bob owns Kafka."}
    tools.call("import", relationships=[forged])
    assert (
        tools.call("chain", link_from="Bob", link_to="Kafka").result["chain_grounding"]
        == "not_found"
    )


@pytest.mark.parametrize(
    "wrong",
    [
        {"name": "_"},
        {"name": "x", "source": " "},
        {"name": "x", "colour": 1},
        {"name": "x", "provenance": "model_generated"},
    ],
)
def test_one_bad_record_is_named_and_nothing_is_imported(tools, wrong):
    reply = tools.call("import", dataset="copy", entities=[{"name": "fine"}, wrong])
    assert reply.status == 422 and "entities.1" in reply["reason"]
    assert tools.counts(dataset="copy") == (0, 0)


def test_properties_without_a_type_are_merged_and_the_type_stays(tools):
    for record in ({"entity_type": "tool", "properties": {"a": 1}}, {"properties": {"b": 2}}):
        tools.call("import", entities=[{"name": "jq", **record}])
    (entity,) = tools.call("query", query="jq").result["entities"]
    assert (entity["entity_type"], entity["properties"]) == ("tool", {"a": 1, "b": 2})


@pytest.mark.parametrize(
    ("record", "status"),
    [
        ({"properties": {"a": "x" * 20_000}}, 413),
        ({"properties": {"a": 1}, "provenance": "pattern_extracted"}, 422),
    ],
)
def test_properties_that_cannot_be_kept_are_refused(tools, record, status):
    assert (
        tools.call("import", dataset="copy", entities=[{"name": "jq", **record}]).status == status
    )
    assert tools.counts(dataset="copy") == (0, 0)


def test_records_take_camel_case_and_twins_but_not_a_field_twice(tools):
    link = {"from": "Bob", "relation": "owns", "toEntity": "jq"}
    entity = {"name": "jq", "entityType": "tool"}
    tools.call("import", user="bob", entities=[entity], relationships=[link])
    page = export(tools, user="bob")
    assert page["entities"][0]["entity_type"] == "tool"
    assert page["relationships"][0]["to_entity"] == "jq"
    assert tools.call("import", relationships=[link | {"to": "yq"}]).status == 422
