"""Tells when the files under some folders have changed and come to rest.

An event only says when to look. What counts is the files as they then are, so a save by rename, a
checkout and a file that came and went all need no rules of their own.
"""

import os
import time
from collections.abc import Generator, Sequence
from pathlib import Path

from watchfiles import watch

from gateway.cli.adding import discovery
from gateway.cli.adding.discovery import Filter, Found
from gateway.cli.adding.gitignore import git_folder, repository_of

TICK_SECONDS = 1.0
# Events miss a link's target, the rules of an outer folder, and some network disks.
_RESCAN_SECONDS = 30
# A log that grows all the time, or a lock that git left behind, must not stop all else.
_RESTLESS_SECONDS, _GIT_SECONDS = 10, 60


class Changes:
    def __init__(self, paths: Sequence[Path], only: Filter) -> None:
        self._paths, self._only = paths, only
        self._events: Generator[object, None, None] | None = None
        self._watched: dict[Path, int] = {}
        self._seen: list[Found] | None = None
        self._scanned_at = float("-inf")

    def close(self) -> None:
        if self._events:
            self._events.close()
        self._events = None

    def poll(self) -> bool:
        """Waits for a tick at most. True if the files may differ from the last `at_rest`."""
        stirred = self._wait() or time.monotonic() - self._scanned_at > _RESCAN_SECONDS
        return stirred and _read_ones(self._scan()) != self._seen

    def at_rest(self) -> list[Found]:
        """The files, once two looks a tick apart agree and git is not writing to them."""
        began, before = time.monotonic(), self._scan()
        while True:
            time.sleep(TICK_SECONDS)
            found, waited = self._scan(), time.monotonic() - began
            # While files come and go, one that is missing may be about to come back.
            same_names = [one.path for one in _read_ones(found)] == [
                one.path for one in _read_ones(before)
            ]
            still = _read_ones(found) == _read_ones(before) or (
                same_names and waited > _RESTLESS_SECONDS
            )
            if (still and not self._git_is_busy()) or waited > _GIT_SECONDS:
                self._seen = _read_ones(found)
                return found
            before = found

    def _scan(self) -> list[Found]:
        self._scanned_at = time.monotonic()
        return discovery.find(self._folders(), self._only)

    def _folders(self) -> list[Path]:
        return list(map(discovery.resolve, self._paths))

    def _git_is_busy(self) -> bool:
        roots = filter(None, map(repository_of, self._folders()))
        return any(os.path.lexists(git_folder(root) / "index.lock") for root in roots)

    def _wait(self) -> bool:
        """True after an event, or if there may have been one that nothing was watching for."""
        try:
            # A checkout can remove a folder and make it again, which ends the watch on it.
            folders = {folder: folder.stat().st_ctime_ns for folder in self._folders()}
            if self._events and folders == self._watched:
                return bool(next(self._events))
            self.close()
            self._watched = folders
            self._events = watch(
                *folders,
                watch_filter=None,
                rust_timeout=int(TICK_SECONDS * 1000),
                yield_on_timeout=True,
                ignore_permission_denied=True,
            )
            next(self._events)
        except (OSError, RuntimeError, UnicodeError):  # a folder is missing, or cannot be watched
            self.close()
            time.sleep(TICK_SECONDS)
        return True


def _read_ones(found: list[Found]) -> list[Found]:
    return [one for one in found if one.skip is None or one.skip[0] != "ignored"]
