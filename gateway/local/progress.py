"""Says what is being done, and shows that time is passing while it takes."""

import sys
import threading
import time
from typing import Self

_SECONDS_BETWEEN_LINES = 10


class Progress:
    """A counter that rewrites itself on a terminal; a line now and then in a log."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._since = time.monotonic()
        self._lock = threading.Lock()
        self._done = threading.Event()

    def say(self, message: str) -> None:
        with self._lock:
            self._since = time.monotonic()
            self._write(f"{message}\n")

    def close(self) -> None:
        with self._lock:
            if not self._done.is_set():
                self._done.set()
                self._write("")

    def __enter__(self) -> Self:
        threading.Thread(target=self._tick, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _tick(self) -> None:
        while not self._done.wait(1):
            with self._lock:
                seconds = int(time.monotonic() - self._since)
                if self._done.is_set() or not seconds:
                    continue
                if self._live:
                    self._write(f"  ... {seconds} s")
                elif seconds % _SECONDS_BETWEEN_LINES == 0:
                    self._write(f"  ... {seconds} s\n")

    def _write(self, text: str) -> None:
        erase = "\r\x1b[K" if self._live else ""
        print(erase + text, end="", file=sys.stderr, flush=True)
