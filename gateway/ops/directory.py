"""Finds datasets by name or id, within what the caller may see."""

import re
import time

from gateway.cognee.failures import TokenRefused
from gateway.cognee.replies import Dataset
from gateway.errors import Ambiguous, Forbidden, Invalid, NoTarget, NotFound
from gateway.ops.call import Call
from gateway.ops.inputs import InDataset
from gateway.ops.pruning import prune_datasets
from gateway.store import unfinished
from gateway.text.names import nearest

# Every user's conversation memories. No general route shows, searches or changes it.
MEMORY_DATASET = "g6-memories"

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


class Directory:
    """Cognee's list of datasets, kept for `G6_CACHE_SECONDS` and for one token."""

    def __init__(self) -> None:
        self._datasets: list[Dataset] = []
        self._asked_at = float("-inf")
        self._token: str | None = None

    async def all(self, call: Call, *, fresh: bool = False) -> list[Dataset]:
        services = call.services
        token = services.key_file.current().token
        since = time.monotonic() - (0 if fresh else services.settings.cache_seconds)
        hit = self._asked_at > since and self._token == token
        services.metrics.cache_lookups.labels("datasets", "hit" if hit else "miss").inc()
        if hit:
            return self._datasets
        asked_at = time.monotonic()
        datasets = await call.cognee.datasets()
        if asked_at > self._asked_at:
            self._datasets, self._asked_at, self._token = datasets, asked_at, token
            await prune_datasets(call, datasets, token)
        return datasets

    async def named(self, call: Call, name: str, *, fresh: bool = False) -> Dataset | None:
        """Any dataset of that name, whatever the caller's scope."""
        found = [d for d in await self.all(call, fresh=fresh) if d.name == name]
        if len(found) > 1:
            raise Ambiguous(
                "Several datasets have that name, as when one is shared; give `dataset_id`.",
                candidates=[{"id": d.id, "label": d.name} for d in found],
            )
        if found or fresh:
            return found[0] if found else None
        return await self.named(call, name, fresh=True)

    def drop(self) -> None:
        self._asked_at, self._token = time.monotonic(), ""


def visible(call: Call, name: str) -> bool:
    return name != MEMORY_DATASET and call.client.may_use_dataset(name)


def require_visible(call: Call, name: str) -> str:
    if name == MEMORY_DATASET:
        raise Forbidden("That dataset name is reserved for conversation memories.")
    if not call.client.may_use_dataset(name):
        raise Forbidden("That dataset is outside this client key's scope.")
    return name


async def visible_datasets(call: Call, *, fresh: bool = False) -> list[Dataset]:
    return [
        d for d in await call.services.directory.all(call, fresh=fresh) if visible(call, d.name)
    ]


async def resolve(call: Call, request: InDataset, *, fresh: bool = False) -> Dataset:
    """The dataset that the request names. Warns if its graph may be partial."""
    given = request.dataset_id or request.dataset
    if given is None:
        raise no_dataset()
    if request.dataset_id or _UUID.fullmatch(given):
        dataset = await _by_id(call, given, fresh)
    else:
        dataset = await call.services.directory.named(
            call, require_visible(call, given), fresh=fresh
        )
    if dataset is None:
        names = [d.name for d in await visible_datasets(call)]
        raise NotFound("Cognee has no such dataset.", nearest=nearest(given, names))
    if request.dataset_id and request.dataset not in (None, dataset.name, dataset.id):
        raise Invalid("`dataset` and `dataset_id` name different datasets; give one of them.")
    warn_if_partial(call, dataset.name)
    return dataset


async def dataset_name(call: Call, request: InDataset) -> str:
    """The name, which need not exist yet. Cognee is asked only if the dataset is given by id."""
    if request.dataset_id is None and request.dataset and not _UUID.fullmatch(request.dataset):
        return require_visible(call, request.dataset)
    return (await resolve(call, request)).name


async def gate_names(call: Call, request: InDataset, *, or_all: bool = False) -> tuple[str, ...]:
    """The names of the datasets that a request touches, for the gate's rules."""
    try:
        if or_all and not request.names_a_dataset:
            return tuple(d.name for d in await visible_datasets(call))
        return (await dataset_name(call, request),)
    except TokenRefused:
        if call.services.key_file.current().token:
            raise
        return ()  # the gate holds it for want of a token, and says so


def warn_if_partial(call: Call, name: str) -> None:
    if unfinished.in_work(call.services.database.connection, name):
        call.warn("A build of this dataset has not finished, so its graph and hits may be partial.")


def no_dataset() -> NoTarget:
    return NoTarget("Name the dataset, as `dataset` or `dataset_id`.")


async def _by_id(call: Call, given: str, fresh: bool) -> Dataset | None:
    """One outside the caller's scope is as unknown as one that does not exist."""
    for dataset in await visible_datasets(call, fresh=fresh):
        if given.lower() == dataset.id.lower() or given == dataset.name:
            return dataset
    return None if fresh else await _by_id(call, given, True)
