"""Writes a file that only its owner can read, whole or not at all."""

import os
import tempfile
from pathlib import Path

from gateway.errors import SetupError


def write_private(path: Path, data: bytes) -> None:
    target = path.resolve()  # a link into a dotfiles folder stays a link
    try:
        descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=f"{target.name}.")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)
            Path(name).replace(target)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from error
