"""`memories_create` and `memories_list`: memories apart from any turn."""

from sqlite3 import Connection

from pydantic import Field

from gateway.envelope import Shape
from gateway.ops.call import Call
from gateway.ops.conversation.fields import ForUser, Remembering, Said
from gateway.ops.conversation.keeping import earlier, keep, new_memory
from gateway.ops.conversation.views import MemoryStatus, StoredMemory, show_stored
from gateway.ops.inputs import Limit, Offset
from gateway.ops.operation import Answer, Operation
from gateway.store import memories, users


class MemoryInput(Remembering):
    content: Said = Field(description="What to remember.")


class MemoriesQuery(ForUser):
    limit: Limit = 100
    offset: Offset = 0


class NewMemoryResult(Shape):
    memory_id: str
    user: str
    memory_status: MemoryStatus


class MemoriesResult(Shape):
    memories: list[StoredMemory]
    total: int


async def create_memory(call: Call, request: MemoryInput) -> Answer[NewMemoryResult]:
    """Keeps a memory for a user, and queues it for Cognee so that it is found by meaning.

    It is on disk before this answers, and `think` finds it by its words at once.
    """
    call.client.require_user(request.user)
    kept = earlier(call, call.services.database.connection, request) or await keep(
        call, "memories_create", request, new_memory(request, request.content, None)
    )
    assert kept.memory_id and kept.status
    result = NewMemoryResult(memory_id=kept.memory_id, user=request.user, memory_status=kept.status)
    if kept.repeated:
        return Answer(result, "This Idempotency-Key stored this memory before; nothing was added.")
    reason = f"The memory is on disk; for Cognee, it is {kept.status.state}."
    return Answer(result, reason, applied="yes")


async def list_memories(call: Call, request: MemoriesQuery) -> Answer[MemoriesResult]:
    """A user's memories, the last stored first, each with where it stands with Cognee."""
    call.client.require_user(request.user)

    def read(db: Connection) -> MemoriesResult:
        if (user := users.find(db, request.user)) is None:
            return MemoriesResult(memories=[], total=0)
        page = memories.listed(db, user, request.limit, request.offset)
        shown = [show_stored(call, db, memory, user.name) for memory in page]
        return MemoriesResult(memories=shown, total=memories.counts(db, user)[0])

    result = await call.services.database.read(read)
    reason = f"Memories of this user: {result.total}."
    return Answer(result, reason, ["retrieved"] if result.memories else [])


MEMORIES_CREATE = Operation(
    "memories_create",
    "Keep a memory",
    "conversation",
    "write",
    MemoryInput,
    NewMemoryResult,
    create_memory,
    example={"user": "ada", "content": "Ada prefers short answers.", "memory_type": "preference"},
)
MEMORIES_LIST = Operation(
    "memories_list",
    "List a user's memories",
    "conversation",
    "read",
    MemoriesQuery,
    MemoriesResult,
    list_memories,
    example={"user": "ada"},
)
