"""Where the launcher keeps things, and how it locks them."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gateway import launch_record
from gateway.errors import SetupError


@dataclass(frozen=True)
class Layout:
    home: Path

    @property
    def cognee(self) -> Path:
        """Cognee's data, and its home folder, so that it finds no credentials in the person's."""
        return self.home / "cognee"

    @property
    def cognee_db(self) -> Path:
        return self.cognee / "system" / "databases" / "cognee_db"

    @property
    def location(self) -> Path:
        """Says where the home was when Cognee last ran."""
        return self.cognee / "location"

    @property
    def cognee_env(self) -> Path:
        return self.home / "cognee.env"

    @property
    def secrets(self) -> Path:
        return self.home / "secrets.json"

    @property
    def record(self) -> Path:
        return self.home / launch_record.FILE_NAME

    def log(self, name: str) -> Path:
        return self.home / "logs" / f"{name}.log"


@contextmanager
def locked(path: Path, *, patience: float, busy: str) -> Iterator[int]:
    """Holds a lock, which lasts while any process that inherits the descriptor lives."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    deadline = time.monotonic() + patience
    try:
        while True:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    raise SetupError(busy) from None
                time.sleep(0.1)
        yield descriptor
    finally:
        os.close(descriptor)
