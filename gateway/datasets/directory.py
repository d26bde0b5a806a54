"""Cognee's list of datasets."""

import time
from collections.abc import Sequence
from contextlib import suppress

from gateway.cognee.client import Cognee
from gateway.cognee.replies import Dataset
from gateway.datasets.pruning import prune_datasets
from gateway.errors import Ambiguous, StorageFailed
from gateway.metrics import Metrics
from gateway.store import known_datasets
from gateway.store.database import Database
from gateway.store.known_datasets import KnownDataset


class Directory:
    """The list is kept for `G6_CACHE_SECONDS`, and for one token."""

    def __init__(self, database: Database, metrics: Metrics, cache_seconds: float) -> None:
        self._database = database
        self._metrics = metrics
        self._cache_seconds = cache_seconds
        self._datasets: list[Dataset] = []
        self._asked_at = float("-inf")
        self._token: str | None = None

    async def all(self, cognee: Cognee, *, fresh: bool = False) -> list[Dataset]:
        token = cognee.token
        since = time.monotonic() - (0 if fresh else self._cache_seconds)
        hit = self._asked_at > since and self._token == token
        self._metrics.cache_lookups.labels("datasets", "hit" if hit else "miss").inc()
        if hit:
            return self._datasets
        asked_at = time.monotonic()
        datasets = await cognee.datasets()
        if asked_at > self._asked_at:
            await self._record(datasets)
        if asked_at > self._asked_at:
            self._datasets, self._asked_at, self._token = datasets, asked_at, token
            await prune_datasets(self._database, cognee, datasets, token)
        return datasets

    async def named(self, cognee: Cognee, key: str, *, fresh: bool = False) -> Dataset | None:
        """The dataset with that key, whatever the caller's scope. A bare name is this account's."""
        listed = await self.all(cognee, fresh=fresh)
        if found := next((one for one in listed if one.key == key), None):
            return found
        if not fresh:
            return await self.named(cognee, key, fresh=True)
        namesakes = [one for one in listed if one.name == key]
        if len(namesakes) > 1 and not await _are_others(cognee, namesakes):
            raise _ambiguous(namesakes)
        return None

    async def meant_by(self, cognee: Cognee, name: str, *, fresh: bool = False) -> Dataset | None:
        """The dataset that a caller means by this name."""
        listed = await self.all(cognee, fresh=fresh)
        key = self.key_for(name, [one for one in listed if one.name == name])
        found = next((one for one in listed if one.key == key), None)
        return found if found or fresh else await self.meant_by(cognee, name, fresh=True)

    def key_for(self, name: str, namesakes: Sequence[Dataset | KnownDataset] | None = None) -> str:
        """A name means this account's own dataset, even one that only the gateway has so far.
        Failing that, it means one that is shared. Without `namesakes`, the last list decides."""
        db = self._database.connection
        if namesakes is None:
            namesakes = known_datasets.named(db, name)
        keys = [one.key for one in namesakes]
        if not keys or name in keys or known_datasets.is_in_use(db, name):
            return name
        if len(keys) > 1:
            raise _ambiguous(namesakes)
        return keys[0]

    def drop(self) -> None:
        self._asked_at, self._token = time.monotonic(), ""

    async def _record(self, datasets: list[Dataset]) -> None:
        listed = [KnownDataset(one.id, one.name, one.key) for one in datasets]
        if not known_datasets.are_current(self._database.connection, listed):
            with suppress(StorageFailed):  # a full disk must not stop reads
                await self._database.write(lambda db: known_datasets.record(db, listed))


async def _are_others(cognee: Cognee, datasets: Sequence[Dataset]) -> bool:
    """Whether other users are known to own them all."""
    owners = {one.owner_id for one in datasets}
    return None not in owners and await cognee.account() not in (None, *owners)


def _ambiguous(namesakes: Sequence[Dataset | KnownDataset]) -> Ambiguous:
    return Ambiguous(
        "Several datasets have that name, as when other users share theirs; give `dataset_id`.",
        candidates=[{"id": one.id, "label": one.name} for one in namesakes],
    )
