"""Cognee's API for one request: reads are free, and everything else needs the gate's permit."""

import hashlib
import re
import uuid
from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from math import ceil

import msgspec

from gateway.cognee.address import local_address
from gateway.cognee.conflicts import DisputedFact, parse_conflicts
from gateway.cognee.connection import Form, Request
from gateway.cognee.failures import ModelFailed, UnknownId, as_outage, status_refusal
from gateway.cognee.graph import Graph, RawGraph, parse_graph, parse_raw_graph
from gateway.cognee.model_failures import shows_an_outage
from gateway.cognee.neighbourhood import MOST_NODES, SEEDS_A_CALL, Neighbourhood
from gateway.cognee.replies import (
    Account,
    Activity,
    Dataset,
    Deletion,
    GraphSummary,
    Item,
    Progress,
    Run,
    decode,
    is_empty,
    unexpected_reply,
)
from gateway.cognee.search import (
    PLAIN_TYPES,
    DatasetHits,
    Hit,
    names_a_dataset,
    parse_search,
    place_hits,
)
from gateway.cognee.upstream import Known, Trace, Upstream
from gateway.computing import compute
from gateway.errors import CogneeStatus, Held, ReadOnly, UpstreamError
from gateway.permit import Kind, Permit

_PAGE = 1000
_API = "/api/v1"
# A timeout is for this much text, and counts again for each further such amount.
_TIMEOUT_CHARACTERS = 200_000
# Left to itself, Cognee takes a whole book in one step, and serves nobody else meanwhile.
_CHUNKS_A_STEP = 32


class Cognee:
    def __init__(self, upstream: Upstream) -> None:
        self.trace = Trace()
        self._upstream = upstream

    @property
    def url(self) -> str:
        return self._upstream.connection.url

    @property
    def token(self) -> str | None:
        """What the key file has now."""
        return self._upstream.token

    @property
    def isolation_is_off(self) -> bool:
        """Whether Cognee has been seen to mix its datasets. It is not asked."""
        known = self._upstream.known
        return known is not None and known.isolation is False

    def require_local(self) -> None:
        local_address(self._upstream.settings.cognee_url)

    async def known(self, *, fresh: bool = False) -> Known:
        known = self._upstream.known
        return await self._upstream.identify(self.trace) if fresh or known is None else known

    async def sign_in_is_on(self) -> bool:
        known = await self.known()
        reply = await self._upstream.send_bare(self.trace, Request("GET", f"{_API}/datasets"))
        if reply.status == 200:
            decode(reply.body, list[Dataset])
            known.isolation = False  # Cognee cannot isolate users that it does not tell apart
        elif reply.status != 401:
            raise status_refusal(reply.status, reply.body, None)
        return reply.status == 401

    async def isolation(self, dataset: Dataset, *, fresh: bool = False) -> bool | None:
        """Whether Cognee keeps datasets apart; None if it will not show.

        Only the shape of a search reply tells. This search type answers on an empty dataset
        too, and with `only_context` it calls no model.
        """
        known = await self.known()
        if fresh or known.isolation is None:
            probe = {"search_type": "CODING_RULES", "only_context": True, "query": "isolation"}
            try:
                body = await self._post("search", probe | {"dataset_ids": [dataset.id]})
            except CogneeStatus:
                if known.isolation:  # it may have been restarted with another setting since
                    known.isolation = None
                return known.isolation
            known.isolation = names_a_dataset(body)
        return known.isolation

    async def datasets(self) -> list[Dataset]:
        """This account's own, and those that other users share with it."""
        listed = decode(await self._get("datasets"), list[Dataset])
        account = await self.account() if any(one.owner_id for one in listed) else None
        own = [one for one in listed if account is None or one.owner_id == account]
        names = Counter(one.name for one in own)
        own_ids = {one.id for one in own if names[one.name] == 1}
        return [msgspec.structs.replace(one, shared=one.id not in own_ids) for one in listed]

    async def account(self) -> str | None:
        """The id of the token's user. None if Cognee does not say, as with sign-in off."""
        accounts, token = (await self.known()).accounts, self.token
        if token not in accounts:
            try:
                accounts[token] = decode(await self._get("users/me"), Account).id
            except CogneeStatus as error:
                if error.result["upstream_status"] not in (401, 403, 404):
                    raise
                accounts[token] = None
        return accounts[token]

    async def items(self, dataset: Dataset) -> dict[str, Item]:
        """Every item, newest first. Older servers ignore paging and repeat the whole list."""
        items: dict[str, Item] = {}
        while True:
            path = f"datasets/{dataset.id}/data?limit={_PAGE}&offset={len(items)}"
            page, had = decode(await self._get(path), list[Item]), len(items)
            items.update((item.id, item) for item in page)
            if len(page) != _PAGE or len(items) == had:
                return items

    async def newest_items(self, dataset: Dataset, count: int) -> list[Item]:
        return decode(await self._get(f"datasets/{dataset.id}/data?limit={count}"), list[Item])

    async def item_text(self, dataset: Dataset, item: Item) -> str:
        body = await self._get(f"datasets/{dataset.id}/data/{item.id}/raw")
        if not body and item.data_size != 0:
            raise unexpected_reply()
        return body.decode(errors="replace")

    async def built_item_ids(self, dataset: Dataset) -> set[str]:
        """Older servers lack this route."""
        progress = decode(await self._get(f"datasets/{dataset.id}/processing-status"), Progress)
        return {entry.id for entry in progress.items if entry.completed}

    async def activity(self, dataset: Dataset, limit: int, offset: int = 0) -> list[Activity]:
        """Newest first. Older servers lack this route."""
        path = f"activity/pipeline-runs?dataset_id={dataset.id}&limit={limit}&offset={offset}"
        return decode(await self._get(path), list[Activity])

    async def raw_graph(self, dataset: Dataset, longest_text: int = 0) -> RawGraph:
        path = f"{_API}/datasets/{dataset.id}/graph"
        body = await self._call(Request("GET", path, None, self.call_seconds(longest_text)))
        return await compute(parse_raw_graph, body)

    async def sorted_graph(self, dataset: Dataset, *, described_only: bool = False) -> Graph:
        body = await self._get(f"datasets/{dataset.id}/graph")
        return await compute(partial(parse_graph, described_only=described_only), body)

    async def disputed_facts(self, dataset: Dataset) -> list[DisputedFact]:
        """Older servers lack this route."""
        return parse_conflicts(await self._get(f"conflicts?dataset_id={dataset.id}"))

    async def neighbourhoods(self, dataset: Dataset, ids: Sequence[str]) -> list[Neighbourhood]:
        """These nodes, and all that are one edge from them. Older servers lack this route."""
        path = (
            f"visualize/json?dataset_id={dataset.id}&neighborhood_depth=1&max_nodes={MOST_NODES}"
            f"&neighborhood_seed_top_k={SEEDS_A_CALL}&include_session_events=false"
        )
        found = []
        for start in range(0, len(ids), SEEDS_A_CALL):
            seeds = "".join(f"&seed_node_ids={one}" for one in ids[start : start + SEEDS_A_CALL])
            found.append(decode(await self._get(path + seeds), Neighbourhood))
        return found

    async def nodes_when_built(self, dataset: Dataset) -> int:
        """Cognee counts once after each build, so a later delete does not show."""
        body = await self._get(f"datasets/graph-summary?dataset_ids={dataset.id}")
        return sum(summary.num_nodes for summary in decode(body, list[GraphSummary]))

    async def search(
        self,
        datasets: Sequence[Dataset],
        search_type: str,
        query: str,
        top_k: int,
        *,
        node_set: str | None = None,
        permit: Permit | None = None,
    ) -> list[DatasetHits]:
        if not datasets:  # Cognee would take an empty list for every dataset
            return []
        ids = [dataset.id for dataset in datasets]
        body = {"search_type": search_type, "query": query, "top_k": top_k, "dataset_ids": ids}
        if search_type not in PLAIN_TYPES or node_set is not None:
            _require(permit, "search", *(dataset.name for dataset in datasets))
            # Without a session of its own, a completion sees earlier callers' questions.
            body["session_id"] = uuid.uuid4().hex
        if node_set is not None:
            body["node_name"] = [node_set]
        found = parse_search(await self._post("search", body))
        if found and (known := self._upstream.known):
            known.isolation = found[0].dataset_id is not None
        return found

    async def locate(self, dataset: Dataset, search_type: str, hits: list[Hit]) -> None:
        """Fills in the chunk and item from the graph, for hits that come without them."""
        if unplaced := [hit for hit in hits if hit.document_id is None]:
            place_hits(await self.sorted_graph(dataset), search_type, unplaced)

    async def create_dataset(self, permit: Permit | None, name: str) -> Dataset:
        _require(permit, "add", name)
        return decode(await self._post("datasets", {"name": name}), Dataset)

    async def upload(
        self,
        permit: Permit | None,
        dataset: Dataset | str,
        texts: Mapping[str, str],
        node_set: str | None = None,
    ) -> Run:
        """Adds `texts`, keyed by item name, to a dataset or to a new one of that name."""
        if isinstance(dataset, str):
            _require(permit, "add", dataset)
            fields = {"datasetName": dataset}
        else:
            _require(permit, "add", dataset.name)
            fields = {"datasetId": dataset.id}
        if node_set is not None:
            fields["node_set"] = node_set
        # As anything but a .txt file, Cognee would open a path, fetch a URL or sniff a format.
        files = [
            ("data", (f"{name}.txt", text.encode(), "text/plain")) for name, text in texts.items()
        ]
        seconds = self.call_seconds(sum(map(len, texts.values())))
        async with self._needing("write", dataset):
            body = await self._call(Request("POST", f"{_API}/add", Form(fields, files), seconds))
        return Run() if is_empty(body) else decode(body, Run)

    def build_seconds(self, characters: int) -> float:
        """How long a build of this much text may take."""
        return _scaled(self._upstream.settings.build_timeout, characters)

    def call_seconds(self, characters: int) -> float:
        """How long an upload or a delete of this much text may take."""
        return _scaled(self._upstream.settings.cognee_timeout, characters)

    async def build(
        self, permit: Permit | None, dataset: Dataset, characters: int = 0
    ) -> dict[str, Run]:
        """Builds every pending item. By id, since an unknown name would be created and "built"."""
        _require(permit, "add", dataset.name)
        path = f"cognify?g6_build={self._build_handle(dataset)}"
        asked = {"dataset_ids": [dataset.id], "chunks_per_batch": _CHUNKS_A_STEP}
        payload, seconds = msgspec.json.encode(asked), self.build_seconds(characters)
        request = Request("POST", f"{_API}/{path}", payload, seconds, "G6_BUILD_TIMEOUT")
        try:
            async with self._needing("write", dataset):
                body = await self._call(request)
        except ModelFailed as error:
            if await self.model_is_down():
                raise as_outage(error) from None
            raise
        return {} if is_empty(body) else decode(body, dict[str, Run])

    async def model_is_down(self) -> bool:
        """It costs one call to each model. Cognee gives each of the two 30 s."""
        request = Request(
            "GET", "/health/detailed", None, 3 * self._upstream.settings.cognee_timeout
        )
        try:
            return shows_an_outage((await self._upstream.send_bare(self.trace, request)).body)
        except UpstreamError:
            return False

    async def stop_build(self, dataset: Dataset) -> None:
        """Stops the gateway's own builds of it. Only a Cognee that `up` started has this route."""
        request = Request("POST", f"/g6/stop-build?g6_build={self._build_handle(dataset)}")
        with suppress(UpstreamError):
            await self._upstream.send_bare(self.trace, request)

    async def delete_item(self, permit: Permit | None, dataset: Dataset, item: Item) -> None:
        _require(permit, "forget", dataset.name)
        await self._delete(dataset, "data", item.id, size=item.data_size)

    async def take_back(self, permit: Permit | None, dataset: Dataset, item: Item) -> None:
        """Undoes an add, under that add's permit."""
        _require(permit, "add", dataset.name)
        await self._delete(dataset, "data", item.id, size=item.data_size)

    async def delete_dataset(self, permit: Permit | None, dataset: Dataset, size: int = 0) -> None:
        _require(permit, "forget", dataset.name)
        await self._delete(dataset, size=size)

    async def _get(self, path: str) -> bytes:
        return await self._call(Request("GET", f"{_API}/{path}"))

    async def _post(self, path: str, body: Mapping[str, object]) -> bytes:
        return await self._call(Request("POST", f"{_API}/{path}", msgspec.json.encode(body)))

    async def _delete(self, dataset: Dataset, *below: str, size: int | None = None) -> None:
        seconds = self.call_seconds(size or 0)
        segments = "datasets", dataset.id, *below
        if not all(re.fullmatch(r"[\w-]+", segment, re.ASCII) for segment in segments):
            raise unexpected_reply()
        async with self._needing("delete", dataset):
            body = await self._call(Request("DELETE", "/".join((_API, *segments)), None, seconds))
        if body.strip() != b"null":  # all that older servers say
            decode(body, Deletion)

    def _build_handle(self, dataset: Dataset) -> str:
        """Only the token's holder can work it out, and can again after a restart."""
        return hashlib.sha256(f"build {dataset.id} {self.token}".encode()).hexdigest()

    @asynccontextmanager
    async def _needing(self, permission: str, dataset: Dataset | str) -> AsyncIterator[None]:
        """Cognee answers alike for a dataset that is gone and one that may only be read."""
        try:
            yield
        except UnknownId as error:
            if isinstance(dataset, str) or not any(
                one.id == dataset.id and one.shared for one in await self._listed_or_none()
            ):
                raise
            raise ReadOnly(
                "Another Cognee user shares this dataset, and it is read-only for this change: ask "
                f"its owner for the `{permission}` permission.",
                upstream_error=error.result["upstream_error"],
            ) from None

    async def _listed_or_none(self) -> list[Dataset]:
        try:
            return await self.datasets()
        except UpstreamError:
            return []

    async def _call(self, request: Request) -> bytes:
        return await self._upstream.call(self.trace, request)


def _scaled(seconds: float, characters: int) -> float:
    return seconds * max(1, ceil(characters / _TIMEOUT_CHARACTERS))


def _require(permit: Permit | None, kind: Kind, *datasets: str) -> None:
    if permit is None or not all(permit.allows(kind, name) for name in datasets):
        raise Held(f"The gate has not permitted this {kind}, so nothing was sent.")
