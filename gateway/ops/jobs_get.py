"""`jobs_get`: a job's progress, and the outcome of each of its texts."""

from pydantic import Field

from gateway.envelope import Answer
from gateway.ingest.queue import MAX_TEXTS, find_job
from gateway.ingest.requests import EXAMPLE_JOB_ID, JobRef, explain_stall
from gateway.ingest.schemas import JobResult, show_job
from gateway.inputs import Offset
from gateway.ops.call import Call
from gateway.ops.operation import Operation


class JobQuery(JobRef):
    limit: int = Field(default=MAX_TEXTS, ge=0, le=MAX_TEXTS, description="The most outcomes.")
    offset: Offset = 0


async def get_job(call: Call, request: JobQuery) -> Answer[JobResult]:
    """A job's state, its progress, and the outcome of each text."""
    page = request.limit, request.offset
    key = find_job(call.services.database.connection, call.client, request.id).dataset
    job = await call.services.database.read(
        lambda db: show_job(db, find_job(db, call.client, request.id), page)
    )
    explain_stall(call.report, call.services.worker, key, job)
    done = job.progress
    reason = f"The job is {job.state}: {done.added} of {done.total} added, {done.failed} failed."
    return Answer(JobResult(job=job), reason, ["declared", "retrieved"])


OPERATION = Operation(
    id="jobs_get",
    method="GET",
    path="/v1/jobs/{id}",
    summary="Follow a job",
    group="ingestion",
    effect="read",
    input=JobQuery,
    result=JobResult,
    run=get_job,
    example={"id": EXAMPLE_JOB_ID},
)
