"""Keeps Python's cycle collector from stalling the server while a large graph loads.

A full collection walks every list built so far, and no other thread runs meanwhile. A load would
set off several, and an index has no cycles for them to find.
"""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_NEVER = 2**30
_deferring = threading.Lock()


@contextmanager
def full_collections_deferred() -> Iterator[None]:
    """Young objects are still collected. Of loads that overlap, only the first defers."""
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
