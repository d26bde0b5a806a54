"""A tool's arguments as hosts send them, made into what a route would have been sent."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field
from pydantic_core import from_json, to_json

from gateway.errors import Invalid, TooLarge
from gateway.inputs import MAX_BODY_BYTES, Input, Label, check_nesting, parse_input
from gateway.mcp.tool import Schema, Tool
from gateway.settings import SMALLEST_MCP_REPLY

Arguments = Mapping[str, object]

_JSON_TYPES: dict[type, str] = {list: "array", dict: "object"}


class Delivery(Input):
    """How the caller wants the reply."""

    cursor: Label | None = None
    max_reply_characters: int | None = Field(default=None, ge=SMALLEST_MCP_REPLY)


def read_delivery(arguments: Arguments) -> Delivery:
    """Some models fill every optional string with "", which is no cursor."""
    given = {n: value for n, value in arguments.items() if n in Delivery.spellings and value != ""}
    return parse_input(Delivery, given)


def read_request(tool: Tool, arguments: Arguments) -> Any:
    _check(arguments)
    model, schema = tool.operation.input, tool.accepted
    fields = {
        name: _decoded(value, schema["properties"].get(model.spellings.get(name), {}), schema)
        for name, value in arguments.items()
        if name not in Delivery.spellings
    }
    check_nesting(fields)
    return parse_input(model, fields)


def _check(arguments: Arguments) -> None:
    """The SDK's parser lets through what a route's refuses, and stdio has no limit on size."""
    check_nesting(arguments)
    try:
        written = to_json(arguments)
        from_json(written, allow_inf_nan=False)
    except ValueError:
        raise Invalid("The arguments hold a lone surrogate, NaN or an infinity.") from None
    if len(written) > MAX_BODY_BYTES:
        raise TooLarge("The arguments are over the limit of 10 MB; split them into several calls.")


def _decoded(value: object, field: Schema, root: Schema) -> object:
    """Some hosts send a list or an object as a JSON string. Where a string is taken, it is one."""
    choices = {
        (choice := _followed(one, root)).get("type"): choice for one in field.get("anyOf", [field])
    }
    if isinstance(value, str) and choices.keys() <= {*_JSON_TYPES.values(), "null"}:
        try:
            parsed = from_json(value, allow_inf_nan=False)
        except ValueError:
            return value  # the input's own check names the field
        value = parsed if _JSON_TYPES.get(type(parsed)) in choices else value
    if isinstance(value, list) and (entry := choices.get("array", {}).get("items")):
        return [_decoded(one, entry, root) for one in value]
    if isinstance(value, dict) and (fields := choices.get("object", {}).get("properties")):
        return {name: _decoded(one, fields.get(name, {}), root) for name, one in value.items()}
    return value


def _followed(field: Schema, root: Schema) -> Schema:
    return root["$defs"][field["$ref"].rpartition("/")[2]] if "$ref" in field else field
