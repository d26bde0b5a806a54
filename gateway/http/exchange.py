"""The outermost middleware: whatever happens, the caller gets an envelope and our headers."""

import asyncio
import logging
import time
from dataclasses import dataclass
from typing import Any

from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gateway.deadlines import Presence, serving
from gateway.envelope import Answer
from gateway.errors import Applied, Busy, Refusal, TooSlow, Unauthorized, WrongMethod
from gateway.inputs import Input
from gateway.ops.call import Call
from gateway.sealing import seal
from gateway.services import Services
from gateway.unexpected import as_refusal

log = logging.getLogger("gateway")

RETRY_AFTER_SECONDS = 5
_ALWAYS = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]


@dataclass(slots=True)
class Exchange:
    """What the middleware and the route know of one request."""

    call: Call
    presence: Presence
    body: bytes = b""
    operation: str = "none"
    request: Input | None = None
    code: str = "none"
    trust: str = "gateway"
    applied: Applied = "unknown"

    def respond(self, outcome: Answer[Any] | Refusal) -> Response:
        sealed = seal(self.call, outcome)
        self.code, self.trust, self.applied = sealed.code, sealed.trust, outcome.applied
        headers = _refusal_headers(outcome) if isinstance(outcome, Refusal) else None
        return Response(sealed.body, sealed.status, headers, "application/json")


class HungUp(Exception):
    """The caller left before its request had arrived."""


def exchange_of(scope: Scope) -> Exchange:
    exchange: Exchange = scope["g6.exchange"]
    return exchange


class ExchangeMiddleware:
    def __init__(self, app: ASGIApp, services: Services) -> None:
        self._app = app
        self._services = services

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        scope["g6.exchange"] = exchange = _begin(self._services)
        call, started, status = exchange.call, time.perf_counter(), 0

        async def stamp(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                ours = _headers(exchange, time.perf_counter() - started)
                message["headers"] = [*message.get("headers", ()), *ours]
            await send(message)

        try:
            with serving(exchange.presence):
                await self._app(scope, receive, stamp)
        except HungUp:
            pass
        except asyncio.CancelledError:
            if not status:
                stopping = Busy("The gateway stopped before this was done.", applied="unknown")
                await exchange.respond(stopping)(scope, receive, stamp)
        except Exception as error:
            refusal = as_refusal(error, call.report.request_id)
            if not status:
                await exchange.respond(refusal)(scope, receive, stamp)
            del refusal  # it refers to this frame, and that cycle would keep the request
        _record(exchange, status, time.perf_counter() - started)
        return None


def refuse_unread(services: Services, refusal: Refusal) -> Response:
    """For a request too malformed to reach the middleware."""
    exchange = _begin(services)
    response = exchange.respond(refusal)
    response.raw_headers += _headers(exchange, 0)
    _record(exchange, response.status_code, 0)
    return response


def _begin(services: Services) -> Exchange:
    return Exchange(Call.begin(services), Presence(services.settings.compute_timeout))


def _record(exchange: Exchange, status: int, seconds: float) -> None:
    exchange.call.services.metrics.requests.labels(exchange.operation, exchange.code).inc()
    # The path and the query may hold a user's text, so the log names the operation.
    log.info(
        "request=%s operation=%s status=%d code=%s ms=%.1f",
        exchange.call.report.request_id,
        exchange.operation,
        status,
        exchange.code,
        seconds * 1000,
    )


def _headers(exchange: Exchange, seconds: float) -> list[tuple[bytes, bytes]]:
    theirs = min(exchange.call.cognee.trace.seconds, seconds)
    timing = b"gateway;dur=%.2f, cognee;dur=%.2f" % ((seconds - theirs) * 1000, theirs * 1000)
    return [
        (b"g6-trust", exchange.trust.encode()),
        (b"g6-request-id", exchange.call.report.request_id.encode()),
        (b"server-timing", timing),
        *_ALWAYS,
    ]


def _refusal_headers(refusal: Refusal) -> dict[str, str]:
    if isinstance(refusal, Busy):
        return {"Retry-After": str(RETRY_AFTER_SECONDS)}
    if isinstance(refusal, Unauthorized):
        return {"WWW-Authenticate": "Bearer"}
    if isinstance(refusal, WrongMethod):
        return {"Allow": refusal.allowed}
    return {"Connection": "close"} if isinstance(refusal, TooSlow) else {}
