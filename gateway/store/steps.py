"""Much writing, done as many short transactions so that other writes can come between them."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from sqlite3 import Connection
from typing import TypeVar

from gateway.store.database import Database

T = TypeVar("T")

_STEP_SECONDS = 0.005  # its commit takes a few times as long again


async def write_in_steps(
    database: Database,
    items: Sequence[T],
    write: Callable[[Connection, Iterator[T]], object],
    patience: float | None = None,
) -> None:
    """Each call of `write` is given the next few items. If it takes none, the rest are dropped.

    Raises `TimeoutError` if a step has to wait more than `patience` seconds for the database.
    """
    done = 0

    def few() -> Iterator[T]:
        nonlocal done
        deadline = time.monotonic() + _STEP_SECONDS
        while done < len(items):
            done += 1
            yield items[done - 1]
            if time.monotonic() > deadline:
                return

    while (before := done) < len(items):
        async with asyncio.timeout(patience):
            await database.write(lambda db: write(db, few()))
        if done == before:
            return
