"""`jobs_cancel`: stops a job."""

from sqlite3 import Connection

from gateway.envelope import Answer
from gateway.ingest.queue import find_job
from gateway.ingest.requests import EXAMPLE_JOB_ID, JobRef
from gateway.ingest.schemas import Job, JobResult, show_job
from gateway.ops.call import Call
from gateway.ops.operation import Operation


async def cancel(call: Call, request: JobRef) -> Answer[JobResult]:
    """Stops a job. Texts already added stay; any that it was still sending are taken back."""
    database = call.services.database
    key = find_job(database.connection, call.client, request.id).dataset

    def change(db: Connection) -> tuple[bool, Job]:
        stopped = call.services.queue.cancel(db, find_job(db, call.client, request.id))
        return stopped, show_job(db, find_job(db, call.client, request.id))

    stopped, job = await database.write(change)
    if not stopped:
        return Answer(JobResult(job=job), f"The job was already {job.state}.", ["declared"])
    await call.services.database.scrub()
    call.services.worker.wake(key)
    reason = "Cancelled. Texts already added stay; any on their way to Cognee will be taken back."
    return Answer(JobResult(job=job), reason, ["declared"], applied="yes")


OPERATION = Operation(
    id="jobs_cancel",
    method="POST",
    path="/v1/jobs/{id}/cancel",
    summary="Cancel a job",
    group="ingestion",
    effect="delete",
    input=JobRef,
    result=JobResult,
    run=cancel,
    example={"id": EXAMPLE_JOB_ID},
)
