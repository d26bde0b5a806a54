"""What the requests that make or name a job share: their fields, declaration and 202."""

from abc import abstractmethod
from collections.abc import Callable
from sqlite3 import Connection

from pydantic import Field

from gateway.caller import Caller
from gateway.dataset_keys import name_in
from gateway.datasets.scope import Datasets
from gateway.envelope import ACCEPTED, Answer, Out
from gateway.gate.action import Action
from gateway.ingest.queue import Queue, Submission, add_actions, check_dataset_name
from gateway.ingest.schemas import Job, show_job
from gateway.ingest.worker import Worker
from gateway.inputs import DryRun, IdempotencyKey, InDataset, Input, Label
from gateway.report import Report
from gateway.store import jobs

EXAMPLE_JOB_ID = "6f1c2d3e-4b5a-4c6d-8e7f-9a0b1c2d3e4f"


class JobRef(Input):
    id: Label = Field(description="The job's id.")


class Sending(InDataset):
    """A request that sends texts to a dataset."""

    replace: bool = Field(
        default=False, description="Once a source's text is added, forget its older items."
    )
    idempotency_key: IdempotencyKey = None
    dry_run: DryRun = True

    @abstractmethod
    def submission(self, dataset: str) -> Submission: ...

    async def actions(self, caller: Caller, datasets: Datasets, queue: Queue) -> list[Action]:
        names = await datasets.names_for_gate(self)
        submission = self.submission(names[0] if names else "")
        check_dataset_name(name_in(submission.dataset))
        queue.warn_of_long(caller.report, (len(text) for text, _ in submission.texts))
        caller.cognee.require_local()
        if not self.dry_run and queue.is_retry(caller.client, submission):
            return []  # a retry sends nothing, and the approval that it had is spent
        return add_actions(names, [text for text, _ in submission.texts], replaces=self.replace)


def explain_stall(report: Report, worker: Worker, key: str, job: Job) -> None:
    """Adds what only the worker knows, and warns. `key` is that of the job's dataset."""
    if job.closed_at is None:
        job.waiting = job.waiting or worker.trouble(key)
    if job.waiting:
        report.warn(job.waiting)
        job.seconds_left = None
    elif job.last_failure:
        report.warn(f"The job is trying again. Its last try failed: {job.last_failure}")


def accepted(
    db: Connection, job: jobs.Job, result: Callable[[Job], Out], *, is_retry: bool
) -> Answer[Out]:
    shown = result(show_job(db, job))
    if is_retry:
        return Answer(shown, "This Idempotency-Key made this job before.", ["declared"], ACCEPTED)
    reason = (
        "The job is on disk. Nothing is known to be in Cognee until `GET /v1/jobs/{id}` says so."
    )
    return Answer(shown, reason, ["declared"], ACCEPTED, "yes")
