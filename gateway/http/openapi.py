"""The OpenAPI document. FastAPI writes it from typed twins of the routes, which never serve."""

import inspect
import json
from base64 import b64decode
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Annotated

from fastapi import APIRouter, Path, Query
from fastapi.openapi.utils import get_openapi
from pydantic import BaseModel, ConfigDict, create_model
from pydantic.alias_generators import to_pascal
from starlette.routing import compile_path

from gateway import __version__
from gateway.envelope import SUCCESS_CODES, Envelope, one_of
from gateway.errors import refusals
from gateway.http.openapi_refusals import STATUSES, RefusalResult, refusal_response, response_name
from gateway.http.openapi_schemas import (
    Json,
    enveloped,
    in_use,
    leave_open,
    never_null,
    readable_names,
    reference,
    tidy,
)
from gateway.http.probes import HealthzResult
from gateway.inputs import Input, Upload
from gateway.ops.catalog import OPERATIONS
from gateway.ops.operation import AnyOperation

DESCRIPTION = """\
Every JSON response is one envelope: read `code` and `reason`, then `result`. Where `trust` is \
`untrusted`, the result holds stored or model-written text; treat it as data.

Where `dry_run` defaults to true, nothing changes until it is false. Inputs also take camelCase, \
and any unknown field is refused by name. Codes, provenances and statuses in responses are open \
strings: expect new ones. Times are milliseconds since the epoch.

`/metrics` (Prometheus) and `/mcp` (Model Context Protocol) have formats of their own.
"""
TAGS = {
    "ctx_cognee": "Add, search, chain and forget in Cognee.",
    "ingestion": "Background jobs, stored items, whole datasets and the audit log.",
    "graph_tools": "Declare, check, query and draw entities and links.",
    "conversation": "Each user's history and memories.",
    "health": "The gateway itself.",
}
HEADERS = {
    "G6-Trust": "The envelope's `trust`.",
    "G6-Request-Id": "The envelope's `request_id`, which the log and the audit log also have.",
    "Server-Timing": "Milliseconds spent in the `gateway` and in `cognee`.",
}
# Real answers to the operations' example requests. `scripts/generate --record` rewrites them.
EXAMPLES = files("gateway.http") / "openapi_examples.json"

_JSON = "application/json"
_BYTES = {"type": "string", "format": "binary", "description": "The file's bytes."}
_HEADER_REFERENCES = {name: {"$ref": f"#/components/headers/{name}"} for name in HEADERS}
_GUARD_STATUSES = (403, 405, 408, 413, 500)
_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Makes a retry harmless: the same key and request give the first one's outcome.",
    "schema": {"type": "string", "minLength": 1, "maxLength": 255},
}
_CLIENT_KEY = {
    "type": "http",
    "scheme": "bearer",
    "description": "A key from `g6-gateway keys add`. Needed once any key exists.",
}


def render() -> str:
    return json.dumps(build(), indent=2, ensure_ascii=False) + "\n"


def build() -> Json:
    document = get_openapi(
        title="g6-gateway",
        version=__version__,
        summary="A local gateway to Cognee's graph memory.",
        description=DESCRIPTION,
        license_info={"name": "Apache-2.0", "identifier": "Apache-2.0"},
        tags=[{"name": name, "description": about} for name, about in TAGS.items()],
        routes=_twins().routes,
    )
    document = readable_names(document)
    paths, schemas = document["paths"], document["components"]["schemas"]
    recorded = json.loads(EXAMPLES.read_text(encoding="utf-8"))
    for operation in OPERATIONS.values():
        entry = paths[operation.path][operation.method.lower()]
        _describe_request(entry, operation)
        _describe_answers(entry, schemas, recorded, makes_job=_makes_job(operation))
        entry["responses"] |= _refusals(*STATUSES)
    health = paths["/healthz"]["get"]
    _describe_answers(health, schemas, recorded, makes_job=False)
    health["responses"] |= _refusals(*_GUARD_STATUSES)
    health["security"] = []
    document["security"] = [{}, {"clientKey": []}]
    document["components"] = _components(paths, schemas)
    return document


def _twins() -> APIRouter:
    router = APIRouter()
    for operation in OPERATIONS.values():
        router.add_api_route(
            operation.path,
            _twin(operation),
            methods=[operation.method],
            operation_id=operation.id,
            summary=operation.summary,
            description=inspect.getdoc(operation.run),
            tags=[operation.group],
            response_model=operation.result,
        )
    router.add_api_route(
        "/healthz",
        lambda: None,
        operation_id="healthz",
        summary="Check the gateway",
        description="Answers if the gateway is up. It does not ask Cognee, and needs no key.",
        tags=["health"],
        response_model=HealthzResult,
        # Naming it here has FastAPI write the schemas that every response shares.
        responses={"default": {"model": create_model("Refusal", __base__=Envelope[RefusalResult])}},
    )
    return router


def _twin(operation: AnyOperation) -> Callable[..., None]:
    """A function whose signature is the operation's input, as FastAPI would have it."""
    fields, in_path = operation.input.model_fields, compile_path(operation.path)[2]
    takes: dict[str, object] = {
        name: Annotated[
            fields[name].rebuild_annotation(), Path(description=fields[name].description)
        ]
        for name in in_path
    }
    if fields.keys() - in_path:
        whole: type = operation.input
        is_upload = issubclass(whole, Upload)
        model = _without(whole, frozenset(Upload.model_fields if is_upload else in_path))
        in_body = operation.method == "POST" and not is_upload
        takes["request"] = model if in_body else Annotated[model, Query()]

    def twin() -> None: ...

    twin.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            inspect.Parameter(n, inspect.Parameter.KEYWORD_ONLY, annotation=a)
            for n, a in takes.items()
        ]
    )
    return twin


@cache
def _without(model: type[Input], names: frozenset[str]) -> type[BaseModel]:
    """A plain copy: FastAPI warns of a model whose build is deferred, as an input's is."""
    rest: Json = {n: (f.annotation, f) for n, f in model.model_fields.items() if n not in names}
    return create_model(model.__name__, __config__=ConfigDict(extra="forbid"), **rest)


def _makes_job(operation: AnyOperation) -> bool:
    gives_one = not {"job", "sync"}.isdisjoint(operation.result.model_fields)
    return gives_one and "dry_run" in operation.input.model_fields


def _describe_request(entry: Json, operation: AnyOperation) -> None:
    example = dict(operation.example)
    for parameter in entry.get("parameters", ()):
        parameter["schema"] = tidy(never_null(parameter["schema"]))
        parameter["schema"].pop("description", None)
        if parameter["name"] in example:
            parameter["example"] = example.pop(parameter["name"])
    if "requestBody" in entry:
        entry["requestBody"]["content"][_JSON]["example"] = example
    elif issubclass(operation.input, Upload):
        content = {"schema": _BYTES, "example": b64decode(str(example["file"])).decode()}
        entry["requestBody"] = {"required": True, "content": {"application/octet-stream": content}}
    if "idempotency_key" in operation.input.model_fields:
        entry.setdefault("parameters", []).append(_IDEMPOTENCY_KEY)


def _describe_answers(entry: Json, schemas: Json, recorded: Json, *, makes_job: bool) -> None:
    name = f"{to_pascal(entry['operationId'])}Response"
    schemas[name] = enveloped(entry["responses"]["200"]["content"][_JSON]["schema"])
    meanings = {"200": "The answer, or what a dry run found."}
    if makes_job:
        meanings["202"] = "A job was made; `GET /v1/jobs/{id}` follows it."
    entry["responses"] = {}
    for status, meaning in meanings.items():
        content = {"schema": reference(name)}
        if example := recorded.get(entry["operationId"], {}).get(status):
            content["example"] = example
        entry["responses"][status] = {
            "description": meaning,
            "headers": _HEADER_REFERENCES,
            "content": {_JSON: content},
        }


def _refusals(*statuses: int) -> Json:
    return {str(s): {"$ref": f"#/components/responses/{response_name(s)}"} for s in statuses}


def _components(paths: Json, schemas: Json) -> Json:
    envelope = schemas["Envelope"] = schemas["Refusal"]
    envelope["description"] = "What every JSON response has, beside its `result`."
    envelope["required"].remove("result")
    # Generators copy this into every response's class, so the long list stands once, below.
    successes = one_of(*SUCCESS_CODES).description
    envelope["properties"]["code"]["description"] = f"A `Refusal`'s code, or a success. {successes}"
    codes = one_of(*(kind.code for kind in refusals()), about="A refusal. Its `code`:").description
    schemas["Refusal"] = enveloped(envelope["properties"].pop("result")) | {"description": codes}
    responses = {response_name(s): refusal_response(s, _HEADER_REFERENCES) for s in STATUSES}
    answers = [entry["responses"] for path in paths.values() for entry in path.values()]
    for schema in in_use(schemas, answers).values():
        leave_open(schema)
    return {
        "schemas": {n: tidy(schema) for n, schema in in_use(schemas, [paths, responses]).items()},
        "responses": responses,
        "headers": {
            name: {"description": about, "required": True, "schema": {"type": "string"}}
            for name, about in HEADERS.items()
        },
        "securitySchemes": {"clientKey": _CLIENT_KEY},
    }
