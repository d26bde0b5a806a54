"""Changes to Cognee that it has no setting for. Run by Cognee's own interpreter.

Each change replaces a function of the pinned version, so check them all when the pin moves.
"""

import asyncio
import functools
import importlib
import logging
import os
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote
from weakref import WeakKeyDictionary

App = Callable[[Any, Any, Any], Awaitable[None]]

_DATABASES = "cognee.infrastructure.databases"
_STORAGE = "cognee.tasks.storage.add_data_points"
_SEARCHES = ("/api/v1/search", "/api/v1/recall")
_LINGER_SECONDS = 0.5
_SLICE_SECONDS = 0.01
_GROUP_CHARACTERS = 100_000  # a few seconds of embedding, far within Cognee's timeout


def tuned(app: App, *, bundled_extractor: bool, bundled_embeddings: bool) -> App:
    _drop_unwanted_log_records()
    _delete_files_under_any_folder()
    _follow_a_moved_pgvector()
    _group_checkpoints()
    _pause_between_chunks()
    if os.environ.get("LLM_ENFORCES_SCHEMA", "").lower() in ("true", "1"):
        _send_schemas()
    if bundled_extractor:
        _skip_date_hints()
    if bundled_extractor and bundled_embeddings:
        _embed_fewer_edges()
    if bundled_embeddings:
        _group_vector_writes()
        return _marking_queries(app)
    return app


@dataclass(eq=False)
class _Call:
    items: list[Any]
    size: int
    done: bool = False


@dataclass
class GroupCommit:
    """Calls that arrive while one runs are made together, in the next.

    A caller returns only after a run that began after its call. If a run fails, the caller that
    began it gets the error, and the others try again.
    """

    _waiting: list[_Call] = field(default_factory=list)
    _lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def submit(
        self,
        run: Callable[[list[Any]], Awaitable[object]],
        items: list[Any],
        *,
        size: int = 0,
        linger: float = 0,
    ) -> None:
        self._waiting.append(mine := _Call(items, size))
        try:
            async with self._lock:
                if not mine.done:
                    await asyncio.sleep(linger)
                    group = self._group(mine)
                    await run([item for call in group for item in call.items])
                    for call in group:
                        call.done = True
        finally:
            self._waiting.remove(mine)

    def _group(self, first: _Call) -> list[_Call]:
        group, size = [first], first.size
        for call in self._waiting:
            if call is not first and not call.done and size + call.size <= _GROUP_CHARACTERS:
                group.append(call)
                size += call.size
        return group


@dataclass
class TimeSlices:
    """Runs calls that never wait one by one, and leaves the event loop half of the time."""

    _used: float = 0
    _lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def run(
        self, work: Callable[..., Awaitable[Any]], *arguments: Any, **options: Any
    ) -> Any:
        async with self._lock:
            if self._used > _SLICE_SECONDS:
                used, self._used = self._used, 0
                await asyncio.sleep(used)
            started = time.thread_time()
            try:
                return await work(*arguments, **options)
            finally:
                self._used += time.thread_time() - started


def _pause_between_chunks() -> None:
    """Cognee turns all of a step's chunks into nodes and edges at once, while searches wait."""
    slices = TimeSlices()
    for names in _names(_STORAGE), _names("cognee.tasks.storage.chunk_ownership"):
        names["get_graph_from_model"] = functools.partial(slices.run, names["get_graph_from_model"])


def _group_checkpoints() -> None:
    """Cognee rewrites a graph's edges after each of a text's writes, for twenty texts at once.

    Now the texts share these checkpoints. A text's nodes are still checkpointed before their
    vectors are written, and all of it before it counts as built.
    """
    adapter = _names(f"{_DATABASES}.graph.ladybug.adapter")["LadybugAdapter"]
    storage, cognify = _names(_STORAGE), _names("cognee.api.v1.cognify.cognify")
    checkpoint, add, index = (
        adapter.checkpoint,
        storage["add_data_points"],
        storage["index_data_points"],
    )
    commits: WeakKeyDictionary[Any, GroupCommit] = WeakKeyDictionary()
    unsaved: ContextVar[set[Any] | None] = ContextVar("unsaved", default=None)
    adding = 0

    async def deferred_checkpoint(graph: Any) -> None:
        if (graphs := unsaved.get()) is None:
            await checkpoint(graph)
        else:
            graphs.add(graph)

    async def save() -> None:
        while graphs := unsaved.get():
            graph = graphs.pop()
            await commits.setdefault(graph, GroupCommit()).submit(
                lambda same: checkpoint(same[0]), [graph], linger=_LINGER_SECONDS * (adding > 1)
            )

    async def save_and_index(*arguments: Any, **options: Any) -> Any:
        await save()
        return await index(*arguments, **options)

    @functools.wraps(add)
    async def add_and_save(*arguments: Any, **options: Any) -> Any:
        nonlocal adding
        adding += 1
        token = unsaved.set(set())
        try:
            added = await add(*arguments, **options)
            await save()
            return added
        finally:
            unsaved.reset(token)
            adding -= 1

    adapter.checkpoint = deferred_checkpoint
    storage["index_data_points"] = save_and_index
    cognify["add_data_points"] = add_and_save


def _group_vector_writes() -> None:
    """Each text writes to six tables, and a write costs far more than a row."""
    adapter = _names(f"{_DATABASES}.vector.lancedb.LanceDBAdapter")["LanceDBAdapter"]
    write = adapter.create_data_points
    commits: WeakKeyDictionary[Any, defaultdict[object, GroupCommit]] = WeakKeyDictionary()

    async def grouped(store: Any, collection_name: str, data_points: list[Any]) -> None:
        tables = commits.setdefault(store, defaultdict(GroupCommit))
        size = sum(len(getattr(point, "text", "")) for point in data_points)
        await tables[collection_name, type(data_points[0])].submit(
            functools.partial(write, store, collection_name), data_points, size=size
        )

    adapter.create_data_points = grouped


def _embed_fewer_edges() -> None:
    """Two in three edges only say that a chunk mentions a name, or what type a name has.

    They stay in the graph, and both of their ends have vectors.
    """
    storage = _names(_STORAGE)
    index = storage["index_graph_edges"]

    def says_more(relation: str, text: str) -> bool:
        return relation != "is_a" and not text.startswith("Document chunk mentions")

    storage["index_graph_edges"] = lambda edges, **options: index(
        [edge for edge in edges if says_more(edge[2], edge[3]["edge_text"])], **options
    )


def _delete_files_under_any_folder() -> None:
    """Cognee leaves a forgotten text's files on disk if its folder has a space or an accent.

    It looks for the folder's plain name in a percent-encoded URI.
    """
    names = _names(f"{_DATABASES}.relational.sqlalchemy.SqlAlchemyAdapter")
    adapter, data = names["SQLAlchemyAdapter"], names["Data"]
    remove = adapter.remove_data_file_if_unreferenced

    async def remove_if_unreferenced(db: Any, location: str | None) -> None:
        root = names["get_storage_config"]()["data_root_directory"]
        if location and (encoded := quote(root)) != root and encoded in location:
            users = (data.raw_data_location == location) | (data.original_data_location == location)
            async with db.get_async_session() as session:
                if await session.scalar(names["select"](data.id).where(users).limit(1)):
                    return
            location = location.replace(encoded, root, 1)
        await remove(db, location)

    adapter.remove_data_file_if_unreferenced = remove_if_unreferenced


def _follow_a_moved_pgvector() -> None:
    """Cognee goes on using the address that the server had when each dataset was made."""
    config = _names(f"{_DATABASES}.vector")["get_vectordb_config"]()
    if config.vector_db_provider != "pgvector":
        return
    handlers = _names(f"{_DATABASES}.dataset_database_handler")
    handler = handlers["supported_dataset_database_handlers"]["pgvector"]["handler_instance"]
    resolve = handler.resolve_dataset_connection_info
    address = {"host": config.vector_db_host, "port": config.vector_db_port}

    async def resolve_by_settings(record: Any) -> Any:
        record.vector_database_connection_info.update(address)
        return await resolve(record)

    handler.resolve_dataset_connection_info = staticmethod(resolve_by_settings)


def _send_schemas() -> None:
    """For a model that LiteLLM does not list, Cognee only describes the reply's shape in words.

    A small model then repeats that description, which passes for a graph with nothing in it.
    """
    framework = "cognee.infrastructure.llm.structured_output_framework"
    _names(f"{framework}.litellm_native.native_adapter")["_supports_native_schema"] = lambda _: True


def _skip_date_hints() -> None:
    """Cognee parses every chunk for dates to put in the prompt, which the rules never read."""
    chunking = _names("cognee.tasks.documents.extract_chunks_from_documents")
    chunking["hint_lines"] = lambda _text, base: ([], base)


def _drop_unwanted_log_records() -> None:
    """Cognee sets LOG_LEVEL on its handlers alone, so every debug record is built in vain."""
    root = logging.getLogger()
    root.setLevel(min(handler.level for handler in root.handlers))


def _marking_queries(app: App) -> App:
    """Has each embedding request say whether a search is waiting for it."""
    input_type = ContextVar("input_type", default="passage")
    name = "OpenAICompatibleEmbeddingEngine"
    engine = _names(f"{_DATABASES}.vector.embeddings.{name}")[name]
    engine.input_type = property(lambda _: input_type.get(), lambda *_: None)

    async def marked(scope: Any, receive: Any, send: Any) -> None:
        input_type.set("query" if scope.get("path") in _SEARCHES else "passage")
        await app(scope, receive, send)

    return marked


def _names(module: str) -> dict[str, Any]:
    return vars(importlib.import_module(module))
