"""Finds the dataset that a request names, within what its caller may see."""

import asyncio
import re
from contextlib import suppress
from typing import Any

from gateway.caller import Caller
from gateway.cognee.failures import TokenRefused
from gateway.cognee.replies import Dataset
from gateway.dataset_keys import name_in
from gateway.datasets.directory import Directory
from gateway.envelope import Answer
from gateway.errors import (
    CogneeMissing,
    Forbidden,
    Invalid,
    NoTarget,
    NotFound,
    Refusal,
    UpstreamError,
)
from gateway.gate.keys import Client
from gateway.inputs import InDataset
from gateway.store import known_datasets, unfinished
from gateway.store.database import Database
from gateway.store.graph import dataset_names
from gateway.store.known_datasets import KnownDataset
from gateway.text.names import nearest

# Every user's conversation memories. No general route shows, searches or changes it.
MEMORY_DATASET = "g6-memories"

_MOST_OFFERED = 100
_LOOKUP_SECONDS = 5
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def is_visible(client: Client, key: str) -> bool:
    name = name_in(key)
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
            dataset = await self.directory.meant_by(self._caller.cognee, name, fresh=fresh)
        if dataset is None:
            raise await self._not_found(given)
        _require_agreement(request, dataset)
        self.warn_if_partial(dataset.key)
        return dataset

    async def with_key(self, key: str, *, fresh: bool = False) -> Dataset:
        """The dataset behind a key that `key_of` gave."""
        dataset = await self.directory.named(self._caller.cognee, key, fresh=fresh)
        if dataset is None:
            raise await self._not_found(key)
        self.warn_if_partial(key)
        return dataset

    async def _not_found(self, given: str) -> NotFound:
        names = [one.name for one in await self.visible()]
        reason = "Cognee has no such dataset."
        if given in names:
            reason = (
                "Cognee has no dataset of this account with that name. For the one that another "
                "user shares, give its `dataset_id`."
            )
        return NotFound(reason, nearest=nearest(given, names))

    async def name_of(self, request: InDataset) -> str:
        """The name, which need not exist yet. Cognee is asked only if an id is given."""
        return name_in(self._name_given(request) or await self.key_of(request))

    async def key_of(self, request: InDataset) -> str:
        """The dataset need not exist yet. Cognee is asked about an id, and after an upgrade."""
        if name := self._name_given(request):
            if known_datasets.is_unsettled(self._database.connection, name):
                await self._list_if_cognee_answers()
            return self.directory.key_for(name)
        try:
            return (await self.resolve(request)).key
        except CogneeMissing:
            given = request.dataset_id or request.dataset or ""
            known = known_datasets.by_id(self._database.connection, given.lower())
            if known is None or not is_visible(self._caller.client, known.name):
                raise
            _require_agreement(request, known)
            return known.key

    async def key_to_write(self, request: InDataset, *, needs_cognee: bool = False) -> str:
        """As `key_of`, but Cognee is also asked about a name that may mean a shared dataset.

        Unless the write `needs_cognee`, its last list decides when it gives no answer.
        """
        name, cognee = self._name_given(request), self._caller.cognee
        if name and cognee.token and not self._is_own(name):
            if needs_cognee:
                await self.directory.all(cognee, fresh=True)
            else:
                await self._list_if_cognee_answers()
        key = await self.key_of(request)
        if name and name != key:
            self._caller.report.warn("That name means a dataset that another Cognee user shares.")
        return key

    async def key_to_delete(self, request: InDataset) -> str:
        """What the gateway itself holds can be deleted while Cognee is down."""
        key = await self.key_of(request)
        if known_datasets.is_in_use(self._database.connection, key):
            return key
        return await self.key_to_write(request, needs_cognee=True)

    async def names_for_gate(self, request: InDataset, *, or_all: bool = False) -> tuple[str, ...]:
        """The keys of the datasets that a request touches, for the gate."""
        try:
            if or_all and not request.names_a_dataset:
                return tuple(dataset.key for dataset in await self.visible())
            return (await self.key_of(request),)
        except TokenRefused:
            if self._caller.cognee.token:
                raise
            return ()  # the gate holds it for want of a token, and says so

    def warn_if_partial(self, key: str) -> None:
        if unfinished.in_work(self._database.connection, key):
            self._caller.report.warn(
                "A build of this dataset has not finished, so its graph and hits may be partial."
            )

    async def _list_if_cognee_answers(self) -> None:
        if self._caller.cognee.token:
            with suppress(UpstreamError, TimeoutError):
                async with asyncio.timeout(_LOOKUP_SECONDS):
                    await self.directory.all(self._caller.cognee, fresh=True)

    def _name_given(self, request: InDataset) -> str | None:
        if request.dataset_id is None and request.dataset and not _UUID.fullmatch(request.dataset):
            return self._require_visible(request.dataset)
        return None

    def _is_own(self, name: str) -> bool:
        db = self._database.connection
        listed = any(one.key == name for one in known_datasets.named(db, name))
        return listed or known_datasets.is_in_use(db, name)

    def _require_visible(self, name: str) -> str:
        if name_in(name) == MEMORY_DATASET:
            raise Forbidden("That dataset name is reserved for conversation memories.")
        if not self._caller.client.may_use_dataset(name_in(name)):
            raise Forbidden("That dataset is outside this client key's scope.")
        return name

    async def _by_id(self, given: str, fresh: bool) -> Dataset | None:
        """One outside the caller's scope is as unknown as one that does not exist."""
        for dataset in await self.visible(fresh=fresh):
            if given.lower() == dataset.id.lower() or given == dataset.name:
                return dataset
        return None if fresh else await self._by_id(given, True)


def _require_agreement(request: InDataset, dataset: Dataset | KnownDataset) -> None:
    if request.dataset_id and request.dataset not in (None, dataset.name, dataset.id):
        raise Invalid("`dataset` and `dataset_id` name different datasets; give one of them.")
