"""One writer a dataset, also across gateways that share a `G6_HOME`."""

import asyncio
import hashlib
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from weakref import WeakValueDictionary

from filelock import BaseFileLock, FileLock, Timeout

from gateway.deadlines import deadline
from gateway.errors import StorageFailed

# Each dataset being written costs Cognee about 0.5 GB, and many at once cost more CPU in all.
_BUILDS_IN_FLIGHT = 2
_DELETES_IN_FLIGHT = 2
_POLL_SECONDS = 0.1


class DatasetLocks:
    """Builds and deletes have slots of their own, so a delete waits only for its own dataset."""

    def __init__(self, folder: Path, seconds: float) -> None:
        self.build_slots = asyncio.Semaphore(_BUILDS_IN_FLIGHT)
        self._delete_slots = asyncio.Semaphore(_DELETES_IN_FLIGHT)
        self._folder = folder
        self._seconds = seconds
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._generations: Counter[str] = Counter()

    def generation(self, dataset: str) -> int:
        """Changes as the lock is taken and freed. What was cached under another value is stale."""
        return self._generations[dataset]

    @asynccontextmanager
    async def hold(self, dataset: str) -> AsyncIterator[None]:
        """For a request. Its wait has a deadline, and ends when its caller leaves."""
        async with AsyncExitStack() as stack:
            wait = "The wait for a build or a delete to end"
            async with deadline(wait, self._seconds, "G6_BUILD_TIMEOUT"):
                await stack.enter_async_context(self.hold_for_queue(dataset))
                await stack.enter_async_context(self._delete_slots)
            yield

    @asynccontextmanager
    async def hold_for_queue(self, dataset: str) -> AsyncIterator[None]:
        """To build, take one of `build_slots` first: nobody may wait for one with a lock held."""
        lock = self._locks.setdefault(dataset, asyncio.Lock())
        async with lock, self._across_processes(dataset):
            self._generations[dataset] += 1
            try:
                yield
            finally:
                self._generations[dataset] += 1

    @asynccontextmanager
    async def _across_processes(self, dataset: str) -> AsyncIterator[None]:
        """The system frees a file lock when its holder dies, so a crash leaves none behind."""
        name = hashlib.sha256(dataset.encode()).hexdigest()[:32]
        # Whoever is next holds a second lock. Else a gateway with a long job would take the
        # lock again and again before the other had looked.
        place = await _acquire(self._folder / f"{name}.next")
        try:
            lock = await _acquire(self._folder / f"{name}.lock")
        finally:
            place.release()
        try:
            yield
        finally:
            lock.release()


async def _acquire(path: Path) -> BaseFileLock:
    lock = FileLock(path, mode=0o600, thread_local=False)
    while True:
        try:
            path.parent.mkdir(mode=0o700, exist_ok=True)
            lock.acquire(blocking=False)
        except Timeout:
            await asyncio.sleep(_POLL_SECONDS)
        except OSError as error:
            raise StorageFailed(f"Cannot write in G6_HOME: {error.strerror}.") from error
        else:
            return lock
