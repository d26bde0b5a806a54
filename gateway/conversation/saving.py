"""Stores what a request brings in one transaction, and queues its memory for Cognee."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from sqlite3 import Connection

from gateway.caller import Caller
from gateway.clock import now_ms
from gateway.computing import compute
from gateway.conversation.documents import memory_document
from gateway.conversation.inputs import Remembering
from gateway.conversation.reindex import add_pages
from gateway.conversation.schemas import MemoryStatus, memory_status
from gateway.conversation.vector_maker import VectorMaker
from gateway.datasets.scope import MEMORY_DATASET
from gateway.errors import Busy, Conflict, NotFound, Refusal, StorageFailed
from gateway.gate.action import Verdict
from gateway.gate.audit import Audit
from gateway.gate.gate import Gate, report_verdict
from gateway.ingest.queue import Queue, Submission, add_actions
from gateway.ingest.worker import Worker
from gateway.store import graph, interactions, memories, users
from gateway.store.database import Database
from gateway.store.graph import Fact, Owner
from gateway.store.interactions import Interaction
from gateway.store.memories import Memory
from gateway.store.steps import write_in_steps
from gateway.store.users import Keyed, User
from gateway.store.word_index import Document, Kind

_FACTS_AT_ONCE = 200  # with their turn; a turn that has more gets the rest in steps
# A request that leaves these out has the digest that it had before they existed.
_LATER_FIELDS = ("replaces", "timezone")


@dataclass(frozen=True)
class ReadTurn:
    turn: Interaction
    words: Document
    facts: Sequence[Fact]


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
    def __init__(
        self, database: Database, gate: Gate, queue: Queue, worker: Worker, vectors: VectorMaker
    ) -> None:
        self._database = database
        self._gate = gate
        self._queue = queue
        self._worker = worker
        self._vectors = vectors

    async def earlier(self, caller: Caller, request: Remembering) -> Saved | None:
        """What this same request stored before, by its `Idempotency-Key`."""
        digest = await self._digest(request)
        return self._earlier(self._database.connection, caller, request, digest)

    def _earlier(
        self, db: Connection, caller: Caller, request: Remembering, digest: str
    ) -> Saved | None:
        key = request.idempotency_key
        if key is None or (stored := users.keyed(db, request.user, key)) is None:
            return None
        if stored.digest != digest:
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
        read: ReadTurn | None = None,
    ) -> Saved:
        """A hold refuses nothing."""
        submission = verdict = words = None
        digest = await self._digest(request)
        if memory:
            _require_current(self._database.connection, request)
            words = await compute(memory_document, memory)
            submission = self._submission(operation, request.user, memory)
            verdict = await self._ask_gate(caller, submission)

        def write(db: Connection) -> Saved:
            if before := self._earlier(db, caller, request, digest):
                self._never_queued(db, verdict, "cancelled")
                return before
            _require_current(db, request)  # it may have changed meanwhile
            user = users.find_or_create(db, request.user)
            if request.timezone:
                users.set_timezone(db, user, request.timezone)
            interaction_id = _store_turn(db, user, read) if read else None
            memory_id = status = None
            if memory and submission and verdict and words:
                for_user = replace(submission, node_set=user.node_set)
                queued = self._enqueue(db, caller, memory, for_user, verdict)
                memories.add(db, user, queued, words)
                if request.replaces:
                    memories.supersede(db, user, request.replaces, memory.id)
                memory_id, status = memory.id, memory_status(db, caller.cognee, queued)
            if key := request.idempotency_key:
                keyed = Keyed(digest, interaction_id, memory_id)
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
        if not saved.repeated:
            self._vectors.wake(request.user)
            await self._write_the_rest(caller, request.user, read, memory, words)
        return saved

    async def _write_the_rest(
        self,
        caller: Caller,
        name: str,
        read: ReadTurn | None,
        memory: Memory | None,
        words: Document | None,
    ) -> None:
        """What a long text gives that would have made its transaction long."""
        database = self._database
        if (user := users.find(database.connection, name)) is None:
            return

        def add_facts(db: Connection, facts: Iterator[Fact]) -> None:
            if read and interactions.timestamp_of(db, user, read.turn.id):
                graph.add(db, Owner("user", name), facts)

        try:
            if read:
                await write_in_steps(database, read.facts[_FACTS_AT_ONCE:], add_facts)
                await add_pages(database, user, Kind.INTERACTIONS, read.turn.id, read.words)
            if memory and words:
                await add_pages(database, user, Kind.MEMORIES, memory.id, words)
        except StorageFailed:
            caller.report.warn(
                "The text is stored, but not all of its links and index entries; check the disk."
            )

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

    async def _digest(self, request: Remembering) -> str:
        if request.idempotency_key is None:
            return ""
        unused = {name for name in _LATER_FIELDS if getattr(request, name) is None}
        return await compute(
            lambda: self._gate.audit.digest(request.model_dump_json(exclude=unused))
        )


def require_previous(db: Connection, user: User | None, previous_id: str | None) -> None:
    if previous_id and not (user and interactions.timestamp_of(db, user, previous_id)):
        raise NotFound(
            "`previous_interaction_id` names no interaction of this user; nothing was stored."
        )


def _require_current(db: Connection, request: Remembering) -> None:
    """Another user's id is as unknown as one that never was."""
    if request.replaces is None:
        return
    user = users.find(db, request.user)
    if user is None or (old := memories.get(db, user, request.replaces)) is None:
        raise NotFound("`replaces` names no memory of this user; nothing was stored.")
    if old.superseded_by:
        current = memories.latest(memories.successors(db, user), old.id)
        raise Conflict(
            f"That memory has already been replaced, and the current one is {current}. "
            "Give that as `replaces`; nothing was stored."
        )


def _store_turn(db: Connection, user: User, read: ReadTurn) -> str:
    require_previous(db, user, read.turn.previous_id)  # it may have been forgotten meanwhile
    interactions.add(db, user, read.turn, read.words)
    if read.facts:
        graph.add(db, Owner("user", user.name), read.facts[:_FACTS_AT_ONCE])
    return read.turn.id
