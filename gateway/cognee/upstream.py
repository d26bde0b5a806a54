"""The one Cognee that this gateway talks to, and who may see the token."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from gateway.cognee.connection import Connection, Reply, Request
from gateway.cognee.failures import status_refusal
from gateway.cognee.replies import Health, decode
from gateway.errors import CogneeMissing, CogneeReply, UpstreamError
from gateway.keyfile import KeyFile
from gateway.settings import Settings
from gateway.watched import Watched

ISOLATION_OFF = (
    "Cognee's dataset isolation is off (ENABLE_BACKEND_ACCESS_CONTROL), so its datasets share one "
    "graph and one index."
)


@dataclass(slots=True)
class Trace:
    """What one request did with Cognee."""

    seconds: float = 0
    sign_in: str | None = None


@dataclass(slots=True)
class Known:
    """What has been seen of the server. All of it is dropped when a connection fails."""

    health: Health
    isolation: bool | None = None
    accounts: dict[str | None, str | None] = field(default_factory=dict)  # user ids, by token


class Upstream:
    def __init__(
        self, settings: Settings, key_file: Watched[KeyFile], observe: Callable[[float], None]
    ) -> None:
        self.settings = settings
        self.connection = Connection(settings)
        self.known: Known | None = None
        self._key_file = key_file
        self._observe = observe

    @property
    def token(self) -> str | None:
        return self._key_file.current().token

    async def identify(self, trace: Trace) -> Known:
        """Asks `/health`, without the token: Cognee's port is a popular one."""
        reply = await self.send_bare(trace, Request("GET", "/health"))
        try:
            if reply.status != 200:
                raise status_refusal(reply.status, reply.body, None)
            health = decode(reply.body, Health)
        except UpstreamError as error:
            self.known = None
            raise error.after(
                f"{self.connection.url}/health did not answer as a ready Cognee does, so the "
                "token was not sent.",
                "no",
            ) from None
        if self.known is None or self.known.health.version != health.version:
            self.known = Known(health)
        self.known.health = health
        return self.known

    async def call(self, trace: Trace, request: Request) -> bytes:
        """The body of a successful reply to a request that carries the token."""
        if self.known is None:
            try:
                await self.identify(trace)
            except UpstreamError as error:
                error.delivered = False
                raise
        headers = {"Content-Type": "application/json"} if isinstance(request.body, bytes) else {}
        if token := self.token:
            # A login token goes in one header and an API key in the other; Cognee takes both.
            headers |= {"Authorization": f"Bearer {token}", "X-Api-Key": token}
        before, trace.sign_in = trace.sign_in, "token_sent" if token else "no_token"
        try:
            reply = await self._send(trace, request, headers)
        except CogneeMissing:
            trace.sign_in = before
            raise
        if reply.status < 200 or reply.status >= 300:
            raise status_refusal(reply.status, reply.body, token)
        if not token:
            trace.sign_in = "sign_in_off"
        return reply.body

    async def send_bare(self, trace: Trace, request: Request) -> Reply:
        return await self._send(trace, request, {})

    async def _send(self, trace: Trace, request: Request, headers: dict[str, str]) -> Reply:
        started = time.perf_counter()
        try:
            return await self.connection.send(request, headers)
        except (CogneeMissing, CogneeReply):
            self.known = None
            raise
        finally:
            seconds = time.perf_counter() - started
            trace.seconds += seconds
            self._observe(seconds)
