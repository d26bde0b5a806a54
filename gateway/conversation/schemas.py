"""Interactions and memories, as responses give them."""

from sqlite3 import Connection
from typing import Annotated, Any, Self

from pydantic import Field

from gateway.cognee.client import Cognee
from gateway.cognee.upstream import ISOLATION_OFF
from gateway.envelope import Shape, Timestamp, added_later, one_of
from gateway.gate.judge import NO_TOKEN, NO_TOKEN_WHY
from gateway.ingest.outcome import Outcome
from gateway.store import job_texts, jobs
from gateway.store.interactions import Interaction as InteractionRow
from gateway.store.memories import Memory as MemoryRow

KEPT_LOCAL = f"{ISOLATION_OFF} Memories stay local until it is on."

_UNSENT = {
    "blocked": ("blocked", "The gate blocked it, so it stays local."),
    "queue_full": ("local", "The queue was at its limit (G6_QUEUE_LIMIT), so it stays local."),
}
_QUEUED = "It is sent once Cognee answers, takes the token and shows that it keeps datasets apart."


class Interaction(Shape):
    id: str
    timestamp: Timestamp
    input: str
    output: str
    topics: list[str]
    entities: list[str]

    @classmethod
    def of(cls, row: InteractionRow, **more: Any) -> Self:
        return cls(**{name: getattr(row, name) for name in Interaction.model_fields}, **more)


class MemoryMetadata(Shape):
    type: Annotated[str, one_of("insight", "fact", "preference", "pattern", "connection")]
    importance: float
    user: str
    tags: list[str]


class Memory(Shape):
    id: str
    timestamp: Timestamp
    content: str
    metadata: MemoryMetadata
    superseded_by: str | None = added_later(
        None, "The memory that replaced this one, which is then no longer current."
    )

    @classmethod
    def of(cls, row: MemoryRow, user: str, **more: Any) -> Self:
        metadata = MemoryMetadata(
            type=row.memory_type, importance=row.importance, user=user, tags=row.tags
        )
        return cls(
            id=row.id,
            timestamp=row.timestamp,
            content=row.content,
            metadata=metadata,
            superseded_by=row.superseded_by,
            **more,
        )


class MemoryStatus(Shape):
    """Where a memory stands with Cognee. In every state, `think` finds it by its words."""

    state: Annotated[str, one_of("queued", "held", "built", "blocked", "local", "failed")]
    reason: str


class StoredMemory(Memory):
    interaction_id: str | None = Field(description="The interaction that it was stored with.")
    status: MemoryStatus


def show_stored(db: Connection, cognee: Cognee, row: MemoryRow, user: str) -> StoredMemory:
    status = memory_status(db, cognee, row)
    return StoredMemory.of(row, user, interaction_id=row.interaction_id, status=status)


def memory_status(db: Connection, cognee: Cognee, row: MemoryRow) -> MemoryStatus:
    state, reason = _state(db, cognee, row)
    return MemoryStatus(state=state, reason=reason)


def _state(db: Connection, cognee: Cognee, row: MemoryRow) -> tuple[str, str]:
    if row.item_id:
        return "built", "Cognee built it and listed it."
    if row.job_seq is None or (job := jobs.by_seq(db, row.job_seq)) is None:
        return _UNSENT[row.unsent or "blocked"]
    (text,) = job_texts.recorded(db, job.seq)
    if text.outcome:
        # Only our own words: Cognee's may quote another user's text from the same build.
        outcome = Outcome.load(text.outcome)
        return "blocked" if outcome.details.get("decision") else "failed", outcome.reason
    if not cognee.token:
        return "held", NO_TOKEN_WHY
    if job.hold not in (None, NO_TOKEN):
        return "held", job.waiting or ""
    return ("local", KEPT_LOCAL) if cognee.isolation_is_off else ("queued", _QUEUED)
