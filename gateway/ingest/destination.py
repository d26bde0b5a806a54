"""The dataset that queued texts go to. Cognee makes it at the first upload."""

import asyncio
from collections.abc import Callable, Collection, Iterable

from gateway.cognee.client import Cognee
from gateway.cognee.replies import Dataset, Run
from gateway.dataset_keys import is_shared
from gateway.datasets.directory import Directory
from gateway.datasets.items import Listing
from gateway.errors import ForgetNotDone, NotBuilt, NotFound
from gateway.permit import Permit

# A short build is left to end: stopping it would save little.
_STOP_AFTER_SECONDS = 10
_POLL_SECONDS = 0.5


class Destination:
    """Hold the dataset's lock while using it."""

    def __init__(self, directory: Directory, cognee: Cognee, key: str) -> None:
        self.cognee = cognee
        self.key = key
        self.dataset: Dataset | None = None
        self._directory = directory

    async def find(self) -> Dataset | None:
        if self.dataset is None:
            self.dataset = await self._directory.named(self.cognee, self.key, fresh=True)
        return self.dataset

    def upload_target(self) -> Dataset | str:
        """Only a dataset of this account's own can be made by name."""
        if self.dataset is None and is_shared(self.key):
            raise NotFound("Cognee no longer lists that shared dataset. The text was not sent.")
        return self.dataset or self.key

    async def listing(self) -> Listing:
        dataset = await self.find()
        return Listing(await self.cognee.items(dataset) if dataset else {})

    async def build(
        self, permit: Permit | None, characters: int, is_wanted: Callable[[], bool]
    ) -> Run:
        """The finished run for this dataset. Cognee is asked to stop once it is not wanted."""
        assert self.dataset is not None
        build = asyncio.create_task(self.cognee.build(permit, self.dataset, characters))
        try:
            await asyncio.wait([build], timeout=_STOP_AFTER_SECONDS)
            while not build.done() and is_wanted():
                await asyncio.wait([build], timeout=_POLL_SECONDS)
            if not build.done():
                await self.cognee.stop_build(self.dataset)
            runs = await build
        finally:
            build.cancel()
        run = runs.get(self.dataset.id, Run())
        if not run.finished or run.dataset_id not in (None, self.dataset.id):
            raise not_built("build", run)
        return run

    async def take_back(self, permit: Permit | None, hashes: Iterable[str]) -> Listing:
        """Deletes the items that the gateway made for these texts; the listing afterwards."""
        listing = await self.listing()
        items = [item for sha256 in hashes if (item := listing.named(sha256))]
        if self.dataset is None or not items:
            return listing
        as_forget = permit and permit.allows("forget", self.dataset.name)
        delete = self.cognee.delete_item if as_forget else self.cognee.take_back
        for item in items:
            await delete(permit, self.dataset, item)
        return await self.listing()

    async def remove(self, permit: Permit | None, hashes: Collection[str]) -> None:
        """As `take_back`, but raises unless the listing shows them gone."""
        if hashes and any(map((await self.take_back(permit, hashes)).named, hashes)):
            raise ForgetNotDone("An item that was taken back is still listed.", applied="unknown")


def not_built(step: str, run: Run) -> NotBuilt:
    problem = "failed" if run.failed else "holds no finished run for this dataset"
    subject = f"Cognee's {step}" if run.failed else f"The reply to the {step}"
    return NotBuilt(f"{subject} {problem}.", run_status=run.status)
