import json
import re
from pathlib import Path

import pytest
import schemathesis
from jsonschema import Draft202012Validator

from gateway.errors import refusals
from gateway.http.openapi import build
from gateway.http.openapi_refusals import RefusalResult
from gateway.ops.catalog import OPERATIONS
from tests.support.example_tour import tour

COMMITTED = Path(__file__).parents[2] / "openapi/openapi.json"
JSON = "application/json"


@pytest.fixture(scope="module")
def document():
    return build()


@pytest.fixture(scope="module")
def entries(document):
    return {e["operationId"]: e for path in document["paths"].values() for e in path.values()}


def faults(document, schema, value):
    validator = Draft202012Validator(schema | {"components": document["components"]})
    return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(value)]


def schemas_below(document, schema):
    """The schema and every one that it refers to."""
    found, waiting = {}, [schema]
    while waiting:
        for name in set(re.findall(r"schemas/(\w+)", json.dumps(waiting.pop()))) - found.keys():
            found[name] = document["components"]["schemas"][name]
            waiting.append(found[name])
    return found


def test_the_served_document_is_the_committed_one(lone_gateway):
    served = lone_gateway.http.get("/openapi.json")
    assert served.headers["G6-Trust"] == "gateway"
    is_current = served.json() == json.loads(COMMITTED.read_bytes())
    assert is_current, "run scripts/generate"


def test_it_is_valid_openapi_3_1(document):
    assert document["openapi"].startswith("3.1.")
    schemathesis.openapi.from_dict(document).validate()


def test_every_operation_is_there_under_its_id(entries):
    assert entries.keys() == {*OPERATIONS, "healthz"}
    assert [name for name, entry in entries.items() if not entry.get("description")] == []


def test_no_two_models_share_a_name(document):
    names = document["components"]["schemas"]
    assert [name for name in names if not re.fullmatch(r"[A-Z][A-Za-z]+", name)] == []


def test_fields_are_in_the_path_the_query_a_header_or_the_body(entries):
    def places(name):
        return {p["name"]: p["in"] for p in entries[name].get("parameters", ())}

    assert places("jobs_get") == {"id": "path", "limit": "query", "offset": "query"}
    assert places("add") == {"Idempotency-Key": "header"}
    assert places("jobs_cancel") == {"id": "path"}
    assert "requestBody" not in entries["jobs_cancel"]


def test_only_what_makes_a_job_answers_202(entries):
    assert {n for n, entry in entries.items() if "202" in entry["responses"]} == {
        "add",
        "files",
        "jobs_create",
        "sync",
    }


def test_every_refusal_code_is_under_its_status_with_a_valid_example(document, entries):
    for kind in refusals():
        name = entries["add"]["responses"][str(kind.status)]["$ref"].split("/")[-1]
        response = document["components"]["responses"][name]
        content = response["content"][JSON]
        assert kind.code in response["description"]
        assert faults(document, content["schema"], content["examples"][kind.code]["value"]) == []


def test_no_response_has_a_closed_set_of_values_or_fields(document, entries):
    used = schemas_below(
        document, [[e["responses"] for e in entries.values()], document["components"]["responses"]]
    )
    closed = re.compile(r'"(enum|const)":|"additionalProperties": false')
    assert {"Refusal", "SearchHit"} <= used.keys()
    assert [name for name, schema in used.items() if closed.search(json.dumps(schema))] == []


def test_every_example_fits_its_schema(document, entries):
    for name, entry in entries.items():
        answers = [r for status, r in entry["responses"].items() if status.startswith("2")]
        bodies = [entry["requestBody"]] if "requestBody" in entry else []
        examples = [one for part in bodies + answers for one in part["content"].values()]
        examples += [p for p in entry.get("parameters", ()) if p.get("required") or "example" in p]
        for part in examples:
            found = faults(document, part["schema"], part.get("example"))
            assert not found, f"{name}: {found}; try scripts/generate --record"


def test_every_example_request_succeeds_with_an_answer_that_fits(document, entries, gateway):
    for name, answers in tour(gateway).items():
        for status, answer in answers.items():
            schema = entries[name]["responses"][status]["content"][JSON]["schema"]
            assert faults(document, schema, answer) == [], name


def test_real_refusals_have_only_documented_fields(document, gateway, fake):
    fake.dataset("notes")
    replies = [
        gateway.post("/v1/add", dry_rn=False),
        gateway.get("/v1/datasets", dataset="ntes"),
        gateway.post("/v1/datasets/forget", dataset="notes", reason="Old.", dry_run=False),
    ]
    fake.fail("datasets", (500, {"detail": "Broken"}))
    replies.append(gateway.get("/v1/datasets"))

    assert [reply.status for reply in replies] == [422, 404, 403, 502]
    for reply in replies:
        assert faults(document, {"$ref": "#/components/schemas/Refusal"}, reply) == []
        assert set() < reply.result.keys() <= RefusalResult.model_fields.keys()
