"""Tidies the schemas that pydantic writes, so that generated clients read well."""

import json
import re
from collections.abc import Iterator
from typing import Any

from gateway.envelope import one_of

Json = dict[str, Any]

_REFERENCE = re.compile(r'"#/components/schemas/([^"]+)"')
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")


def reference(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def enveloped(result: Json) -> Json:
    """The envelope's other fields are written once, and shared."""
    own = {"type": "object", "properties": {"result": result}, "required": ["result"]}
    return {"allOf": [reference("Envelope"), own]}


def never_null(schema: Json) -> Json:
    """A parameter is given or left out; a query string has no null."""
    options = [option for option in schema.get("anyOf", ()) if option != {"type": "null"}]
    return options[0] if len(options) == 1 else schema


def tidy(schema: Json) -> Json:
    for part in _parts(schema):
        part.pop("title", None)  # it only repeats the field's name, and generators prefer it
        for bound in _BOUNDS:
            if part.get("type") == "integer" and bound in part:
                part[bound] = int(part[bound])
    return schema


def leave_open(schema: Json) -> None:
    """A response may gain fields and values, even where the same model is strict as an input."""
    for part in _parts(schema):
        if part.get("additionalProperties") is False:
            del part["additionalProperties"]
        if part.get("type") == "string" and part.keys() & {"enum", "const"}:
            values = part.pop("enum", None) or [part.pop("const")]
            part["description"] = one_of(*values, about=part.get("description", "")).description


def readable_names(document: Json) -> Json:
    """pydantic calls a model that goes both ways `Name-Input` and `Name-Output`."""
    written = re.sub(r'(\w)-Input"', r'\1Input"', json.dumps(document))
    renamed: Json = json.loads(re.sub(r'(\w)-Output"', r'\1"', written))
    return renamed


def in_use(schemas: Json, users: object) -> Json:
    """The schemas that `users` refer to, directly or not, by name."""
    used: Json = {}
    waiting = [users]
    while waiting:
        for name in set(_REFERENCE.findall(json.dumps(waiting.pop()))) - used.keys():
            used[name] = schemas[name]
            waiting.append(schemas[name])
    return dict(sorted(used.items()))


def _parts(schema: object) -> Iterator[Json]:
    if not isinstance(schema, dict):
        return
    yield schema
    for child in (
        *schema.get("properties", {}).values(),
        *(option for key in ("anyOf", "allOf", "oneOf") for option in schema.get(key, ())),
        *(schema.get(key) for key in ("items", "additionalProperties")),
    ):
        yield from _parts(child)
