import json
from base64 import encodebytes

import pytest

from gateway.errors import Invalid
from gateway.mcp.arguments import read_delivery, read_request
from gateway.mcp.offer import read_offer


def read(tool, **arguments):
    return read_request(read_offer(tool)[tool], arguments)


def test_a_list_may_be_a_json_string_and_a_text_stays_a_text():
    request = read("memories_create", user="ada", content='["a"]', tags='["a", "[1]"]')
    assert (request.content, request.tags) == ('["a"]', ["a", "[1]"])


def test_an_object_may_be_a_json_string_at_any_level_that_takes_one():
    properties = {"ports": "[80]"}
    entity = {"name": "Redis", "entity_type": "tool", "properties": json.dumps(properties)}
    assert read("graph_entities", **entity).properties == properties
    for entities in ([entity], [json.dumps(entity)], json.dumps([entity])):
        assert read("graph_import", entities=entities).entities[0]["properties"] == properties


@pytest.mark.parametrize("tags", ["a", '["a"', '"a"', '{"a": 1}', "null", "[NaN]", "[" * 5000])
def test_any_other_string_is_refused_by_its_fields_name(tags):
    with pytest.raises(Invalid, match="`tags`: Input should be a valid list"):
        read("memories_create", user="ada", content="A fact.", tags=tags)


def test_what_was_decoded_is_held_to_the_limit_on_nesting():
    deep = '{"a":' * 70 + "1" + "}" * 70
    with pytest.raises(Invalid, match="nested"):
        read("graph_entities", name="Redis", entity_type="tool", properties=deep)


def test_an_empty_cursor_is_none():
    assert read_delivery({"cursor": "", "query": "x"}).cursor is None


def test_a_files_base64_may_be_in_lines_and_a_path_is_refused():
    content = b"Ada owns Atlas. " * 20
    lines = encodebytes(content).decode()
    for file in (lines, lines.replace("\n", "\r\n")):
        assert read("files", file=file).file == content
    for file in ("/tmp/report.pdf", "Ada owns Atlas", "café"):
        with pytest.raises(Invalid, match="not its path"):
            read("files", file=file)
