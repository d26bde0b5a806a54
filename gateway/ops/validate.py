"""`validate`: reads a turn back, to be sure that it was kept."""

from sqlite3 import Connection

from pydantic import Field

from gateway.conversation.schemas import MemoryStatus, memory_status
from gateway.envelope import Answer, Shape
from gateway.inputs import Input, Label
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import interactions, memories, users
from gateway.store.interactions import Interaction
from gateway.store.users import User


class ValidateInput(Input):
    interaction_id: Label | None = Field(default=None, description="By default, the last stored.")
    user: Label | None = Field(default=None, description="Look among this user's turns only.")


class ValidationDetails(Shape):
    interaction_exists: bool = False
    has_topics: bool = False
    has_timestamp: bool = False
    linked_to_user: bool = False
    linked_to_previous: bool = False


class ValidateResult(Shape):
    valid: bool = Field(description="Whether there are no errors.")
    interaction_id: str | None
    errors: list[str]
    warnings: list[str]
    details: ValidationDetails
    memory_status: MemoryStatus | None = Field(default=None, description="Null with no memory.")


async def validate(call: Call, request: ValidateInput) -> Answer[ValidateResult]:
    """Checks that a turn is in the store: the one named, or else the one stored last.

    A turn of another user than `user`, or outside the client key's scope, counts as missing.
    """
    if request.user is not None:
        call.client.require_user(request.user)
    db = call.services.database.connection
    wanted = request.interaction_id or interactions.last_stored(db, _candidates(call, db, request))
    user = interactions.owner(db, wanted) if wanted else None
    visible = user and request.user in (None, user.name) and call.client.may_use_user(user.name)
    if user and visible and (turn := interactions.get(db, user, wanted or "")):
        result = _check(call, db, user, turn)
    else:
        error = "No such interaction is stored." if wanted else "No interaction is stored."
        result = ValidateResult(
            valid=False,
            interaction_id=wanted,
            errors=[error],
            warnings=[],
            details=ValidationDetails(),
        )
    return Answer(result, "The turn was kept." if result.valid else result.errors[0])


def _candidates(call: Call, db: Connection, request: ValidateInput) -> list[User] | None:
    if request.user is not None:
        user = users.find(db, request.user)
        return [user] if user else []
    if call.client.scoped:
        return [user for user in users.everyone(db) if call.client.may_use_user(user.name)]
    return None


def _check(call: Call, db: Connection, user: User, turn: Interaction) -> ValidateResult:
    details = ValidationDetails(
        interaction_exists=True,
        has_topics=bool(turn.topics),
        has_timestamp=turn.timestamp > 0,
        linked_to_user=bool(user.name),
        linked_to_previous=bool(turn.previous_id and interactions.get(db, user, turn.previous_id)),
    )
    needed = {
        "The interaction is linked to no user.": details.linked_to_user,
        "The interaction has no timestamp.": details.has_timestamp,
    }
    wished = {
        "The interaction has no topics.": details.has_topics,
        "The interaction is linked to no previous one.": details.linked_to_previous,
        "The interaction has no intent.": turn.intent,
        "The interaction has no sentiment.": turn.sentiment,
    }
    errors, warnings = ([say for say, met in c.items() if not met] for c in (needed, wished))
    memory = memories.of_interaction(db, user, turn.id)
    status = memory_status(db, call.cognee, memory) if memory else None
    if status and status.state != "built":
        warnings.append(f"Its memory is not in Cognee ({status.state}). {status.reason}")
    return ValidateResult(
        valid=not errors,
        interaction_id=turn.id,
        errors=errors,
        warnings=warnings,
        details=details,
        memory_status=status,
    )


OPERATION = Operation(
    id="validate",
    method="POST",
    path="/v1/validate",
    summary="Check that a turn was kept",
    group="conversation",
    effect="read",
    input=ValidateInput,
    result=ValidateResult,
    run=validate,
    example={"user": "ada"},
)
