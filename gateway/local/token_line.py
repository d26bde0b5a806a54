"""Puts the token into the key file, and leaves every other byte of it as it was."""

import re
from pathlib import Path

from gateway.decoding import decode_text
from gateway.errors import SetupError
from gateway.keyfile import TOKEN_LINE, TOKEN_NAME, parse_env
from gateway.local.private_file import write_private

_ENCODINGS = ("utf-8", "cp1252", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_ASSIGNMENT = re.compile(
    rf"""((?:^|[\r\n])\ufeff?[ \t]*(?:export[ \t]+)?{TOKEN_NAME}[ \t]*=)"""
    r"""(?:[ \t]*(?:"[^"\r\n]*"|'[^'\r\n]*'|<[^>\r\n]*>|[^\s#]+))?"""
)


def written_token(path: Path) -> str | None:
    """What the file gives as the token, usable or not. The manual's placeholder is no token."""
    token = _token_in(_read(path), path)
    return token if token and f"{TOKEN_NAME}={token}" != TOKEN_LINE else None


def write_token(path: Path, token: str) -> None:
    data = _read(path)
    _token_in(data, path)
    encoding = next(name for name in _ENCODINGS if _reads_as(data, name))
    text = data.decode(encoding)
    replaced = _ASSIGNMENT.sub(lambda match: match[1] + token, text)
    newline = "\r\n" if "\r\n" in text else "\n"
    body = text.rstrip("\x1a")
    gap = newline if body.lstrip("\ufeff") and not body.endswith(("\r", "\n")) else ""
    for edited in (replaced, f"{body}{gap}{TOKEN_NAME}={token}{newline}"):
        if _token_in(edited.encode(encoding), path) == token:
            write_private(path, edited.encode(encoding))
            return
    raise SetupError(f"Cannot add the token to {path}: look for a quote that is never closed.")


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error


def _token_in(data: bytes, path: Path) -> str:
    try:
        return parse_env(decode_text(data))[0].get(TOKEN_NAME, "").strip()
    except ValueError as error:
        raise SetupError(f"Cannot read {path}: {error}.") from None


def _reads_as(data: bytes, encoding: str) -> bool:
    try:
        text = data.decode(encoding)
        return "\0" not in text and decode_text(text.encode()) == decode_text(data)
    except ValueError:
        return False
