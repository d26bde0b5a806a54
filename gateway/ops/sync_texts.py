"""`sync_texts`: hands a sync the texts that did not come with it."""

from sqlite3 import Connection
from typing import Self

from pydantic import Field, model_validator

from gateway.envelope import Answer, Shape
from gateway.errors import Forbidden
from gateway.gate.action import Action
from gateway.ingest.queue import MAX_TEXTS
from gateway.ingest.requests import EXAMPLE_JOB_ID, JobRef
from gateway.inputs import Input, Label, Many, Text
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import jobs, syncs
from gateway.sync import intake


class SyncText(Input):
    text: Text = Field(description="The text whose `sha256` was announced.")
    source: Label = Field(description="One that the sync `needs`. Any other is passed over.")


class SyncTextsInput(JobRef):
    texts: Many[SyncText] = Field(default=[], max_length=MAX_TEXTS, description="Any of them.")
    last: bool = Field(
        default=False, description="No more will come. A file whose text has not is left as it is."
    )

    @model_validator(mode="after")
    def _check_the_sources(self) -> Self:
        if len(self.by_source) < len(self.texts):
            raise ValueError("two texts have the same source")
        return self

    @property
    def by_source(self) -> dict[str, str]:
        return {entry.source: entry.text for entry in self.texts}

    def body_for_gate(self) -> str:
        """Without the job's id, so that an approval also fits the folder's next sync."""
        return self.model_dump_json(include={"texts"})


class SyncTextsResult(Shape):
    still_needed: int = Field(description="How many texts the sync waits for now.")


async def declare(call: Call, request: SyncTextsInput) -> list[Action]:
    job = _own_job(call, request)
    return await intake.actions_for_later_texts(
        call, call.services.gate, job.dataset, request.by_source
    )


async def send_texts(call: Call, request: SyncTextsInput) -> Answer[SyncTextsResult]:
    """Sends texts that a sync announced by their hashes, for a folder larger than one request.

    The gate's decision on the sync stands, unless a text looks like a credential.
    """
    job = _own_job(call, request)

    def receive(db: Connection) -> tuple[int, int]:
        before = syncs.count_needs(db, job.seq)
        intake.receive(db, call.services.queue, job, request.by_source, call.verdict)
        if request.last:
            syncs.drop_needs(db, job.seq, syncs.needs(db, job.seq))
        return before, syncs.count_needs(db, job.seq)

    before, after = await call.services.database.write(receive)
    call.services.worker.wake(job.dataset)
    reason = f"The sync waits for {after} more; `GET /v1/sync/{{id}}` will give its receipt."
    return Answer(
        SyncTextsResult(still_needed=after), reason, applied="yes" if after < before else "no"
    )


def _own_job(call: Call, request: SyncTextsInput) -> jobs.Job:
    job = intake.find_sync(call.services.database.connection, call.client, request.id)
    if job.client != call.client.name:
        raise Forbidden("Another client key began that sync.")
    return job


OPERATION = Operation(
    id="sync_texts",
    method="POST",
    path="/v1/sync/{id}/texts",
    summary="Send the texts that a sync needs",
    group="ingestion",
    effect="delete",
    input=SyncTextsInput,
    result=SyncTextsResult,
    run=send_texts,
    declare=declare,
    example={
        "id": EXAMPLE_JOB_ID,
        "texts": [{"source": "wiki/billing.md", "text": "The billing service uses Django."}],
    },
)
