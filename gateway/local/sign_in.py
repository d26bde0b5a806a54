"""Gives the gateway a lasting key to the Cognee that the launcher started."""

from pathlib import Path

from gateway.cognee.accounts import Accounts
from gateway.errors import SetupError
from gateway.keyfile import TOKEN_NAME
from gateway.local.credentials import load_credentials
from gateway.local.token_line import write_token, written_token


def ensure_key(accounts: Accounts, key_file: Path, secrets_file: Path) -> bool:
    """Whether the key file had to be written. Only a key that was made here is ever replaced."""
    credentials = load_credentials(secrets_file)
    token = written_token(key_file)
    if token and accounts.accepts(token):
        return False
    if token and token != credentials.api_key:
        raise SetupError(
            f"{key_file} holds a token that this Cognee does not know; it was left as it is. "
            f"If it is for another Cognee, use `g6-gateway serve` with that one, or give `up` a "
            f"G6_HOME of its own. If you no longer need it, remove the {TOKEN_NAME} line."
        )
    # Cognee allows an account ten keys, so one that still works is used again.
    if not (credentials.api_key and accounts.accepts(credentials.api_key)):
        accounts.register(credentials.email, credentials.password)
        credentials.api_key = accounts.make_api_key(credentials.email, credentials.password)
        credentials.save(secrets_file)
    write_token(key_file, credentials.api_key)
    return True
