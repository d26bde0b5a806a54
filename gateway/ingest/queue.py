"""Takes texts into the queue, and out of it again."""

import re
import secrets
import uuid
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from math import inf
from sqlite3 import Connection

from gateway.clock import now_ms
from gateway.dataset_keys import name_in
from gateway.datasets.deletion import FORGET_CHECKS
from gateway.datasets.items import text_hash
from gateway.datasets.scope import is_visible
from gateway.errors import Busy, Conflict, Invalid, NoText, NotFound, Refusal, TooLarge
from gateway.gate.action import Action, Verdict
from gateway.gate.audit import Audit
from gateway.gate.judge import PERSON_APPROVED
from gateway.gate.keys import Client
from gateway.ingest.outcome import Outcome
from gateway.inputs import is_blank
from gateway.report import Report
from gateway.store import job_texts, jobs, unfinished
from gateway.store.database import Database
from gateway.store.job_texts import Queued
from gateway.store.jobs import Job, JobKind

ADD_CHECKS = (
    "the upload's reply holds a finished run for the dataset",
    "the build's reply holds a finished run for the dataset",
    "the listing afterwards holds the item",
)
MAX_TEXTS = 10_000  # in one job
_MAX_NAME = 200


@dataclass(frozen=True)
class Submission:
    kind: JobKind
    operation: str
    dataset: str  # its key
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


class Queue:
    """After a transaction that adds or cancels a job, wake the worker."""

    def __init__(self, database: Database, audit: Audit, limit: int, longest: int) -> None:
        self.process_id = secrets.token_hex(8)  # a job that another took in passes the gate again
        self._database = database
        self._audit = audit
        self._limit = limit
        self._longest = longest

    def too_long(self, characters: int) -> TooLarge | None:
        if characters <= self._longest:
            return None
        return TooLarge(
            f"The text has {characters:,} characters, and one text may have {self._longest:,} "
            "(G6_MAX_TEXT_CHARACTERS). Split it. It was not sent."
        )

    def warn_of_long(self, report: Report, lengths: Iterable[int]) -> None:
        if count := sum(length > self._longest for length in lengths):
            report.warn(f"Texts over G6_MAX_TEXT_CHARACTERS, which fail: {count}.")

    def is_retry(self, client: Client, submission: Submission) -> bool:
        return self._earlier_job(self._database.connection, client, submission) is not None

    async def submit(self, client: Client, submission: Submission, verdict: Verdict | None) -> Job:
        return await self._database.write(lambda db: self.enqueue(db, client, submission, verdict))

    def enqueue(
        self, db: Connection, client: Client, submission: Submission, verdict: Verdict | None
    ) -> Job:
        """Writes a job that the gate has judged. Only a retry comes with no verdict."""
        if job := self._earlier_job(db, client, submission):
            return job
        self.require_room(db, len(submission.texts))
        assert verdict is not None
        job = jobs.create(
            db,
            Job(
                id=submission.job_id,
                kind=submission.kind,
                operation=submission.operation,
                dataset=submission.dataset,
                client=client.name,
                node_set=submission.node_set,
                replaces=submission.replaces,
                characters=sum(len(text) for text, _ in submission.texts),
                approved=verdict.code == PERSON_APPROVED,
                audit_id=verdict.audit_id,
                runner=self.process_id,
                idempotency_key=submission.idempotency_key,
                digest=self._digest(submission) if submission.idempotency_key else "",
                created_at=now_ms(),
                waiting=None if verdict.allows else verdict.explained,
                hold=None if verdict.allows else verdict.code,
                hold_rule=verdict.rule,
            ),
        )
        self.append(db, job, submission.texts)
        return job

    def append(self, db: Connection, job: Job, given: Sequence[tuple[str, str | None]]) -> None:
        """Gives a job more texts, each with its source. One that cannot be sent fails at once."""
        first = sum(job_texts.counts(db, job.seq).values())
        texts, refused = [], []
        for position, (text, source) in enumerate(given, first):
            blank = NoText("The text is blank, and was not sent.") if is_blank(text) else None
            refusal = blank or self.too_long(len(text))
            kept = "" if refusal else text
            texts.append(Queued(job.seq, position, text_hash(text), source or "", 0, kept))
            if refusal:
                refused.append((texts[-1], Outcome.refused(refusal).dump()))
        job_texts.enqueue(db, texts)
        for queued, outcome in refused:
            job_texts.settle(db, queued, "failed", outcome)

    def require_room(self, db: Connection, count: int) -> None:
        limit = self._limit
        if count > limit:
            raise TooLarge(f"The queue takes {limit} texts (G6_QUEUE_LIMIT); send smaller jobs.")
        if job_texts.depth(db) + count > limit:
            raise Busy(f"The queue is at its limit of {limit} texts; nothing was taken. Try later.")

    def cancel(self, db: Connection, job: Job) -> bool:
        """False if it had ended. The worker takes back what it had sent."""
        job_texts.cancel(db, job_texts.queued(db, job.seq))
        if not jobs.close(db, job.seq, "cancelled"):
            return False
        if job.audit_id:
            sent = "added" in job_texts.counts(db, job.seq)
            self._audit.ended(db, job.audit_id, "cancelled", "yes" if sent else "no")
        return True

    def _earlier_job(self, db: Connection, client: Client, submission: Submission) -> Job | None:
        """The job that this same request made before, by its `Idempotency-Key`."""
        if submission.idempotency_key is None:
            return None
        job = jobs.by_key(db, client.name, submission.idempotency_key)
        if job and (job.dataset, job.digest) != (submission.dataset, self._digest(submission)):
            raise Conflict("That Idempotency-Key was used for another request; send a new key.")
        return job

    def _digest(self, submission: Submission) -> str:
        parts = (part or "" for text in submission.texts for part in text)
        name = name_in(submission.dataset)
        head = submission.kind, submission.operation, name, str(submission.replaces)
        return self._audit.digest(*head, *parts)


def find_job(db: Connection, client: Client, job_id: str) -> Job:
    job = jobs.get(db, job_id)
    if job is None or job.kind != "job" or not is_visible(client, job.dataset):
        raise NotFound("No job has that id; `GET /v1/jobs` lists them.")
    return job


def unqueue(db: Connection, dataset: str, unwanted: Callable[[Queued], bool]) -> int:
    """Cancels the waiting texts that would bring back something being forgotten."""
    return sum(
        job_texts.cancel(db, filter(unwanted, job_texts.queued(db, job.seq)))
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


def after_unqueuing(refusal: Refusal, count: int) -> Refusal:
    """A delete's refusal, amended to say that queued texts had been cancelled before it."""
    if not count:
        return refusal
    texts = "1 queued text was" if count == 1 else f"{count} queued texts were"
    amended = refusal.after(
        f"{texts} cancelled before that. Send the request again to finish.",
        "unknown" if refusal.applied == "unknown" else "yes",
    )
    amended.result["unqueued"] = count
    return amended
