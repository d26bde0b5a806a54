"""Deletes a user's rows here, and then their memories' items in Cognee.

Each item that Cognee may hold goes on record as unfinished, in the transaction that deletes its
memory. Whatever happens next, the queue takes it back.
"""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from sqlite3 import Connection

from gateway.cognee.client import Cognee
from gateway.conversation.saving import owner_mark
from gateway.datasets.deletion import remove_items
from gateway.datasets.directory import Directory
from gateway.datasets.items import Listing
from gateway.datasets.locks import DatasetLocks
from gateway.datasets.scope import MEMORY_DATASET
from gateway.errors import Busy, NotFound
from gateway.gate.audit import Audit
from gateway.ingest.outcome import Outcome
from gateway.ingest.queue import Queue
from gateway.permit import Permit
from gateway.store import graph, interactions, job_texts, jobs, memories, sources, unfinished, users
from gateway.store.database import Database
from gateway.store.graph import Fact, Owner
from gateway.store.interactions import Interaction
from gateway.store.memories import Memory
from gateway.store.unfinished import Unfinished
from gateway.store.users import User

# Cognee takes a second or two over each, so more are left to the queue.
_DELETED_AT_ONCE = 20


@dataclass(frozen=True)
class Target:
    """With neither id, the whole user."""

    user: str
    interaction_id: str | None
    memory_id: str | None

    @property
    def id(self) -> str | None:
        return self.interaction_id or self.memory_id


@dataclass(frozen=True)
class Covered:
    """What a target covers in the gateway's database."""

    user: User | None
    turn: Interaction | None
    interactions: int
    memories: list[Memory]
    facts: list[Fact]
    queued: int
    restored: list[str]  # the ids of superseded memories that are current without these


class Eraser:
    def __init__(
        self,
        *,
        database: Database,
        audit: Audit,
        queue: Queue,
        directory: Directory,
        locks: DatasetLocks,
        lock_timeout: float,
    ) -> None:
        self._database = database
        self._audit = audit
        self._queue = queue
        self._directory = directory
        self._locks = locks
        self._lock_timeout = lock_timeout

    def survey(self, db: Connection, target: Target) -> Covered:
        """What the target covers. Another user's id is as unknown as one that never was."""
        user, owner = users.find(db, target.user), Owner("user", target.user)
        turn, count = None, 0
        found: Sequence[Memory | None] = []
        facts = graph.after(db, owner) if target.id is None else []
        if user and target.memory_id:
            found = [memories.get(db, user, target.memory_id)]
        elif user and target.interaction_id:
            if turn := interactions.get(db, user, target.interaction_id):
                count, found = 1, [memories.of_interaction(db, user, turn.id)]
                facts = graph.of_source(db, owner, turn.id)
        elif user:
            count, found = user.interactions, memories.listed(db, user)
        kept = [memory for memory in found if memory]
        if not (count or kept or facts or self.owed(db, target)):
            what = (
                "such memory"
                if target.memory_id
                else "such interaction"
                if target.id
                else "history"
            )
            raise NotFound(f"This user has no {what}, and no delete of it is still owed in Cognee.")
        queued = sum(job_texts.has_queued(db, memory.job_seq or 0) for memory in kept)
        replaced = memories.successors(db, user) if user and target.id else {}
        current = {memory.id for memory in kept if not memory.superseded_by}
        restored = [old for old, new in replaced.items() if new in current]
        return Covered(user, turn, count, kept, facts, queued, restored)

    def erase(self, db: Connection, target: Target) -> Covered:
        covered, owner = self.survey(db, target), Owner("user", target.user)
        if target.id is None:
            graph.delete_graph(db, owner)
        else:
            graph.delete(db, owner, covered.facts)
        if (user := covered.user) is None:
            return covered
        if target.id is None:
            memories.delete_all(db, user)
            interactions.delete_all(db, user)
        else:
            for memory in covered.memories:
                memories.delete(db, user, memory)
            if covered.turn:
                interactions.delete(db, user, covered.turn)
        for memory in covered.memories:
            self._drop_job(db, memory)
        users.drop_if_empty(db, user)
        return covered

    def owed(self, db: Connection, target: Target) -> list[Unfinished]:
        """The target's items that are still to be deleted in Cognee."""
        wanted = {owner_mark(self._audit, target.user), target.id} - {None}
        return [
            text
            for text in unfinished.of(db, MEMORY_DATASET)
            if text.discard and wanted <= set(text.source.split())
        ]

    async def delete_in_cognee(self, cognee: Cognee, permit: Permit, target: Target) -> int:
        """How many nodes of the deleted items Cognee's graph still holds.

        Nothing else is passed on, since the removal's counts and names draw on other users too.
        """
        if len(self.owed(self._database.connection, target)) > _DELETED_AT_ONCE:
            raise Busy("They are too many to wait for.")
        async with AsyncExitStack() as stack:
            try:
                async with asyncio.timeout(self._lock_timeout):
                    await stack.enter_async_context(self._locks.hold(MEMORY_DATASET))
            except TimeoutError:
                raise Busy("A build is under way.") from None
            hashes = [text.sha256 for text in self.owed(self._database.connection, target)]
            remnants = 0
            if hashes and (
                dataset := await self._directory.named(cognee, MEMORY_DATASET, fresh=True)
            ):
                listing = Listing(await cognee.items(dataset))
                claims = [(item.id, None) for item in map(listing.named, hashes) if item]
                removal = await remove_items(
                    self._database, cognee, permit, dataset, listing.items, claims
                )
                remnants = sum(
                    remnant.why == "carries_item_id" for remnant in removal.remains.nodes
                )
            await self._database.write(lambda db: unfinished.clear(db, MEMORY_DATASET, hashes))
        return remnants

    def _drop_job(self, db: Connection, memory: Memory) -> None:
        if memory.job_seq is None or (job := jobs.by_seq(db, memory.job_seq)) is None:
            return
        self._queue.cancel(db, job)
        (text,) = job_texts.recorded(db, job.seq)
        if memory.item_id and text.outcome:
            sources.drop_items(db, Outcome.load(text.outcome).dataset_id or "", [memory.item_id])
            built = Unfinished(
                job.dataset, text.sha256, text.source, True, job.seq, job.client, True
            )
            unfinished.record(db, [built])
        jobs.delete(db, job.seq)
