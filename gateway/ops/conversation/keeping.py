"""Stores what a request brings in one transaction, and queues its memory for Cognee."""

import asyncio
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from sqlite3 import Connection

from gateway.clock import now_ms
from gateway.conversation.documents import document
from gateway.errors import Busy, Conflict, Refusal
from gateway.gate.action import Declaration
from gateway.ops import gating
from gateway.ops.call import Call
from gateway.ops.conversation.fields import Remembering
from gateway.ops.conversation.views import MemoryStatus, memory_status
from gateway.ops.directory import MEMORY_DATASET
from gateway.ops.ingest.clearance import record_hold
from gateway.ops.ingest.submit import Submission, add_actions, enqueue
from gateway.store import memories, users
from gateway.store.memories import Memory
from gateway.store.users import Keyed, User
from gateway.store.word_index import Document

# A longer text is read off the event loop.
INLINE_CHARACTERS = 1000


@dataclass(frozen=True)
class Kept:
    interaction_id: str | None
    memory_id: str | None
    status: MemoryStatus | None
    repeated: bool = False


def new_memory(
    request: Remembering, content: str, interaction_id: str | None, timestamp: int | None = None
) -> Memory:
    kind, importance, tags = request.memory_type, request.importance, request.tags
    when = timestamp or now_ms()
    return Memory(str(uuid.uuid4()), when, interaction_id, kind, importance, tags, content)


def cognee_text(memory: Memory) -> str:
    """Cognee keeps one item for equal texts, so each carries a part of its memory's id."""
    return f"{memory.content}\n\n[{memory.id[-12:]}]"


def owner_mark(call: Call, user: str) -> str:
    """Stands for the user in records that outlive them."""
    return call.services.gate.audit.digest("user", user)[:32]


def source_of(call: Call, user: str, memory: Memory) -> str:
    """The source of a memory's item. By it a later forget finds a delete that is still owed."""
    return " ".join(filter(None, (owner_mark(call, user), memory.id, memory.interaction_id)))


def earlier(call: Call, db: Connection, request: Remembering) -> Kept | None:
    """What this same request stored before, by its `Idempotency-Key`."""
    key = request.idempotency_key
    if key is None or (stored := users.keyed(db, request.user, key)) is None:
        return None
    if stored.digest != _digest(call, request):
        raise Conflict("That Idempotency-Key was used for another request; send a new key.")
    user = users.find(db, request.user)
    memory = memories.get(db, user, stored.memory_id) if user and stored.memory_id else None
    status = memory_status(call, db, memory) if memory else None
    return Kept(stored.interaction_id, stored.memory_id, status, repeated=True)


async def keep(
    call: Call,
    operation: str,
    request: Remembering,
    memory: Memory | None,
    store_turn: Callable[[Connection, User], str] | None = None,
) -> Kept:
    """`store_turn` writes the interaction and gives its id. A hold refuses nothing."""
    submission = await _ask_gate(call, operation, request.user, memory) if memory else None

    words = await _words(memory) if memory else None

    def write(db: Connection) -> Kept:
        if before := earlier(call, db, request):
            _never_queued(call, db, "cancelled")
            return before
        user = users.find_or_create(db, request.user)
        interaction_id = store_turn(db, user) if store_turn else None
        memory_id = status = None
        if memory and submission and words:
            queued = _queue(call, db, memory, replace(submission, node_set=user.node_set))
            memories.add(db, user, queued, words)
            memory_id, status = memory.id, memory_status(call, db, queued)
        if key := request.idempotency_key:
            users.keep_key(db, user, key, Keyed(_digest(call, request), interaction_id, memory_id))
        return Kept(interaction_id, memory_id, status)

    try:
        kept = await call.services.database.write(write)
    except Refusal as refusal:
        code = refusal.code
        with suppress(Refusal):
            await call.services.database.write(lambda db: _never_queued(call, db, code))
        raise
    if kept.status and kept.status.state == "queued":
        call.services.runner.wake(MEMORY_DATASET)
    elif kept.status and kept.status.state != "built":
        call.warn(f"The memory is stored here, and is not in Cognee. {kept.status.reason}")
    return kept


async def _words(memory: Memory) -> Document:
    if len(memory.content) > INLINE_CHARACTERS:
        return await asyncio.to_thread(document, memory.content, "", memory.tags)
    return document(memory.content, "", memory.tags)


async def _ask_gate(call: Call, operation: str, user: str, memory: Memory) -> Submission:
    text = cognee_text(memory)
    texts = [(text, source_of(call, user, memory))]
    submission = Submission("memory", operation, MEMORY_DATASET, texts)
    actions = tuple(add_actions((MEMORY_DATASET,), [text], replaces=False))
    # The queue declares a job by its id too, so a person's approval of this request releases it.
    declared = Declaration(operation, call.client.name, call.request_id, actions, submission.job_id)
    await gating.ask(call, declared)
    return submission


def _queue(call: Call, db: Connection, memory: Memory, submission: Submission) -> Memory:
    assert call.verdict is not None
    if call.verdict.decision == "block":
        return replace(memory, unsent="blocked")
    try:
        job = enqueue(call, db, submission)
    except Busy:
        _never_queued(call, db, Busy.code)
        return replace(memory, unsent="queue_full")
    if not call.verdict.allows:
        record_hold(db, job, call.verdict)
    return replace(memory, job_seq=job.seq)


def _never_queued(call: Call, db: Connection, code: str) -> None:
    """Closes the audit entry that a job would have closed."""
    if call.verdict and call.verdict.allows and call.verdict.audit_id:
        call.services.gate.audit.ended(db, call.verdict.audit_id, code, "no")


def _digest(call: Call, request: Remembering) -> str:
    return call.services.gate.audit.digest(request.model_dump_json())
