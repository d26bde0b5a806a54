"""MCP on stdin and stdout, with a gateway of its own in this process."""

import logging
from dataclasses import replace

from mcp.server.stdio import stdio_server

from gateway.deadlines import Presence
from gateway.errors import Unauthorized
from gateway.gate.keys import authenticate
from gateway.mcp.arguments import Arguments
from gateway.mcp.calling import Toolbox
from gateway.mcp.offer import NOTHING_OFFERED, read_offer
from gateway.mcp.server import build_server
from gateway.ops.call import Call
from gateway.ops.catalog import OPERATIONS
from gateway.sealing import Sealed, seal
from gateway.services import Services
from gateway.settings import Settings
from gateway.unexpected import as_refusal

log = logging.getLogger("gateway")


async def serve(settings: Settings) -> None:
    """Returns when the host closes stdin."""
    offer = read_offer(settings.mcp_sensitive)
    if not offer:
        log.warning("%s", NOTHING_OFFERED)
    services, tools = Services(settings, OPERATIONS), Toolbox(offer)

    async def run(name: str, arguments: Arguments) -> Sealed:
        call, operation = Call.begin(services), tools.label(name)
        sealed = await _call_with_key(call, tools, name, arguments)
        services.metrics.requests.labels(operation, sealed.code).inc()
        log.info("request=%s operation=%s code=%s", call.report.request_id, operation, sealed.code)
        return sealed

    server = build_server(offer, run)
    services.start()
    try:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())
    finally:
        await services.close()


async def _call_with_key(call: Call, tools: Toolbox, name: str, arguments: Arguments) -> Sealed:
    """The key is checked each time, so that revoking it stops a host that is already running."""
    secret = call.services.settings.client_key
    key = secret.get_secret_value().strip() if secret else None
    try:
        client = authenticate(call.services.database.connection, key)
    except Unauthorized:
        problem = "The client key is unknown or revoked" if key else "A client key is needed"
        remedy = "set G6_CLIENT_KEY in this server's environment, from `g6-gateway keys add`"
        return seal(call, Unauthorized(f"{problem}: {remedy}."))
    except Exception as error:
        return seal(call, as_refusal(error, call.report.request_id))
    presence = Presence(call.services.settings.compute_timeout)
    return await tools.call(replace(call, client=client), name, arguments, presence)
