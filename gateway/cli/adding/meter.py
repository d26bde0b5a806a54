"""The progress bar. Off a terminal it says only why nothing is moving."""

from typing import Self

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from gateway.cli.terminal import console, note


class Meter:
    def __init__(self) -> None:
        errors = console(stderr=True)
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            console=errors,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            disable=not errors.is_interactive,
        )
        self._task = self._bar.add_task("Looking", total=None)
        self._said: set[str] = set()

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:  # a disabled bar still prints an empty line
            self._bar.stop()

    def show(self, step: str, done: int, total: int) -> None:
        # A task that has once reached its total keeps its clock stopped.
        self._bar.tasks[0].finished_time = None
        self._bar.update(self._task, description=step, completed=done, total=total)

    def explain(self, why: str) -> None:
        if why not in self._said:
            self._said.add(why)
            note(why)
