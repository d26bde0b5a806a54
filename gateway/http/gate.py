"""The action gate as middleware: no route runs until its request has been declared and allowed."""

from collections.abc import Iterable

from starlette.routing import compile_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gateway.errors import WrongMethod
from gateway.http.exchange import exchange_of
from gateway.http.parsing import read_input
from gateway.ops.operation import AnyOperation


class GateMiddleware:
    def __init__(self, app: ASGIApp, operations: Iterable[AnyOperation]) -> None:
        self._app = app
        self._paths: dict[str, dict[str, AnyOperation]] = {}
        for operation in operations:
            self._paths.setdefault(operation.path, {})[operation.method] = operation
        self._patterns = [(compile_path(path)[0], path) for path in self._paths if "{" in path]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        found = self._find(scope) if scope["type"] == "http" else None
        if found is None:
            return await self._app(scope, receive, send)
        operation, path_fields = found
        exchange = exchange_of(scope)
        exchange.operation = operation.id
        operation.check_key(exchange.call)
        # The route gets this very value, so the gate and the operation cannot read two requests.
        exchange.request = await read_input(operation.input, scope, exchange.body, path_fields)
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        # The response waits for its audit entry, so a caller who has it can find the outcome.
        async with operation.gated(exchange.call, exchange.request) as admission:
            exchange.call = admission.call
            await self._app(scope, receive, keep)
            admission.code, admission.applied = exchange.code, exchange.applied
        for message in messages:
            await send(message)
        return None

    def _find(self, scope: Scope) -> tuple[AnyOperation, dict[str, str]] | None:
        path, fields = scope["path"], {}
        for pattern, template in self._patterns:
            if match := pattern.match(path):
                path, fields = template, match.groupdict()
                break
        methods = self._paths.get(path)
        if methods is None:
            return None
        if scope["method"] not in methods:
            refusal = WrongMethod(f"This route takes {' or '.join(methods)}.")
            refusal.allowed = ", ".join(methods)
            raise refusal
        return methods[scope["method"]], fields
