"""The context that `think` gives, and how it is made to fit."""

import json
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, zip_longest
from typing import Any

from pydantic import Field

from gateway.computing import paced
from gateway.conversation.schemas import Interaction, Memory
from gateway.envelope import Shape, Timestamp

# An entry is left out rather than have the others' texts cut below this.
_SHORTEST_TEXT = 200
_LISTS = ("relevant_memories", "related_interactions", "recent_interactions")
_TEXTS = ("input", "output", "content")
_JSON = json.JSONEncoder(ensure_ascii=False)
_TRUNCATED = "Whether a text was cut to fit `max_characters`."

# The list that an entry belongs in, and the entry as JSON.
Entry = tuple[str, dict[str, Any]]


class RecalledInteraction(Interaction):
    truncated: bool = Field(default=False, description=_TRUNCATED)


class RecalledMemory(Memory):
    distance: float | None = Field(description="Lower is nearer. Null when found by words alone.")
    truncated: bool = Field(default=False, description=_TRUNCATED)


class TopicCount(Shape):
    topic: str
    count: int


class UserProfile(Shape):
    total_interactions: int
    top_topics: list[TopicCount] = Field(description="Of the topics given to `respond`.")
    last_seen: Timestamp | None


class ThinkContext(Shape):
    recent_interactions: list[RecalledInteraction] = Field(
        description="The last 10 within 7 days, newest first."
    )
    related_interactions: list[RecalledInteraction] = Field(
        description="The 10 of any age that best match the input, best first."
    )
    relevant_memories: list[RecalledMemory] = Field(description="Up to 10, best first.")
    user_profile: UserProfile


def fit(context: ThinkContext, characters: int) -> tuple[ThinkContext, int, int]:
    """The context within that much JSON, and how many entries were left out and how many cut.

    The lists alternate, best entries first, and the longest texts are cut first.
    """
    whole = context.model_dump()
    texts = (entry.get(k, "") for name in _LISTS for entry in whole[name] for k in _TEXTS)
    if sum(map(len, texts)) <= characters and len(_JSON.encode(whole)) <= characters:
        return context, 0, 0
    profile = whole["user_profile"]
    lists = {name: whole[name] for name in _LISTS} | {"top_topics": profile["top_topics"]}
    rounds = zip_longest(*([(name, entry) for entry in lists[name]] for name in lists))
    entries: list[Entry] = [entry for one in rounds for entry in one if entry]

    def build(chosen: Sequence[Entry], longest: int) -> dict[str, Any]:
        built: dict[str, Any] = {name: [] for name in lists}
        for name, entry in chosen:
            cut = {k: entry[k][:longest] for k in _TEXTS if len(entry.get(k, "")) > longest}
            built[name].append(entry | cut | {"truncated": True} if cut else entry)
        topics = built.pop("top_topics")
        return built | {"user_profile": profile | {"top_topics": topics}}

    chosen: list[Entry] = []
    for entry in entries:
        floor = _SHORTEST_TEXT if chosen else 1
        if not _exceeds(build([*chosen, entry], floor), characters):
            chosen.append(entry)
    too_long = bisect_left(
        range(characters + 1), True, lo=1, key=lambda n: _exceeds(build(chosen, n), characters)
    )
    fitted = build(chosen, too_long - 1)
    cut = sum(entry["truncated"] for name in _LISTS for entry in fitted[name])
    return ThinkContext.model_validate(fitted), len(entries) - len(chosen), cut


def _exceeds(value: object, characters: int) -> bool:
    """A text at a time, since one call on sixty long ones would keep every other thread waiting."""
    sizes = accumulate(map(len, paced(_JSON.iterencode(value))))
    return any(size > characters for size in sizes)
