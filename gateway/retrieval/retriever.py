"""Keeps what `ask` needs beside each graph's index, and ranks that graph's snippets."""

import asyncio
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from gateway.envelope import Origin
from gateway.graph.index import Index
from gateway.graph.presenter import Presenter
from gateway.retrieval.embedder import EmbedderClient
from gateway.retrieval.excerpts import Excerpt, cite, within
from gateway.retrieval.matching import Counts, Matches
from gateway.retrieval.other_names import other_names
from gateway.retrieval.question import Question
from gateway.retrieval.ranking import Ranking
from gateway.retrieval.semantic_search import Semantics
from gateway.retrieval.similarity import Similarity, highest
from gateway.retrieval.snippet_index import Scores, SnippetIndex
from gateway.retrieval.topic import is_on_topic
from gateway.retrieval.vector_index import VectorIndex
from gateway.store.database import Database
from gateway.text.names import name_key


@dataclass(frozen=True, slots=True)
class Survey:
    """What a graph has of a question. Those of several graphs add up."""

    counts: Counts
    cosines: Scores  # the highest

    def __add__(self, other: "Survey") -> "Survey":
        cosines = highest(np.concatenate([self.cosines, other.cosines]))
        return Survey(self.counts + other.counts, cosines)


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
    """`survey` and `retrieve` run in the thread that has the graph's index."""

    def __init__(self, database: Database, embedder: EmbedderClient) -> None:
        self._database = database
        self._embedder = embedder
        self._indexes: WeakKeyDictionary[Index, _Indexes] = WeakKeyDictionary()
        self._unfinished: dict[VectorIndex, None] = {}
        self._task: asyncio.Task[None] | None = None

    def survey(self, presenter: Presenter, question: Question, semantics: Semantics) -> Survey:
        index, similarity, _ = self._follow(presenter, semantics)
        others = list(other_names(presenter.index.corrections, index, question))
        return Survey(Matches(index, question, others).counts, highest(similarity.cosines))

    def retrieve(
        self,
        presenter: Presenter,
        question: Question,
        semantics: Semantics,
        survey: Survey | None,
        characters: int,
    ) -> Retrieved:
        """`survey` is of all the graphs that are asked, if there are several."""
        graph, (index, similarity, missing) = presenter.index, self._follow(presenter, semantics)
        others = list(other_names(graph.corrections, index, question))
        matches = Matches(index, question, others)
        counts, cosines = (survey.counts, survey.cosines) if survey else (matches.counts, None)
        if not is_on_topic(index, question, matches, counts, similarity.cosines.max(initial=0)):
            return Retrieved([], False, counts, missing, set())
        ranking = Ranking(graph, index, question, matches, counts, similarity, cosines)
        chosen = (Excerpt.of(index, choice) for choice in ranking)
        excerpts, truncated = within(chosen, characters, question)
        truncated |= ranking.has_too_many
        names = question.name_keys | {name_key(one.via) for one in excerpts if one.via}
        presenter.shaped_by(alias for other in others for alias in other.aliases)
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

    def _follow(
        self, presenter: Presenter, semantics: Semantics
    ) -> tuple[SnippetIndex, Similarity, int]:
        """Brings the graph's indexes up to date. The number is of snippets with no vector yet."""
        graph = presenter.index
        indexes = self._indexes.setdefault(graph, _Indexes())
        index, vectors = indexes.snippets, indexes.vectors
        index.follow(graph.corpus)
        similarity, missing = Similarity.of_chunks(graph, index, semantics.chunks), 0
        if semantics.vector:
            if vectors is None or vectors.model != semantics.model:
                dataset_id = presenter.dataset.id if presenter.dataset else ""
                vectors = indexes.vectors = VectorIndex(semantics.model, dataset_id)
            vectors.follow(index, presenter.db)
            if missing := vectors.missing:
                self._unfinished[vectors] = None
            trust = 1 - missing / max(int(index.alive.sum()), 1)
            similarity = Similarity(vectors.cosines(index, semantics.vector), trust)
        graph.bytes_beside = index.size + (vectors.size if vectors else 0)
        return index, similarity, missing
