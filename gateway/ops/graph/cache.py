"""One index a graph: loaded once however many ask, and never older than `G6_CACHE_SECONDS`."""

import asyncio
import copy
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from gateway.cognee.replies import Dataset
from gateway.errors import StorageFailed, UpstreamError
from gateway.graph.index import Index
from gateway.ops.call import Call
from gateway.ops.graph.additions import load_additions
from gateway.ops.graph.collector import full_collections_deferred
from gateway.ops.graph.loading import Baseline, Loaded, load
from gateway.ops.graph.signals import Signal, read_signal
from gateway.store import graph as store
from gateway.store import readings
from gateway.store.database import Database
from gateway.store.graph import Owner

T = TypeVar("T")


class Guarded:
    """An index, and the right to use it, which passes from one request to the next."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.shared = False  # Cognee keeps one graph for all datasets; this is the dataset's part
        self._turn = asyncio.Lock()  # so that those who wait take up no thread
        self._in_use = threading.Lock()  # a cancelled request's thread runs on

    async def read(self, database: Database, reading: Callable[[Index], T]) -> T:
        """Runs `reading` off the event loop, with the gateway's part as it is now."""

        def run(index: Index) -> T:
            if store.mark(database.connection, index.owner) != index.mark:
                _catch_up(database, index)
            return reading(index)

        return await self._use(run)

    async def redraw(self, loaded: Loaded) -> None:
        await self._use(full_collections_deferred()(loaded.draw))
        self.shared = loaded.shared

    async def _use(self, work: Callable[[Index], T]) -> T:
        def run() -> T:
            with self._in_use:
                return work(self.index)

        async with self._turn:
            return await asyncio.to_thread(run)


@full_collections_deferred()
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


class _Terms(NamedTuple):
    """What was learnt from Cognee holds only while these stay the same."""

    generation: int
    token: str | None


@dataclass
class _Entry:
    graph: Guarded | None = None
    terms: _Terms | None = None
    signal: Signal | None = None
    baseline: Baseline | None = None
    checked_at: float = float("-inf")  # when the last check began, since a change may follow that
    loaded_at: float = 0
    size: int = 0
    failure: tuple[float, UpstreamError] | None = None
    refreshing: asyncio.Lock = field(default_factory=asyncio.Lock)


class GraphCache:
    def __init__(self, megabytes: int) -> None:
        self._budget = megabytes * 1_000_000
        self._size = 0
        self._entries: OrderedDict[tuple[Owner, str | None], _Entry] = OrderedDict()

    def local(self, owner: Owner) -> Guarded:
        """The gateway's part alone."""
        entry = self._entry(owner, None)
        entry.graph = entry.graph or Guarded(Index(owner))
        return entry.graph

    async def lookup(self, call: Call, name: str, *, fresh: bool) -> Dataset | None:
        """Cognee's dataset of that name. That there is none is remembered, as a graph is."""
        directory, entry = call.services.directory, self._entry(Owner("dataset", name), None)
        terms, asked_at = _terms(call, name), time.monotonic()
        recent = asked_at - entry.checked_at < call.services.settings.cache_seconds
        if recent and not fresh and entry.terms == terms:
            return None
        dataset = await directory.named(call, name, fresh=fresh)
        entry.terms, entry.checked_at = None if dataset else terms, asked_at
        return dataset

    async def whole(self, call: Call, dataset: Dataset, *, fresh: bool) -> Guarded:
        """Cognee's graph with the gateway's part. Refuses rather than give one past the bound."""
        services, asked_at = call.services, time.monotonic()
        entry = self._entry(Owner("dataset", dataset.name), dataset.id)
        terms, state = _terms(call, dataset.name), "hit"

        def usable() -> bool:
            building = entry.signal is not None and entry.signal.building
            bound = 0 if fresh or building else services.settings.cache_seconds
            current = entry.terms in (terms, _terms(call, dataset.name))
            return current and entry.checked_at > asked_at - bound

        if not usable():
            async with entry.refreshing:
                if entry.failure and entry.failure[0] > asked_at:
                    raise copy.copy(entry.failure[1])  # all who waited share one attempt's fate
                if not usable():
                    state = await _refresh(call, dataset, entry)
        assert entry.graph is not None
        services.metrics.cache_lookups.labels("graph", "miss" if state == "loaded" else "hit").inc()
        if entry.signal and entry.signal.building:
            call.warn("Cognee is building this dataset, so its graph may be partial.")
        now = time.monotonic()
        call.checked(
            "graph_cache",
            state=state,
            age_ms=round((now - entry.checked_at) * 1000),
            loaded_ms_ago=round((now - entry.loaded_at) * 1000),
            checked_by=entry.signal.kind if entry.signal else "graph",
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


def _terms(call: Call, name: str) -> _Terms:
    return _Terms(call.services.turns.generation(name), call.services.key_file.current().token)


async def _refresh(call: Call, dataset: Dataset, entry: _Entry) -> str:
    terms, began = _terms(call, dataset.name), time.monotonic()
    try:
        # Where datasets share a graph, no signal of one dataset tells that it is unchanged.
        shared = entry.graph is not None and entry.graph.shared
        # The signal is read first, so that a change during the load shows at the next check.
        signal = None if shared else await read_signal(call, dataset)
        if signal and not signal.building and (entry.signal, entry.terms) == (signal, terms):
            entry.checked_at = began
            return "revalidated"
        entry.graph = entry.graph or Guarded(Index(Owner("dataset", dataset.name)))
        baseline = entry.baseline if entry.terms and entry.terms.token == terms.token else None
        graph, entry.terms, loaded = entry.graph, None, None
        if baseline and signal:
            loaded = await load_additions(call, dataset, graph.index, baseline, signal)
        loaded = loaded or await load(call, dataset, graph.index.items, signal)
    except UpstreamError as error:
        entry.failure = time.monotonic(), copy.copy(error)
        raise
    await graph.redraw(loaded)
    entry.terms, entry.baseline = terms, loaded.baseline
    entry.signal = None if loaded.shared else signal
    entry.checked_at = entry.loaded_at = began
    return "loaded"
