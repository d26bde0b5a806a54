"""Ends a wait when its time is up, or when the caller that it is for has left."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar

from gateway.errors import Refusal, TimedOut

# For work that no request waits for.
_BACKGROUND_SECONDS = 3600.0


class CallerLeft(Refusal):
    """Nobody gets this refusal. It shows in the log, the metrics and the audit log."""

    code, status = "G6_E_GATEWAY_CALLER_LEFT", 499


class Presence:
    """Whether a request's caller is still there. `seconds` is the deadline of one computation."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.left = asyncio.get_running_loop().create_future()

    def leave(self) -> None:
        if not self.left.done():
            self.left.set_result(None)


_serving: ContextVar[tuple[object, Presence | None]] = ContextVar("serving", default=(None, None))


@contextmanager
def serving(presence: Presence | None) -> Iterator[None]:
    """This task works for that caller. A task that it starts does not, and may outlive it."""
    token = _serving.set((asyncio.current_task(), presence))
    try:
        yield
    finally:
        _serving.reset(token)


@contextmanager
def after_a_change() -> Iterator[None]:
    """For the work that only reports on a stored change. If that is stopped, the change stands."""
    try:
        yield
    except (TimedOut, CallerLeft) as refusal:
        raise refusal.after("The change itself is stored.", "yes") from None


def _presence() -> Presence | None:
    task, presence = _serving.get()
    return presence if task is asyncio.current_task() else None


@asynccontextmanager
async def while_wanted() -> AsyncIterator[None]:
    """Cancels its block and raises `CallerLeft` if the caller leaves, or has left."""
    if (presence := _presence()) is None:
        yield
        return
    scope, inside = asyncio.timeout(None), True

    def cancel(_: object) -> None:
        if inside:  # the callback may have been scheduled just before the block ended
            scope.reschedule(0)

    try:
        async with scope:
            presence.left.add_done_callback(cancel)
            yield
    except TimeoutError:
        if not scope.expired():
            raise
        raise CallerLeft("The caller left before this was done.") from None
    finally:
        inside = False
        presence.left.remove_done_callback(cancel)


@asynccontextmanager
async def deadline(
    what: str, seconds: float | None = None, setting: str = ""
) -> AsyncIterator[None]:
    """As `while_wanted`, and raises `TimedOut` after `seconds`, which `setting` sets.

    `what` starts the reason's sentence. The default is `G6_COMPUTE_TIMEOUT`.
    """
    if seconds is None:
        presence, setting = _presence(), "G6_COMPUTE_TIMEOUT"
        seconds = presence.seconds if presence else _BACKGROUND_SECONDS
    scope = asyncio.timeout(seconds)
    try:
        async with while_wanted(), scope:
            yield
    except TimeoutError:
        if not scope.expired():
            raise
        remedy = f" Try again, or raise {setting}." if setting else " Try again."
        raise TimedOut(f"{what} took longer than {seconds:g} s.{remedy}") from None
