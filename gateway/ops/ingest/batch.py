"""Uploads texts to one dataset, builds it once, and judges each text on the evidence."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from gateway.cognee.replies import Dataset, Item, Run
from gateway.envelope import ADDED
from gateway.errors import Applied, CogneeStatus, ForgetNotDone, NotBuilt, Refusal, UpstreamError
from gateway.ops.call import Call
from gateway.ops.ingest.listing import Listing, Part
from gateway.ops.ingest.outcome import Outcome, item_name

# Statuses by which Cognee may be objecting to a text, and not to the caller or the moment.
_REJECTIONS = (400, 409, 413, 415, 422, 500)


class _Rejected(Exception):
    """Cognee finished with the texts and failed: some text among them may be the cause."""

    def __init__(self, refusal: Refusal, uploaded: Mapping[str, set[str]] | None = None) -> None:
        self.refusal = refusal
        self.uploaded = uploaded or {}


class Batch:
    """Use it inside the dataset's turn, with a call that holds the permit."""

    def __init__(
        self, call: Call, name: str, wanted: Callable[[Part], bool] = lambda _: True
    ) -> None:
        self._call = call
        self._wanted = wanted
        self._name = name
        self.dataset: Dataset | None = None
        self.before = Listing({})
        self.ours: set[str] = set()  # hashes of the texts whose items the gateway creates
        self.kept: set[str] = set()  # hashes of the texts that have been recorded as added
        self.absent: set[str] = set()  # hashes of failed texts shown to have left nothing

    async def look(self) -> None:
        self.before = await self._list()

    async def send(self, parts: Sequence[Part]) -> dict[str, Outcome]:
        """A text that is no longer wanted when its send comes gets no outcome."""
        if not (parts := list(filter(self._wanted, parts))):
            return {}
        try:
            return await self._attempt(parts)
        except _Rejected as rejected:
            return await self._isolate(parts, rejected)
        except Refusal as refusal:
            return _all(parts, refusal)

    async def take_back(self, hashes: Iterable[str]) -> Listing:
        """Deletes the items that the gateway made for these texts; the listing afterwards."""
        listing = await self._list()
        doomed = [item for sha256 in hashes if (item := listing.named(sha256))]
        if self.dataset is None or not doomed:
            return listing
        cognee, permit = self._call.cognee, self._call.permit
        as_forget = permit and permit.allows("forget", self._name)
        for item in doomed:
            await (cognee.delete_item if as_forget else cognee.take_back)(self.dataset, item.id)
        return await self._list()

    async def remove(self, hashes: Collection[str]) -> None:
        """As `take_back`, but raises unless the listing shows them gone."""
        if hashes and any(map((await self.take_back(hashes)).named, hashes)):
            raise ForgetNotDone("An item that was taken back is still listed.", applied="unknown")

    async def build(self) -> Run:
        """The finished run for this dataset."""
        assert self.dataset is not None
        runs = await self._call.cognee.build(self.dataset)
        run = runs.get(self.dataset.id, Run())
        if not run.finished or run.dataset_id not in (None, self.dataset.id):
            raise _unfinished("build", run)
        return run

    async def _attempt(self, parts: Sequence[Part]) -> dict[str, Outcome]:
        uploaded = await self._upload(parts)
        try:
            run = await self.build()
        except Refusal as refusal:
            if is_rejection(refusal):
                raise _Rejected(refusal, uploaded) from None
            raise refusal.after(
                "The text was uploaded; its build is not confirmed.", "yes"
            ) from None
        try:
            after = await self._list()
        except Refusal as refusal:
            sent = "The text was uploaded and built, but the listing afterwards failed."
            raise refusal.after(sent, "yes") from None

        outcomes = {}
        for part in parts:
            item = _identify(part, after, uploaded)
            if item and item.id not in run.unfinished_item_ids:
                outcomes[part.sha256] = self._added(part, item, after, [run.status or ""])
            elif len(parts) > 1:
                # Alone, a text's id is the one in the reply, whatever name its item has.
                outcomes |= await self.send([part])
            else:
                problem = "its own run did not finish" if item else "the listing lacks its item"
                reason = f"The text was sent and the build finished, but {problem}."
                outcomes |= _all([part], NotBuilt(reason, applied="unknown"))
        return outcomes

    async def _upload(self, parts: Sequence[Part]) -> dict[str, set[str]]:
        """For each text, the item ids in the reply to the upload that it was in."""
        uploaded: dict[str, set[str]] = {}
        for node_set in dict.fromkeys(part.node_set for part in parts):
            group = [part for part in parts if part.node_set == node_set]
            texts = {item_name(part.sha256): part.text for part in group}
            try:
                run = await self._call.cognee.upload(self.dataset or self._name, texts, node_set)
            except UpstreamError as error:
                if not error.delivered and not uploaded:
                    raise error.after("The text was not sent.", "no") from None
                if is_rejection(error):
                    raise _Rejected(error) from None
                raise error.after("The text was sent, but not confirmed.", "unknown") from None
            await self._check_upload(run)
            finished = run.item_ids - run.unfinished_item_ids
            uploaded |= {part.sha256: finished for part in group}
        return uploaded

    async def _check_upload(self, run: Run) -> None:
        try:
            if run.finished and self.dataset is None:
                await self._find()
            if not run.finished or self.dataset is None or run.dataset_id != self.dataset.id:
                raise _unfinished("upload", run)
        except Refusal as refusal:
            if run.failed:
                raise _Rejected(refusal) from None
            raise refusal.after("The text was sent, but not built.", "unknown") from None

    async def _isolate(self, parts: Sequence[Part], rejected: _Rejected) -> dict[str, Outcome]:
        """Cognee builds every pending item each time, so a bad one would fail all later builds."""
        try:
            outcomes = await self._built_anyway(parts, rejected.uploaded)
            failed = [part for part in parts if part.sha256 not in outcomes]
            left = await self.take_back(p.sha256 for p in failed if p.sha256 in self.ours)
        except Refusal:
            sent = "The text was sent; whether it is stored could not be checked."
            return _all(parts, rejected.refusal.after(sent, "unknown"))
        if len(parts) > 1:
            for half in (failed[: len(failed) // 2], failed[len(failed) // 2 :]):
                outcomes |= await self.send(half)
        elif failed:
            applied: Applied = "no"
            if left.holding(parts[0]) is None:
                sent = "The text was sent; the dataset does not hold it now."
                self.absent.add(parts[0].sha256)
            elif parts[0].sha256 in self.ours:
                sent, applied = "The text was sent, and is stored but not built.", "yes"
            else:
                sent = "The text was sent; the dataset held it before, and still does."
            outcomes = _all(parts, rejected.refusal.after(sent, applied))
        return outcomes

    async def _built_anyway(
        self, parts: Sequence[Part], uploaded: Mapping[str, set[str]]
    ) -> dict[str, Outcome]:
        """The texts that Cognee reports as built by their own ids, though the build failed."""
        if self.dataset is None or not uploaded:
            return {}
        try:
            built = await self._call.cognee.built_item_ids(self.dataset)
        except CogneeStatus:
            return {}
        after = await self._list()
        return {
            part.sha256: self._added(part, item, after, ["PipelineRunErrored"])
            for part in parts
            if (item := _identify(part, after, uploaded)) and item.id in built
        }

    def _added(self, part: Part, item: Item, after: Listing, statuses: list[str]) -> Outcome:
        assert self.dataset is not None
        named_by_us = item.name == item_name(part.sha256)
        new = item.id not in self.before.items or (part.sha256 in self.ours and named_by_us)
        reason = "Stored and built, and the listing holds it."
        if not new:
            name = "" if named_by_us else ", under another name"
            reason = f"The dataset already held this text{name}; it is built and listed."
        return Outcome(
            ADDED,
            reason,
            "yes" if new else "no",
            dataset_id=self.dataset.id,
            item_id=item.id,
            item_name=item.name,
            new=new,
            cognify=statuses,
            items_before=len(self.before.items),
            items_after=len(after.items),
        )

    async def _find(self) -> None:
        self.dataset = await self._call.services.directory.named(self._call, self._name, fresh=True)

    async def _list(self) -> Listing:
        if self.dataset is None:
            await self._find()
        return Listing(await self._call.cognee.items(self.dataset) if self.dataset else {})


def is_rejection(refusal: Refusal) -> bool:
    status = refusal.result.get("upstream_status")
    return status in _REJECTIONS or refusal.result.get("run_status") == "PipelineRunErrored"


def _identify(part: Part, listing: Listing, uploaded: Mapping[str, set[str]]) -> Item | None:
    """The listed item that the upload's reply names for this text."""
    ids = uploaded[part.sha256]
    if (item := listing.holding(part)) and item.id in ids:
        return item
    alone = len(uploaded) == 1 and len(ids) == 1
    return listing.items.get(next(iter(ids))) if alone else None


def _unfinished(step: str, run: Run) -> NotBuilt:
    problem = "failed" if run.failed else "holds no finished run for this dataset"
    subject = f"Cognee's {step}" if run.failed else f"The reply to the {step}"
    return NotBuilt(f"{subject} {problem}.", run_status=run.status)


def _all(parts: Collection[Part], refusal: Refusal) -> dict[str, Outcome]:
    return {part.sha256: Outcome.refused(refusal) for part in parts}
