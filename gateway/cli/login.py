"""`login`: gets a key from a Cognee that the person runs."""

import sys
from typing import Annotated

import typer

from gateway.errors import SetupError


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
