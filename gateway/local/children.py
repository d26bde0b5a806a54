"""Child processes that log to a private file and never outlive the launcher."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from gateway.errors import SetupError

_TETHER = Path(__file__).with_name("tether.py")
_SECRET = re.compile(r"KEY|PASSWORD|SECRET|TOKEN$")
_NOT_TEXT = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Child:
    """A running command. Leaving its `with` block stops it and all that it started."""

    def __init__(
        self,
        name: str,
        command: Sequence[str | Path],
        *,
        environment: Mapping[str, str],
        log: Path,
        inherit: Sequence[int] = (),
        grace_seconds: float = 12,
        removes: Path | None = None,
    ) -> None:
        self.name = name
        self.log = log
        self._secrets = [value for name, value in environment.items() if _SECRET.search(name)]
        self._status: int | None = None
        self._ended = threading.Event()
        with open(_fresh_log(log), "wb") as output:
            self._tether = subprocess.Popen(
                [sys.executable, "-IS", _TETHER, str(grace_seconds), removes or "", *command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=output,
                env=environment,
                cwd=log.parent,
                pass_fds=inherit,
                umask=0o077,
                # Out of the terminal's reach: on Ctrl-C the gateway must finish first.
                start_new_session=True,
            )
        threading.Thread(target=self._reap, daemon=True).start()

    @property
    def group(self) -> int:
        """The id of the process group that holds the command."""
        return self._tether.pid

    def ended(self, within: float | None = 0) -> bool:
        return self._ended.wait(within)

    def finish(self, remedy: str) -> None:
        """Waits for a command that is meant to end."""
        self._ended.wait()
        if self._status != 0:
            raise SetupError(f"{self.explain()}\n{remedy}")

    def explain(self) -> str:
        """How the command ended, and the last of what it wrote."""
        if self._status is None or self._status == -signal.SIGKILL:
            how = "was killed (SIGKILL; the system does that when memory runs out)"
        elif self._status < 0:
            how = f"was ended by a signal ({signal.strsignal(-self._status)})"
        else:
            how = f"stopped with exit status {self._status}"
        return f"{self.name} {how}. Its log is {self.log}{_tail(self.log, self._secrets)}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        assert self._tether.stdin
        self._tether.stdin.close()
        self._ended.wait()

    def _reap(self) -> None:
        assert self._tether.stdout
        with self._tether.stdout as report:
            status = report.read()
        # The tether ends its group itself, unless it was the one that was killed.
        with contextlib.suppress(OSError):
            os.killpg(self.group, signal.SIGKILL)
        self._tether.wait()
        self._status = int(status) if status else None
        self._ended.set()


def _fresh_log(log: Path) -> int:
    """Keeps the run before this one as `NAME.1`, so logs do not grow for ever."""
    log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with contextlib.suppress(FileNotFoundError):
        log.replace(f"{log}.1")
    return os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)


def _tail(log: Path, secrets: list[str]) -> str:
    try:
        with log.open("rb") as file:
            file.seek(max(0, log.stat().st_size - 16_384))
            text = _NOT_TEXT.sub("", file.read().decode(errors="replace"))
    except OSError:
        return ""
    for secret in secrets:
        if len(secret) >= 8:  # a shorter one is a stand-in such as "none"
            text = text.replace(secret, "[hidden]")
    lines = [f"\n    {line[:300]}" for line in text.splitlines() if line.strip()]
    return ", which ends:" + "".join(lines[-10:]) if lines else ""
