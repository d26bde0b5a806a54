"""Ends a job whose texts are all settled, after forgetting what its texts replace."""

from collections import defaultdict
from sqlite3 import Connection

from gateway.envelope import ADDED
from gateway.errors import NotBuilt, Refusal
from gateway.ops.call import Call
from gateway.ops.ingest.clearance import clear
from gateway.ops.ingest.outcome import Outcome, Replaced, dump_replaced
from gateway.ops.ingest.submit import withdraw
from gateway.ops.removal import remove_items
from gateway.store import job_texts, jobs, sources
from gateway.store.jobs import Job


async def close(call: Call, job: Job) -> bool:
    """Use it inside the dataset's turn. False if the job must wait for the gate or for Cognee."""
    database, replaced = call.services.database, []
    if job.replaces and (stale := await database.read(lambda db: _stale(db, job))):
        if (permit := await clear(call, job, (), stale)) is None:
            return False
        call.permit = permit
        replaced = await _replace(call, job, stale)
        failure = next((entry.failure for entry in replaced if entry.failure), None)
        if failure and failure.retryable and failure.applied == "no" and job.kind != "wait":
            await database.write(lambda db: jobs.wait(db, job.seq, failure.reason))
            return False

    def record(db: Connection) -> None:
        counts = job_texts.counts(db, job.seq)
        failed = "failed" in counts or any(entry.failure for entry in replaced)
        state = "failed" if failed else "done" if "added" in counts else "cancelled"
        closed = jobs.close(db, job.seq, state, dump_replaced(replaced))
        if replaced and not closed:  # cancelled while the deletes were under way
            jobs.record_replaced(db, job.seq, dump_replaced(replaced))
        # A waiting add overtakes jobs, whose older text would else arrive after it.
        if closed and job.replaces and withdraw(db, job.dataset, _renewed(db, job), job.seq):
            call.services.runner.scrub_later()
        if closed and job.audit_id and job.kind != "wait":
            code = {"failed": NotBuilt.code, "done": ADDED}.get(state, state)
            applied = "yes" if "added" in counts else "unknown" if failed else "no"
            call.services.gate.audit.ended(db, job.audit_id, code, applied)

    await database.write(record)
    return True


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


async def _replace(call: Call, job: Job, stale: list[tuple[str, str]]) -> list[Replaced]:
    try:
        dataset = await call.services.directory.named(call, job.dataset)
        if dataset is None:
            return []
        removal = await remove_items(call, dataset, await call.cognee.items(dataset), stale)
    except Refusal as refusal:
        return [Replaced(*entry, "failed", Outcome.refused(refusal)) for entry in stale]
    return [
        Replaced(i, source, "kept" if i in removal.kept else "forgotten") for i, source in stale
    ]
