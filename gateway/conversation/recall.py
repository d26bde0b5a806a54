"""What the gateway's own database holds for a user's input."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from sqlite3 import Connection
from typing import TYPE_CHECKING

from gateway.conversation.newer_first import Candidate, newer_first
from gateway.conversation.periods import Tense, tense_of
from gateway.conversation.question_vector import QuestionVector
from gateway.conversation.time_zones import zone_named
from gateway.conversation.vector_maker import missing
from gateway.store import interactions, memories, users, word_index
from gateway.store.interactions import Interaction
from gateway.store.memories import Memory
from gateway.store.users import User
from gateway.store.word_index import Kind, Partition, Reader

if TYPE_CHECKING:
    from gateway.conversation.ranking import Meaning, Ranking

LIMIT = 10

_RECENT_MS = 7 * 24 * 3600 * 1000
_END_CHARACTERS = 5000  # of a long input, the question is at one end or the other
_ALSO_CONSIDERED = 100  # of the texts nearest to the input, as later news of a match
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
    tense: Tense = Tense.PRESENT
    distances: dict[str, float] = field(default_factory=dict)  # of the memories, by meaning
    vectors_missing: int = 0


def recall(
    db: Connection,
    name: str,
    text: str,
    now_ms: int,
    vector: QuestionVector | None = None,
    timezone: str | None = None,
) -> Recalled:
    if (user := users.find(db, name)) is None:
        return Recalled()
    # NumPy would slow every start.
    from gateway.conversation.ranking import Meaning, rank_interactions, rank_memories

    text = _ends(text)
    tense = tense_of(text)
    now = datetime.fromtimestamp(now_ms / 1000, zone_named(timezone or user.timezone))

    turns = Partition(user.seq, Kind.INTERACTIONS)
    meaning = Meaning.of(db, turns, vector)
    ranked = rank_interactions(Reader(db, turns), text, meaning, now, LIMIT)
    order = newer_first(*_candidates(db, turns, ranked, meaning), text, tense, name)
    related = interactions.at(db, user, order[:LIMIT])

    total, built = memories.counts(db, user)
    kept, distances = [], {}
    if total:
        partition = Partition(user.seq, Kind.MEMORIES)
        meaning = Meaning.of(db, partition, vector)
        ranked = rank_memories(Reader(db, partition), text, meaning, 2 * LIMIT)
        order = newer_first(*_candidates(db, partition, ranked, meaning), text, tense, name)
        kept = memories.at(db, user, order)
        cosines = zip(kept, ranked.cosines[ranked.order[order]].tolist(), strict=True)
        distances = {one.id: round(max(1 - cosine, 0), 3) for one, cosine in cosines if cosine}
    return Recalled(
        user,
        interactions.since(db, user, now_ms - _RECENT_MS, LIMIT),
        related,
        kept,
        total,
        built,
        users.top_topics(db, user, LIMIT),
        interactions.last_seen(db, user),
        tense,
        distances,
        sum(missing(db, user, vector.model).values()) if vector else 0,
    )


def _ends(text: str) -> str:
    is_short = len(text) <= 2 * _END_CHARACTERS
    return text if is_short else f"{text[:_END_CHARACTERS]}\n{text[-_END_CHARACTERS:]}"


def _candidates(
    db: Connection, partition: Partition, ranked: "Ranking", meaning: "Meaning | None"
) -> tuple[list[Candidate[int]], list[Candidate[int]]]:
    """The best matches, and other texts that are near in meaning. Each stands for its position."""
    rows = {}
    if meaning:
        rows = meaning.stored.nearest_said(meaning.cosines, ranked.best, _ALSO_CONSIDERED)
    found = []
    for position in dict.fromkeys([*ranked.best, *rows]):
        read = partial(word_index.opening, db, partition, position)
        found.append(one := Candidate(position, int(ranked.order[position]), read))
        if meaning and (row := rows.get(position)) is not None:
            one.cosine, one.vector = float(meaning.cosines[row]), meaning.stored.vector(row)
    return found[: len(ranked.best)], found[len(ranked.best) :]


def with_cognees(recalled: Recalled, nearest: list[Memory], text: str, user: str) -> list[Memory]:
    """One order for the memories that words found and those that Cognee found."""
    fused = [
        Candidate(one, one.timestamp, partial(_ends, one.content))
        for one in _fuse(nearest, recalled.memories)
    ]
    return newer_first(fused, [], _ends(text), recalled.tense, user)


def current(db: Connection, user: User, found: list[Memory], tense: Tense) -> list[Memory]:
    """The best few. A superseded memory gives its place to the one that is current, and stays only
    for a question about the past."""
    successors = memories.successors(db, user) if any(one.superseded_by for one in found) else {}
    kept: dict[str, Memory] = {}
    for memory in found:
        if tense is not Tense.PRESENT or not memory.superseded_by:
            kept.setdefault(memory.id, memory)
        if memory.superseded_by and (
            latest := memories.get(db, user, memories.latest(successors, memory.id))
        ):
            kept.setdefault(latest.id, latest)
    return list(kept.values())[:LIMIT]


def _fuse(*rankings: list[Memory]) -> list[Memory]:
    """One ranking from several whose scores cannot be compared. The first wins a tie."""
    scores: dict[str, float] = {}
    for ranking in rankings:
        for rank, memory in enumerate(ranking):
            scores[memory.id] = scores.get(memory.id, 0) + 1 / (_FUSION_OFFSET + rank)
    found = {memory.id: memory for ranking in rankings for memory in ranking}
    return sorted(found.values(), key=lambda memory: -scores[memory.id])
