"""What the gateway's own database holds for a user's input."""

from dataclasses import dataclass, field
from sqlite3 import Connection

from gateway.store import interactions, memories, users
from gateway.store.interactions import Interaction
from gateway.store.memories import Memory
from gateway.store.users import User
from gateway.store.word_index import Kind, Partition, Reader

LIMIT = 10

_RECENT_MS = 7 * 24 * 3600 * 1000
_END_CHARACTERS = 5000  # of a long input, the question is at one end or the other
_FUSION_OFFSET = 60  # the usual constant of reciprocal rank fusion


@dataclass(frozen=True)
class Recalled:
    user: User | None = None
    recent: list[Interaction] = field(default_factory=list)
    related: list[Interaction] = field(default_factory=list)
    memories: list[Memory] = field(default_factory=list)
    total_memories: int = 0
    built_memories: int = 0
    top_topics: list[tuple[str, int]] = field(default_factory=list)
    last_seen: int | None = None


def recall(db: Connection, name: str, text: str, now_ms: int) -> Recalled:
    if (user := users.find(db, name)) is None:
        return Recalled()
    from gateway.conversation import ranking  # numpy would slow every start

    if len(text) > 2 * _END_CHARACTERS:
        text = f"{text[:_END_CHARACTERS]}\n{text[-_END_CHARACTERS:]}"
    turns = Reader(db, Partition(user.seq, Kind.INTERACTIONS))
    total, built = memories.counts(db, user)
    kept = Reader(db, Partition(user.seq, Kind.MEMORIES))
    return Recalled(
        user,
        interactions.since(db, user, now_ms - _RECENT_MS, LIMIT),
        interactions.at(db, user, ranking.rank_interactions(turns, text, now_ms, LIMIT)),
        memories.at(db, user, ranking.rank_memories(kept, text, LIMIT)) if total else [],
        total,
        built,
        users.top_topics(db, user, LIMIT),
        interactions.last_seen(db, user),
    )


def fuse(*rankings: list[Memory]) -> list[Memory]:
    """One ranking from several whose scores cannot be compared. The first wins a tie."""
    scores: dict[str, float] = {}
    for ranking in rankings:
        for rank, memory in enumerate(ranking):
            scores[memory.id] = scores.get(memory.id, 0) + 1 / (_FUSION_OFFSET + rank)
    found = {memory.id: memory for ranking in rankings for memory in ranking}
    return sorted(found.values(), key=lambda memory: -scores[memory.id])[:LIMIT]
