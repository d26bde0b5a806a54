"""Ends a job whose texts are all settled, after forgetting what its texts replace."""

from collections import defaultdict
from sqlite3 import Connection

from gateway.cognee.client import Cognee
from gateway.datasets.deletion import remove_items
from gateway.datasets.directory import Directory
from gateway.envelope import ADDED
from gateway.errors import NotBuilt, Refusal
from gateway.gate.audit import Audit
from gateway.ingest.outcome import Outcome, Replaced, dump_replaced
from gateway.ingest.permits import JobPermits
from gateway.ingest.queue import withdraw
from gateway.permit import Permit
from gateway.store import job_texts, jobs, sources, unfinished
from gateway.store.database import Database
from gateway.store.jobs import Job


async def complete(
    job: Job,
    *,
    database: Database,
    directory: Directory,
    cognee: Cognee,
    permits: JobPermits,
    audit: Audit,
) -> None:
    """Hold the dataset's lock. The job stays open if it must wait for the gate or for Cognee."""
    replaced = []
    if job.replaces and (stale := await database.read(lambda db: _stale(db, job))):
        if (permit := await permits.ask(job, (), stale)) is None:
            return
        replaced = await _replace(database, directory, cognee, permit, job, stale)
        failure = next((entry.failure for entry in replaced if entry.failure), None)
        if failure and failure.retryable and failure.applied == "no" and job.kind != "wait":
            await database.write(lambda db: jobs.wait(db, job.seq, failure.reason))
            return

    def record(db: Connection) -> None:
        counts = job_texts.counts(db, job.seq)
        failed = "failed" in counts or any(entry.failure for entry in replaced)
        state = "failed" if failed else "done" if "added" in counts else "cancelled"
        closed = jobs.close(db, job.seq, state, dump_replaced(replaced))
        if replaced and not closed:  # cancelled while the deletes were under way
            jobs.record_replaced(db, job.seq, dump_replaced(replaced))
        # A waiting add overtakes jobs, whose older text would else arrive after it.
        if closed and job.replaces and withdraw(db, job.dataset, _renewed(db, job), job.seq):
            database.needs_scrub = True
        # A waiting caller or a cancel records the outcome itself, but may do so before the deletes
        # end. Whoever keeps a copy of a text learns of their end from the audit log.
        current = jobs.by_seq(db, job.seq) or job  # the gate may have given it a new entry
        if current.audit_id and (replaced or (closed and job.kind != "wait")):
            code = {"failed": NotBuilt.code, "done": ADDED}.get(current.state, current.state)
            applied = (
                "yes" if "added" in counts else "unknown" if _may_have_landed(db, job) else "no"
            )
            audit.ended(db, current.audit_id, code, applied)

    await database.write(record)


def _may_have_landed(db: Connection, job: Job) -> bool:
    failed = (text for text in job_texts.recorded(db, job.seq) if text.state == "failed")
    doubtful = {text.sha256 for text in unfinished.of(db, job.dataset)}
    return any(
        text.sha256 in doubtful or not text.outcome or Outcome.load(text.outcome).applied != "no"
        for text in failed
    )


def _renewed(db: Connection, job: Job) -> dict[str, str]:
    """The sources whose new texts were all added, each with its dataset's id."""
    outcomes = defaultdict(list)
    for text in job_texts.recorded(db, job.seq):
        outcomes[text.source].append(Outcome.load(text.outcome) if text.outcome else None)
    return {
        source: results[0].dataset_id or ""
        for source, results in outcomes.items()
        if source and results[0] and all(result and result.added for result in results)
    }


def _stale(db: Connection, job: Job) -> list[tuple[str, str]]:
    """The renewed sources' older items, as (item, source)."""
    return [
        (item_id, source)
        for source, dataset_id in _renewed(db, job).items()
        for item_id, seq in sources.items_of(db, dataset_id, source).items()
        if seq < job.seq
    ]


async def _replace(
    database: Database,
    directory: Directory,
    cognee: Cognee,
    permit: Permit,
    job: Job,
    stale: list[tuple[str, str]],
) -> list[Replaced]:
    try:
        dataset = await directory.named(cognee, job.dataset)
        if dataset is None:
            return []
        listed = await cognee.items(dataset)
        removal = await remove_items(database, cognee, permit, dataset, listed, stale)
    except Refusal as refusal:
        return [Replaced(*entry, "failed", Outcome.refused(refusal)) for entry in stale]
    return [
        Replaced(i, source, "kept" if i in removal.kept else "forgotten") for i, source in stale
    ]
