"""`/healthz` and `/metrics`. Neither calls Cognee or needs a client key."""

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.requests import Request
from starlette.responses import Response

from gateway import __version__
from gateway.envelope import OK, Answer, Shape
from gateway.http.exchange import exchange_of


class HealthzResult(Shape):
    gateway_version: str


async def healthz(request: Request) -> Response:
    exchange = exchange_of(request.scope)
    exchange.operation = "healthz"
    result = HealthzResult(gateway_version=__version__)
    return exchange.respond(Answer(result, "The gateway is up. Cognee was not asked."))


async def metrics(request: Request) -> Response:
    exchange = exchange_of(request.scope)
    exchange.operation, exchange.code = "metrics", OK
    registry = exchange.call.services.metrics.registry
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
