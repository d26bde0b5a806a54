"""Stores what a request brings in one transaction, and queues its memory for Cognee."""

import asyncio
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from sqlite3 import Connection

from gateway.caller import Caller
from gateway.clock import now_ms
from gateway.conversation.documents import memory_document
from gateway.conversation.inputs import Remembering
from gateway.conversation.schemas import MemoryStatus, memory_status
from gateway.datasets.scope import MEMORY_DATASET
from gateway.errors import Busy, Conflict, Refusal
from gateway.gate.action import Verdict
from gateway.gate.audit import Audit
from gateway.gate.gate import Gate, report_verdict
from gateway.ingest.queue import Queue, Submission, add_actions
from gateway.ingest.worker import Worker
from gateway.store import memories, users
from gateway.store.database import Database
from gateway.store.memories import Memory
from gateway.store.users import Keyed, User
from gateway.store.word_index import Document

# A longer text is read off the event loop.
INLINE_CHARACTERS = 1000


@dataclass(frozen=True)
class Saved:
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


def owner_mark(audit: Audit, user: str) -> str:
    """Stands for the user in records that outlive them."""
    return audit.digest("user", user)[:32]


class Saver:
    def __init__(self, database: Database, gate: Gate, queue: Queue, worker: Worker) -> None:
        self._database = database
        self._gate = gate
        self._queue = queue
        self._worker = worker

    def earlier(self, db: Connection, caller: Caller, request: Remembering) -> Saved | None:
        """What this same request stored before, by its `Idempotency-Key`."""
        key = request.idempotency_key
        if key is None or (stored := users.keyed(db, request.user, key)) is None:
            return None
        if stored.digest != self._digest(request):
            raise Conflict("That Idempotency-Key was used for another request; send a new key.")
        user = users.find(db, request.user)
        memory = memories.get(db, user, stored.memory_id) if user and stored.memory_id else None
        status = memory_status(db, caller.cognee, memory) if memory else None
        return Saved(stored.interaction_id, stored.memory_id, status, repeated=True)

    async def save(
        self,
        caller: Caller,
        operation: str,
        request: Remembering,
        memory: Memory | None,
        store_turn: Callable[[Connection, User], str] | None = None,
    ) -> Saved:
        """`store_turn` writes the interaction and gives its id. A hold refuses nothing."""
        submission = verdict = words = None
        if memory:
            submission = self._submission(operation, request.user, memory)
            verdict = await self._ask_gate(caller, submission)
            words = await _words(memory)

        def write(db: Connection) -> Saved:
            if before := self.earlier(db, caller, request):
                self._never_queued(db, verdict, "cancelled")
                return before
            user = users.find_or_create(db, request.user)
            interaction_id = store_turn(db, user) if store_turn else None
            memory_id = status = None
            if memory and submission and verdict and words:
                for_user = replace(submission, node_set=user.node_set)
                queued = self._enqueue(db, caller, memory, for_user, verdict)
                memories.add(db, user, queued, words)
                memory_id, status = memory.id, memory_status(db, caller.cognee, queued)
            if key := request.idempotency_key:
                keyed = Keyed(self._digest(request), interaction_id, memory_id)
                users.keep_key(db, user, key, keyed)
            return Saved(interaction_id, memory_id, status)

        try:
            saved = await self._database.write(write)
        except Refusal as refusal:
            code = refusal.code
            with suppress(Refusal):
                await self._database.write(lambda db: self._never_queued(db, verdict, code))
            raise
        if saved.status and saved.status.state == "queued":
            self._worker.wake(MEMORY_DATASET)
        elif saved.status and saved.status.state != "built":
            caller.report.warn(
                f"The memory is stored here, and is not in Cognee. {saved.status.reason}"
            )
        return saved

    def _submission(self, operation: str, user: str, memory: Memory) -> Submission:
        # By this source a later forget finds a delete that is still owed.
        marks = owner_mark(self._gate.audit, user), memory.id, memory.interaction_id
        source = " ".join(filter(None, marks))
        return Submission("memory", operation, MEMORY_DATASET, [(cognee_text(memory), source)])

    async def _ask_gate(self, caller: Caller, submission: Submission) -> Verdict:
        texts = [text for text, _ in submission.texts]
        actions = add_actions((MEMORY_DATASET,), texts, replaces=False)
        # The queue declares a job by its id too, so a person's approval of this releases it.
        declared = caller.declaration(submission.operation, actions, submission.job_id)
        verdict = await self._gate.ask(declared)
        report_verdict(caller.report, declared, verdict)
        return verdict

    def _enqueue(
        self,
        db: Connection,
        caller: Caller,
        memory: Memory,
        submission: Submission,
        verdict: Verdict,
    ) -> Memory:
        if verdict.decision == "block":
            return replace(memory, unsent="blocked")
        try:
            job = self._queue.enqueue(db, caller.client, submission, verdict)
        except Busy:
            self._never_queued(db, verdict, Busy.code)
            return replace(memory, unsent="queue_full")
        return replace(memory, job_seq=job.seq)

    def _never_queued(self, db: Connection, verdict: Verdict | None, code: str) -> None:
        """Closes the audit entry that a job would have closed."""
        if verdict and verdict.allows and verdict.audit_id:
            self._gate.audit.ended(db, verdict.audit_id, code, "no")

    def _digest(self, request: Remembering) -> str:
        return self._gate.audit.digest(request.model_dump_json())


async def _words(memory: Memory) -> Document:
    if len(memory.content) > INLINE_CHARACTERS:
        return await asyncio.to_thread(memory_document, memory)
    return memory_document(memory)
