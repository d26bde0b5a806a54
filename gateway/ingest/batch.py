"""Sends a dataset's next queued texts: uploads them, builds once, and records each outcome."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from sqlite3 import Connection
from time import monotonic

import msgspec

from gateway.clock import now_ms
from gateway.cognee.failures import (
    ConnectionLost,
    ModelFailed,
    ModelUnavailable,
    as_outage,
    is_rejection,
    is_unauthorized,
)
from gateway.cognee.replies import RUN_FAILED, Item, Run
from gateway.datasets.items import Listing, item_name
from gateway.datasets.pruning import prune_items
from gateway.envelope import ADDED
from gateway.errors import (
    Applied,
    CogneeStatus,
    CogneeTimeout,
    NotBuilt,
    ReadOnly,
    Refusal,
    UpstreamError,
)
from gateway.ingest.destination import Destination, not_built
from gateway.ingest.outcome import Outcome
from gateway.ingest.picking import Picked
from gateway.ingest.read_ahead import ReadAhead
from gateway.permit import Permit
from gateway.retrieval.embedder import EmbedderClient
from gateway.store import build_times, job_texts, jobs, sources, unfinished
from gateway.store.build_times import BuildTime
from gateway.store.database import Database
from gateway.store.job_texts import Queued
from gateway.store.jobs import Job
from gateway.store.unfinished import Unfinished

_MAX_ATTEMPTS = 5
# Cognee keeps an upload waiting for as long as a build of its dataset lasts.
_LANDS_WITHIN_MS = 6 * 3600 * 1000


@dataclass(frozen=True)
class _Part:
    """One text of a batch, however many jobs have queued it."""

    sha256: str
    node_set: str | None
    text: str = field(repr=False)


class _Rejected(Exception):
    """Cognee finished with the texts and failed: for the sake of one of them, or of its model."""

    def __init__(self, refusal: Refusal, uploaded: Mapping[str, set[str]] | None = None) -> None:
        self.refusal = refusal
        self.uploaded = uploaded or {}


class Batch:
    """Hold the dataset's lock while it runs."""

    def __init__(
        self, database: Database, destination: Destination, picked: Picked, permit: Permit | None
    ) -> None:
        self.model_is_unavailable = False
        self._database = database
        self._destination = destination
        self._cognee = destination.cognee
        self._picked = picked
        self._permit = permit
        self._deadline = 0.0
        self._began_at = 0
        self._before = Listing({})
        self._ours: set[str] = set()  # hashes of the texts whose items the gateway creates
        self._kept: set[str] = set()  # hashes of the texts that have been recorded as added
        self._absent: set[str] = set()  # hashes of failed texts shown to have left nothing
        self._unanswered: set[str] = set()  # hashes of the texts whose uploads may land later
        self._blameless: set[str] = set()  # hashes of the texts whose failed send does not count
        self._sent_before: set[str] = set()  # hashes of the texts that earlier sends left unbuilt
        self._pending_size = 0  # of what earlier sends left unbuilt, which each build takes too

    async def run(self, embedder: EmbedderClient, *, read_ahead: bool) -> bool:
        """False if Cognee was out of reach, so that the rest should wait a little.

        Finding a bad text can take many builds. What is unsent after one build's time stays
        queued, so that others get the lock.
        """
        database = self._database
        try:
            self._before = await self._destination.listing()
        except Refusal as refusal:
            unsent = Outcome.refused(refusal.after("The text was not sent.", "no"))
            outcomes = {text.sha256: unsent for _, text in self._picked}
            await database.write(lambda db: self._record(db, outcomes, attempted=False))
            return False
        self._picked = await database.write(self._begin)
        self._deadline = monotonic() + self._cognee.build_seconds(0)
        self._began_at = now_ms()
        parts = {t.sha256: _Part(t.sha256, job.node_set, t.text) for job, t in self._picked}
        # A text that was there before has been read, or will be.
        new = (text for _, text in self._picked if read_ahead and text.sha256 in self._ours)
        with ReadAhead(new, embedder) as ahead:
            outcomes = await self._send(list(parts.values()))
            if any(outcome.added for outcome in outcomes.values()):
                await ahead.finish()
        await database.write(lambda db: self._record(db, outcomes, attempted=True))
        await ahead.save(database, outcomes)
        if dataset := self._destination.dataset:
            added = (outcome.item_id or "" for outcome in outcomes.values())
            await prune_items(database, self._cognee, dataset, {*self._before.items, *added})
        ended = (outcome.added or sha256 in self._absent for sha256, outcome in outcomes.items())
        return all(ended) and not self.model_is_unavailable

    def _begin(self, db: Connection) -> Picked:
        """Puts the send on disk before it happens, so that a crash leaves a trail to follow."""
        # The listing may have moved an earlier release's job to a shared dataset's key.
        here = {job.seq for job in jobs.open_jobs(db, self._destination.key)}
        live = [(j, t) for j, t in self._picked if j.seq in here and job_texts.count_attempt(db, t)]
        earlier = unfinished.of(db, self._destination.key)
        self._unanswered = {u.sha256 for u in earlier if u.expected_until}
        self._sent_before = {u.sha256 for u in earlier}
        others = self._sent_before - {text.sha256 for _, text in live}
        self._pending_size = self._before.size_of(others)
        self._ours = {u.sha256 for u in earlier if u.created}
        self._ours |= {t.sha256 for _, t in live if self._before.holding(t.sha256, t.text) is None}
        for job, text in live:
            created = text.sha256 in self._ours
            jobs.start(db, job.seq)
            sent = Unfinished(job.dataset, text.sha256, text.source, created, job.seq, job.client)
            unfinished.record(db, [replace(sent, expected_until=now_ms() + _LANDS_WITHIN_MS)])
        return live

    async def _send(self, parts: Sequence[_Part]) -> dict[str, Outcome]:
        """A text that is no longer wanted when its send comes gets no outcome."""
        parts = list(filter(self._is_wanted, parts))
        if not parts or self.model_is_unavailable or monotonic() >= self._deadline:
            return {}
        try:
            return await self._attempt(parts)
        except _Rejected as rejected:
            if isinstance(rejected.refusal, ModelUnavailable):
                return await self._postpone(parts, rejected.refusal)
            return await self._isolate(parts, rejected)
        except Refusal as refusal:
            return _all(parts, refusal)

    def _is_wanted(self, part: _Part) -> bool:
        copies = (text for _, text in self._picked if text.sha256 == part.sha256)
        return any(job_texts.is_queued(self._database.connection, text) for text in copies)

    async def _attempt(self, parts: Sequence[_Part]) -> dict[str, Outcome]:
        uploaded = await self._upload(parts)
        if not any(map(self._is_wanted, parts)):
            return {}
        try:
            size = self._pending_size + sum(len(part.text) for part in parts)
            run = await self._destination.build(
                self._permit, size, lambda: any(map(self._is_wanted, parts))
            )
        except Refusal as refusal:
            if is_rejection(refusal) or isinstance(refusal, ModelUnavailable):
                raise _Rejected(refusal, uploaded) from None
            # A slow model and a silent one look alike, so this is asked only before giving up.
            is_last = any(text.attempts + 1 >= _MAX_ATTEMPTS for _, text in self._picked)
            if (
                is_last
                and isinstance(refusal, CogneeTimeout)
                and await self._cognee.model_is_down()
            ):
                raise _Rejected(as_outage(refusal)) from None
            raise refusal.after(
                "The text was uploaded; its build is not confirmed.", "yes"
            ) from None
        try:
            after = await self._destination.listing()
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
                outcomes |= await self._send([part])
            else:
                problem = "its own run did not finish" if item else "the listing lacks its item"
                reason = f"The text was sent and the build finished, but {problem}."
                outcomes |= _all([part], NotBuilt(reason, applied="unknown"))
        return outcomes

    async def _upload(self, parts: Sequence[_Part]) -> dict[str, set[str]]:
        """For each text, the item ids in the reply to the upload that it was in."""
        uploaded: dict[str, set[str]] = {}
        for node_set in dict.fromkeys(part.node_set for part in parts):
            group = [part for part in parts if part.node_set == node_set]
            texts = {item_name(part.sha256): part.text for part in group}
            try:
                target = self._destination.upload_target()
                run = await self._cognee.upload(self._permit, target, texts, node_set)
            except ReadOnly as error:
                self._absent |= {p.sha256 for p in parts} - self._sent_before - uploaded.keys()
                raise error.after("The text was sent, and refused.", "no") from None
            except UpstreamError as error:
                if not error.delivered and not uploaded:
                    raise error.after("The text was not sent.", "no") from None
                if isinstance(error, ModelFailed):  # an upload only tests the model
                    raise _Rejected(as_outage(error)) from None
                if is_rejection(error) or isinstance(error, ModelUnavailable):
                    raise _Rejected(error) from None
                if isinstance(error, CogneeTimeout | ConnectionLost):
                    self._unanswered.update(part.sha256 for part in group)
                if isinstance(error, CogneeTimeout):  # it waits behind a build
                    self._blameless.update(part.sha256 for part in parts)
                raise error.after("The text was sent, but not confirmed.", "unknown") from None
            await self._check_upload(run)
            finished = run.item_ids - run.unfinished_item_ids
            uploaded |= {part.sha256: finished for part in group}
        return uploaded

    async def _check_upload(self, run: Run) -> None:
        try:
            dataset = await self._destination.find() if run.finished else None
            if dataset is None or run.dataset_id != dataset.id:
                raise not_built("upload", run)
        except Refusal as refusal:
            if run.failed:
                raise _Rejected(refusal) from None
            raise refusal.after("The text was sent, but not built.", "unknown") from None

    async def _postpone(self, parts: Sequence[_Part], refusal: Refusal) -> dict[str, Outcome]:
        """A job's texts stay in Cognee for its next build. A waiting caller's are taken back."""
        self.model_is_unavailable = True
        self._blameless.update(part.sha256 for part in parts)
        db = self._database.connection  # a caller may have left since the batch was picked
        later = {t.sha256 for j, t in self._picked if (jobs.by_seq(db, j.seq) or j).kind != "wait"}
        again = "The text was sent, and is not built. It is tried again, at growing intervals."
        outcomes = _all(parts, refusal.after(again, "unknown"))
        if waited := [part for part in parts if part.sha256 not in later]:
            ours = [part.sha256 for part in waited if part.sha256 in self._ours]
            with suppress(Refusal):
                await self._destination.remove(self._permit, ours)
                self._absent.update(ours)
                advice = (
                    "The text was sent, and was not added. Send it again later, or with `wait` "
                    "false to have a job wait for the model."
                )
                outcomes |= _all(waited, refusal.after(advice, "no"))
        return outcomes

    async def _isolate(self, parts: Sequence[_Part], rejected: _Rejected) -> dict[str, Outcome]:
        """Cognee builds every pending item each time, so a bad one would fail all later builds."""
        try:
            outcomes = await self._built_anyway(parts, rejected.uploaded)
            failed = [part for part in parts if part.sha256 not in outcomes]
            ours = [part.sha256 for part in failed if part.sha256 in self._ours]
            left = await self._destination.take_back(self._permit, ours)
        except Refusal:
            sent = "The text was sent; whether it is stored could not be checked."
            return _all(parts, rejected.refusal.after(sent, "unknown"))
        if len(parts) > 1:
            for half in (failed[: len(failed) // 2], failed[len(failed) // 2 :]):
                outcomes |= await self._send(half)
        elif failed:
            applied: Applied = "no"
            if left.holding(parts[0].sha256, parts[0].text) is None:
                sent = "The text was sent; the dataset does not hold it now."
                self._absent.add(parts[0].sha256)
            elif parts[0].sha256 in self._ours:
                sent, applied = "The text was sent, and is stored but not built.", "yes"
            else:
                sent = "The text was sent; the dataset held it before, and still does."
            outcomes = _all(parts, rejected.refusal.after(sent, applied))
        return outcomes

    async def _built_anyway(
        self, parts: Sequence[_Part], uploaded: Mapping[str, set[str]]
    ) -> dict[str, Outcome]:
        """The texts that Cognee reports as built by their own ids, though the build failed."""
        if self._destination.dataset is None or not uploaded:
            return {}
        try:
            built = await self._cognee.built_item_ids(self._destination.dataset)
        except CogneeStatus:
            return {}
        after = await self._destination.listing()
        return {
            part.sha256: self._added(part, item, after, [RUN_FAILED])
            for part in parts
            if (item := _identify(part, after, uploaded)) and item.id in built
        }

    def _added(self, part: _Part, item: Item, after: Listing, statuses: list[str]) -> Outcome:
        assert self._destination.dataset is not None
        named_by_us = item.name == item_name(part.sha256)
        new = item.id not in self._before.items or (part.sha256 in self._ours and named_by_us)
        reason = "Stored and built, and the listing holds it."
        if not new:
            name = "" if named_by_us else ", under another name"
            reason = f"The dataset already held this text{name}; it is built and listed."
        return Outcome(
            ADDED,
            reason,
            "yes" if new else "no",
            dataset_id=self._destination.dataset.id,
            item_id=item.id,
            item_name=item.name,
            new=new,
            cognify=statuses,
            items_before=len(self._before.items),
            items_after=len(after.items),
        )

    def _record(self, db: Connection, outcomes: Mapping[str, Outcome], *, attempted: bool) -> None:
        trace = self._cognee.trace
        for job, text in self._picked:
            job_texts.end_attempt(db, text)
            if text.sha256 not in outcomes:
                continue
            outcome = msgspec.structs.replace(
                outcomes[text.sha256], sign_in=trace.sign_in, upstream_seconds=trace.seconds
            )
            if outcome.added:
                self._record_added(db, job, text, outcome)
            elif job_texts.is_queued(db, text):
                counts = attempted and text.sha256 not in self._blameless
                _record_failed(db, jobs.by_seq(db, job.seq) or job, text, outcome, counts)
        answered = {text.sha256 for _, text in self._picked if attempted} - self._unanswered
        unfinished.stop_expecting(db, self._destination.key, answered)
        unfinished.clear(db, self._destination.key, self._absent)
        # A text that was there before, or that broke an earlier build, says nothing of the speed.
        if outcomes and all(outcome.new for outcome in outcomes.values()):
            sizes = {text.sha256: len(text.text) for _, text in self._picked if not text.attempts}
            if sizes.keys() == outcomes.keys():
                took = now_ms() - self._began_at
                build_times.record(db, BuildTime(len(sizes), sum(sizes.values()), took))

    def _record_added(self, db: Connection, job: Job, text: Queued, outcome: Outcome) -> None:
        assert outcome.dataset_id and outcome.item_id
        item = dataset_id, item_id = outcome.dataset_id, outcome.item_id
        first = text.sha256 not in self._kept
        if not first:  # the same text twice in one batch is one new item
            reason = "The dataset already held this text; it is built and listed."
            outcome = msgspec.structs.replace(outcome, new=False, applied="no", reason=reason)
        if text.source and text.source not in sources.holders(db, *item):
            outcome = msgspec.structs.replace(outcome, applied="yes")  # the item gains a source
        if not job_texts.settle(db, text, "added", outcome.dump()):
            return  # cancelled meanwhile; its row in `unfinished` has it taken back
        self._kept.add(text.sha256)
        if first and outcome.item_id not in self._before.items:
            # Older servers give a deleted text its old id again; its old sources are not its own.
            sources.drop_items(db, dataset_id, [item_id])
        elif first and not outcome.new and not sources.holders(db, *item):
            # Someone added it without the gateway, so no source's replacement may take it away.
            sources.hold(db, *item, "", text.sha256, job.seq)
        sources.hold(db, *item, text.source, text.sha256, job.seq)
        # An add of this same text that broke off has now succeeded too.
        for broken_off in unfinished.abandoned(db, job.dataset):
            if broken_off.sha256 == text.sha256 and not broken_off.discard:
                sources.hold(db, *item, broken_off.source, text.sha256, broken_off.job_seq)
        unfinished.clear(db, job.dataset, [text.sha256])


def _record_failed(db: Connection, job: Job, text: Queued, outcome: Outcome, counts: bool) -> None:
    """`counts` is whether the text may be why its send failed."""
    may_pass = outcome.retryable or is_unauthorized(outcome.details)
    # Recovery would build such a text beside the items that it was to replace.
    half_replaced = job.replaces and (outcome.applied != "no" or text.attempts > 0)
    if job.kind == "wait" and not half_replaced:
        # Its caller is told now. If the text did reach Cognee, recovery has it built.
        job_texts.settle(db, text, "failed", outcome.dump())
    elif not counts or (may_pass and text.attempts + 1 < _MAX_ATTEMPTS):
        job_texts.postpone(db, text, outcome.dump(), counts=counts)
        jobs.detach(db, job.seq)
        jobs.wait(db, job.seq, outcome.reason)
    else:
        if half_replaced:
            reason = f"{outcome.reason} It is being taken back, and the older items stay."
            outcome = msgspec.structs.replace(outcome, reason=reason)
        job_texts.give_up(db, text, outcome.dump())


def _identify(part: _Part, listing: Listing, uploaded: Mapping[str, set[str]]) -> Item | None:
    """The listed item that the upload's reply names for this text."""
    ids = uploaded[part.sha256]
    if (item := listing.holding(part.sha256, part.text)) and item.id in ids:
        return item
    alone = len(uploaded) == 1 and len(ids) == 1
    return listing.items.get(next(iter(ids))) if alone else None


def _all(parts: Collection[_Part], refusal: Refusal) -> dict[str, Outcome]:
    return {part.sha256: Outcome.refused(refusal) for part in parts}
