"""Runs Python code off the event loop so that a long computation holds up no short one.

Threads share one interpreter lock, and a request that calls SQLite or a socket a thousand times
waits for that lock a thousand times. So a long computation calls `checkpoint` in its loops. There
it stops if it is no longer wanted, and stands back for the event loop and for short computations.
Long ones take turns.
"""

import asyncio
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from typing import TypeVar, cast
from weakref import WeakKeyDictionary

from gateway.deadlines import deadline

T = TypeVar("T")

# How long a thread that reaches no checkpoint may keep the interpreter from another.
_SWITCH_SECONDS = 0.0005
_SLICE_SECONDS = 0.004
_SHORT_CPU_SECONDS = 0.06
# Reading this much takes longer than that, so it takes turns from the start.
_LONG_CHARACTERS = 10_000
_CHEAP_STEPS = 2000
# A long computation gets a slice this often, however busy the gateway is.
_STAND_BACK_SECONDS = 0.03
# One whose turn it is may be blocked on a lock, so the others wait no longer than this.
_TURN_SECONDS = 0.5
# Reading a text takes over a hundred bytes of memory for each character.
_LARGE = 100_000
_CHARACTERS_IN_FLIGHT = 3_000_000

_threads = ThreadPoolExecutor(128, thread_name_prefix="compute")


class _Stopped(BaseException):
    """Not an `Exception`, so that code which survives odd input does not survive this."""


class _Turns:
    """Who may run: any short computation, and one long one."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._short: set[object] = set()
        self._no_short = threading.Event()
        self._no_short.set()
        self._long: deque[threading.Event] = deque()

    def start(self, turn: threading.Event) -> None:
        with self._guard:
            self._short.add(turn)
            self._no_short.clear()

    def end(self, turn: threading.Event) -> None:
        with self._guard:
            self._short.discard(turn)
            if not self._short:
                self._no_short.set()
            if turn in self._long:
                self._long.remove(turn)
            if self._long:
                self._long[0].set()

    def wait_for_next(self, turn: threading.Event) -> None:
        self.end(turn)
        with self._guard:
            turn.clear()
            self._long.append(turn)
            first = self._long[0]
            first.set()
        while not turn.wait(_TURN_SECONDS):
            with self._guard:
                if not turn.is_set() and self._long[0] is first:
                    self._long.popleft()
                    self._long[0].set()
                first = self._long[0] if self._long else turn
        self._no_short.wait(_STAND_BACK_SECONDS)


_turns = _Turns()


class _Computation:
    def __init__(self, *, is_long: bool) -> None:
        self.wanted = True
        self._is_long = is_long
        self.may_stop = True
        self.next_check = 0.0
        self._loop = asyncio.get_running_loop()
        self._turn = threading.Event()
        self._slice_began = self._long_at = 0.0  # in this thread's CPU time

    def run(self, work: Callable[..., T], arguments: tuple[object, ...]) -> T | None:
        self._slice_began = time.thread_time()
        self._long_at = self._slice_began + (0 if self._is_long else _SHORT_CPU_SECONDS)
        (_turns.wait_for_next if self._is_long else _turns.start)(self._turn)
        self.next_check = time.monotonic() + _SLICE_SECONDS
        _running.computation = self
        try:
            return work(*arguments)
        except _Stopped:
            return None
        finally:
            _turns.end(self._turn)
            _running.computation = None

    def check(self) -> None:
        if self.may_stop and not self.wanted:
            raise _Stopped
        # On a busy machine, the clock may have moved while this thread hardly ran.
        if (used := time.thread_time()) - self._slice_began > _SLICE_SECONDS / 2:
            if used > self._long_at:
                _turns.wait_for_next(self._turn)
            self._let_the_loop_run()
            self._slice_began = used
        self.next_check = time.monotonic() + _SLICE_SECONDS

    def _let_the_loop_run(self) -> None:
        reached = threading.Event()
        with suppress(RuntimeError):  # the loop is closed
            self._loop.call_soon_threadsafe(reached.set)
            reached.wait(_STAND_BACK_SECONDS)


class _Running(threading.local):
    computation: _Computation | None = None


_running = _Running()


def switch_threads_often() -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)


def checkpoint() -> None:
    """Call it every few milliseconds of work, but not inside a write transaction."""
    computation = _running.computation
    if computation is not None and time.monotonic() > computation.next_check:
        computation.check()


def paced(values: Iterable[T]) -> Iterator[T]:
    """The values, with a checkpoint before each."""
    for value in values:
        checkpoint()
        yield value


def batches(values: Iterable[T], size: int) -> Iterator[list[T]]:
    """The values in lists of `size`, with a checkpoint before each list."""
    rest = iter(values)
    while batch := list(islice(rest, size)):
        checkpoint()
        yield batch


def lightly_paced(values: Iterable[T]) -> Iterator[T]:
    """As `paced`, for a loop whose steps cost less than a checkpoint. It reads ahead."""
    return chain.from_iterable(batches(values, _CHEAP_STEPS))


@contextmanager
def uninterrupted() -> Iterator[None]:
    """For a change to shared state. Its checkpoints stand back, but do not stop it half done."""
    if (computation := _running.computation) is None:
        yield
        return
    before, computation.may_stop = computation.may_stop, False
    try:
        yield
    finally:
        computation.may_stop = before


async def compute(
    work: Callable[..., T],
    /,
    *arguments: object,
    characters: int = 0,
    lock: asyncio.Lock | None = None,
) -> T:
    """`work(*arguments)` in a thread, until its deadline or until the caller leaves.

    `characters` is the length of the text that it reads: only a few long texts are read at a time.
    `lock` is held for as long as the thread runs, which may be longer than anyone waits for it.
    """
    loop = asyncio.get_running_loop()
    computation = _Computation(is_long=characters >= _LONG_CHARACTERS)
    async with deadline("The computation"):
        with ExitStack() as held:
            if characters >= _LARGE:
                room = _rooms.setdefault(loop, _Room())
                await room.take(characters)
                held.callback(room.free, characters)
            if lock:
                await lock.acquire()
                held.callback(lock.release)
            running = loop.run_in_executor(_threads, computation.run, work, arguments)
            release = held.pop_all().close
            running.add_done_callback(lambda _: release())
        try:
            result = await asyncio.shield(running)
        finally:
            computation.wanted = False
            del running  # its exception refers to this frame, and that cycle would keep the input
    return cast(T, result)  # it is None only if it was stopped, and then nobody gets here


class _Room:
    """Lets long texts in, first come, first served."""

    def __init__(self) -> None:
        self._taken = 0
        self._line = asyncio.Lock()
        self._freed = asyncio.Event()

    async def take(self, characters: int) -> None:
        async with self._line:
            while self._taken and self._taken + characters > _CHARACTERS_IN_FLIGHT:
                self._freed.clear()
                await self._freed.wait()
            self._taken += characters

    def free(self, characters: int) -> None:
        self._taken -= characters
        self._freed.set()


_rooms: WeakKeyDictionary[asyncio.AbstractEventLoop, _Room] = WeakKeyDictionary()
