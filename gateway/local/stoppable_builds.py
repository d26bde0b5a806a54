"""Lets the gateway stop a build, which Cognee has no route for. Run by Cognee's own interpreter.

A build is sent with a secret handle in its query, and `POST /g6/stop-build` with the same handle
cancels it. Cognee then rolls the run back, as it does one that failed.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import parse_qs

App = Callable[[Any, Any, Any], Awaitable[None]]


def install(app: Any) -> None:
    """Innermost, since a cancel from outside Cognee's middleware would stop the rollback too."""
    app.add_middleware(StoppableBuilds)
    app.user_middleware.append(app.user_middleware.pop(0))


class StoppableBuilds:
    def __init__(self, app: App) -> None:
        self._app = app
        self._builds: dict[asyncio.Future[None], str] = {}

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        handles = parse_qs(scope.get("query_string", b"").decode("latin-1")).get("g6_build")
        if not handles or scope.get("method") != "POST":
            await self._app(scope, receive, send)
        elif scope["path"] == "/g6/stop-build":
            for build in [build for build, handle in self._builds.items() if handle == handles[0]]:
                del self._builds[build]  # a second cancel would break off the rollback
                build.cancel()
            await _reply(send, 200, b"null")
        else:
            await self._build(handles[0], self._app(scope, receive, send), send)

    async def _build(self, handle: str, work: Awaitable[None], send: Any) -> None:
        build = asyncio.ensure_future(work)
        self._builds[build] = handle
        try:
            await build
        except asyncio.CancelledError:
            if build in self._builds:  # it is the server that is stopping
                raise
            await _reply(send, 503, b'{"error": "The build was stopped."}')
        finally:
            self._builds.pop(build, None)


async def _reply(send: Any, status: int, body: bytes) -> None:
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
