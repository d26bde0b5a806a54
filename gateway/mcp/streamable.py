"""MCP over streamable HTTP."""

from collections.abc import Awaitable, Callable

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from gateway.inputs import MAX_BODY_BYTES
from gateway.mcp.arguments import Arguments
from gateway.mcp.offer import Offer
from gateway.mcp.server import build_server
from gateway.sealing import Sealed


async def answer(
    offer: Offer,
    run: Callable[[str, Arguments], Awaitable[Sealed]],
    scope: Scope,
    receive: Receive,
    send: Send,
) -> None:
    """Answers one request. No session is kept, so none can outlive its key or be taken over."""
    manager = StreamableHTTPSessionManager(
        build_server(offer, run),
        json_response=True,
        stateless=True,
        max_request_body_size=MAX_BODY_BYTES,
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)
