"""`memories_list`: a user's memories."""

from sqlite3 import Connection

from gateway.conversation.inputs import ForUser
from gateway.conversation.schemas import StoredMemory, show_stored
from gateway.envelope import Answer, Shape
from gateway.inputs import Limit, Offset
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import memories, users


class MemoriesQuery(ForUser):
    limit: Limit = 100
    offset: Offset = 0


class MemoriesResult(Shape):
    memories: list[StoredMemory]
    total: int


async def list_memories(call: Call, request: MemoriesQuery) -> Answer[MemoriesResult]:
    """A user's memories, the last stored first, each with where it stands with Cognee."""
    call.client.require_user(request.user)

    def read(db: Connection) -> MemoriesResult:
        if (user := users.find(db, request.user)) is None:
            return MemoriesResult(memories=[], total=0)
        page = memories.listed(db, user, request.limit, request.offset)
        shown = [show_stored(db, call.cognee, memory, user.name) for memory in page]
        return MemoriesResult(memories=shown, total=memories.counts(db, user)[0])

    result = await call.services.database.read(read)
    reason = f"Memories of this user: {result.total}."
    return Answer(result, reason, ["retrieved"] if result.memories else [])


OPERATION = Operation(
    id="memories_list",
    method="GET",
    path="/v1/memories",
    summary="List a user's memories",
    group="conversation",
    effect="read",
    input=MemoriesQuery,
    result=MemoriesResult,
    run=list_memories,
    example={"user": "ada"},
)
