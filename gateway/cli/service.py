"""The parts of `up`, each as a command of its own, for containers."""

import fnmatch
import os
import sys
import time
from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.up import require_posix

if TYPE_CHECKING:
    from gateway.settings import Settings

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)

ModelsPort = Annotated[int, typer.Option(min=1, max=65535, help="The bundled models' port.")]

_MODELS_PORT = 8061


@app.callback()
def _service() -> None:
    """Run one part of `up`, as compose.yaml does. The parts share G6_HOME and loopback."""
    require_posix()


@app.command()
def install() -> None:
    """Download Cognee and the embedding model, and start nothing."""
    from gateway.local.progress import Progress
    from gateway.local.runtime import Runtime
    from gateway.settings import load_settings

    settings = load_settings()
    if settings.runtime_dir is None:
        settings.create_home()
    with Progress() as progress:
        Runtime(settings.runtime).install(progress.say, cognee=True, model=True)
        progress.say(f"Cognee and the embedding model are in {settings.runtime}")


@app.command()
def models(models_port: ModelsPort = _MODELS_PORT) -> None:
    """Run the bundled models on loopback."""
    from gateway.local.launcher import Launcher
    from gateway.local.supervision import supervised
    from gateway.settings import load_settings

    launcher = Launcher(load_settings(), _say)
    with supervised(launcher):
        launcher.start_models(models_port)
        _wait(f"The bundled models are ready on port {models_port}")


@app.command()
def cognee(
    models_port: ModelsPort = _MODELS_PORT,
    pass_env: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Give Cognee these environment variables: 'DB_*'."),
    ] = None,
) -> None:
    """Run Cognee on loopback."""
    from gateway.local.launcher import Launcher
    from gateway.local.supervision import supervised
    from gateway.settings import load_settings

    names = [name for pattern in pass_env or () for name in fnmatch.filter(os.environ, pattern)]
    launcher = Launcher(load_settings(), _say, {name: os.environ[name] for name in names})
    with supervised(launcher):
        launcher.start_cognee(models_port)
        _wait(f"Cognee is ready; its log is {launcher.layout.log('cognee')}")


@app.command()
def gateway(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_remote: Annotated[
        bool,
        typer.Option(
            "--allow-remote",
            help="Allow a host beyond loopback. A first client key goes to $G6_HOME/client-key.",
        ),
    ] = False,
) -> None:
    """Get a key from the Cognee that `service cognee` runs, then serve."""
    from gateway.cognee.address import is_loopback
    from gateway.errors import SetupError
    from gateway.http.server import serve
    from gateway.local.launcher import Launcher
    from gateway.settings import load_settings

    if not (is_loopback(host) or allow_remote):
        raise SetupError(f"{host} is beyond loopback; listening there needs --allow-remote.")
    settings = load_settings()
    with Launcher(settings, _say) as launcher:
        launcher.sign_in()
    if allow_remote:
        _ensure_client_key(settings)
    serve(settings, host=host)


def _ensure_client_key(settings: "Settings") -> None:
    from contextlib import closing

    from gateway.gate.keys import add_key, keys_required
    from gateway.local.private_file import write_private
    from gateway.store.database import Database

    path = settings.home / "client-key"
    with closing(Database(settings.database_file)) as database, database.transaction() as db:
        if not keys_required(db):
            # To a file, not the log: logs are kept and shipped.
            write_private(path, f"{add_key(db, 'first')}\n".encode())
            _say(f"Wrote the first client key to {path}")


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _wait(message: str) -> None:
    _say(message)
    while True:
        time.sleep(1)
