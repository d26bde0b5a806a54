"""The progress bar. Off a terminal it says only why nothing is moving, and the time left."""

import time
from typing import Self

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from gateway.cli.terminal import console, note

_NOTE_SECONDS = 60
_WORTH_A_NOTE_SECONDS = 20


class Meter:
    def __init__(self) -> None:
        errors = console(stderr=True)
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.fields[left]}"),
            console=errors,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            disable=not errors.is_interactive,
        )
        self._task = self._bar.add_task("Looking", total=None, left="")
        self._noted_at = float("-inf")
        self._said: set[str] = set()

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:  # a disabled bar still prints an empty line
            self._bar.stop()

    def show(self, step: str, done: int, total: int, seconds_left: int | None = None) -> None:
        # A task that has once reached its total keeps its clock stopped.
        self._bar.tasks[0].finished_time = None
        left = "" if seconds_left is None else f"about {_roughly(seconds_left)} left"
        self._bar.update(self._task, description=step, completed=done, total=total, left=left)
        is_due = self._bar.disable and time.monotonic() - self._noted_at > _NOTE_SECONDS
        if is_due and (seconds_left or 0) >= _WORTH_A_NOTE_SECONDS:
            self._noted_at = time.monotonic()
            note(f"{step}: {done:,} of {total:,}, {left}.")

    def explain(self, why: str) -> None:
        if why not in self._said:
            self._said.add(why)
            note(why)


def _roughly(seconds: int) -> str:
    if seconds < 90:
        return f"{max(5, round(seconds / 5) * 5)} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
