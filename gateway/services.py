"""Builds everything that outlives a request, and hands each part what it needs."""

from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING

from gateway import launch_record
from gateway.cognee.address import same_server
from gateway.cognee.upstream import Upstream
from gateway.computing import switch_threads_often
from gateway.conversation.deletion import Eraser
from gateway.conversation.isolation import MemoryPolicy
from gateway.conversation.question_vector import QuestionEmbedder
from gateway.conversation.saving import Saver
from gateway.conversation.semantic_search import SemanticSearch
from gateway.conversation.vector_maker import VectorMaker
from gateway.datasets.directory import Directory
from gateway.datasets.locks import DatasetLocks
from gateway.datasets.pruning import prune_items
from gateway.datasets.scope import MEMORY_DATASET
from gateway.documents.files.converter import Limits
from gateway.envelope import DrawnBy
from gateway.gate.gate import Gate
from gateway.graph.cache.indexes import GraphCache
from gateway.ingest.conversions import Conversions
from gateway.ingest.queue import Queue
from gateway.ingest.worker import Worker
from gateway.keyfile import read_key_file
from gateway.launch_record import LaunchedEmbedder, LaunchedModels, LaunchRecord, read_launch_record
from gateway.metrics import Metrics
from gateway.retrieval.embedder import EmbedderClient
from gateway.retrieval.semantic_search import SemanticRanker
from gateway.settings import Settings
from gateway.store import job_texts, syncs
from gateway.store.database import Database
from gateway.sync.completion import SyncCompletion
from gateway.watched import Watched

if TYPE_CHECKING:
    from gateway.retrieval.retriever import Retriever


class Services:
    def __init__(self, settings: Settings, operations: Collection[str]) -> None:
        settings.create_home()
        self.settings = settings
        self.metrics = Metrics()
        self.key_file = Watched(settings.key_file, read_key_file)
        self.database = Database(settings.database_file)
        self.gate = Gate(settings, self.database, self.key_file, self.metrics, operations)
        self.upstream = Upstream(settings, self.key_file, self.metrics.upstream_seconds.observe)
        self.directory = Directory(self.database, self.metrics, settings.cache_seconds)
        self.locks = DatasetLocks(
            settings.home / "locks", settings.build_timeout + settings.cognee_timeout
        )
        self.graph_cache = GraphCache(
            settings,
            self.database,
            self.metrics,
            drawn_by=self.drawn_by,
            generation=self.locks.generation,
            on_load=partial(prune_items, self.database),
        )
        self.embedder = EmbedderClient(self._launched_embedder)
        self._retriever: Retriever | None = None
        self.semantic_ranker = SemanticRanker(self.embedder, self.gate, settings.think_timeout)
        self.conversions = Conversions(Limits(settings.file_timeout, settings.file_memory_mb))
        self.queue = Queue(
            self.database, self.gate.audit, settings.queue_limit, settings.max_text_characters
        )
        self.worker = Worker(
            database=self.database,
            gate=self.gate,
            upstream=self.upstream,
            directory=self.directory,
            locks=self.locks,
            embedder=self.embedder,
            process_id=self.queue.process_id,
            policies={MEMORY_DATASET: MemoryPolicy(self.directory)},
            completions={
                syncs.OPERATION: SyncCompletion(
                    self.database, self.directory, self.queue, self.gate.audit
                )
            },
        )
        self.vector_maker = VectorMaker(self.database, self.embedder)
        self.question_embedder = QuestionEmbedder(
            self.database, self.embedder, self.vector_maker, settings.think_timeout
        )
        self.saver = Saver(self.database, self.gate, self.queue, self.worker, self.vector_maker)
        self.eraser = Eraser(
            database=self.database,
            audit=self.gate.audit,
            queue=self.queue,
            directory=self.directory,
            locks=self.locks,
            lock_timeout=settings.cognee_timeout,
        )
        self.semantic_search = SemanticSearch(
            self.database, self.gate, self.directory, settings.think_timeout
        )
        self._launch = Watched(settings.home / launch_record.FILE_NAME, read_launch_record)
        self.metrics.queue_depth.set_function(lambda: job_texts.depth(self.database.connection))

    @property
    def models(self) -> LaunchedModels | None:
        """The models that `up` started, if this Cognee is the one that it started."""
        record = self._launched()
        return record.models if record else None

    @property
    def retriever(self) -> "Retriever":
        """It is made on first use, so that start-up does not wait for NumPy."""
        from gateway.retrieval.retriever import Retriever

        self._retriever = self._retriever or Retriever(self.database, self.embedder)
        return self._retriever

    def drawn_by(self) -> DrawnBy:
        models = self.models
        return "pattern_extracted" if models and models.bundled_extractor else "model_generated"

    def start(self) -> None:
        switch_threads_often()
        self.worker.start()
        self.vector_maker.start()

    async def close(self) -> None:
        await self.worker.stop()
        await self.vector_maker.stop()
        if self._retriever:
            await self._retriever.stop()
        await self.graph_cache.stop()
        await self.embedder.close()
        await self.upstream.connection.close()
        self.database.close()

    def _launched(self) -> LaunchRecord | None:
        record = self._launch.current()
        return (
            record if record and same_server(record.cognee_url, self.settings.cognee_url) else None
        )

    def _launched_embedder(self) -> LaunchedEmbedder | None:
        record = self._launched()
        return record.embedder if record else None
