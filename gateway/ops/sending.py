"""What `add` and `jobs_create` share: their fields, their declaration, and the 202."""

from abc import abstractmethod
from collections.abc import Callable

from pydantic import Field

from gateway.cognee.address import local_address
from gateway.envelope import ACCEPTED
from gateway.gate.action import Action
from gateway.ops.call import Call
from gateway.ops.directory import gate_names
from gateway.ops.ingest.submit import (
    Submission,
    add_actions,
    check_dataset_name,
    earlier_job,
)
from gateway.ops.inputs import DryRun, IdempotencyKey, InDataset
from gateway.ops.job_view import Job, show_job
from gateway.ops.operation import Answer, Out
from gateway.store import jobs


class Sending(InDataset):
    """A request that sends texts to a dataset."""

    replace: bool = Field(
        default=False, description="Once a source's text is added, forget its older items."
    )
    idempotency_key: IdempotencyKey = None
    dry_run: DryRun = True

    @abstractmethod
    def submission(self, dataset: str) -> Submission: ...


async def declare_sending(call: Call, request: Sending) -> list[Action]:
    names = await gate_names(call, request)
    submission = request.submission(names[0] if names else "")
    check_dataset_name(submission.dataset)
    local_address(call.services.settings.cognee_url)
    if not request.dry_run and earlier_job(call, call.services.database.connection, submission):
        return []  # a retry sends nothing, and the approval that it had is spent
    return add_actions(names, [text for text, _ in submission.texts], replaces=request.replace)


def accepted(call: Call, job: jobs.Job, result: Callable[[Job], Out]) -> Answer[Out]:
    shown = result(show_job(call.services.database.connection, job))
    if call.verdict is None:
        return Answer(shown, "This Idempotency-Key made this job before.", ["declared"], ACCEPTED)
    reason = (
        "The job is on disk. Nothing is known to be in Cognee until `GET /v1/jobs/{id}` says so."
    )
    return Answer(shown, reason, ["declared"], ACCEPTED, "yes")
