"""Keeps Python's cycle collector from stalling the server on account of a large graph or text.

A full collection walks every list of every index, and no other thread runs meanwhile: a second for
100,000 entities. An index has no cycles for it to find. So large heaps are frozen, which leaves
them out of later collections. A frozen object is still freed when nothing refers to it.
"""

import gc
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_SLOW_SECONDS = 0.02
_THAW_AFTER_SECONDS = 600
_NEVER = 2**30
# Of the middle generation. Each passes some 7,000 objects on to the oldest.
_COLLECTIONS_OF_A_LARGE_LOAD = 10
_COLLECTIONS_BEFORE_A_FULL_ONE = 5  # Python waits for more than ten
_deferring = threading.Lock()


class Collector:
    """Makes full collections before Python would, and freezes whatever survives a slow one.

    Some of that may end in a cycle. So after a while, one collection walks everything again. This
    is no callback of Python's collector, which would let threads switch inside any allocation.
    """

    def __init__(self) -> None:
        self._thaw_at = math.inf

    def tick(self) -> None:
        """Call it several times a second."""
        if _deferring.locked():
            return
        if time.monotonic() >= self._thaw_at:
            self._thaw_at = math.inf
            gc.unfreeze()
            gc.collect()
            gc.freeze()
        elif gc.get_count()[2] >= _COLLECTIONS_BEFORE_A_FULL_ONE:
            began = time.thread_time()
            gc.collect()
            if time.thread_time() - began >= _SLOW_SECONDS:
                gc.freeze()
                self._thaw_at = min(self._thaw_at, time.monotonic() + _THAW_AFTER_SECONDS)


@contextmanager
def loading_to_keep() -> Iterator[None]:
    """Saves a large load the time of full collections, and then freezes all that is alive."""
    before = _middle_collections()
    with _full_collections_deferred():
        try:
            yield
        finally:
            if _middle_collections() - before > _COLLECTIONS_OF_A_LARGE_LOAD:
                gc.collect(1)
                gc.freeze()


@contextmanager
def _full_collections_deferred() -> Iterator[None]:
    """Young objects are still collected. Of blocks that overlap, only the first defers."""
    if not _deferring.acquire(blocking=False):
        yield
        return
    usual = gc.get_threshold()
    gc.set_threshold(*usual[:2], _NEVER)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
        _deferring.release()


def _middle_collections() -> int:
    return int(gc.get_stats()[1]["collections"])
