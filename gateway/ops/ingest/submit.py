"""Takes texts into the queue, and out of it again."""

import re
import uuid
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from math import inf
from sqlite3 import Connection

from gateway.clock import now_ms
from gateway.errors import Busy, Conflict, Invalid, NoText, TooLarge
from gateway.gate.action import Action
from gateway.gate.judge import PERSON_APPROVED
from gateway.ops.call import Call
from gateway.ops.ingest.outcome import Outcome, text_hash
from gateway.ops.inputs import is_blank
from gateway.ops.removal import FORGET_CHECKS
from gateway.store import job_texts, jobs, unfinished
from gateway.store.job_texts import Queued
from gateway.store.jobs import Job, JobKind

ADD_CHECKS = (
    "the upload's reply holds a finished run for the dataset",
    "the build's reply holds a finished run for the dataset",
    "the listing afterwards holds the item",
)
_MAX_NAME = 200


@dataclass(frozen=True)
class Submission:
    kind: JobKind
    operation: str
    dataset: str
    texts: Sequence[tuple[str, str | None]] = field(repr=False)  # each with its source
    replaces: bool = False
    node_set: str | None = None
    idempotency_key: str | None = None
    job_id: str = field(default_factory=lambda: str(uuid.uuid4()))


def add_actions(
    datasets: tuple[str, ...], texts: Sequence[str], *, replaces: bool, size: int | None = None
) -> list[Action]:
    add = Action("add", datasets, tuple(texts), ADD_CHECKS, size=size)
    return [add, forget_action(datasets)] if replaces else [add]


def forget_action(datasets: tuple[str, ...]) -> Action:
    """A delete on behalf of an add. A rule that allows the add must not decide it too."""
    return Action("forget", datasets, checks=FORGET_CHECKS, operation="forget")


def check_dataset_name(name: str) -> None:
    """Cognee would create such a dataset, and only then fail."""
    if re.search(r"[\s.]", name) or not name.isprintable() or len(name) > _MAX_NAME:
        raise Invalid(
            f"A dataset's name has no spaces, dots or control characters, and at most {_MAX_NAME} "
            "characters; use - or _ instead. Nothing was created.",
            problems=[{"field": "dataset", "problem": "Cognee cannot add to this name"}],
        )


def earlier_job(call: Call, db: Connection, submission: Submission) -> Job | None:
    """The job that this same request made before, by its `Idempotency-Key`."""
    if submission.idempotency_key is None:
        return None
    job = jobs.by_key(db, call.client.name, submission.idempotency_key)
    if job and job.digest != _digest(call, submission):
        raise Conflict("That Idempotency-Key was used for another request; send a new key.")
    return job


def enqueue(call: Call, db: Connection, submission: Submission) -> Job:
    """Writes a job that the gate has allowed. Wake the runner once the transaction commits."""
    if job := earlier_job(call, db, submission):
        return job
    limit, count = call.services.settings.queue_limit, len(submission.texts)
    if count > limit:
        raise TooLarge(f"The queue takes {limit} texts (G6_QUEUE_LIMIT); send smaller jobs.")
    if job_texts.depth(db) + count > limit:
        raise Busy(f"The queue is at its limit of {limit} texts; nothing was taken. Try later.")
    assert call.verdict is not None
    job = jobs.create(
        db,
        Job(
            id=submission.job_id,
            kind=submission.kind,
            operation=submission.operation,
            dataset=submission.dataset,
            client=call.client.name,
            node_set=submission.node_set,
            replaces=submission.replaces,
            characters=sum(len(text) for text, _ in submission.texts),
            approved=call.verdict.code == PERSON_APPROVED,
            audit_id=call.verdict.audit_id,
            runner=call.services.runner.id,
            idempotency_key=submission.idempotency_key,
            digest=_digest(call, submission) if submission.idempotency_key else "",
            created_at=now_ms(),
        ),
    )
    texts = [
        Queued(job.seq, position, text_hash(text), source or "", 0, text)
        for position, (text, source) in enumerate(submission.texts)
    ]
    job_texts.enqueue(db, texts)
    blank = Outcome.refused(NoText("The text is blank, and was not sent.")).dump()
    for text in texts:
        if is_blank(text.text):
            job_texts.settle(db, text, "failed", blank)
    return job


async def submit(call: Call, submission: Submission) -> Job:
    job = await call.services.database.write(lambda db: enqueue(call, db, submission))
    call.services.runner.wake(job.dataset)
    return job


def cancel_job(call: Call, db: Connection, job: Job) -> bool:
    """False if it had ended. Wake the runner afterwards, to take back what it had sent."""
    job_texts.cancel(db, job_texts.queued(db, job.seq))
    if not jobs.close(db, job.seq, "cancelled"):
        return False
    if job.audit_id:
        sent = "added" in job_texts.counts(db, job.seq)
        call.services.gate.audit.ended(db, job.audit_id, "cancelled", "yes" if sent else "no")
    return True


def unqueue(db: Connection, dataset: str, doomed: Callable[[Queued], bool]) -> int:
    """Cancels the waiting texts that would bring back something being forgotten."""
    return sum(
        job_texts.cancel(db, filter(doomed, job_texts.queued(db, job.seq)))
        for job in jobs.open_jobs(db, dataset)
    )


def withdraw(db: Connection, dataset: str, sources: Collection[str], before: float = inf) -> int:
    """Stops what jobs before the `before`th would still add under these sources."""
    broken_off = [
        text
        for text in unfinished.abandoned(db, dataset)
        if text.source in sources and text.job_seq < before and not text.discard
    ]
    for text in broken_off:
        unfinished.discard(db, text.job_seq, text.sha256)
    queued = unqueue(db, dataset, lambda text: text.source in sources and text.job_seq < before)
    return len(broken_off) + queued


def _digest(call: Call, submission: Submission) -> str:
    parts = (part or "" for text in submission.texts for part in text)
    head = submission.kind, submission.operation, submission.dataset, str(submission.replaces)
    return call.services.gate.audit.digest(*head, *parts)
