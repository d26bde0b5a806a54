"""Which graph a request means, and how much of it can be shown."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Annotated, TypeVar

from pydantic import Field

from gateway.cognee.failures import TokenRefused, UnknownId
from gateway.cognee.replies import Dataset
from gateway.cognee.upstream import ISOLATION_OFF
from gateway.errors import Invalid, NotFound, Refusal, UpstreamError
from gateway.gate.action import Action
from gateway.ops.call import Call
from gateway.ops.directory import MEMORY_DATASET, dataset_name, resolve, warn_if_partial
from gateway.ops.graph.cache import Guarded
from gateway.ops.graph.reader import Reader
from gateway.ops.inputs import InDataset, Label
from gateway.permit import Kind
from gateway.store.graph import Owner

T = TypeVar("T")
Written = TypeVar("Written")

DEFAULT_DATASET = "main"
Fresh = Annotated[bool, Field(description="Ask Cognee now whether its graph has changed.")]

_ONLY_OURS = "This shows only the gateway's part of the graph"


class InGraph(InDataset):
    dataset: Label | None = Field(default=None, description="The dataset's name; `main` if none.")
    user: Label | None = Field(default=None, description="Or a user, for that user's own graph.")


class ReadingGraph(InGraph):
    fresh: Fresh = False


@dataclass(frozen=True, slots=True)
class View:
    call: Call
    graph: Guarded
    dataset: Dataset | None = None  # None if Cognee's part is not in it

    async def read(self, reading: Callable[[Reader], T]) -> T:
        services = self.call.services
        try:
            return await self.graph.read(
                services.database, lambda index: reading(Reader(self.call, index, self.dataset))
            )
        finally:
            services.graphs.weigh(self.graph.index.owner, self.dataset.id if self.dataset else None)


async def owner_of(call: Call, request: InGraph) -> Owner:
    if request.user is None:
        named = request if request.names_a_dataset else InDataset(dataset=DEFAULT_DATASET)
        return Owner("dataset", await dataset_name(call, named))
    if request.names_a_dataset:
        raise Invalid("Give `user` or a dataset, not both.")
    call.client.require_user(request.user)
    return Owner("user", request.user)


async def local_action(
    call: Call,
    request: InGraph,
    kind: Kind,
    *texts: str,
    target: str | None = None,
    reason: str | None = None,
) -> list[Action]:
    owner = await owner_of(call, request)
    name = MEMORY_DATASET if owner.kind == "user" else owner.name
    return [Action(kind, (name,), texts, sends=False, target=target, reason=reason)]


async def whole_view(call: Call, dataset: Dataset, *, fresh: bool) -> View:
    try:
        graph = await call.services.graphs.whole(call, dataset, fresh=fresh)
    except UnknownId:
        call.services.directory.drop()
        raise NotFound("Cognee no longer has that dataset.", nearest=[]) from None
    if graph.shared:
        call.checked("dataset_isolation", state="off")
        call.warn(f"{ISOLATION_OFF} Only what this dataset's own items support is shown.")
    return View(call, graph, dataset)


async def view_for_reading(call: Call, request: ReadingGraph) -> View:
    """The gateway's part alone where there is no Cognee to ask. A Cognee that fails is refused."""
    owner = await owner_of(call, request)
    try:
        return await _view(call, request, owner, request.fresh)
    except UpstreamError as error:
        if isinstance(error, TokenRefused) and not call.services.key_file.current().token:
            return _local_view(call, owner, "no_token", "Cognee wants a token")
        if error.delivered:
            raise
        return _local_view(call, owner, "no_cognee", "no Cognee answers")


async def view_for_writing(call: Call, request: InGraph, owner: Owner) -> View:
    """Cognee only adds to what a local write reports, so its failure stops none."""
    try:
        return await _view(call, request, owner, False)
    except Refusal as refusal:
        return _local_view(call, owner, "not_read", f"Cognee's was not read ({refusal.code})")


async def write_then_read(
    call: Call,
    request: InGraph,
    write: Callable[[Connection, Owner], Written],
    reading: Callable[[Reader, Written], T],
) -> T:
    """Makes one atomic change to the gateway's part, then reads the graph with it."""
    owner = await owner_of(call, request)
    written = await call.services.database.write(lambda db: write(db, owner))
    view = await view_for_writing(call, request, owner)
    return await view.read(lambda reader: reading(reader, written))


async def _view(call: Call, request: InGraph, owner: Owner, fresh: bool) -> View:
    graphs = call.services.graphs
    if owner.kind == "user":
        return View(call, graphs.local(owner))
    dataset: Dataset | None
    if request.dataset_id or request.dataset not in (None, owner.name):
        dataset = await resolve(call, request)
    else:
        dataset = await graphs.lookup(call, owner.name, fresh=fresh)
        warn_if_partial(call, owner.name)
    if dataset is not None:
        with suppress(NotFound):
            return await whole_view(call, dataset, fresh=fresh)
    return _local_view(call, owner, "no_dataset", "Cognee has no such dataset")


def _local_view(call: Call, owner: Owner, why: str, because: str) -> View:
    call.checked("graph_scope", state="gateway_only", why=why)
    call.warn(f"{_ONLY_OURS}: {because}.")
    return View(call, call.services.graphs.local(owner))
