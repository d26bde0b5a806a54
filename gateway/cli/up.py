"""`up` runs everything; `login` gets a key from a Cognee that the person runs."""

import importlib
import os
import sys
from collections.abc import Callable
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


def run_everything(settings: "Settings", on_ready: Callable[[], None] | None = None) -> None:
    require_posix()
    from gateway.local.launcher import Launcher, listen
    from gateway.local.progress import Progress
    from gateway.local.supervision import supervised

    def check_gateway_port() -> None:
        remedy = "Choose another with --port or G6_GATEWAY_PORT."
        listen("127.0.0.1", settings.gateway_port, "The gateway", remedy).close()

    def load_server() -> None:
        """That takes seconds, so it is done while Cognee starts."""
        importlib.import_module("gateway.http.server")

    if settings.mcp_sensitive:  # a misspelt name should not wait for Cognee's install and start
        from gateway.mcp.offer import read_offer

        read_offer(settings.mcp_sensitive)
    progress = Progress()
    launcher = Launcher(settings, progress.say)
    with supervised(launcher):
        with progress:
            launcher.start(before_install=check_gateway_port, while_waiting=load_server)
        from gateway.http.server import serve

        serve(settings, on_ready=on_ready)


def require_posix() -> None:
    if os.name != "posix":
        raise SetupError(
            "Starting Cognee needs Linux or macOS. On Windows use WSL or compose.yaml, or start "
            "Cognee yourself and run `g6-gateway login` and `g6-gateway serve`."
        )


def login(
    email: Annotated[str | None, typer.Option(help="The account. Asked for if left out.")] = None,
    register: Annotated[bool, typer.Option("--register", help="Make the account first.")] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace a token that the key file already holds.")
    ] = False,
) -> None:
    """Get a lasting API key from a Cognee that you run.

    The key goes in the key file. The password is asked for, or read from standard input if that
    is not a terminal. It goes only to the Cognee at G6_COGNEE_URL and is not kept.
    """
    from gateway.cognee.accounts import Accounts
    from gateway.cognee.address import local_address
    from gateway.local.token_line import write_token, written_token
    from gateway.settings import load_settings

    settings = load_settings()
    key_file = settings.key_file
    with Accounts(local_address(settings.cognee_url), settings.cognee_timeout) as accounts:
        accounts.version()
        token = written_token(key_file)
        if token and not replace:
            if not accounts.accepts(token):
                raise SetupError(
                    f"Cognee refuses the token in {key_file}. To replace it, add --replace."
                )
            print(f"Cognee accepts the token in {key_file}. For a new key, add --replace.")
            return
        email, password = _ask(email, confirm=register)
        settings.create_home()
        if register and accounts.register(email, password):
            print(f"Made the account {email}.")
        write_token(key_file, accounts.make_api_key(email, password))
    print(f"Wrote an API key to {key_file}. Now run `g6-gateway serve`.")


def _ask(email: str | None, *, confirm: bool) -> tuple[str, str]:
    if sys.stdin.isatty():
        email = email or str(typer.prompt("E-mail"))
        password = str(typer.prompt("Password", hide_input=True, confirmation_prompt=confirm))
    else:
        password = sys.stdin.readline().rstrip("\r\n").removeprefix("\ufeff")
    if not (email and password):
        raise SetupError("With no terminal, give --email, and the password on standard input.")
    return email.strip(), password
