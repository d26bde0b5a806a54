"""`up` for containers: all of it, or each part as a command of its own."""

import fnmatch
import os
import sys
import time
from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.up import require_posix, run_everything

if TYPE_CHECKING:
    from gateway.settings import Settings

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)

ModelsPort = Annotated[int, typer.Option(min=1, max=65535, help="The bundled models' port.")]
PassEnv = Annotated[
    list[str] | None,
    typer.Option(metavar="PATTERN", help="Give Cognee these environment variables: 'DB_*'."),
]
Host = Annotated[str, typer.Option(help="The address to listen on.")]
AllowRemote = Annotated[
    bool,
    typer.Option(
        "--allow-remote",
        help="Allow a host beyond loopback. A first client key goes to $G6_HOME/client-key.",
    ),
]

_MODELS_PORT = 8061


@app.callback()
def _service() -> None:
    """Run `up`, or one part of it, in a container. The parts share G6_HOME and loopback."""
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


@app.command("all")
def everything(
    host: Host = "127.0.0.1", allow_remote: AllowRemote = False, pass_env: PassEnv = None
) -> None:
    """Run the models, Cognee and the gateway, as compose.yaml does."""
    from gateway.settings import load_settings

    _check_host(host, allow_remote)
    settings = load_settings()
    if allow_remote:
        settings.create_home()
        _ensure_client_key(settings)
    run_everything(settings, host=host, passed=_matching(pass_env))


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
def cognee(models_port: ModelsPort = _MODELS_PORT, pass_env: PassEnv = None) -> None:
    """Run Cognee on loopback."""
    from gateway.local.launcher import Launcher
    from gateway.local.supervision import supervised
    from gateway.settings import load_settings

    launcher = Launcher(load_settings(), _say, _matching(pass_env))
    with supervised(launcher):
        launcher.start_cognee(models_port)
        _wait(f"Cognee is ready; its log is {launcher.layout.log('cognee')}")


@app.command()
def gateway(host: Host = "127.0.0.1", allow_remote: AllowRemote = False) -> None:
    """Get a key from the Cognee that `service cognee` runs, then serve."""
    from gateway.http.server import serve
    from gateway.local.launcher import Launcher
    from gateway.settings import load_settings

    _check_host(host, allow_remote)
    settings = load_settings()
    with Launcher(settings, _say) as launcher:
        launcher.sign_in()
    if allow_remote:
        _ensure_client_key(settings)
    serve(settings, host=host)


def _matching(patterns: list[str] | None) -> dict[str, str]:
    names = [name for pattern in patterns or () for name in fnmatch.filter(os.environ, pattern)]
    return {name: os.environ[name] for name in names}


def _check_host(host: str, allow_remote: bool) -> None:
    from gateway.cognee.address import is_loopback
    from gateway.errors import SetupError

    if not (is_loopback(host) or allow_remote):
        raise SetupError(f"{host} is beyond loopback; listening there needs --allow-remote.")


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
