"""The envelope around every JSON response."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from gateway.errors import Applied, refusals

R = TypeVar("R")

OK = "G6_OK"
ACCEPTED = "G6_ACCEPTED"
DRY_RUN = "G6_E_MEMORY_DRY_RUN"
ADDED = "G6_E_MEMORY_COGNEE_ADDED"
FORGOTTEN = "G6_E_MEMORY_COGNEE_FORGOTTEN"
SUCCESS_CODES = (OK, ACCEPTED, DRY_RUN, ADDED, FORGOTTEN)
_ADDED_LATER = "x-added-later"


def one_of(*values: str, about: str = "") -> Any:
    """An open string: its values are documented, so that a new one breaks no generated client."""
    listed = ", ".join(f"`{value}`" for value in values)
    return Field(description=f"{about} One of {listed}; more may be added.".strip())


Origin = Literal["retrieved", "model_generated", "declared", "pattern_extracted"]
# Who made the entities and links in Cognee's graph: a model, or the bundled rules.
DrawnBy = Literal["model_generated", "pattern_extracted"]
Provenance = Annotated[str, one_of("retrieved", "model_generated", "declared", "pattern_extracted")]
Trust = Annotated[
    str, one_of("untrusted", "gateway", about="Stored or model-written text is untrusted.")
]
Code = Annotated[str, one_of(*SUCCESS_CODES, *(kind.code for kind in refusals()))]
Timestamp = Annotated[int, Field(description="Milliseconds since the epoch.")]


def added_later(default: object, description: str) -> Any:
    """A field that a released response lacked. The schema does not require it, so that the
    generated clients' classes can still be built, and their saved replies read, without it."""
    return Field(default=default, description=description, json_schema_extra={_ADDED_LATER: True})


def _not_requiring_later_fields(schema: dict[str, Any]) -> None:
    for name, field in schema.get("properties", {}).items():
        if field.pop(_ADDED_LATER, False) and name in schema.get("required", ()):
            schema["required"].remove(name)


class Shape(BaseModel):
    """A part of a response. Every field is always present; one that does not apply is null."""

    model_config = ConfigDict(
        defer_build=True,
        populate_by_name=True,
        serialize_by_alias=True,
        json_schema_serialization_defaults_required=True,
        json_schema_extra=_not_requiring_later_fields,
    )


Out = TypeVar("Out", bound=Shape)


@dataclass(slots=True)
class Answer(Generic[Out]):
    """A success. It is untrusted if it has any provenance, which is to say any stored text."""

    result: Out
    reason: str
    provenance: Collection[Origin] = ()
    code: str = OK
    applied: Applied = "no"


class Evidence(Shape):
    """Something the gateway checked. The other fields depend on `kind`."""

    model_config = ConfigDict(extra="allow")

    kind: str = Field(description="`sign_in`, `action_gate`, or the name of a check.")


class Envelope(Shape, Generic[R]):
    completion_state: Annotated[str, one_of("qualified-draft", "blocked-escalated")]
    code: Code
    reason: str = Field(description="One sentence to act on, in the gateway's own words.")
    trust: Trust
    provenance: list[Provenance]
    result: R
    applied: Annotated[str, one_of("yes", "no", "unknown", about="Whether anything changed.")]
    retryable: bool = Field(description="Whether the same request may succeed later.")
    evidence: list[Evidence]
    warnings: list[str]
    request_id: str
