"""The key file: the only source of Cognee's token."""

import io
import os
import stat
from dataclasses import dataclass, field
from pathlib import Path

from dotenv.parser import parse_stream

from gateway.decoding import decode_text

TOKEN_NAME = "COGNEE_API_TOKEN"
TOKEN_LINE = f"{TOKEN_NAME}=<your Cognee API key>"


@dataclass(frozen=True)
class KeyFile:
    token: str | None = field(default=None, repr=False)
    warnings: tuple[str, ...] = ()


def read_key_file(path: Path) -> KeyFile:
    """Never raises: a file that cannot be used gives no token and a warning that says why."""
    try:
        values, bad_lines = parse_env(decode_text(path.read_bytes()))
        mode = path.stat().st_mode
    except FileNotFoundError:
        return KeyFile()
    except OSError as error:
        return KeyFile(warnings=(f"The key file cannot be read: {error.strerror}.",))
    except ValueError as error:
        return KeyFile(warnings=(f"The key file cannot be read: {error}.",))

    token = values.get(TOKEN_NAME, "").strip()
    warnings = []
    if bad_lines and not token:
        warnings.append(f"Line {bad_lines[0]} of the key file is not NAME=value.")
    if not fits_a_header(token):
        warnings.append(f"{TOKEN_NAME} holds a space or a character no token has; it is not used.")
        token = ""
    if os.name == "posix" and mode & (stat.S_IRGRP | stat.S_IROTH):
        warnings.append("Other users can read the key file; run `chmod 600 $G6_HOME/.env`.")
    return KeyFile(token or None, tuple(warnings))


def fits_a_header(credential: str) -> bool:
    return all("!" <= character <= "~" for character in credential)


def parse_env(text: str) -> tuple[dict[str, str], list[int]]:
    """A dotenv file's values, with no `${…}` expanded, and the lines that did not parse."""
    bindings = list(parse_stream(io.StringIO(text)))
    values = {b.key: b.value for b in bindings if b.key and b.value is not None}
    bad = [b.original for b in bindings if b.error or (b.key and b.value is None)]
    # The parser counts the blank lines before a statement as part of it.
    return values, [o.line + o.string[: -len(o.string.lstrip())].count("\n") for o in bad]
