"""A file that people edit while the gateway runs."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

T = TypeVar("T")

# File times are coarse: two saves this close together can leave the same stamp.
_SETTLE_NS = 50_000_000


class Watched(Generic[T]):
    """What `read` makes of a file, made again whenever the file has changed."""

    def __init__(self, path: Path, read: Callable[[Path], T]) -> None:
        self.path = path
        self._read = read
        self._cached: tuple[tuple[int, ...], T] | None = None

    def current(self) -> T:
        try:
            stat = self.path.stat()
        except OSError as error:
            stamp: tuple[int, ...] = (error.errno or 0,)
        else:
            if 0 <= time.time_ns() - stat.st_ctime_ns < _SETTLE_NS:
                self._cached = None
                return self._read(self.path)
            stamp = (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
        if self._cached is None or self._cached[0] != stamp:
            self._cached = (stamp, self._read(self.path))
        return self._cached[1]
