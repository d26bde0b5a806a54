"""Asks Cognee which of a user's memories are nearest in meaning. It never fails a request."""

import asyncio

from gateway.cognee.search import Hit
from gateway.conversation.recall import LIMIT
from gateway.envelope import OK
from gateway.errors import CogneeTimeout, NotFound, Refusal
from gateway.gate.action import Action
from gateway.ops import gating
from gateway.ops.call import Call
from gateway.ops.directory import MEMORY_DATASET
from gateway.ops.hits import locate
from gateway.ops.inputs import Input
from gateway.store import memories
from gateway.store.memories import Memory
from gateway.store.users import User

_QUERY_CHARACTERS = 2000  # embedding models read little more
_CHUNKS = 3 * LIMIT  # a long memory is several chunks
_CHECKS = ("each hit is a memory that the gateway holds for this user",)
_LEFT_OUT = "Memories were matched by their words alone, not by meaning."


async def nearest_memories(
    call: Call, request: Input, user: User, text: str
) -> list[tuple[Memory, float | None]]:
    """Nearest first, with distances. Only a hit's item id is used: the text is our own copy."""
    action = Action("search", (MEMORY_DATASET,), (text,), _CHECKS)
    try:
        verdict = await gating.ask(call, gating.declaration(call, "think", [action], request))
    except Refusal as refusal:
        return _without(call, "failed", refusal.reason)
    if not verdict.allows:
        return _without(call, "held", f"The gate held the query. {verdict.explained}")

    code, seconds = OK, call.services.settings.think_timeout
    try:
        async with asyncio.timeout(seconds):
            hits = await _search(call, user, text[:_QUERY_CHARACTERS])
    except TimeoutError:
        code = CogneeTimeout.code
        return _without(call, "late", f"Cognee took over {seconds:g} s (G6_THINK_TIMEOUT).")
    except Refusal as refusal:
        code = refusal.code
        return _without(call, "failed", refusal.reason)
    finally:
        await call.services.gate.conclude(verdict.audit_id or 0, code, "no")

    db = call.services.database.connection
    found: dict[str, tuple[Memory, float | None]] = {}
    for hit in sorted(hits, key=lambda hit: hit.score or 0):
        if memory := memories.of_item(db, user, hit.document_id or ""):
            found.setdefault(memory.id, (memory, hit.score))
    call.checked("memory_search", state="searched", hits=len(found))
    return list(found.values())[:LIMIT]


async def _search(call: Call, user: User, query: str) -> list[Hit]:
    dataset = await call.services.directory.named(call, MEMORY_DATASET)
    if dataset is None:
        raise NotFound("Cognee no longer has the dataset of memories.")
    found = await call.cognee.search([dataset], "CHUNKS", query, _CHUNKS, node_set=user.node_set)
    hits = [hit for part in found for hit in part.hits]
    await locate(call, dataset, "CHUNKS", hits)
    return hits


def _without(call: Call, state: str, why: str) -> list[tuple[Memory, float | None]]:
    call.checked("memory_search", state=state, hits=0)
    call.warn(f"{_LEFT_OUT} {why}")
    return []
