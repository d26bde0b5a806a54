"""The route that runs an operation, once the gate middleware has let its request through."""

from collections.abc import Awaitable, Callable

from starlette.requests import Request
from starlette.responses import Response

from gateway.http.exchange import exchange_of
from gateway.ops.operation import AnyOperation


def endpoint(operation: AnyOperation) -> Callable[[Request], Awaitable[Response]]:
    async def run(request: Request) -> Response:
        exchange = exchange_of(request.scope)
        assert exchange.request is not None, "the gate middleware reads every operation's input"
        return exchange.respond(await operation.answer(exchange.call, exchange.request))

    return run
