"""`jobs_create`, `jobs_get`, `jobs_list` and `jobs_cancel`: adding many texts in the background."""

from sqlite3 import Connection

from pydantic import Field

from gateway.envelope import DRY_RUN, Shape
from gateway.errors import NoTarget, NotFound
from gateway.ops.call import Call
from gateway.ops.directory import dataset_name, visible
from gateway.ops.gating import GateWould, WouldSend, gate_would, would_send
from gateway.ops.ingest.submit import (
    Submission,
    cancel_job,
    submit,
)
from gateway.ops.inputs import InDataset, Input, Label, Limit, Offset
from gateway.ops.job_view import Job, show_job
from gateway.ops.operation import Answer, Operation
from gateway.ops.sending import Sending, accepted, declare_sending
from gateway.store import jobs

MAX_TEXTS = 10_000
_JOB_ID = "6f1c2d3e-4b5a-4c6d-8e7f-9a0b1c2d3e4f"


class JobText(Input):
    text: str = Field(description="A blank one fails alone.")
    source: Label | None = Field(default=None, description="Where it came from, for citations.")


class JobInput(Sending):
    texts: list[JobText] = Field(min_length=1, max_length=MAX_TEXTS, description="What to store.")

    def submission(self, dataset: str) -> Submission:
        if self.replace and not any(entry.source for entry in self.texts):
            raise NoTarget("`replace` needs a `source`, to know which older items to forget.")
        texts = [(entry.text, entry.source) for entry in self.texts]
        key = self.idempotency_key
        return Submission("job", "jobs_create", dataset, texts, self.replace, idempotency_key=key)


class JobRef(Input):
    id: Label = Field(description="The job's id.")


class JobQuery(JobRef):
    limit: int = Field(default=MAX_TEXTS, ge=0, le=MAX_TEXTS, description="The most outcomes.")
    offset: Offset = 0


class JobsQuery(InDataset):
    limit: Limit = 100
    offset: Offset = 0


class JobResult(Shape):
    job: Job


class NewJobResult(Shape):
    job: Job | None = None
    would: WouldSend | None = None
    gate_would: GateWould = None


class JobsResult(Shape):
    jobs: list[Job]
    total: int


async def create_job(call: Call, request: JobInput) -> Answer[NewJobResult]:
    """Queues up to 10,000 texts for a dataset. The job survives a crash of either side.

    It is a dry run unless `dry_run` is false. Each text is judged on the same evidence as `add`.
    """
    dataset = await dataset_name(call, request)
    if request.dry_run:
        would = would_send(call, dataset, *(entry.text for entry in request.texts))
        result = NewJobResult(would=would, gate_would=gate_would(call))
        return Answer(result, "Nothing was queued; set `dry_run` to false to add.", code=DRY_RUN)
    job = await submit(call, request.submission(dataset))
    return accepted(call, job, lambda shown: NewJobResult(job=shown))


async def get_job(call: Call, request: JobQuery) -> Answer[JobResult]:
    """A job's state, its progress, and the outcome of each text."""
    page = request.limit, request.offset
    job = await call.services.database.read(lambda db: show_job(db, _find(call, db, request), page))
    if job.closed_at is None:
        job.waiting = job.waiting or call.services.runner.trouble(job.dataset)
    if job.waiting:
        call.warn(job.waiting)
    done = job.progress
    reason = f"The job is {job.state}: {done.added} of {done.total} added, {done.failed} failed."
    return Answer(JobResult(job=job), reason, ["declared", "retrieved"])


async def list_jobs(call: Call, request: JobsQuery) -> Answer[JobsResult]:
    """Jobs, newest first, without their texts' outcomes."""
    name = await dataset_name(call, request) if request.names_a_dataset else None

    def read(db: Connection) -> JobsResult:
        found = [
            j for j in jobs.listed(db) if visible(call, j.dataset) and name in (None, j.dataset)
        ]
        page = found[request.offset : request.offset + request.limit]
        return JobsResult(jobs=[show_job(db, job) for job in page], total=len(found))

    result = await call.services.database.read(read)
    return Answer(result, f"Jobs on record: {result.total}.", ["declared"] if result.jobs else [])


async def cancel(call: Call, request: JobRef) -> Answer[JobResult]:
    """Stops a job. Texts already added stay; any that it was still sending are taken back."""
    database = call.services.database

    def change(db: Connection) -> tuple[bool, Job]:
        stopped = cancel_job(call, db, _find(call, db, request))
        return stopped, show_job(db, _find(call, db, request))

    stopped, job = await database.write(change)
    if not stopped:
        return Answer(JobResult(job=job), f"The job was already {job.state}.", ["declared"])
    await call.services.runner.scrub()
    call.services.runner.wake(job.dataset)
    reason = "Cancelled. Texts already added stay; any on their way to Cognee will be taken back."
    return Answer(JobResult(job=job), reason, ["declared"], applied="yes")


def _find(call: Call, db: Connection, request: JobRef) -> jobs.Job:
    job = jobs.get(db, request.id)
    if job is None or job.kind != "job" or not visible(call, job.dataset):
        raise NotFound("No job has that id; `GET /v1/jobs` lists them.")
    return job


JOBS_CREATE = Operation(
    "jobs_create",
    "Add many texts in the background",
    "ingestion",
    "write",
    JobInput,
    NewJobResult,
    create_job,
    declare_sending,
    {
        "dataset": "notes",
        "texts": [
            {"text": "The billing service depends on the ledger database.", "source": "billing.md"}
        ],
        "dry_run": False,
    },
)
JOBS_GET = Operation(
    "jobs_get",
    "Follow a job",
    "ingestion",
    "read",
    JobQuery,
    JobResult,
    get_job,
    example={"id": _JOB_ID},
)
JOBS_LIST = Operation(
    "jobs_list", "List jobs", "ingestion", "read", JobsQuery, JobsResult, list_jobs
)
JOBS_CANCEL = Operation(
    "jobs_cancel",
    "Cancel a job",
    "ingestion",
    "delete",
    JobRef,
    JobResult,
    cancel,
    example={"id": _JOB_ID},
)
