from typing import Annotated

import pytest
from pydantic import AfterValidator, Field

from gateway.errors import Invalid
from gateway.inputs import Input, Many, parse_input
from gateway.ops.catalog import OPERATIONS


def bare_lists(schema, parent=None):
    if isinstance(schema, dict):
        if schema.get("type") == "list" and (parent or {}).get("type") != "function-wrap":
            yield schema
        for key, value in schema.items():
            if key not in ("serialization", "metadata", "json_schema_input_schema"):
                yield from bare_lists(value, schema)
    elif isinstance(schema, list | tuple):
        for value in schema:
            yield from bare_lists(value, parent)


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=list(OPERATIONS))
def test_every_list_of_an_input_stops_at_its_first_errors(operation):
    operation.input.model_rebuild()
    assert list(bare_lists(operation.input.__pydantic_core_schema__)) == []


def test_a_list_is_checked_only_up_to_its_first_errors_which_keep_their_places():
    seen = []

    def small(number):
        seen.append(number)
        if number >= 250:
            raise ValueError("is {too} large")
        return number

    class Numbers(Input):
        numbers: Many[Annotated[int, AfterValidator(small)]]

    with pytest.raises(Invalid) as caught:
        parse_input(Numbers, {"numbers": list(range(100_000))})
    assert caught.value.result["problems"][0] == {
        "field": "numbers.250",
        "problem": "is {too} large",
    }
    assert len(seen) < 1000


@pytest.mark.parametrize("place", ["top", "record"])
def test_of_very_many_unknown_fields_the_first_are_named(place):
    unknown = {f"k{n}": 1 for n in range(50_000)}
    fields = unknown if place == "top" else {"entities": [unknown | {"name": "Ada"}]}
    with pytest.raises(Invalid) as caught:
        parse_input(OPERATIONS["graph_import"].input, fields)
    problems = caught.value.result["problems"]
    assert problems[0]["field"].endswith("k0")
    assert {problem["problem"] for problem in problems} == {"no such field"}


@pytest.mark.parametrize("length", [0, 1001])
def test_a_list_is_held_to_its_bounds_as_a_whole(length):
    class Numbers(Input):
        numbers: Many[int] = Field(min_length=1, max_length=1000)

    assert len(parse_input(Numbers, {"numbers": [1] * 1000}).numbers) == 1000
    with pytest.raises(Invalid, match="numbers"):
        parse_input(Numbers, {"numbers": [1] * length})
