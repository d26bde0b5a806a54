"""Asks Cognee which of a user's memories are nearest in meaning. It never fails a request."""

from functools import partial

from gateway.caller import Caller
from gateway.cognee.client import Cognee
from gateway.cognee.search import Hit
from gateway.conversation.recall import LIMIT
from gateway.datasets.directory import Directory
from gateway.datasets.scope import MEMORY_DATASET
from gateway.errors import NotFound
from gateway.gate.action import Action
from gateway.gate.gate import Gate
from gateway.inputs import Input
from gateway.permit import Permit
from gateway.retrieval.gated_search import QUERY_CHARACTERS, SearchSkipped, gated_search
from gateway.store import memories
from gateway.store.database import Database
from gateway.store.memories import Memory
from gateway.store.users import User

_CHUNKS = 3 * LIMIT  # a long memory is several chunks
_CHECKS = ("each hit is a memory that the gateway holds for this user",)
_LEFT_OUT = "Memories were matched by their words alone, not by meaning."


class SemanticSearch:
    def __init__(
        self, database: Database, gate: Gate, directory: Directory, timeout: float
    ) -> None:
        self._database = database
        self._gate = gate
        self._directory = directory
        self._timeout = timeout

    async def nearest_memories(
        self, caller: Caller, request: Input, user: User, text: str
    ) -> list[tuple[Memory, float | None]]:
        """Nearest first, with distances. Only a hit's item id is used: the text is our own copy."""
        action = Action("search", (MEMORY_DATASET,), (text,), _CHECKS)
        report = caller.report
        declared = caller.declaration("think", [action], request.body_for_gate())
        search = partial(self._search, caller.cognee, user, text[:QUERY_CHARACTERS])
        try:
            hits = await gated_search(self._gate, report, declared, self._timeout, search)
        except SearchSkipped as skipped:
            report.checked("memory_search", state=skipped.state, hits=0)
            report.warn(f"{_LEFT_OUT} {skipped.why}")
            return []
        db = self._database.connection
        found: dict[str, tuple[Memory, float | None]] = {}
        for hit in sorted(hits, key=lambda hit: hit.score or 0):
            if memory := memories.of_item(db, user, hit.document_id or ""):
                found.setdefault(memory.id, (memory, hit.score))
        report.checked("memory_search", state="searched", hits=len(found))
        return list(found.values())[:LIMIT]

    async def _search(
        self, cognee: Cognee, user: User, query: str, permit: Permit | None
    ) -> list[Hit]:
        dataset = await self._directory.named(cognee, MEMORY_DATASET)
        if dataset is None:
            raise NotFound("Cognee no longer has the dataset of memories.")
        found = await cognee.search(
            [dataset], "CHUNKS", query, _CHUNKS, node_set=user.node_set, permit=permit
        )
        hits = [hit for part in found for hit in part.hits]
        await cognee.locate(dataset, "CHUNKS", hits)
        return hits
