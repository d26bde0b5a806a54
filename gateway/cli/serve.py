"""`g6-gateway serve`."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from gateway.errors import SetupError


def serve(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="In place of G6_GATEWAY_PORT (8060).")
    ] = None,
    uds: Annotated[
        Path | None, typer.Option(help="Serve on a Unix socket that only you can open.")
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_remote: Annotated[
        bool,
        typer.Option("--allow-remote", help="Let --host be beyond loopback. Needs client keys."),
    ] = False,
) -> None:
    """Serve the API in front of a Cognee that is already running."""
    # What the imports make lives for ever, so no collection need visit it, now or later.
    gc.disable()
    from gateway.cognee.address import is_loopback
    from gateway.http import server
    from gateway.settings import load_settings

    gc.freeze()
    gc.enable()
    if not is_loopback(host) and not allow_remote:
        raise SetupError(
            "The gateway listens on loopback only. Inside a container, add --allow-remote and "
            "make a client key."
        )
    settings = load_settings()
    if port is not None:
        settings = settings.model_copy(update={"gateway_port": port})
    server.serve(settings, host=host, uds=uds)
