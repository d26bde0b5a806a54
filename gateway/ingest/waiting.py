"""Waits for the job of a synchronous add. If its caller cannot wait, it goes on as any job does."""

from contextlib import suppress
from sqlite3 import Connection

from gateway.deadlines import deadline
from gateway.errors import Conflict, NotBuilt, Refusal, StorageFailed, TimedOut
from gateway.ingest.outcome import Outcome
from gateway.ingest.worker import Worker
from gateway.store import job_texts, jobs
from gateway.store.database import Database
from gateway.store.jobs import Job


async def wait_for_outcome(database: Database, worker: Worker, job: Job) -> tuple[Job, Outcome]:
    """The ended job, and its text's outcome."""
    seconds = worker.longest_wait(job)
    try:
        async with deadline("The add", seconds):
            job = await worker.ended(job)
    except Refusal as refusal:
        with suppress(StorageFailed):
            await database.write(lambda db: jobs.detach(db, job.seq))
        cause = refusal
        if isinstance(refusal, TimedOut):
            cause = TimedOut(f"The add has not ended in {seconds:g} s (see G6_BUILD_TIMEOUT).")
        raise _going_on(job, cause.after("The text may have been sent.", "unknown")) from None
    if job.closed_at is None and jobs.get(database.connection, job.id):
        raise _going_on(job, _setback(database.connection, job))
    return job, await _collect(database, job)


def _going_on(job: Job, refusal: Refusal) -> Refusal:
    then = ", and then forgets the source's older items" if job.replaces else ""
    going_on = refusal.after(
        f"The job in `result.job_id` goes on adding it{then}; follow it or cancel it.",
        refusal.applied,
    )
    going_on.result["job_id"] = job.id
    return going_on


def _setback(db: Connection, job: Job) -> Refusal:
    """Why the job has stalled."""
    for text in job_texts.recorded(db, job.seq):
        if text.outcome and not (outcome := Outcome.load(text.outcome)).added:
            return outcome.refusal()
    return NotBuilt(job.waiting or "The add has stalled.", applied="unknown")


async def _collect(database: Database, job: Job) -> Outcome:
    """Reads the outcome. The job's record stays only to answer a retry of a success."""
    texts = job_texts.recorded(database.connection, job.seq)
    if not texts:
        reason = "This add failed, and another request with its Idempotency-Key was told why."
        raise Conflict(reason, applied="unknown")
    outcome = Outcome.load(texts[0].outcome) if texts[0].outcome else None
    with suppress(StorageFailed):
        if job.kind == "wait" and (job.idempotency_key is None or job.state != "done"):
            await database.write(lambda db: jobs.delete(db, job.seq))
        elif job.state != "done":  # it stays listed, and a further retry starts again
            await database.write(lambda db: jobs.release_key(db, job.seq))
    if outcome is None:
        raise Conflict(
            "The add was withdrawn while it waited: it was cancelled, forgotten or replaced. "
            "Whatever of it had been sent is taken back."
        )
    return outcome
