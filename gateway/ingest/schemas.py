"""Jobs, as responses give them."""

from sqlite3 import Connection
from typing import Annotated

from pydantic import Field

from gateway.dataset_keys import name_in
from gateway.datasets.schemas import ItemRef
from gateway.envelope import Shape, Timestamp, added_later, one_of
from gateway.ingest.estimate import seconds_left
from gateway.ingest.outcome import Outcome, load_replaced
from gateway.store import job_texts, jobs, syncs


class TextOutcome(Shape):
    index: int = Field(description="Its place in `texts`, from 0.")
    source: str | None
    state: Annotated[str, one_of("queued", "added", "failed", "cancelled")]
    code: str | None = Field(default=None, description="The code that `add` would have given.")
    reason: str | None = None
    applied: str | None = None
    item: ItemRef | None = None
    new_items: int | None = None
    cognify: list[str] | None = None
    upstream_error: str | None = None


class ReplacedItem(Shape):
    """An older item of a source that was added again with `replace`."""

    item_id: str
    source: str
    state: Annotated[str, one_of("forgotten", "kept", "failed", about="Kept if shared.")]
    reason: str | None = Field(description="Why it failed.")


class JobProgress(Shape):
    total: int
    queued: int
    added: int
    failed: int
    cancelled: int


class Job(Shape):
    id: str
    state: Annotated[
        str,
        one_of(
            "queued", "running", "done", "failed", "cancelled", about="It fails if any text fails."
        ),
    ]
    dataset: str
    created_at: Timestamp
    closed_at: Timestamp | None
    waiting: str | None = Field(description="Why it is not moving, if it is not.")
    progress: JobProgress
    texts: list[TextOutcome] | None = Field(description="Given by `GET /v1/jobs/{id}`.")
    replaced: list[ReplacedItem]
    held: bool = added_later(False, "Whether it is the gate that keeps it waiting.")
    seconds_left: int | None = added_later(
        None, "An estimate, at the speed of the latest batches. Null if there is none."
    )
    last_failure: str | None = added_later(
        None, "Why a text that is still queued failed to be added. It stays during the next try."
    )


class JobResult(Shape):
    job: Job


def show_job(db: Connection, job: jobs.Job, page: tuple[int, int] | None = None) -> Job:
    """`page` is the limit and offset of the outcomes to include."""
    counts = job_texts.counts(db, job.seq)
    states = {state: counts.get(state, 0) for state in ("queued", "added", "failed", "cancelled")}
    waiting, setback = _why_waiting(db, job), job_texts.setback(db, job.seq)
    return Job(
        id=job.id,
        state=job.state,
        dataset=name_in(job.dataset),
        created_at=job.created_at,
        closed_at=job.closed_at,
        waiting=waiting,
        progress=JobProgress(total=sum(counts.values()), **states),
        texts=[_text(text) for text in job_texts.recorded(db, job.seq, *page)] if page else None,
        replaced=show_replaced(job),
        held=job.hold is not None,
        seconds_left=None if waiting or job.closed_at else seconds_left(db, job),
        last_failure=Outcome.load(setback).reason if setback else None,
    )


def show_replaced(job: jobs.Job) -> list[ReplacedItem]:
    return [
        ReplacedItem(
            item_id=entry.item_id,
            source=entry.source,
            state=entry.state,
            reason=entry.failure.reason if entry.failure else None,
        )
        for entry in load_replaced(job)
    ]


def item_of(outcome: Outcome) -> ItemRef | None:
    return ItemRef(id=outcome.item_id, name=outcome.item_name or "") if outcome.item_id else None


def _why_waiting(db: Connection, job: jobs.Job) -> str | None:
    if job.hold:
        return f"The gate holds this job. {job.waiting}"
    if not (job.closed_at or job_texts.has_queued(db, job.seq)) and syncs.count_needs(db, job.seq):
        return "This sync waits for its caller to send the rest of its texts."
    return job.waiting or (jobs.wait_ahead(db, job) if job.closed_at is None else None)


def _text(text: job_texts.Recorded) -> TextOutcome:
    shown = TextOutcome(index=text.position, source=text.source or None, state=text.state)
    if text.outcome:
        outcome = Outcome.load(text.outcome)
        shown.upstream_error = outcome.details.get("upstream_error")
        if text.state == "queued":  # it is the outcome of a send that will be tried again
            return shown
        shown.code, shown.reason, shown.applied = outcome.code, outcome.reason, outcome.applied
        shown.item, shown.new_items, shown.cognify = (
            item_of(outcome),
            int(outcome.new),
            outcome.cognify,
        )
    return shown
