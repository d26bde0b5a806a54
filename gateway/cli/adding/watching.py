"""`add --watch`: makes the dataset match the folders again after each change, until Ctrl-C."""

import json
import time
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from dataclasses import replace

from gateway.cli.adding.changes import Changes
from gateway.cli.adding.discovery import Found, Stamp
from gateway.cli.adding.reading import Reader
from gateway.cli.adding.report import AddReport
from gateway.cli.adding.run import Order, run
from gateway.cli.exits import Exit, Failure
from gateway.cli.home import open_database
from gateway.cli.reporting import complain
from gateway.cli.terminal import note, write
from gateway.errors import GatewayError
from gateway.settings import load_settings
from gateway.store import approvals

_FIRST_PAUSE, _LONGEST_PAUSE = 2.0, 600.0
_AWAY_PAUSE = 10.0
_MISTAKES = (Exit.INVALID, Exit.DENIED)


def watch(order: Order, *, as_json: bool) -> None:
    """It ends only by an exception: Ctrl-C, or a first round that shows a mistake."""
    order.check()
    # A checkout may remove the working folder itself.
    order = replace(order, paths=[path.absolute() for path in order.paths])
    watcher = _Watcher(order, as_json)
    with closing(Changes(order.paths, order.only)) as changes:
        changes.poll()
        watcher.sync(changes.at_rest(), first=True)
        note("Watching for changes. Ctrl-C stops.")
        while True:
            if changes.poll() or watcher.is_due():
                watcher.sync(changes.at_rest())


class _Watcher:
    def __init__(self, order: Order, as_json: bool) -> None:
        self._order, self._as_json = order, as_json
        self._reader = Reader()
        self._pause = _FIRST_PAUSE
        self._trouble: str | None = None
        self._shown: set[tuple[object, ...]] = set()
        self.is_due: Callable[[], bool] = lambda: False  # for another round with no change

    def sync(self, found: list[Found], *, first: bool = False) -> None:
        try:
            report = run(self._order, self._reader, found)
        except Failure as failure:
            if first and failure.status in _MISTAKES:
                raise
            return self._fail(failure)
        if report.stopped and report.stopped.status == Exit.INTERRUPTED:
            self._show(report, whole=True)
            raise KeyboardInterrupt
        self._show(report, whole=first)
        if report.stopped:
            return self._fail(report.stopped, said=first or self._as_json)
        if self._trouble and not self._as_json:
            note("Watching again.")
        self._trouble = None
        states = {entry.state for entry in report.entries} | {one.state for one in report.gone}
        if states & {"failed", "kept"}:
            return self._retry_later(_LONGEST_PAUSE)
        self._pause = _FIRST_PAUSE
        is_held = report.hold or states & {"held", "blocked"}
        self.is_due = _gate_changed(report.approvals) if is_held else lambda: False
        return None

    def _fail(self, failure: Failure, *, said: bool = False) -> None:
        if str(failure) != self._trouble and not said:
            if self._as_json:
                write(json.dumps(failure.document) + "\n")
            else:
                complain(failure)
                note("It will be tried again.")
        self._trouble = str(failure)
        self._retry_later(_AWAY_PAUSE)

    def _retry_later(self, longest: float) -> None:
        pause = min(self._pause, longest)
        due, self._pause = time.monotonic() + pause, 2 * pause
        self.is_due = lambda: time.monotonic() >= due

    def _show(self, report: AddReport, *, whole: bool) -> None:
        """After the first round, what has been said of a file is not said again."""
        rows = {(e.source, e.state, e.sha256, e.reason, e.approval_id): e for e in report.entries}
        gone = {(one.source, one.state, one.reason): one for one in report.gone}
        hold = (*(report.hold or {}).values(),)
        entries = [
            entry
            for key, entry in rows.items()
            if key not in self._shown and entry.state not in ("unchanged", "ignored")
        ]
        sources = [one for key, one in gone.items() if key not in self._shown]
        is_news = whole or entries or sources or (hold and hold not in self._shown)
        self._shown = {*rows, *gone, hold}
        if is_news and self._as_json:
            write(json.dumps(report.document) + "\n")
        elif whole:
            report.show()
        elif is_news:
            report.show_changes(entries, sources)


def _gate_changed(approval_ids: Collection[str]) -> Callable[[], bool]:
    """It looks in `G6_HOME`, since each request that the gate held would fill the audit log."""
    settings = load_settings()

    def rules() -> Stamp | None:
        with suppress(OSError):
            return Stamp.of(settings.gate_file.stat())
        return None

    def approved() -> bool:
        with suppress(GatewayError), open_database(settings) as database:
            current = approvals.current(database.connection)
            return any(one.approved and one.id in approval_ids for one in current)
        return False

    before = rules()
    return lambda: rules() != before or (bool(approval_ids) and approved())
