"""Works through the queue: one lane for each dataset that has work."""

import asyncio
import logging
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gateway.clock import now_ms
from gateway.errors import Refusal, StorageFailed
from gateway.ops.call import Call
from gateway.ops.directory import MEMORY_DATASET
from gateway.ops.ingest import closing, delivery, isolation
from gateway.ops.ingest.mending import mend
from gateway.ops.sealing import as_refusal
from gateway.store import job_texts, jobs, unfinished
from gateway.store.jobs import Job

if TYPE_CHECKING:
    from gateway.ops.services import Services

log = logging.getLogger("gateway")

_GATHER_SECONDS = 0.05  # adds that arrive together share a batch
_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 10.0
_SWEEP_SECONDS = 5
_POLL_SECONDS = 0.5
_UNREAD_MS = 24 * 3600 * 1000


@dataclass
class _Lane:
    task: asyncio.Task[None] = field(init=False)
    news: asyncio.Event = field(default_factory=asyncio.Event)
    failure: Refusal | None = None
    callers_first: bool = True


class Runner:
    def __init__(self, services: "Services") -> None:
        self.id = secrets.token_hex(8)
        self._services = services
        self._lanes: dict[str, _Lane] = {}
        self._progress = asyncio.Event()
        self._sweeper: asyncio.Task[None] | None = None
        self._unscrubbed = True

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

    def scrub_later(self) -> None:
        self._unscrubbed = True

    async def scrub(self) -> None:
        """Empties the database's log of erased texts: now, or when its readers have left."""
        self._unscrubbed = not await self._services.database.scrub()

    def trouble(self, dataset: str) -> str | None:
        """Why the dataset's last turn broke off. On a full disk that cannot be written down."""
        lane = self._lanes.get(dataset)
        return lane.failure.reason if lane and lane.failure else None

    async def ended(self, job: Job) -> Job:
        """Waits until the job is closed, by this gateway or by another on the same home."""
        while True:
            progress = self._progress
            current = jobs.get(self._services.database.connection, job.id)
            if current is None or current.closed_at is not None:
                return current or job
            lane = self._lane(job.dataset)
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
        database = self._services.database
        with suppress(StorageFailed):
            await database.write(lambda db: jobs.delete_unread(db, now_ms() - _UNREAD_MS))
        while True:
            try:
                for dataset in unfinished.datasets_in_work(database.connection):
                    self._lane(dataset)
                if self._unscrubbed:
                    await self.scrub()
            except Exception as error:
                as_refusal(Call(self._services), error)
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _work(self, dataset: str, lane: _Lane) -> None:
        pause, moved = _FIRST_PAUSE, True
        await asyncio.sleep(_GATHER_SECONDS)
        try:
            while unfinished.in_work(self._services.database.connection, dataset):
                if not moved:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(lane.news.wait(), pause)
                pause = _FIRST_PAUSE if moved else min(pause * 2, _LONGEST_PAUSE)
                lane.news.clear()
                lane.failure = None
                try:
                    moved = await self._step(dataset, lane)
                except Exception as error:  # one failure must not end the lane
                    lane.failure, moved = as_refusal(Call(self._services), error), False
                    log.warning("The queue waits: %s", lane.failure.code)
                self._progress.set()
                self._progress = asyncio.Event()
        finally:
            del self._lanes[dataset]

    async def _step(self, dataset: str, lane: _Lane) -> bool:
        """One turn. False if there is no use in taking another at once."""
        services, db = self._services, self._services.database.connection
        private = dataset == MEMORY_DATASET
        async with services.turns.take(dataset):
            if private and not await isolation.worth_trying(Call(services)):
                with suppress(Refusal):
                    await mend(Call(services), dataset, rebuild=False)
                return False
            open_jobs = [j for j in jobs.open_jobs(db, dataset) if job_texts.has_queued(db, j.seq)]
            call = Call(services)
            picked = await delivery.pick(call, _in_order(open_jobs, lane))
            if private and picked and not await isolation.is_shown(call):
                picked = []
            # A failed item left in Cognee would fail this build too, so it goes first.
            with suppress(Refusal):
                await mend(Call(services), dataset, rebuild=not picked)
            moved = bool(picked) and await delivery.deliver(call, dataset, picked)
            if picked:
                await self.scrub()
            for job in jobs.open_jobs(db, dataset):
                if not job_texts.has_queued(db, job.seq):
                    await closing.close(Call(services), job)
            if open_jobs and not picked:
                self._unscrubbed = True  # the gate may have failed a job, and so erased its texts
        return moved or any(job.kind == "wait" for job in jobs.open_jobs(db, dataset))


def _in_order(open_jobs: list[Job], lane: _Lane) -> list[Job]:
    """Waiting callers and background jobs take turns, so that neither starves the other."""
    callers = [job for job in open_jobs if job.kind == "wait"]
    others = [job for job in open_jobs if job.kind != "wait"]
    first, lane.callers_first = lane.callers_first, not (callers and lane.callers_first)
    return callers if callers and (first or not others) else others + callers
