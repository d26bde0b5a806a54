"""Keeps Python's cycle collector from stalling the server on account of a large graph or text.

A full collection walks every list of every index, and no other thread runs meanwhile: a second for
100,000 entities. An index has no cycles for it to find.
"""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_NEVER = 2**30
# Of the middle generation. Each passes some 7,000 objects on to the oldest.
_COLLECTIONS_OF_A_LARGE_LOAD = 10
_deferring = threading.Lock()


@contextmanager
def full_collections_deferred() -> Iterator[None]:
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


@contextmanager
def loading_to_keep() -> Iterator[None]:
    """After a large load, all that is alive is left out of later collections.

    It is still freed when nothing refers to it; only the few cycles of the requests then under way
    never are.
    """
    before = _middle_collections()
    with full_collections_deferred():
        try:
            yield
        finally:
            if _middle_collections() - before > _COLLECTIONS_OF_A_LARGE_LOAD:
                gc.collect(1)
                gc.freeze()


def _middle_collections() -> int:
    return int(gc.get_stats()[1]["collections"])
