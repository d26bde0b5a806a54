"""Where each operation is served."""

from collections.abc import Awaitable, Callable

from starlette.requests import Request
from starlette.responses import Response

from gateway.http.exchange import exchange_of
from gateway.ops.catalog import OPERATIONS
from gateway.ops.operation import AnyOperation

_ROUTES = {
    "status": "GET /v1/status",
    "datasets": "GET /v1/datasets",
    "add": "POST /v1/add",
    "search": "POST /v1/search",
    "graph": "POST /v1/graph",
    "forget": "POST /v1/forget",
    "jobs_create": "POST /v1/jobs",
    "jobs_list": "GET /v1/jobs",
    "jobs_get": "GET /v1/jobs/{id}",
    "jobs_cancel": "POST /v1/jobs/{id}/cancel",
    "items_get": "GET /v1/items/{id}",
    "datasets_forget": "POST /v1/datasets/forget",
    "audit": "GET /v1/audit",
    "graph_chain": "POST /v1/graph/chain",
    "check": "POST /v1/check",
    "graph_entities": "POST /v1/graph/entities",
    "graph_relationships": "POST /v1/graph/relationships",
    "graph_extract": "POST /v1/graph/extract",
    "graph_query": "POST /v1/graph/query",
    "graph_visualize": "POST /v1/graph/visualize",
    "graph_stats": "GET /v1/graph/stats",
    "graph_forget": "POST /v1/graph/forget",
    "graph_export": "GET /v1/graph/export",
    "graph_import": "POST /v1/graph/import",
    "think": "POST /v1/think",
    "respond": "POST /v1/respond",
    "validate": "POST /v1/validate",
    "memories_create": "POST /v1/memories",
    "memories_list": "GET /v1/memories",
    "conversations_forget": "POST /v1/conversations/forget",
    "conversations_export": "GET /v1/conversations/export",
}

ROUTES: list[tuple[str, str, AnyOperation]] = [
    (route.split()[0], route.split()[1], OPERATIONS[name]) for name, route in _ROUTES.items()
]


def endpoint(operation: AnyOperation) -> Callable[[Request], Awaitable[Response]]:
    async def run(request: Request) -> Response:
        exchange = exchange_of(request.scope)
        assert exchange.request is not None, "the gate middleware reads every operation's input"
        return exchange.respond(await operation.run(exchange.call, exchange.request))

    return run
