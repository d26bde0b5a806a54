"""Works through the queue: one lane for each dataset that has work."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from gateway.clock import now_ms
from gateway.cognee.client import Cognee
from gateway.cognee.upstream import Upstream
from gateway.datasets.directory import Directory
from gateway.datasets.locks import DatasetLocks
from gateway.errors import Refusal, StorageFailed
from gateway.gate.gate import Gate
from gateway.ingest.batch import Batch, pick
from gateway.ingest.completion import complete
from gateway.ingest.destination import Destination
from gateway.ingest.permits import JobPermits
from gateway.ingest.recovery import recover
from gateway.permit import Permit
from gateway.retrieval.embedder import EmbedderClient
from gateway.store import job_texts, jobs, unfinished
from gateway.store.database import Database
from gateway.store.jobs import Job
from gateway.unexpected import as_refusal

log = logging.getLogger("gateway")

_GATHER_SECONDS = 0.05  # adds that arrive together share a batch
_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 10.0
_SWEEP_SECONDS = 5
_POLL_SECONDS = 0.5
_UNREAD_MS = 24 * 3600 * 1000

# How the jobs of an operation end, where that is not as `complete` ends them.
Completion = Callable[[Job, Cognee, JobPermits], Awaitable[None]]


class SendPolicy:
    """What a dataset asks of Cognee before its texts are sent. An ordinary one asks nothing."""

    read_ahead = True  # whether its texts are read for the graph as they are added

    async def is_worth_trying(self, cognee: Cognee) -> bool:
        """Asked before the gate is."""
        return True

    async def allows(self, cognee: Cognee, permit: Permit | None) -> bool:
        """Asked last, with the permit to add."""
        return True


@dataclass
class _Lane:
    task: asyncio.Task[None] = field(init=False)
    news: asyncio.Event = field(default_factory=asyncio.Event)
    failure: Refusal | None = None
    callers_first: bool = True


class Worker:
    def __init__(
        self,
        *,
        database: Database,
        gate: Gate,
        upstream: Upstream,
        directory: Directory,
        locks: DatasetLocks,
        embedder: EmbedderClient,
        process_id: str,
        build_timeout: float,
        policies: Mapping[str, SendPolicy],
        completions: Mapping[str, Completion],
    ) -> None:
        self._database = database
        self._gate = gate
        self._upstream = upstream
        self._directory = directory
        self._locks = locks
        self._embedder = embedder
        self._permits = JobPermits(gate, database, process_id)
        self._build_timeout = build_timeout
        self._policies = policies
        self._completions = completions
        self._lanes: dict[str, _Lane] = {}
        self._progress = asyncio.Event()
        self._sweeper: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._sweeper = asyncio.create_task(self._sweep())

    async def stop(self) -> None:
        """What is cut short here is on disk, and the next start finishes it."""
        tasks = [lane.task for lane in self._lanes.values()]
        tasks += [self._sweeper] if self._sweeper else []
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def wake(self, dataset: str) -> None:
        self._lane(dataset).news.set()

    def trouble(self, dataset: str) -> str | None:
        """Why the dataset's last step broke off. On a full disk that cannot be written down."""
        lane = self._lanes.get(dataset)
        return lane.failure.reason if lane and lane.failure else None

    async def ended(self, job: Job) -> Job:
        """Waits until the job is closed, by this gateway or by another on the same home."""
        while True:
            progress = self._progress
            current = jobs.get(self._database.connection, job.id)
            if current is None or current.closed_at is not None:
                return current or job
            lane = self._lane(current.dataset)
            with suppress(TimeoutError):
                await asyncio.wait_for(progress.wait(), _POLL_SECONDS)
            if lane.failure:
                raise lane.failure.after(
                    "The text stays queued, and may have been sent.", "unknown"
                )

    def _lane(self, dataset: str) -> _Lane:
        if dataset not in self._lanes:
            self._lanes[dataset] = lane = _Lane()
            lane.task = asyncio.create_task(self._work(dataset, lane))
        return self._lanes[dataset]

    async def _sweep(self) -> None:
        """Picks up the work of an earlier process, or of one beside this that has died."""
        database = self._database
        with suppress(StorageFailed):
            await database.write(lambda db: jobs.delete_unread(db, now_ms() - _UNREAD_MS))
        while True:
            try:
                for dataset in unfinished.datasets_in_work(database.connection):
                    self._lane(dataset)
                if database.needs_scrub:
                    await database.scrub()
            except Exception as error:
                as_refusal(error, secrets.token_hex(8))
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _work(self, dataset: str, lane: _Lane) -> None:
        pause, moved = _FIRST_PAUSE, True
        await asyncio.sleep(_GATHER_SECONDS)
        try:
            while unfinished.in_work(self._database.connection, dataset):
                if not moved:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(lane.news.wait(), pause)
                pause = _FIRST_PAUSE if moved else min(pause * 2, _LONGEST_PAUSE)
                lane.news.clear()
                lane.failure = None
                try:
                    moved = await self._step(dataset, lane)
                except Exception as error:  # one failure must not end the lane
                    lane.failure, moved = as_refusal(error, secrets.token_hex(8)), False
                    log.warning("The queue waits: %s", lane.failure.code)
                self._progress.set()
                self._progress = asyncio.Event()
        finally:
            del self._lanes[dataset]

    async def _step(self, dataset: str, lane: _Lane) -> bool:
        """Sends one batch. False if there is no use in trying another at once."""
        database, db = self._database, self._database.connection
        policy = self._policies.get(dataset) or SendPolicy()
        async with self._locks.hold(dataset):
            if not await policy.is_worth_trying(Cognee(self._upstream)):
                await self._recover(dataset, rebuild=False)
                return False
            open_jobs = [j for j in jobs.open_jobs(db, dataset) if job_texts.has_queued(db, j.seq)]
            destination = self._destination(dataset)
            picked, permit = await pick(db, self._permits, _in_order(open_jobs, lane))
            if picked and not await policy.allows(destination.cognee, permit):
                picked = []
            # A failed item left in Cognee would fail this build too, so it goes first.
            await self._recover(dataset, rebuild=not picked)
            moved = False
            if picked:
                batch = Batch(database, destination, picked, permit)
                moved = await batch.run(
                    self._build_timeout, self._embedder, read_ahead=policy.read_ahead
                )
                await database.scrub()
            for job in jobs.open_jobs(db, dataset):
                if not job_texts.has_queued(db, job.seq):
                    await self._complete(job)
            if open_jobs and not picked:
                database.needs_scrub = True  # the gate may have failed a job, and erased its texts
        return moved or any(job.kind == "wait" for job in jobs.open_jobs(db, dataset))

    async def _recover(self, dataset: str, *, rebuild: bool) -> None:
        with suppress(Refusal):
            await recover(self._database, self._gate, self._destination(dataset), rebuild=rebuild)

    async def _complete(self, job: Job) -> None:
        if own := self._completions.get(job.operation):
            await own(job, Cognee(self._upstream), self._permits)
            return
        await complete(
            job,
            database=self._database,
            directory=self._directory,
            cognee=Cognee(self._upstream),
            permits=self._permits,
            audit=self._gate.audit,
        )

    def _destination(self, dataset: str) -> Destination:
        return Destination(self._directory, Cognee(self._upstream), dataset)


def _in_order(open_jobs: list[Job], lane: _Lane) -> list[Job]:
    """Waiting callers and background jobs alternate, so that neither starves the other."""
    callers = [job for job in open_jobs if job.kind == "wait"]
    others = [job for job in open_jobs if job.kind != "wait"]
    first, lane.callers_first = lane.callers_first, not (callers and lane.callers_first)
    return callers if callers and (first or not others) else others + callers
