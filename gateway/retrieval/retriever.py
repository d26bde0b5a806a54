"""Keeps what `ask` needs beside each graph's index, and ranks that graph's snippets."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from gateway.envelope import Origin
from gateway.graph.index import Index
from gateway.graph.presenter import Presenter
from gateway.retrieval.embedder import EmbedderClient
from gateway.retrieval.excerpts import Excerpt, cite, within
from gateway.retrieval.matching import Counts, Matches
from gateway.retrieval.question import Question
from gateway.retrieval.ranking import CLOSE_IN_MEANING, Choice, Ranking
from gateway.retrieval.semantic_search import Semantics
from gateway.retrieval.snippet_index import Scores, SnippetIndex
from gateway.retrieval.vector_index import VectorIndex
from gateway.store.database import Database
from gateway.text.names import name_key

# Cognee's chunks are long and its model may be any, so only their order is used. The nearest
# counts as this cosine, which is too little to bring in a snippet that has none of the words.
_NEAREST_CHUNK, _EACH_FURTHER = 0.4, 0.02


@dataclass(frozen=True, slots=True)
class Retrieved:
    excerpts: list[Excerpt]
    truncated: bool
    counts: Counts
    missing_vectors: int
    origins: set[Origin]  # of the links


@dataclass(slots=True)
class _Indexes:
    snippets: SnippetIndex = field(default_factory=SnippetIndex)
    vectors: VectorIndex | None = None


class Retriever:
    """`count` and `retrieve` run in the thread that has the graph's index."""

    def __init__(self, database: Database, embedder: EmbedderClient) -> None:
        self._database = database
        self._embedder = embedder
        self._indexes: WeakKeyDictionary[Index, _Indexes] = WeakKeyDictionary()
        self._unfinished: dict[VectorIndex, None] = {}
        self._task: asyncio.Task[None] | None = None

    def count(self, presenter: Presenter, question: Question) -> Counts:
        return Matches(self._follow(presenter.index).snippets, question).counts

    def retrieve(
        self,
        presenter: Presenter,
        question: Question,
        semantics: Semantics,
        counts: Counts | None,
        characters: int,
    ) -> Retrieved:
        """`counts` are of all the graphs that are asked, if there are several."""
        graph = presenter.index
        indexes = self._follow(graph)
        index = indexes.snippets
        matches = Matches(index, question)
        counts = counts or matches.counts
        cosines, missing = _by_chunk(graph, index, semantics.chunks), 0
        if semantics.vector:
            vectors = self._follow_vectors(presenter, indexes, semantics.model)
            cosines, missing = vectors.cosines(index, semantics.vector), vectors.missing
        graph.bytes_beside = index.size + (indexes.vectors.size if indexes.vectors else 0)

        choices: Iterable[Choice] = Ranking(graph, index, question, matches, counts, cosines)
        if question.is_mostly_unmatched(found := counts.found(question), counts.in_titles):
            # It may only be put in other words, but a name has no synonym.
            choices = () if question.lacks_a_name(found) else _close_in_meaning(choices, cosines)
        excerpts, truncated = within((Excerpt.of(index, one) for one in choices), characters)
        names = question.name_keys | {name_key(one.via) for one in excerpts if one.via}
        cite(presenter, excerpts, names)
        return Retrieved(excerpts, truncated, counts, missing, presenter.origins)

    def make_missing_vectors(self) -> None:
        """In the background, one graph at a time."""
        if self._unfinished and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._make_missing())

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.gather(self._task, return_exceptions=True)

    async def _make_missing(self) -> None:
        while self._unfinished:
            vectors, _ = self._unfinished.popitem()
            await vectors.make_missing(self._embedder, self._database)

    def _follow(self, graph: Index) -> _Indexes:
        indexes = self._indexes.setdefault(graph, _Indexes())
        indexes.snippets.follow(graph.corpus)
        return indexes

    def _follow_vectors(self, presenter: Presenter, indexes: _Indexes, model: str) -> VectorIndex:
        if indexes.vectors is None or indexes.vectors.model != model:
            indexes.vectors = VectorIndex(model, presenter.dataset.id if presenter.dataset else "")
        indexes.vectors.follow(indexes.snippets, presenter.db)
        if indexes.vectors.missing:
            self._unfinished[indexes.vectors] = None
        return indexes.vectors


def _close_in_meaning(choices: Iterable[Choice], cosines: Scores | None) -> Iterable[Choice]:
    if cosines is None or not (cosines >= CLOSE_IN_MEANING).any():
        return ()
    return (choice for choice in choices if cosines[choice.number] >= CLOSE_IN_MEANING)


def _by_chunk(
    graph: Index, index: SnippetIndex, ranks: Mapping[tuple[str, str], int]
) -> Scores | None:
    """`ranks` are by the ids of an item and of its chunk."""
    if not ranks:
        return None
    cosines = np.zeros(len(index.snippets), dtype=np.float32)
    for item_id in {item_id for item_id, _ in ranks} & graph.items.keys():
        stored = graph.items[item_id]
        for number in index.spans[stored]:
            chunk_id = stored.chunk_at(index.snippets[number].end - 1) or ""
            if (rank := ranks.get((item_id, chunk_id))) is not None:
                cosines[number] = _NEAREST_CHUNK - _EACH_FURTHER * rank
    return cosines
