"""Finds what a question means: by the bundled embedder, or else by Cognee's search.

It never fails a request. With neither, the question is answered by its words alone.
"""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from gateway.cognee.client import Cognee
from gateway.cognee.failures import NothingBuilt
from gateway.cognee.replies import Dataset
from gateway.gate.action import Action, Declaration
from gateway.gate.gate import Gate
from gateway.report import Report
from gateway.retrieval.embedder import EmbedderClient, EmbedderFailed
from gateway.retrieval.gated_search import QUERY_CHARACTERS, SearchSkipped, gated_search

_CHUNKS = 12
_CHECKS = ("only the order of the hits is used; every quote is from the stored text",)
_WORDS_ALONE = "Passages were ranked by their words alone, not by meaning."


@dataclass(frozen=True, slots=True)
class Semantics:
    source: str | None = None  # bundled_embedder or cognee_search
    why_not: str | None = None
    model: str = ""
    vector: bytes = b""
    # The place of each of the nearest chunks, by its item's id and its own.
    chunks: Mapping[tuple[str, str], int] = field(default_factory=dict)


class SemanticRanker:
    def __init__(self, embedder: EmbedderClient, gate: Gate, timeout: float) -> None:
        self._embedder = embedder
        self._gate = gate
        self._timeout = timeout

    async def find(
        self,
        cognee: Cognee,
        report: Report,
        declare: Callable[[list[Action]], Declaration],
        datasets: Sequence[Dataset],
        question: str,
        *,
        is_english: bool,
    ) -> Semantics:
        query = question[:QUERY_CHARACTERS]
        if model := self._embedder.model:
            # It knows only English, and finds all texts in another language alike.
            return (
                await self._embed(report, model, query)
                if is_english
                else Semantics(why_not="not_english")
            )
        if not datasets:
            return Semantics(why_not="no_model")
        if not cognee.token:  # the gate would hold it, and record that each time
            return Semantics(why_not="no_token")
        action = Action("search", tuple(dataset.name for dataset in datasets), (question,), _CHECKS)
        try:
            chunks = await gated_search(
                self._gate,
                report,
                declare([action]),
                self._timeout,
                lambda _: _nearest_chunks(cognee, datasets, query),
            )
        except SearchSkipped as skipped:
            report.warn(f"{_WORDS_ALONE} {skipped.why}")
            return Semantics(why_not=skipped.state)
        return Semantics("cognee_search", chunks=chunks)

    async def _embed(self, report: Report, model: str, query: str) -> Semantics:
        try:
            async with asyncio.timeout(self._timeout):
                (vector,) = await self._embedder.embed([query])
        except (EmbedderFailed, TimeoutError) as error:
            report.warn(f"{_WORDS_ALONE} The bundled embedding model did not answer in time.")
            return Semantics(why_not="late" if isinstance(error, TimeoutError) else "failed")
        return Semantics("bundled_embedder", model=model, vector=vector)


async def _nearest_chunks(
    cognee: Cognee, datasets: Sequence[Dataset], query: str
) -> dict[tuple[str, str], int]:
    try:
        found = await cognee.search(datasets, "CHUNKS", query, _CHUNKS)
    except NothingBuilt:
        return {}
    by_id = {dataset.id: dataset for dataset in datasets}
    for part in found:
        await cognee.locate(by_id.get(part.dataset_id or "", datasets[0]), "CHUNKS", part.hits)
    placed = ((hit.score or 0, n, hit) for part in found for n, hit in enumerate(part.hits))
    hits = [hit for *_, hit in sorted(placed, key=lambda one: one[:2])][:_CHUNKS]
    return {(hit.document_id or "", hit.id or ""): rank for rank, hit in enumerate(hits)}
