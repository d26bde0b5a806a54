"""Ties each of Cognee's hits to its dataset, item and source."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from pydantic import Field

from gateway.cognee import search
from gateway.cognee.client import Cognee
from gateway.cognee.conflicts import DisputedFact
from gateway.cognee.replies import Dataset, unexpected_reply
from gateway.cognee.upstream import ISOLATION_OFF
from gateway.envelope import Origin, Provenance, Shape, Trust
from gateway.errors import UpstreamError
from gateway.graph import conflicts
from gateway.graph.schemas import FactConflict, conflicts_field
from gateway.report import Report
from gateway.store import sources
from gateway.text.lexicon import FUNCTION_WORDS


class Citation(Shape):
    chunk_id: str | None
    chunk_index: int | None
    item_id: str | None = Field(description="`GET /v1/items/{id}` gives its whole text.")


class SearchHit(Shape):
    text: str
    dataset: str | None = Field(description="Null for an answer that may draw on any dataset.")
    cites: Citation | None = Field(description="Null for a written answer.")
    source: str | None = Field(description="The first source under which the item was added.")
    distance: float | None = Field(description="Lower is nearer. Null where Cognee gives none.")
    trust: Trust
    provenance: Provenance
    conflicts: list[FactConflict] = conflicts_field()


@dataclass(slots=True)
class _Placed:
    hit: search.Hit
    dataset: Dataset | None
    rank: int


async def attribute_hits(
    db: Connection,
    cognee: Cognee,
    report: Report,
    kind: str,
    origin: Origin,
    datasets: Sequence[Dataset],
    found: list[search.DatasetHits],
) -> list[SearchHit]:
    """Nearest first. A passage that cannot be shown to be in one of `datasets` is dropped."""
    plain = kind in search.PLAIN_TYPES
    by_id = {dataset.id: dataset for dataset in datasets}
    placed: list[_Placed] = []
    for part in found:
        if part.dataset_id is None and plain:
            placed += await _sort_shared(cognee, report, kind, datasets, part.hits)
            continue
        if part.dataset_id is not None and part.dataset_id not in by_id:
            raise unexpected_reply()
        dataset = by_id.get(part.dataset_id or "")
        if dataset and kind in search.RETRIEVED_TYPES:
            await cognee.locate(dataset, kind, part.hits)
        placed += (_Placed(hit, dataset, rank) for rank, hit in enumerate(part.hits))
    placed.sort(key=lambda p: (p.hit.score is None, p.hit.score or 0, p.rank))

    named = {
        dataset.id: sources.named_sources(db, dataset.id, ids)
        for dataset in datasets
        if (
            ids := {p.hit.document_id for p in placed if p.dataset is dataset and p.hit.document_id}
        )
    }
    disputed = await _disputed_facts(cognee, report, placed)
    hits = []
    for one in placed:
        hit, dataset = one.hit, one.dataset
        names = named.get(dataset.id, {}).get(hit.document_id or "") if dataset else None
        chunk_id = hit.chunk_id(kind)
        cites = Citation(chunk_id=chunk_id, chunk_index=hit.chunk_index, item_id=hit.document_id)
        hits.append(
            SearchHit(
                text=hit.text,
                dataset=dataset.name if dataset else None,
                cites=cites if plain else None,
                source=names[0] if names else None,
                distance=hit.score,
                trust="untrusted",
                provenance=origin,
                conflicts=[conflicts.shown(f) for f in disputed if chunk_id in f.chunk_ids],
            )
        )
    return hits


async def _disputed_facts(
    cognee: Cognee, report: Report, placed: list[_Placed]
) -> list[DisputedFact]:
    """A hit shows only that a conflict cites it, and not whether it is the side that lost."""
    found: list[DisputedFact] = []
    for dataset in {
        one.dataset.id: one.dataset for one in placed if one.dataset and one.hit.conflicts
    }.values():
        try:
            found += await cognee.disputed_facts(dataset)
        except UpstreamError:
            report.warn(conflicts.UNREAD)
    return found


def count_wordless(query: str, hits: Sequence[SearchHit]) -> int:
    """How many have no telling word of the query. Cognee's lexical search fills up with such hits.

    A word is what Cognee takes for one, which in Chinese is all between two punctuation marks.
    """
    words = _words(query)
    telling = words - FUNCTION_WORDS or words
    return sum(telling.isdisjoint(_words(hit.text)) for hit in hits)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


async def _sort_shared(
    cognee: Cognee, report: Report, kind: str, datasets: Sequence[Dataset], hits: list[search.Hit]
) -> list[_Placed]:
    await cognee.locate(datasets[0], kind, hits)
    owners = {item_id: d for d in datasets for item_id in await cognee.items(d)}
    kept = [
        _Placed(hit, owners[hit.document_id], rank)
        for rank, hit in enumerate(hits)
        if hit.document_id in owners
    ]
    report.checked("dataset_isolation", state="off", hits_dropped=len(hits) - len(kept))
    report.warn(f"{ISOLATION_OFF} Hits from other datasets were dropped, so there may be fewer.")
    return kept
