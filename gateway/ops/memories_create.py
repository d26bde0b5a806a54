"""`memories_create`: keeps a memory apart from any turn."""

from pydantic import Field

from gateway.conversation.inputs import Remembering, Replaces, Said, UsersTimeZone
from gateway.conversation.saving import new_memory
from gateway.conversation.schemas import MemoryStatus
from gateway.envelope import Answer, Shape
from gateway.ops.call import Call
from gateway.ops.operation import Operation


class MemoryInput(Remembering):
    content: Said = Field(description="What to remember.")
    replaces: Replaces = None
    timezone: UsersTimeZone = None


class NewMemoryResult(Shape):
    memory_id: str
    user: str
    memory_status: MemoryStatus


async def create_memory(call: Call, request: MemoryInput) -> Answer[NewMemoryResult]:
    """Keeps a memory for a user, and queues it for Cognee so that it is found by meaning.

    It is on disk before this answers, and `think` finds it by its words at once.
    """
    call.client.require_user(request.user)
    saver = call.services.saver
    saved = await saver.earlier(call, request) or await saver.save(
        call, "memories_create", request, new_memory(request, request.content, None)
    )
    assert saved.memory_id and saved.status
    result = NewMemoryResult(
        memory_id=saved.memory_id, user=request.user, memory_status=saved.status
    )
    if saved.repeated:
        return Answer(result, "This Idempotency-Key stored this memory before; nothing was added.")
    reason = f"The memory is on disk; for Cognee, it is {saved.status.state}."
    return Answer(result, reason, applied="yes")


OPERATION = Operation(
    id="memories_create",
    method="POST",
    path="/v1/memories",
    summary="Keep a memory",
    group="conversation",
    effect="write",
    input=MemoryInput,
    result=NewMemoryResult,
    run=create_memory,
    example={"user": "ada", "content": "Ada prefers short answers.", "memory_type": "preference"},
)
