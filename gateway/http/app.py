"""Puts the application together: exchange → guards → gate → route."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gateway.errors import NoRoute, WrongMethod
from gateway.http import docs, probes
from gateway.http.exchange import ExchangeMiddleware
from gateway.http.gate import GateMiddleware
from gateway.http.guards import GuardMiddleware
from gateway.http.mcp_route import McpRoute
from gateway.http.routes import endpoint
from gateway.mcp.offer import read_offer
from gateway.ops.catalog import OPERATIONS
from gateway.services import Services
from gateway.settings import Settings


def create_app(settings: Settings, *, unix_socket: bool = False) -> FastAPI:
    offer = read_offer(settings.mcp_sensitive)
    services = Services(settings, OPERATIONS)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Services]]:
        services.start()
        try:
            yield {"services": services}
        finally:
            await services.close()

    app = FastAPI(
        openapi_url=None,
        redirect_slashes=False,
        # Else variables that merely sit in the environment could export traces of requests.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        lifespan=lifespan,
        exception_handlers={HTTPException: _not_routed},
        middleware=[
            Middleware(ExchangeMiddleware, services),
            Middleware(GuardMiddleware, check_host=not unix_socket),
            Middleware(GateMiddleware, OPERATIONS.values()),
        ],
    )
    app.state.services = services
    for operation in OPERATIONS.values():
        app.add_route(operation.path, endpoint(operation), [operation.method])
    app.add_route("/healthz", probes.healthz, ["GET"])
    app.add_route("/metrics", probes.metrics, ["GET"])
    app.add_route("/openapi.json", docs.document, ["GET"])
    app.add_route("/docs", docs.page, ["GET"])
    for name in docs.ASSETS:
        app.add_route(f"/docs/{name}", docs.asset, ["GET"])
    app.router.routes.append(Route("/mcp", McpRoute(offer), methods=["POST"]))
    return app


async def _not_routed(request: Request, error: HTTPException) -> Response:
    if error.status_code != 405:
        raise NoRoute("No route has this path; /docs lists them.")
    refusal = WrongMethod("This route does not take that method.")
    refusal.allowed = (error.headers or {}).get("Allow", "")
    raise refusal
