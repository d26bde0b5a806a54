"""Converts files in another process, which is killed if one takes too much time or memory."""

import json
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

from gateway.documents.files.formats import Format, Unreadable

_POLL_SECONDS = 0.02


class Limits(NamedTuple):
    seconds: float
    megabytes: int


class Converted(NamedTuple):
    text: str
    warnings: list[str]


class OverLimit(Unreadable):
    pass


class Converter:
    """Keeps its process for the next file, until `close`. It takes one file at a time."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._abandoned = False

    def convert(self, data: bytes, kind: Format) -> Converted:
        with self._lock:
            process, done, causes = self._started(), threading.Event(), list[str]()
            watch = threading.Thread(target=self._watch, args=(process, done, causes), daemon=True)
            watch.start()
            line = b""
            try:
                line = self._exchange(process, data, kind)
            finally:
                done.set()
                watch.join()
                if causes or not line.endswith(b"\n"):
                    self.close()
        if causes:
            raise OverLimit(causes[0])
        if not line.endswith(b"\n"):
            raise Unreadable("its reader crashed, so it is probably damaged")
        reply = json.loads(line)
        if "error" in reply:
            raise (OverLimit if reply.get("is_over_limit") else Unreadable)(reply["error"])
        return Converted(reply["text"], reply["warnings"])

    def abandon(self) -> None:
        """From any thread: ends the conversion that is running, and any that follows."""
        self._abandoned = True

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            _kill(process)
            with suppress(OSError), process:  # which closes its pipes, and waits for it
                pass

    def _started(self) -> subprocess.Popen[bytes]:
        if self._process is None or self._process.poll() is not None:
            self.close()
            # With -P, a folder of documents that holds a `json.py` is not imported from.
            command = [sys.executable, "-P", "-m", "gateway.documents.files.worker"]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        return self._process

    def _exchange(self, process: subprocess.Popen[bytes], data: bytes, kind: Format) -> bytes:
        assert process.stdin is not None and process.stdout is not None
        try:
            process.stdin.write(f"{kind} {len(data)} {self._limits.seconds}\n".encode())
            process.stdin.write(data)
            process.stdin.flush()
        except OSError:
            return b""
        return process.stdout.readline()

    def _watch(
        self, process: subprocess.Popen[bytes], done: threading.Event, causes: list[str]
    ) -> None:
        """Only Linux enforces a limit on memory, so it is measured from outside."""
        seconds, megabytes = self._limits
        deadline = time.monotonic() + seconds
        while not causes and not done.wait(_POLL_SECONDS):
            if self._abandoned:
                causes.append("its reading was stopped")
            elif time.monotonic() > deadline:
                causes.append(f"reading it takes over {seconds:g} s")
            elif sum(map(_resident_bytes, _family(process))) > megabytes << 20:
                causes.append(f"reading it takes over {megabytes:,} MB of memory")
        if causes:
            _kill(process)


def _family(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    """On Windows, a virtual environment's Python starts the real one as its child."""
    try:
        first = psutil.Process(process.pid)
        return [first, *(first.children() if sys.platform == "win32" else ())]
    except psutil.Error:
        return []


def _resident_bytes(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0


def _kill(process: subprocess.Popen[bytes]) -> None:
    for member in _family(process) if process.poll() is None else ():
        with suppress(psutil.Error):
            member.kill()
