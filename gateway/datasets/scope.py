"""Finds the dataset that a request names, within what its caller may see."""

import re
from contextlib import suppress
from typing import Any

from gateway.caller import Caller
from gateway.cognee.failures import TokenRefused
from gateway.cognee.replies import Dataset
from gateway.datasets.directory import Directory
from gateway.envelope import Answer
from gateway.errors import Forbidden, Invalid, NoTarget, NotFound, Refusal, UpstreamError
from gateway.gate.keys import Client
from gateway.inputs import InDataset
from gateway.store import unfinished
from gateway.store.database import Database
from gateway.store.graph import dataset_names
from gateway.text.names import nearest

# Every user's conversation memories. No general route shows, searches or changes it.
MEMORY_DATASET = "g6-memories"

_MOST_OFFERED = 100
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def is_visible(client: Client, name: str) -> bool:
    return name != MEMORY_DATASET and client.may_use_dataset(name)


class Datasets:
    """Cognee's datasets as one caller sees them."""

    def __init__(self, directory: Directory, database: Database, caller: Caller) -> None:
        self.directory = directory
        self._database = database
        self._caller = caller

    async def visible(self, *, fresh: bool = False) -> list[Dataset]:
        listed = await self.directory.all(self._caller.cognee, fresh=fresh)
        return [dataset for dataset in listed if is_visible(self._caller.client, dataset.name)]

    async def usable_names(self) -> list[str]:
        """Cognee's and the gateway's own. It is only a hint, so Cognee's failure is passed over."""
        names = set(dataset_names(self._database.connection))
        with suppress(UpstreamError):
            names.update(dataset.name for dataset in await self.visible())
        return sorted(name for name in names if is_visible(self._caller.client, name))

    def offer(self, names: list[str], outcome: Answer[Any] | Refusal) -> None:
        """Adds them to the reply. They are stored labels, so its reason only points to them."""
        shown = names[:_MOST_OFFERED]
        self._caller.report.checked("datasets", names=shown, total=len(names))
        outcome.reason += " Set `dataset` to one that the `datasets` evidence names."
        if isinstance(outcome, Refusal):
            outcome.result["datasets"] = shown
        else:
            outcome.provenance = {*outcome.provenance, "retrieved"}

    async def resolve(self, request: InDataset, *, fresh: bool = False) -> Dataset:
        """The dataset that the request names. Warns if its graph may be partial."""
        given = request.dataset_id or request.dataset
        if given is None:
            raise NoTarget("Name the dataset, as `dataset` or `dataset_id`.")
        if request.dataset_id or _UUID.fullmatch(given):
            dataset = await self._by_id(given, fresh)
        else:
            name = self._require_visible(given)
            dataset = await self.directory.named(self._caller.cognee, name, fresh=fresh)
        if dataset is None:
            names = [one.name for one in await self.visible()]
            raise NotFound("Cognee has no such dataset.", nearest=nearest(given, names))
        if request.dataset_id and request.dataset not in (None, dataset.name, dataset.id):
            raise Invalid("`dataset` and `dataset_id` name different datasets; give one of them.")
        self.warn_if_partial(dataset.name)
        return dataset

    async def name_of(self, request: InDataset) -> str:
        """The name, which need not exist yet. Cognee is asked only if an id is given."""
        if request.dataset_id is None and request.dataset and not _UUID.fullmatch(request.dataset):
            return self._require_visible(request.dataset)
        return (await self.resolve(request)).name

    async def names_for_gate(self, request: InDataset, *, or_all: bool = False) -> tuple[str, ...]:
        """The names of the datasets that a request touches, for the gate's rules."""
        try:
            if or_all and not request.names_a_dataset:
                return tuple(dataset.name for dataset in await self.visible())
            return (await self.name_of(request),)
        except TokenRefused:
            if self._caller.cognee.token:
                raise
            return ()  # the gate holds it for want of a token, and says so

    def warn_if_partial(self, name: str) -> None:
        if unfinished.in_work(self._database.connection, name):
            self._caller.report.warn(
                "A build of this dataset has not finished, so its graph and hits may be partial."
            )

    def _require_visible(self, name: str) -> str:
        if name == MEMORY_DATASET:
            raise Forbidden("That dataset name is reserved for conversation memories.")
        if not self._caller.client.may_use_dataset(name):
            raise Forbidden("That dataset is outside this client key's scope.")
        return name

    async def _by_id(self, given: str, fresh: bool) -> Dataset | None:
        """One outside the caller's scope is as unknown as one that does not exist."""
        for dataset in await self.visible(fresh=fresh):
            if given.lower() == dataset.id.lower() or given == dataset.name:
                return dataset
        return None if fresh else await self._by_id(given, True)
