"""A client that was generated from the released OpenAPI document finds all that it knows."""

import json
import re
from pathlib import Path

import pytest

RELEASED = Path(__file__).parent / "fixture" / "openapi.json"
UNIONS = ("anyOf", "oneOf", "allOf")
# An answer's enum may grow, so its values are listed in its description.
OPEN_ENUM = re.compile(r"One of (.*); more may be added")


def enum_values(schema):
    if listed := OPEN_ENUM.search(schema.get("description", "")):
        return re.findall(r"`([^`]+)`", listed[1])
    return [schema["const"]] if "const" in schema else schema.get("enum", [])


def schema_facts(where, schema):
    """Each (place, kind, value) that a client may rely on."""
    if not isinstance(schema, dict):
        return
    for kind in ("$ref", "type"):
        if kind in schema:
            yield where, kind, str(schema[kind])
    for value in enum_values(schema):
        yield where, "enum value", json.dumps(value)
    for name in schema.get("required", []):
        yield where, "requires", name
    for name, inner in schema.get("properties", {}).items():
        yield where, "property", name
        yield from schema_facts(f"{where}.{name}", inner)
    for inner in (member for union in UNIONS for member in schema.get(union, [])):
        yield from schema_facts(where, inner)
    for kind in ("items", "additionalProperties"):
        yield from schema_facts(f"{where}[]", schema.get(kind))


def content_facts(where, message):
    for media_type, content in message.get("content", {}).items():
        yield where, "media type", media_type
        yield from schema_facts(where, content.get("schema"))


def operation_facts(where, operation):
    yield where, "operation id", operation["operationId"]
    for parameter in operation.get("parameters", []):
        name = f"{parameter['name']} in {parameter['in']}"
        yield where, "parameter", name
        yield from schema_facts(f"{where} {name}", parameter["schema"])
        if parameter.get("required"):
            yield where, "requires", name
    body = operation.get("requestBody", {})
    yield from content_facts(f"{where} body", body)
    if body.get("required"):
        yield where, "requires", "a body"
    for status, response in operation["responses"].items():
        yield where, "status", status
        yield from content_facts(f"{where} {status}", response)
        for header in response.get("headers", {}):
            yield f"{where} {status}", "header", header


def facts(document):
    found = set()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            found.update(operation_facts(f"{method.upper()} {path}", operation))
    for name, schema in document["components"]["schemas"].items():
        found.add((name, "schema", name))
        found.update(schema_facts(name, schema))
    return found


def gone(released, today):
    return sorted(fact for fact in facts(released) - facts(today) if fact[1] != "requires")


def newly_required(released, today):
    """What is new as a whole, such as a route or a schema, may require what it likes."""
    before = facts(released)
    places = {where for where, _, _ in before}
    return sorted(f for f in facts(today) - before if f[1] == "requires" and f[0] in places)


@pytest.fixture
def released():
    return json.loads(RELEASED.read_bytes())


def test_nothing_released_has_gone_and_nothing_is_newly_required(released, lone_gateway):
    today = lone_gateway.http.get("/openapi.json").json()
    assert gone(released, today) == []
    assert newly_required(released, today) == []


@pytest.mark.parametrize(
    "place",
    [
        ("paths", "/v1/think"),
        ("paths", "/v1/jobs", "get"),
        ("paths", "/v1/audit", "get", "parameters", 0),
        ("components", "schemas", "Refusal"),
        ("components", "schemas", "AddInput", "properties", "source"),
        ("components", "schemas", "GraphVisualizeInput", "properties", "format", "enum", 0),
        ("components", "schemas", "Job", "properties", "state", "description"),
    ],
)
def test_the_comparison_notices_a_removal(released, place):
    parent = changed = json.loads(RELEASED.read_bytes())
    for step in place[:-1]:
        parent = parent[step]
    del parent[place[-1]]
    assert gone(released, changed)
    assert not gone(changed, released)


def test_the_comparison_notices_a_new_requirement(released):
    changed = json.loads(RELEASED.read_bytes())
    changed["components"]["schemas"]["AddInput"]["required"].append("source")
    changed["paths"]["/v1/audit"]["get"]["parameters"][0]["required"] = True
    assert newly_required(released, changed) == [
        ("AddInput", "requires", "source"),
        ("GET /v1/audit", "requires", "dataset in query"),
    ]
