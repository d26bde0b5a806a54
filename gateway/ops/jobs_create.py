"""`jobs_create`: adds many texts in the background."""

from pydantic import Field

from gateway.envelope import DRY_RUN, Answer, Shape
from gateway.errors import NoTarget
from gateway.gate.action import Action
from gateway.gate.schemas import GateWould, WouldSend, would_send
from gateway.ingest.queue import (
    MAX_TEXTS,
    Submission,
)
from gateway.ingest.requests import Sending, accepted
from gateway.ingest.schemas import Job
from gateway.inputs import Input, Label, Many
from gateway.ops.call import Call
from gateway.ops.operation import Operation


class JobText(Input):
    text: str = Field(description="One that is blank or too long fails alone.")
    source: Label | None = Field(default=None, description="Where it came from, for citations.")


class JobInput(Sending):
    texts: Many[JobText] = Field(min_length=1, max_length=MAX_TEXTS, description="What to store.")

    def submission(self, dataset: str) -> Submission:
        if self.replace and not any(entry.source for entry in self.texts):
            raise NoTarget("`replace` needs a `source`, to know which older items to forget.")
        texts = [(entry.text, entry.source) for entry in self.texts]
        key = self.idempotency_key
        return Submission("job", "jobs_create", dataset, texts, self.replace, idempotency_key=key)


class NewJobResult(Shape):
    job: Job | None = None
    would: WouldSend | None = None
    gate_would: GateWould = None


async def declare(call: Call, request: JobInput) -> list[Action]:
    return await request.actions(call, call.datasets, call.services.queue)


async def create_job(call: Call, request: JobInput) -> Answer[NewJobResult]:
    """Queues up to 10,000 texts for a dataset. The job survives a crash of either side.

    It is a dry run unless `dry_run` is false. Each text is judged on the same evidence as `add`.
    """
    if request.dry_run:
        dataset = await call.datasets.name_of(request)
        would = would_send(call.cognee.url, dataset, *(entry.text for entry in request.texts))
        result = NewJobResult(would=would, gate_would=call.gate_would)
        return Answer(result, "Nothing was queued; set `dry_run` to false to add.", code=DRY_RUN)
    dataset = await call.datasets.key_to_write(request)
    job = await call.services.queue.submit(call.client, request.submission(dataset), call.verdict)
    call.services.worker.wake(dataset)
    return accepted(
        call.services.database.connection,
        job,
        lambda shown: NewJobResult(job=shown),
        is_retry=call.verdict is None,
    )


OPERATION = Operation(
    id="jobs_create",
    method="POST",
    path="/v1/jobs",
    summary="Add many texts in the background",
    group="ingestion",
    effect="write",
    input=JobInput,
    result=NewJobResult,
    run=create_job,
    declare=declare,
    example={
        "dataset": "notes",
        "texts": [
            {"text": "The billing service depends on the ledger database.", "source": "billing.md"}
        ],
        "dry_run": False,
    },
)
