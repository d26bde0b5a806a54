"""Ends a sync whose texts are all settled: moves sources, forgets, and writes the receipt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from gateway.cognee.client import Cognee
from gateway.cognee.replies import Dataset, Item
from gateway.datasets.deletion import FORGET_CHECKS, NOT_CHECKED, Removal, remove_items
from gateway.datasets.directory import Directory
from gateway.datasets.schemas import ItemRef
from gateway.envelope import OK, Shape
from gateway.errors import NotBuilt, Refusal
from gateway.gate.audit import Audit
from gateway.ingest.outcome import Outcome
from gateway.ingest.permits import JobPermits
from gateway.ingest.queue import Queue, withdraw
from gateway.store import job_texts, jobs, sources, syncs
from gateway.store.database import Database
from gateway.store.jobs import Job
from gateway.sync.manifest import Manifest
from gateway.sync.plan import compare
from gateway.sync.schemas import FileChange, SyncReceipt

_IDLE_MS = 3600 * 1000
_NOT_SENT = "Its text was not sent, or was forgotten meanwhile. Sync again to add it."
_MAY_BE_RENAMED = "It stays, since a new file that may replace it failed to build."
_NOT_READ = "what the graph keeps of the items that were deleted before the sync was interrupted"

_Claims = list[tuple[str, str | None]]  # each (item, source) to give up


class _Plan(Shape):
    changes: list[FileChange]
    older: dict[str, str]  # the id and name of each item that a source gives up


@dataclass(frozen=True)
class SyncCompletion:
    database: Database
    directory: Directory
    queue: Queue
    audit: Audit

    async def __call__(self, job: Job, cognee: Cognee, permits: JobPermits) -> None:
        """Hold the dataset's lock. Each step can be repeated, so a crash only delays the end."""
        database = self.database
        if not await database.write(lambda db: self._has_its_texts(db, job)):
            return
        if (permit := await permits.ask(job, ())) is None:
            return
        try:
            dataset = await self.directory.named(cognee, job.dataset, fresh=True)
            listed = await cognee.items(dataset) if dataset else {}
        except Refusal as refusal:
            why = refusal.reason
            await database.write(lambda db: jobs.wait(db, job.seq, why))
            return
        moved = await database.write(lambda db: _move(db, job, dataset, listed))
        if moved is None:
            return
        claims, plan = moved
        removal, failure = Removal(), None
        try:
            if dataset and claims:
                removal = await remove_items(database, cognee, permit, dataset, listed, claims)
        except Refusal as refusal:
            failure = refusal
        receipt = _receipt(plan, listed, removal, failure)
        await database.write(lambda db: self._record(db, job, receipt, failure))
        await database.scrub()

    def _has_its_texts(self, db: Connection, job: Job) -> bool:
        if job_texts.has_queued(db, job.seq):  # more have just arrived
            return False
        if not syncs.count_needs(db, job.seq):
            return True
        if syncs.idle_ms(db, job.seq) > _IDLE_MS:
            self.queue.cancel(db, job)
        return False

    def _record(
        self, db: Connection, job: Job, receipt: SyncReceipt, failure: Refusal | None
    ) -> None:
        if failure and failure.retryable and failure.applied == "no":
            jobs.wait(db, job.seq, failure.reason)
            return
        syncs.record_receipt(db, job.seq, receipt.model_dump_json().encode())
        made = [change.problem is None for change in receipt.changes]
        jobs.close(db, job.seq, "done" if all(made) else "failed")
        syncs.clear_closed(db)
        if audit_id := (jobs.by_seq(db, job.seq) or job).audit_id:
            code = failure.code if failure else OK if all(made) else NotBuilt.code
            applied = "unknown" if failure else "yes" if any(made) else "no"
            self.audit.ended(db, audit_id, code, applied)


def _move(
    db: Connection, job: Job, dataset: Dataset | None, listed: Mapping[str, Item]
) -> tuple[_Claims, _Plan] | None:
    """Gives each file's source to the item that has its text. None if the job was cancelled."""
    if (jobs.by_seq(db, job.seq) or job).closed_at is not None:
        return None
    manifest = Manifest.load(syncs.manifest(db, job.seq))
    changes = _changes(db, job, manifest, dataset.id if dataset else "", listed)
    made = [change for change in changes if change.problem is None]
    for change in made:
        if dataset and change.item_id:
            sha256 = manifest.files[change.source] or ""
            sources.hold(db, dataset.id, change.item_id, change.source, sha256, job.seq)
    settled = {source for c in made for source in (c.source, c.renamed_from) if source}
    withdraw(db, job.dataset, settled, job.seq)

    older = {i: listed[i].name for change in made for i in change.older_items}
    stored = syncs.first_plan(
        db, job.seq, _Plan(changes=made, older=older).model_dump_json().encode()
    )
    plan = _Plan.model_validate_json(stored)
    # An attempt that broke off has made some changes, which no longer show as differences.
    by_source = {change.source: change for change in (*changes, *plan.changes)}
    by_source |= {change.source: change for change in changes if change.problem}
    plan.changes = list(by_source.values())
    return _claims(made), plan


def _receipt(
    plan: _Plan, listed: Mapping[str, Item], removal: Removal, failure: Refusal | None
) -> SyncReceipt:
    for change in plan.changes:
        if failure and not change.problem and _claims([change]):
            change.problem = f"Its older text is not known to be forgotten. {failure.reason}"
    earlier = [ItemRef(id=i, name=name) for i, name in plan.older.items() if i not in listed]
    items = [*earlier, *(ItemRef(id=item.id, name=item.name) for item in removal.deleted)]
    return SyncReceipt(
        changes=plan.changes,
        items=items,
        kept=sorted(removal.kept & plan.older.keys()),
        checked=list(FORGET_CHECKS) if removal.deleted else [],
        graph_still_holds=removal.remains.nodes,
        orphaned_links=removal.remains.links,
        not_checked=[*(NOT_CHECKED if items else ()), *([_NOT_READ] if earlier else ())],
    )


def _changes(
    db: Connection, job: Job, manifest: Manifest, dataset_id: str, listed: Mapping[str, Item]
) -> list[FileChange]:
    """From the dataset as it was before the job, each with its problem if it cannot be made."""
    holdings = syncs.holdings(db, dataset_id)
    earlier = [other for other in jobs.open_jobs(db, job.dataset) if other.seq < job.seq]
    queued = [text for other in earlier for text in syncs.queued_hashes(db, other.seq)]
    # What a later request has added is not this one's to forget.
    changes = compare(manifest, (h for h in holdings if h.job_seq < job.seq), listed, queued)
    built = {holding.sha256: holding.item_id for holding in holdings if holding.item_id in listed}
    failures = {
        text.source: Outcome.load(text.outcome).reason
        for text in job_texts.recorded(db, job.seq)
        if text.state == "failed" and text.outcome
    }
    for change in changes:
        if change.change != "gone":
            change.item_id = built.get(manifest.files[change.source] or "")
            change.problem = None if change.item_id else failures.get(change.source, _NOT_SENT)
    if any(c.change == "new" and c.problem and c.source in failures for c in changes):
        for change in changes:
            if change.change == "gone":
                change.problem = _MAY_BE_RENAMED
    return changes


def _claims(changes: Sequence[FileChange]) -> _Claims:
    claims: _Claims = []
    for change in changes:
        claims += (
            (item_id, change.renamed_from or change.source) for item_id in change.older_items
        )
        if change.renamed_from and change.item_id:
            claims.append((change.item_id, change.renamed_from))
    return claims
