"""Ends a run when the person asks, or when a child dies."""

import contextlib
import os
import signal
import threading
from collections.abc import Iterator
from types import FrameType

from gateway.errors import SetupError
from gateway.local.launcher import Launcher

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class _Stop(BaseException):
    pass


@contextlib.contextmanager
def supervised(launcher: Launcher) -> Iterator[None]:
    """Enters `launcher`. A stop signal leaves the block quietly; a dead child, with its story."""
    deaths: list[str] = []
    leaving = threading.Event()

    def stop(_signal: int, _frame: FrameType | None) -> None:
        # Only once: an impatient second Ctrl-C must not cut short the wait for the children.
        if not leaving.is_set():
            leaving.set()
            raise _Stop

    def watch() -> None:
        while not leaving.wait(0.2):
            if (child := launcher.dead_child()) and not leaving.is_set():
                deaths.append(child.explain())
                os.kill(os.getpid(), signal.SIGTERM)
                return

    previous = {number: signal.signal(number, stop) for number in _STOP_SIGNALS}
    try:
        with contextlib.suppress(_Stop), launcher:
            try:
                threading.Thread(target=watch, daemon=True).start()
                yield
            finally:
                leaving.set()
    except OSError as error:
        raise SetupError(f"Cannot go on: {error}.") from error
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
    if deaths:
        raise SetupError(f"{deaths[0]}\nEverything was stopped. Your data is kept; start it again.")
