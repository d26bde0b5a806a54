"""One index a graph: loaded once however many ask, and never older than `G6_CACHE_SECONDS`."""

import asyncio
import copy
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Collection, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from gateway.cognee.client import Cognee
from gateway.cognee.replies import Dataset
from gateway.computing import compute, uninterrupted
from gateway.deadlines import deadline
from gateway.envelope import DrawnBy
from gateway.errors import Refusal, StorageFailed
from gateway.garbage_collection import loading_to_keep
from gateway.graph.cache.additions import load_additions
from gateway.graph.cache.loading import Baseline, IndexUpdate, load
from gateway.graph.cache.versions import GraphVersion, read_version
from gateway.graph.index import Index
from gateway.metrics import Metrics
from gateway.report import Report
from gateway.settings import Settings
from gateway.store import graph as store
from gateway.store import readings
from gateway.store.database import Database
from gateway.store.graph import Owner

T = TypeVar("T")


class LockedIndex:
    """An index, and the right to use it, which passes from one request to the next."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.shared = False  # Cognee keeps one graph for all datasets; this is the dataset's part
        self._in_use = asyncio.Lock()

    async def read(self, database: Database, use: Callable[[Index], T]) -> T:
        """Runs `use` off the event loop, with the gateway's part as it is now."""

        def run(index: Index) -> T:
            if store.mark(database.connection, index.owner) != index.mark:
                _catch_up(database, index)
            return use(index)

        return await self._use(run)

    async def apply(self, update: IndexUpdate) -> None:
        await self._use(uninterrupted()(loading_to_keep()(update.apply)))
        self.shared = update.shared

    async def _use(self, work: Callable[[Index], T]) -> T:
        return await compute(work, self.index, lock=self._in_use)


@uninterrupted()
@loading_to_keep()
def _catch_up(database: Database, index: Index) -> None:
    db = database.connection
    db.execute("BEGIN")
    try:
        unsaved = index.catch_up(db)
    finally:
        db.rollback()
    if unsaved:
        # A full disk costs only the time to read them again.
        with suppress(StorageFailed), database.transaction():
            readings.save_texts(db, unsaved)


class _Epoch(NamedTuple):
    """What was learnt from Cognee holds only while these stay the same."""

    generation: int
    token: str | None


@dataclass
class _Entry:
    graph: LockedIndex | None = None
    epoch: _Epoch | None = None
    version: GraphVersion | None = None
    baseline: Baseline | None = None
    checked_at: float = float("-inf")  # when the last check began, since a change may follow that
    loaded_at: float = 0
    size: int = 0
    refresh: asyncio.Task[str] | None = None


async def _outcome(refresh: asyncio.Task[str]) -> str:
    """All who wait share one attempt's fate. Each gets a refusal of its own to amend."""
    await asyncio.wait([refresh])
    if isinstance(error := refresh.exception(), Refusal):
        raise copy.copy(error)
    return refresh.result()


class GraphCache:
    """`generation` changes whenever this gateway may have changed the dataset with that key.

    `on_load` is told which items a dataset has, each time that its whole graph is fetched.
    """

    def __init__(
        self,
        settings: Settings,
        database: Database,
        metrics: Metrics,
        *,
        drawn_by: Callable[[], DrawnBy],
        generation: Callable[[str], int],
        on_load: Callable[[Cognee, Dataset, Collection[str]], Awaitable[None]],
    ) -> None:
        self.drawn_by = drawn_by
        self._database = database
        self._metrics = metrics
        self._generation = generation
        self._on_load = on_load
        self._cache_seconds = settings.cache_seconds
        self._budget = settings.cache_mb * 1_000_000
        self._size = 0
        self._refreshes: set[asyncio.Task[str]] = set()
        self._entries: OrderedDict[tuple[Owner, str | None], _Entry] = OrderedDict()

    async def stop(self) -> None:
        for task in self._refreshes:
            task.cancel()
        await asyncio.gather(*self._refreshes, return_exceptions=True)

    def local(self, owner: Owner) -> LockedIndex:
        """The gateway's part alone."""
        entry = self._entry(owner, None)
        entry.graph = entry.graph or LockedIndex(Index(owner))
        return entry.graph

    async def lookup(
        self,
        name: str,
        token: str | None,
        find: Callable[[], Awaitable[Dataset | None]],
        *,
        fresh: bool,
    ) -> Dataset | None:
        """The dataset that `find` gives. That there is none is remembered, as a graph is."""
        entry = self._entry(Owner("dataset", name), None)
        epoch, asked_at = self._epoch(name, token), time.monotonic()
        recent = asked_at - entry.checked_at < self._cache_seconds
        if recent and not fresh and entry.epoch == epoch:
            return None
        dataset = await find()
        entry.epoch, entry.checked_at = None if dataset else epoch, asked_at
        return dataset

    async def whole(
        self, cognee: Cognee, report: Report, dataset: Dataset, *, fresh: bool
    ) -> LockedIndex:
        """Cognee's graph with the gateway's part. Refuses rather than give one past the bound."""
        asked_at = time.monotonic()
        entry = self._entry(Owner("dataset", dataset.key), dataset.id)
        epoch, state = self._epoch(dataset.key, cognee.token), "hit"

        def usable() -> bool:
            building = entry.version is not None and entry.version.building
            bound = 0 if fresh or building else self._cache_seconds
            current = entry.epoch in (epoch, self._epoch(dataset.key, cognee.token))
            return current and entry.checked_at > asked_at - bound

        if not usable():
            async with deadline("Loading the graph, which goes on,"):
                while entry.refresh and not entry.refresh.done() and not usable():
                    await _outcome(entry.refresh)
                if not usable():
                    entry.refresh = self._in_background(self._refresh(cognee, dataset, entry))
                    state = await _outcome(entry.refresh)
        assert entry.graph is not None
        self._metrics.cache_lookups.labels("graph", "miss" if state == "loaded" else "hit").inc()
        if entry.version and entry.version.building:
            report.warn("Cognee is building this dataset, so its graph may be partial.")
        now = time.monotonic()
        report.checked(
            "graph_cache",
            state=state,
            age_ms=round((now - entry.checked_at) * 1000),
            loaded_ms_ago=round((now - entry.loaded_at) * 1000),
            checked_by=entry.version.kind if entry.version else "graph",
        )
        return entry.graph

    def weigh(self, owner: Owner, dataset_id: str | None) -> None:
        """Call after a use. The graph last used stays, even if it alone is over the budget."""
        if entry := self._entries.get((owner, dataset_id)):
            size = entry.graph.index.size if entry.graph else 0
            self._size += size - entry.size
            entry.size = size
            self._entries.move_to_end((owner, dataset_id))
        while self._size > self._budget and len(self._entries) > 1:
            self._size -= self._entries.popitem(last=False)[1].size

    def _entry(self, owner: Owner, dataset_id: str | None) -> _Entry:
        if (entry := self._entries.get((owner, dataset_id))) is None:
            entry = self._entries[owner, dataset_id] = _Entry()
        self._entries.move_to_end((owner, dataset_id))
        return entry

    def _in_background(self, refresh: Coroutine[None, None, str]) -> asyncio.Task[str]:
        """A load outlives its caller. Else one with a short timeout could never get an answer."""

        def end(task: asyncio.Task[str]) -> None:
            self._refreshes.remove(task)
            if not task.cancelled():
                task.exception()  # perhaps nobody waits for it

        task = asyncio.create_task(refresh)
        self._refreshes.add(task)
        task.add_done_callback(end)
        return task

    def _epoch(self, name: str, token: str | None) -> _Epoch:
        return _Epoch(self._generation(name), token)

    async def _refresh(self, cognee: Cognee, dataset: Dataset, entry: _Entry) -> str:
        epoch, began = self._epoch(dataset.key, cognee.token), time.monotonic()
        # Where datasets share a graph, no version of one dataset tells that it is unchanged.
        shared = entry.graph is not None and entry.graph.shared
        # The version is read first, so that a change during the load shows at the next check.
        version = None if shared else await read_version(cognee, dataset)
        if version and not version.building and (entry.version, entry.epoch) == (version, epoch):
            entry.checked_at = began
            return "revalidated"
        entry.graph = entry.graph or LockedIndex(Index(Owner("dataset", dataset.key)))
        baseline = entry.baseline if entry.epoch and entry.epoch.token == epoch.token else None
        graph, entry.epoch = entry.graph, None
        update = await self._load(cognee, dataset, graph.index, baseline, version)
        await graph.apply(update)
        entry.epoch, entry.baseline = epoch, update.baseline
        entry.version = None if update.shared else version
        entry.checked_at = entry.loaded_at = began
        return "loaded"

    async def _load(
        self,
        cognee: Cognee,
        dataset: Dataset,
        index: Index,
        baseline: Baseline | None,
        version: GraphVersion | None,
    ) -> IndexUpdate:
        """Only the new items if that is safe, and else the whole graph."""
        database, drawn_by = self._database, self.drawn_by()
        if (
            baseline
            and version
            and baseline.drawn_by == drawn_by
            and (added := await load_additions(database, cognee, dataset, index, baseline, version))
        ):
            return added
        update = await load(database, cognee, dataset, index.items, version, drawn_by)
        await self._on_load(cognee, dataset, update.item_ids)
        return update
