"""Cognee's list of datasets."""

import time

from gateway.cognee.client import Cognee
from gateway.cognee.replies import Dataset
from gateway.datasets.pruning import prune_datasets
from gateway.errors import Ambiguous
from gateway.metrics import Metrics
from gateway.store.database import Database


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
            self._datasets, self._asked_at, self._token = datasets, asked_at, token
            await prune_datasets(self._database, cognee, datasets, token)
        return datasets

    async def named(self, cognee: Cognee, name: str, *, fresh: bool = False) -> Dataset | None:
        """Any dataset of that name, whatever the caller's scope."""
        found = [d for d in await self.all(cognee, fresh=fresh) if d.name == name]
        if len(found) > 1:
            raise Ambiguous(
                "Several datasets have that name, as when one is shared; give `dataset_id`.",
                candidates=[{"id": d.id, "label": d.name} for d in found],
            )
        if found or fresh:
            return found[0] if found else None
        return await self.named(cognee, name, fresh=True)

    def drop(self) -> None:
        self._asked_at, self._token = time.monotonic(), ""
