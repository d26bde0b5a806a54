"""Refusals in the OpenAPI document: one shared response for each status."""

import inspect
from http import HTTPStatus
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from gateway import errors
from gateway.datasets.schemas import ItemRef
from gateway.envelope import one_of
from gateway.errors import Refusal, refusals
from gateway.gate.action import DECISIONS
from gateway.http.openapi_schemas import Json
from gateway.sealing import refusal_provenance

STATUSES = sorted({kind.status for kind in refusals()})
# Python's own names for some of these change between versions, and the document must not.
_NAMES = {413: "TooLarge", 422: "Invalid"}
_HEADERS = {401: "WWW-Authenticate", 405: "Allow", 429: "Retry-After"}
_MAY_HAVE_APPLIED = (errors.NotBuilt, errors.ForgetUnchecked, errors.Internal)
_RESULTS: dict[type[Refusal], Json] = {
    errors.Invalid: {"problems": [{"field": "dry_rn", "problem": "no such field"}]},
    errors.NotFound: {"nearest": ["notes"]},
    errors.Ambiguous: {
        "candidates": [{"id": "0b9d6a5e-7c1f-5e2a-9d44-3f8e1c2b7a60", "label": "mercury"}]
    },
    errors.Held: {
        "decision": "review",
        "approval_id": "3fa4c21b9e",
        "allow_with": None,
        "flagged": [],
    },
    errors.CogneeStatus: {"upstream_status": 500, "upstream_error": "Internal Server Error"},
}


class FieldProblem(BaseModel):
    field: str
    problem: str


class Namesake(BaseModel):
    """One of the things that a label names."""

    model_config = ConfigDict(extra="allow")

    id: str
    label: str
    neighbours: list[str] = Field(default_factory=list, description="Some linked entities.")


class RefusalResult(BaseModel):
    """The details of a refusal. A field that does not apply is absent, and more may be added."""

    model_config = ConfigDict(extra="allow")

    problems: list[FieldProblem] = Field(default_factory=list, description="Each field at fault.")
    nearest: list[str] = Field(default_factory=list, description="The closest names that exist.")
    candidates: list[Namesake] = Field(default_factory=list, description="Repeat with an id.")
    decision: Annotated[str | None, one_of(*DECISIONS, about="The gate's decision.")] = None
    approval_id: str | None = Field(None, description="For `g6-gateway approve`.")
    allow_with: str | None = Field(None, description="What a person would add to allow it.")
    flagged: list[int] = Field(
        default_factory=list, description="The places of texts that seem to hold a credential."
    )
    upstream_status: int | None = Field(None, description="Cognee's HTTP status.")
    upstream_error: str | None = Field(None, description="Cognee's own words; untrusted.")
    run_status: str | None = Field(None, description="The status of the run that did not finish.")
    still_listed: list[str] = Field(default_factory=list, description="What a delete left.")
    item: ItemRef | None = Field(None, description="What was added before the refusal.")
    job_id: str | None = Field(None, description="The job that goes on with a synchronous add.")
    unqueued: int | None = Field(None, description="Queued texts cancelled before the refusal.")


def response_name(status: int) -> str:
    return _NAMES.get(status) or HTTPStatus(status).phrase.replace(" ", "")


def refusal_response(status: int, headers: Json) -> Json:
    kinds = [kind for kind in refusals() if kind.status == status]
    if extra := _HEADERS.get(status):
        headers = headers | {extra: {"required": True, "schema": {"type": "string"}}}
    return {
        "description": "\n".join(f"- `{kind.code}`: {_meaning(kind)}" for kind in kinds),
        "headers": headers,
        "content": {
            "application/json": {
                "schema": {"$ref": "#/components/schemas/Refusal"},
                "examples": {kind.code: {"value": _example(kind)} for kind in kinds},
            }
        },
    }


def _meaning(kind: type[Refusal]) -> str:
    return " ".join((inspect.getdoc(kind) or "").split("\n\n")[0].split())


def _example(kind: type[Refusal]) -> Json:
    refusal = kind(_meaning(kind), **_RESULTS.get(kind, {}))
    provenance = refusal_provenance(refusal)
    return {
        "completion_state": "blocked-escalated",
        "code": kind.code,
        "reason": refusal.reason,
        "trust": "untrusted" if provenance else "gateway",
        "provenance": provenance,
        "result": refusal.result,
        "applied": "unknown" if kind in _MAY_HAVE_APPLIED else "no",
        "retryable": kind.retryable,
        "evidence": [],
        "warnings": [],
        "request_id": "5d1f0c7a9b3e4f62",
    }
