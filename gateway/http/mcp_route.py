"""`/mcp`. The guards have checked the request and its key before it gets here."""

import asyncio
import importlib

from starlette.types import Receive, Scope, Send

from gateway.http.exchange import exchange_of
from gateway.mcp.arguments import Arguments
from gateway.mcp.calling import Toolbox
from gateway.mcp.offer import Offer
from gateway.sealing import Sealed


class McpRoute:
    def __init__(self, offer: Offer) -> None:
        self._tools = Toolbox(offer)
        self._loaded = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._loaded:
            # The SDK takes a second to import, which neither the start nor other callers wait for.
            await asyncio.to_thread(importlib.import_module, "gateway.mcp.streamable")
            self._loaded = True
        from gateway.mcp import streamable

        exchange = exchange_of(scope)
        # Only a sealed envelope can say better: the SDK's own errors may quote the caller.
        exchange.operation, exchange.trust = "mcp", "untrusted"

        async def run(name: str, arguments: Arguments) -> Sealed:
            exchange.operation = self._tools.label(name)
            sealed = await self._tools.call(exchange.call, name, arguments, exchange.presence)
            exchange.code, exchange.trust = sealed.code, sealed.trust
            return sealed

        await streamable.answer(self._tools.offer, run, scope, receive, send)
