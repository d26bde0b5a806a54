"""Search types, and the two shapes of a search reply."""

from dataclasses import dataclass

import msgspec
from msgspec import Struct

from gateway.cognee.graph import Graph
from gateway.cognee.replies import Health, decode, unexpected_reply

RETRIEVED_TYPES = ("CHUNKS", "CHUNKS_LEXICAL")
PLAIN_TYPES = (*RETRIEVED_TYPES, "SUMMARIES")
COMPLETION_TYPES = (
    "GRAPH_COMPLETION",
    "GRAPH_SUMMARY_COMPLETION",
    "HYBRID_COMPLETION",
    "RAG_COMPLETION",
    "TRIPLET_COMPLETION",
)
# Cognee already answers the one with the other, and means to drop the name.
_REPLACED_TYPES = {"TRIPLET_COMPLETION": "GRAPH_COMPLETION"}


class Hit(Struct):
    """A chunk, a summary or a written answer. Older servers leave out all but `text` and `id`."""

    text: str
    id: str | None = None
    score: float | None = None
    document_id: str | None = None
    chunk_index: int | None = None
    source_chunk_id: str | None = None
    conflicts: list[object] | None = None  # that cite its chunk, on whichever side

    def chunk_id(self, search_type: str) -> str | None:
        return self.source_chunk_id if search_type == "SUMMARIES" else self.id


@dataclass(frozen=True, slots=True)
class DatasetHits:
    """`dataset_id` is None when isolation is off: the hits are then from any dataset."""

    dataset_id: str | None
    hits: list[Hit]
    failed: bool = False


class _Entry(Struct):
    dataset_id: str
    search_result: list[Hit | str] | str
    error: str | None = None


_isolated = msgspec.json.Decoder(list[_Entry])
_bare = msgspec.json.Decoder(list[Hit | str | list[Hit | str]])


def type_to_send(search_type: str, health: Health) -> str:
    return search_type if health.has_triplets else _REPLACED_TYPES.get(search_type, search_type)


def parse_search(body: bytes) -> list[DatasetHits]:
    try:
        try:
            entries = _isolated.decode(body)
        except msgspec.ValidationError:
            return [DatasetHits(None, [hit for part in _bare.decode(body) for hit in _hits(part)])]
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise unexpected_reply() from None
    return [DatasetHits(e.dataset_id, _hits(e.search_result), e.error is not None) for e in entries]


def names_a_dataset(body: bytes) -> bool:
    """Whether a search reply has the shape that only a server with isolation gives."""
    entries = decode(body, list[object])
    return any(isinstance(entry, dict) and "search_result" in entry for entry in entries)


def place_hits(graph: Graph, search_type: str, hits: list[Hit]) -> None:
    """Fills in each hit's chunk and item."""
    by_text = {(chunk.text, chunk.index): chunk for chunk in graph.chunks.values()}
    for hit in hits:
        if search_type == "SUMMARIES":
            hit.source_chunk_id = hit.source_chunk_id or graph.summary_chunks.get(hit.id or "")
            chunk = graph.chunks.get(hit.source_chunk_id or "")
        else:
            chunk = graph.chunks.get(hit.id or "") or by_text.get((hit.text, hit.chunk_index))
            hit.id = chunk.id if chunk else hit.id
        if chunk:
            hit.document_id, hit.chunk_index = chunk.item_id, chunk.index


def _hits(part: Hit | str | list[Hit | str]) -> list[Hit]:
    parts = part if isinstance(part, list) else [part]
    return [Hit(hit) if isinstance(hit, str) else hit for hit in parts]
