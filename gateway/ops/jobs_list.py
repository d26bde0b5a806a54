"""`jobs_list`: the jobs on record."""

from sqlite3 import Connection

from gateway.datasets.scope import is_visible
from gateway.envelope import Answer, Shape
from gateway.ingest.schemas import Job, show_job
from gateway.inputs import InDataset, Limit, Offset
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import jobs


class JobsQuery(InDataset):
    limit: Limit = 100
    offset: Offset = 0


class JobsResult(Shape):
    jobs: list[Job]
    total: int


async def list_jobs(call: Call, request: JobsQuery) -> Answer[JobsResult]:
    """Jobs, newest first, without their texts' outcomes."""
    key = await call.datasets.key_of(request) if request.names_a_dataset else None

    def read(db: Connection) -> JobsResult:
        found = [
            j
            for j in jobs.listed(db)
            if is_visible(call.client, j.dataset) and key in (None, j.dataset)
        ]
        page = found[request.offset : request.offset + request.limit]
        return JobsResult(jobs=[show_job(db, job) for job in page], total=len(found))

    result = await call.services.database.read(read)
    return Answer(result, f"Jobs on record: {result.total}.", ["declared"] if result.jobs else [])


OPERATION = Operation(
    id="jobs_list",
    method="GET",
    path="/v1/jobs",
    summary="List jobs",
    group="ingestion",
    effect="read",
    input=JobsQuery,
    result=JobsResult,
    run=list_jobs,
)
