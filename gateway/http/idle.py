"""Drops connections that only take up room.

uvicorn times a connection only between a response and the next byte. A client that never
finishes its headers, or never reads its response, would hold its socket for ever.
"""

import time
from collections.abc import Iterable
from typing import Any

KEEP_ALIVE_SECONDS = 30
IDLE_SECONDS: float = KEEP_ALIVE_SECONDS + 10


class IdleConnections:
    def __init__(self) -> None:
        self._since: dict[tuple[object, object], float] = {}

    def sweep(self, connections: Iterable[Any]) -> None:
        """Takes uvicorn's protocol objects, each with its latest request as `cycle`."""
        now = time.monotonic()
        idle = {
            (connection, connection.cycle): connection.transport
            for connection in connections
            if connection.cycle is None
            or connection.cycle.response_complete
            or connection.flow.write_paused
        }
        self._since = {key: self._since.get(key, now) for key in idle}
        for key, transport in idle.items():
            if now - self._since[key] > IDLE_SECONDS:
                transport.abort()
