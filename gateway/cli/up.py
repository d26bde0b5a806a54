"""`up`: runs everything."""

import importlib
import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from gateway.errors import SetupError

if TYPE_CHECKING:
    from gateway.settings import Settings


def up(
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="The gateway's port.  [default: G6_GATEWAY_PORT]"),
    ] = None,
) -> None:
    """Install and start Cognee and the bundled models, then serve.

    Needs no API key. Cognee takes G6_COGNEE_URL's port and keeps its data under G6_HOME.
    To use a language model, name it in $G6_HOME/cognee.env. Ctrl-C stops everything.
    """
    from gateway.settings import load_settings

    settings = load_settings()
    run_everything(settings.model_copy(update={"gateway_port": port or settings.gateway_port}))


def run_everything(
    settings: "Settings",
    on_ready: Callable[[], None] | None = None,
    *,
    host: str = "127.0.0.1",
    passed: Mapping[str, str] | None = None,
) -> None:
    require_posix()
    from gateway.local.launcher import Launcher, listen
    from gateway.local.progress import Progress
    from gateway.local.supervision import supervised

    def check_gateway_port() -> None:
        remedy = "Choose another with --port or G6_GATEWAY_PORT."
        listen(host, settings.gateway_port, "The gateway", remedy).close()

    def load_server() -> None:
        """That takes seconds, so it is done while Cognee starts."""
        importlib.import_module("gateway.http.server")

    if settings.mcp_sensitive:  # a misspelt name should not wait for Cognee's install and start
        from gateway.mcp.offer import read_offer

        read_offer(settings.mcp_sensitive)
    progress = Progress()
    launcher = Launcher(settings, progress.say, passed)
    with supervised(launcher):
        with progress:
            launcher.start(before_install=check_gateway_port, while_waiting=load_server)
        from gateway.http.server import serve

        serve(settings, host=host, on_ready=on_ready)


def require_posix() -> None:
    if os.name != "posix":
        raise SetupError(
            "Starting Cognee needs Linux or macOS. On Windows use WSL or compose.yaml, or start "
            "Cognee yourself and run `g6-gateway login` and `g6-gateway serve`."
        )
