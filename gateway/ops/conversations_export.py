"""`conversations_export`: a user's whole history."""

from sqlite3 import Connection

from pydantic import Field

from gateway.conversation.inputs import ForUser
from gateway.conversation.schemas import Interaction, StoredMemory, show_stored
from gateway.envelope import Answer, Shape, added_later
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import interactions, memories, users


class ExportedInteraction(Interaction):
    intent: str | None
    sentiment: str | None
    previous_interaction_id: str | None


class ConversationExportResult(Shape):
    user: str
    interactions: list[ExportedInteraction] = Field(description="Oldest first.")
    memories: list[StoredMemory] = Field(description="In the order in which they were stored.")
    timezone: str | None = added_later(None, "The one last given with a turn or a memory.")


async def export(call: Call, request: ForUser) -> Answer[ConversationExportResult]:
    """Every interaction and memory of a user. `GET /v1/graph/export` gives the user's graph."""
    call.client.require_user(request.user)

    def read(db: Connection) -> ConversationExportResult:
        if (user := users.find(db, request.user)) is None:
            return ConversationExportResult(user=request.user, interactions=[], memories=[])
        turns = [
            ExportedInteraction.of(
                t, intent=t.intent, sentiment=t.sentiment, previous_interaction_id=t.previous_id
            )
            for t in interactions.history(db, user)
        ]
        kept = [
            show_stored(db, call.cognee, m, user.name) for m in reversed(memories.listed(db, user))
        ]
        return ConversationExportResult(
            user=user.name, interactions=turns, memories=kept, timezone=user.timezone
        )

    history = await call.services.database.read(read)
    reason = f"Interactions: {len(history.interactions)}. Memories: {len(history.memories)}."
    return Answer(history, reason, ["retrieved"])


OPERATION = Operation(
    id="conversations_export",
    method="GET",
    path="/v1/conversations/export",
    summary="Export a user's history",
    group="conversation",
    effect="read",
    input=ForUser,
    result=ConversationExportResult,
    run=export,
    example={"user": "ada"},
)
