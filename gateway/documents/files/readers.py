"""Reads a file for a command: plain text here, and any other format in a separate process."""

import atexit
from functools import cache
from typing import BinaryIO

from gateway.documents.files.converter import Converter, Limits
from gateway.documents.files.formats import Unreadable, format_of, plain, refuse_unread

MAX_BYTES = 200 * 1024 * 1024
LIMITS = Limits(seconds=300, megabytes=2048)


def read_document(stream: BinaryIO, suffix: str = "", warnings: list[str] | None = None) -> str:
    """Raises `ValueError`, whose message completes "The file was skipped because …".

    `warnings` gains a sentence for each part of the file that was left out.
    """
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Unreadable(f"it is over {MAX_BYTES >> 20} MB")
    refuse_unread(data, kind := format_of(data, suffix))
    if kind == "text":
        return plain(data)
    converted = _converter().convert(data, kind)
    if warnings is not None:
        warnings += converted.warnings
    return converted.text


@cache
def _converter() -> Converter:
    converter = Converter(LIMITS)
    atexit.register(converter.close)
    return converter
