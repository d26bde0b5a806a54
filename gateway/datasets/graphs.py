"""Finds the graph that a request means, and as much of it as can be shown."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from sqlite3 import Connection
from typing import Any, TypeVar

from gateway.caller import Caller
from gateway.cognee.failures import TokenRefused, UnknownId
from gateway.cognee.replies import Dataset
from gateway.cognee.upstream import ISOLATION_OFF
from gateway.datasets.scope import MEMORY_DATASET, Datasets, is_visible
from gateway.deadlines import after_a_change
from gateway.envelope import Answer, Out
from gateway.errors import (
    CogneeMissing,
    CogneeTimeout,
    Forbidden,
    Invalid,
    NotFound,
    Refusal,
    UpstreamError,
)
from gateway.gate.action import Action
from gateway.graph.cache.indexes import GraphCache, LockedIndex
from gateway.graph.index import Index
from gateway.graph.inputs import InGraph, ReadingGraph
from gateway.graph.presenter import Presenter
from gateway.inputs import InDataset
from gateway.permit import Kind
from gateway.report import Report
from gateway.store import graph as store
from gateway.store.database import Database
from gateway.store.graph import Owner
from gateway.text.names import nearest

T = TypeVar("T")
Written = TypeVar("Written")

DEFAULT_DATASET = "main"

_NO_DEFAULT = f"No dataset was given, and this client has none named `{DEFAULT_DATASET}`."


@dataclass(frozen=True, slots=True)
class View:
    """One graph, open to one request."""

    cache: GraphCache
    database: Database
    report: Report
    graph: LockedIndex
    dataset: Dataset | None  # None if Cognee's part is not in it

    async def read(self, use: Callable[[Presenter], T]) -> T:
        def run(index: Index) -> T:
            db = self.database.connection
            return use(Presenter(index, self.dataset, db, self.report, self.cache.drawn_by()))

        try:
            return await self.graph.read(self.database, run)
        finally:
            self.cache.weigh(self.graph.index.owner, self.dataset.id if self.dataset else None)


class Graphs:
    """The graphs of datasets and of users, as one caller sees them."""

    def __init__(
        self, cache: GraphCache, database: Database, datasets: Datasets, caller: Caller
    ) -> None:
        self._cache = cache
        self._database = database
        self._datasets = datasets
        self._caller = caller

    async def owner_of(self, request: InGraph, *, to_write: bool = False) -> Owner:
        if request.user is None:
            named = request if request.names_a_dataset else InDataset(dataset=DEFAULT_DATASET)
            find = self._datasets.key_to_write if to_write else self._datasets.key_of
            return Owner("dataset", await find(named))
        if request.names_a_dataset:
            raise Invalid("Give `user` or a dataset, not both.")
        self._caller.client.require_user(request.user)
        return Owner("user", request.user)

    async def local_action(
        self,
        request: InGraph,
        kind: Kind,
        *texts: str,
        target: str | None = None,
        reason: str | None = None,
    ) -> list[Action]:
        """What to tell the gate of a change to the gateway's own part of a graph."""
        owner = await self.owner_of(request)
        name = MEMORY_DATASET if owner.kind == "user" else owner.name
        return [Action(kind, (name,), texts, sends=False, target=target, reason=reason)]

    async def whole(self, dataset: Dataset, *, fresh: bool) -> View:
        cognee, report = self._caller.cognee, self._caller.report
        try:
            graph = await self._cache.whole(cognee, report, dataset, fresh=fresh)
        except UnknownId:
            self._datasets.directory.drop()
            raise NotFound("Cognee no longer has that dataset.", nearest=[]) from None
        if graph.shared:
            report.checked("dataset_isolation", state="off")
            report.warn(f"{ISOLATION_OFF} Only what this dataset's own items support is shown.")
        return self._open(graph, dataset)

    async def owner_to_read(self, request: InGraph) -> Owner:
        try:
            return await self.owner_of(request)
        except Forbidden as refusal:
            await self.name_other_datasets(request, refusal)
            raise

    async def read(
        self, request: ReadingGraph, use: Callable[[Presenter], Answer[Out]]
    ) -> Answer[Out]:
        """With no Cognee to ask, it reads the gateway's part alone. One that fails is refused."""
        owner = await self.owner_to_read(request)
        view = await self._with_any_of_cognee(request, owner, request.fresh)
        if view.dataset or store.mark(self._database.connection, owner).graph_id:
            return await view.read(use)
        try:
            answer = await view.read(use)
        except NotFound as refusal:
            await self.name_other_datasets(request, refusal)
            raise
        await self.name_other_datasets(request, answer)
        return answer

    async def all_for(self, request: InDataset) -> list[View]:
        """The dataset that a request names, or else all that the caller may read.

        With no Cognee to ask, it gives the gateway's parts alone, if there are any.
        """
        datasets, only = self._datasets, None
        if request.names_a_dataset:
            only = await datasets.key_of(request)
        own = set(store.dataset_names(self._database.connection))
        own = {name for name in own if is_visible(self._caller.client, name)}
        if only in own:
            owner = Owner("dataset", only)
            return [
                await self._with_any_of_cognee(
                    InGraph(dataset=request.dataset, dataset_id=request.dataset_id), owner, False
                )
            ]
        if only:
            try:
                return [await self.whole(await datasets.resolve(request), fresh=False)]
            except (NotFound, CogneeMissing) as refusal:
                refusal.result["nearest"] = nearest(only, await datasets.usable_names())
                raise
        try:
            views = await self._all_in_cognee()
        except UpstreamError as error:
            if not own:
                raise
            self._report_only_ours(*self._why_absent(error))
            views = []
        own -= {view.graph.index.owner.name for view in views}
        return views + [self._open(self._cache.local(Owner("dataset", n))) for n in sorted(own)]

    async def name_other_datasets(self, request: InGraph, outcome: Answer[Any] | Refusal) -> None:
        """For a read that fell to `main`, if there is none. The outcome keeps its code, since a
        program may well begin by reading an empty graph."""
        if request.names_a_dataset or request.user:
            return
        names = await self._datasets.usable_names()
        if names and DEFAULT_DATASET not in names:
            outcome.reason = _NO_DEFAULT
            self._datasets.offer(names, outcome)

    async def for_checking(self, request: InGraph, owner: Owner) -> View:
        """For a write that depends on what the graph has now. A Cognee that fails stops it."""
        return await self._with_any_of_cognee(request, owner, True)

    async def for_writing(self, request: InGraph, owner: Owner, *, fresh: bool = False) -> View:
        """Cognee only adds to what a local write reports, so its failure stops none."""
        try:
            return await self._find(request, owner, fresh)
        except Refusal as refusal:
            because = f"Cognee's was not read ({refusal.code})"
            return self._without_cognee(owner, "not_read", because)

    async def write_then_read(
        self,
        request: InGraph,
        write: Callable[[Connection, Owner], Written],
        use: Callable[[Presenter, Written], T],
    ) -> T:
        """Makes one atomic change to the gateway's part, then reads the graph with it."""
        owner = await self.owner_of(request, to_write=True)
        written = await self._database.write(lambda db: write(db, owner))
        with after_a_change():
            view = await self.for_writing(request, owner)
            return await view.read(lambda presenter: use(presenter, written))

    async def _all_in_cognee(self) -> list[View]:
        """One that Cognee fails to give is left out, unless all are."""
        views, failed = [], dict[str, UpstreamError]()
        for dataset in await self._datasets.visible():
            self._datasets.warn_if_partial(dataset.key)
            try:
                with suppress(NotFound):  # it was deleted meanwhile
                    views.append(await self.whole(dataset, fresh=False))
            except UpstreamError as error:
                # Each of the others would take as long to fail.
                if not error.delivered or isinstance(error, CogneeTimeout):
                    raise
                failed[dataset.name] = error
        if failed and not views:
            raise next(iter(failed.values()))
        if failed:
            self._caller.report.checked("datasets_skipped", names=sorted(failed))
            self._caller.report.warn(
                "Cognee failed to give some datasets; the `datasets_skipped` evidence names them."
            )
        return views

    async def _with_any_of_cognee(self, request: InGraph, owner: Owner, fresh: bool) -> View:
        try:
            return await self._find(request, owner, fresh)
        except UpstreamError as error:
            return self._without_cognee(owner, *self._why_absent(error))

    def _why_absent(self, error: UpstreamError) -> tuple[str, str]:
        """Raises the error again if there is a Cognee, and it failed."""
        if isinstance(error, TokenRefused) and not self._caller.cognee.token:
            return "no_token", "Cognee wants a token"
        if error.delivered:
            raise error
        return "no_cognee", "no Cognee answers"

    async def _find(self, request: InGraph, owner: Owner, fresh: bool) -> View:
        if owner.kind == "user":
            return self._open(self._cache.local(owner))
        dataset: Dataset | None
        if request.dataset_id or request.dataset not in (None, owner.name):
            dataset = await self._datasets.resolve(request)
        else:
            cognee = self._caller.cognee
            find = partial(self._datasets.directory.meant_by, cognee, owner.name, fresh=fresh)
            dataset = await self._cache.lookup(owner.name, cognee.token, find, fresh=fresh)
            self._datasets.warn_if_partial(owner.name)
        if dataset is not None:
            with suppress(NotFound):
                return await self.whole(dataset, fresh=fresh)
        return self._without_cognee(owner, "no_dataset", "Cognee has no such dataset")

    def _without_cognee(self, owner: Owner, why: str, because: str) -> View:
        self._report_only_ours(why, because)
        return self._open(self._cache.local(owner))

    def _report_only_ours(self, why: str, because: str) -> None:
        self._caller.report.checked("graph_scope", state="gateway_only", why=why)
        self._caller.report.warn(f"This shows only the gateway's part of the graph: {because}.")

    def _open(self, graph: LockedIndex, dataset: Dataset | None = None) -> View:
        return View(self._cache, self._database, self._caller.report, graph, dataset)
