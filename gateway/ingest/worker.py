"""Works through the queue: one lane for each dataset that has work."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial

from gateway.clock import now_ms
from gateway.cognee.client import Cognee
from gateway.cognee.failures import ModelUnavailable
from gateway.cognee.upstream import Upstream
from gateway.datasets.directory import Directory
from gateway.datasets.locks import DatasetLocks
from gateway.errors import Refusal, StorageFailed
from gateway.gate.gate import Gate
from gateway.ingest.batch import Batch
from gateway.ingest.completion import complete
from gateway.ingest.destination import Destination
from gateway.ingest.limits import BATCH_CHARACTERS
from gateway.ingest.permits import JobPermits
from gateway.ingest.picking import pick
from gateway.ingest.recovery import look_for_late_uploads, recover
from gateway.permit import Permit
from gateway.retrieval.embedder import EmbedderClient
from gateway.store import job_texts, jobs, unfinished
from gateway.store.database import Database
from gateway.store.jobs import Job
from gateway.unexpected import as_refusal

log = logging.getLogger("gateway")

_GATHER_SECONDS = 0.05  # adds that arrive together share a batch
_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 10.0
_LONGEST_PAUSE_FOR_MODEL = 300.0  # each try costs calls to the provider
_SWEEP_SECONDS = 5
_POLL_SECONDS = 0.5
_UNREAD_MS = 24 * 3600 * 1000
_UNAWAITED_MS = 60_000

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
    model_is_unavailable: bool = False
    awaits_long_turn: bool = False
    steps: int = 0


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
        self._policies = policies
        self._completions = completions
        self._lanes: dict[str, _Lane] = {}
        self._long_line: list[str] = []  # datasets with a long text; the first has the turn
        self._awaited: set[str] = set()  # the ids of the jobs whose callers wait here
        self._progress = asyncio.Event()
        self._sweeper: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._sweeper = asyncio.create_task(self._sweep(now_ms()))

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

    def longest_wait(self, job: Job) -> float:
        """For a caller: the build that is under way, and then its own."""
        cognee = Cognee(self._upstream)
        own = cognee.call_seconds(job.characters) + cognee.build_seconds(job.characters)
        return cognee.call_seconds(0) + cognee.build_seconds(0) + own

    async def ended(self, job: Job) -> Job:
        """Waits until the job is closed, by this gateway or by another on the same home.

        A job that has left its caller behind is also returned once it stalls.
        """
        self._awaited.add(job.id)
        try:
            return await self._follow(job)
        finally:
            self._awaited.discard(job.id)

    async def _follow(self, job: Job) -> Job:
        tried = False
        while True:
            progress = self._progress
            current = jobs.get(self._database.connection, job.id)
            if current is None or current.closed_at is not None:
                return current or job
            if tried and current.waiting and current.kind != "wait":
                return current
            lane = self._lane(current.dataset)
            steps = lane.steps
            with suppress(TimeoutError):
                await asyncio.wait_for(progress.wait(), _POLL_SECONDS)
            tried |= lane.steps > steps
            if lane.failure:
                raise lane.failure.after("The text stays queued.", "unknown")

    def _lane(self, dataset: str) -> _Lane:
        if dataset not in self._lanes:
            self._lanes[dataset] = lane = _Lane()
            lane.task = asyncio.create_task(self._work(dataset, lane))
        return self._lanes[dataset]

    async def _sweep(self, started_at: int) -> None:
        """Picks up the work of an earlier process, or of one beside this that has died."""
        database = self._database
        with suppress(StorageFailed):
            await database.write(lambda db: jobs.delete_unread(db, now_ms() - _UNREAD_MS))
        while True:
            try:
                await self._detach_unawaited(max(started_at, now_ms() - _UNAWAITED_MS))
                for dataset in unfinished.datasets_in_work(database.connection):
                    self._lane(dataset)
                if database.needs_scrub:
                    await database.scrub()
            except Exception as error:
                as_refusal(error, secrets.token_hex(8))
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _detach_unawaited(self, made_before: int) -> None:
        """A caller that waited on another process may have gone with it."""
        for job in jobs.waited_on(self._database.connection):
            if job.created_at < made_before and job.id not in self._awaited:
                with suppress(StorageFailed):
                    await self._database.write(partial(jobs.detach, seq=job.seq))

    async def _work(self, dataset: str, lane: _Lane) -> None:
        db, pause, moved = self._database.connection, _FIRST_PAUSE, True
        await asyncio.sleep(_GATHER_SECONDS)
        try:
            while unfinished.in_work(db, dataset) or unfinished.of(db, dataset):
                if not moved:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(lane.news.wait(), pause)
                longest = _LONGEST_PAUSE_FOR_MODEL if lane.model_is_unavailable else _LONGEST_PAUSE
                pause = _FIRST_PAUSE if moved else min(pause * 2, longest)
                lane.news.clear()
                lane.failure, lane.model_is_unavailable, lane.awaits_long_turn = None, False, False
                try:
                    moved = await self._step(dataset, lane)
                except Exception as error:  # one failure must not end the lane
                    lane.failure, moved = as_refusal(error, secrets.token_hex(8)), False
                    log.warning("The queue waits: %s", lane.failure.code)
                if not lane.awaits_long_turn:
                    self._leave_long_line(dataset)
                lane.steps += 1
                self._progress.set()
                self._progress = asyncio.Event()
        finally:
            self._leave_long_line(dataset)
            del self._lanes[dataset]

    async def _step(self, dataset: str, lane: _Lane) -> bool:
        """Sends one batch. False if there is no use in trying another at once."""
        db, landed = self._database.connection, False
        with suppress(Refusal):
            landed = await look_for_late_uploads(self._database, self._destination(dataset))
        if not unfinished.in_work(db, dataset):
            return landed
        to_rebuild = (not (text.discard or text.absent) for text in unfinished.of(db, dataset))
        builds = job_texts.longest(db, dataset) is not None or any(to_rebuild)
        async with (
            self._locks.build_slots if builds else nullcontext(),
            self._locks.hold_for_queue(dataset),
        ):
            policy = self._policies.get(dataset) or SendPolicy()
            if not await policy.is_worth_trying(Cognee(self._upstream)):
                await self._recover(dataset, lane, rebuild=False)
                return False
            if builds:
                moved = await self._send(dataset, lane, policy)
            else:
                await self._recover(dataset, lane, rebuild=False)
                moved = False
            for job in jobs.open_jobs(db, dataset):
                if not job_texts.has_queued(db, job.seq):
                    await self._complete(job)
        callers = (job for job in jobs.open_jobs(db, dataset) if job.kind == "wait")
        return moved or any(job.characters <= BATCH_CHARACTERS for job in callers)

    def _has_long_turn(self, dataset: str, lane: _Lane) -> bool:
        """Datasets build long texts one at a time and in turn, to leave a slot free."""
        if (job_texts.longest(self._database.connection, dataset) or 0) <= BATCH_CHARACTERS:
            self._leave_long_line(dataset)
            return False
        if dataset not in self._long_line:
            self._long_line.append(dataset)
        lane.awaits_long_turn = self._long_line[0] != dataset
        return not lane.awaits_long_turn

    def _leave_long_line(self, dataset: str) -> None:
        if dataset in self._long_line:
            self._long_line.remove(dataset)
            if self._long_line:
                self._lanes[self._long_line[0]].news.set()

    async def _send(self, dataset: str, lane: _Lane, policy: SendPolicy) -> bool:
        database, db = self._database, self._database.connection
        open_jobs = [j for j in jobs.open_jobs(db, dataset) if job_texts.has_queued(db, j.seq)]
        destination, long = self._destination(dataset), self._has_long_turn(dataset, lane)
        picked, permit = await pick(db, self._permits, _in_order(open_jobs, lane), long=long)
        if picked and not await policy.allows(destination.cognee, permit):
            picked = []
        # A failed item left in Cognee would fail this build too, so it goes first.
        await self._recover(dataset, lane, rebuild=not picked)
        if not picked:
            # The gate may have failed a job, and erased its texts.
            database.needs_scrub |= bool(open_jobs)
            return False
        batch = Batch(database, destination, picked, permit)
        moved = await batch.run(self._embedder, read_ahead=policy.read_ahead)
        lane.model_is_unavailable = batch.model_is_unavailable
        await database.scrub()
        return moved

    async def _recover(self, dataset: str, lane: _Lane, *, rebuild: bool) -> None:
        try:
            await recover(self._database, self._gate, self._destination(dataset), rebuild=rebuild)
        except Refusal as refusal:
            lane.model_is_unavailable = isinstance(refusal, ModelUnavailable)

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
