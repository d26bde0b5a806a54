"""Reads a file or a pipe into an entry."""

import hashlib
import io
import os
import sys
from collections.abc import Callable
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from gateway.cli.adding.discovery import Found, Stamp, cause
from gateway.cli.adding.entry import EMPTY, Entry
from gateway.documents.files.formats import format_of
from gateway.documents.files.readers import MAX_BYTES, read_document

_MAX_SOURCE = 1000


class Reader:
    """Remembers what each file gave, so that `--watch` reads only those that have changed."""

    def __init__(self) -> None:
        self._read: dict[Path, tuple[Stamp | None, Entry]] = {}

    def read(self, found: Found, source: str, is_held: Callable[[str], bool]) -> Entry:
        """The entry may lack its text if `is_held` is true of the text's hash."""
        if found.skip:
            return Entry(source, *found.skip)
        if len(source) > _MAX_SOURCE:
            return Entry(source, "unreadable", f"its path is over {_MAX_SOURCE:,} characters")
        stamp, known = self._read.get(found.path, (None, None))
        if known and stamp == found.stamp and (not known.sha256 or is_held(known.sha256)):
            return replace(deepcopy(known), source=source)
        try:
            with found.path.open("rb") as stream:
                entry = _read(stream, found.path.suffix, source)
                stamp = Stamp.of(os.fstat(stream.fileno()))
        except OSError as error:
            return Entry(source, "unreadable", cause(error))
        if entry.reason == EMPTY and stamp != found.stamp:  # an editor empties it, and then writes
            return Entry(source, "unreadable", "it was being written")
        self._read[found.path] = stamp, deepcopy(replace(entry, text=""))
        return entry


def read_pipe(given: Path, source: str | None) -> Entry:
    try:
        with nullcontext(sys.stdin.buffer) if str(given) == "-" else given.open("rb") as stream:
            entry = _read(stream, Path(source or "").suffix, source)
    except OSError as error:
        return Entry(source, "unreadable", cause(error))
    # An empty pipe usually means that the command before it failed.
    return Entry(source, "unreadable", "it is empty") if entry.state == "ignored" else entry


def _read(stream: BinaryIO, suffix: str, source: str | None) -> Entry:
    data = stream.read(MAX_BYTES + 1)
    warnings: list[str] = []
    try:
        text = read_document(io.BytesIO(data), suffix, warnings)
    except ValueError as error:
        return Entry(source, "unreadable", str(error))
    if not text.replace("\u200b", "").replace("\ufeff", "").strip():
        return Entry(source, "ignored", EMPTY, warnings=warnings)
    return Entry(
        source,
        text=text,
        sha256=hashlib.sha256(text.encode()).hexdigest(),
        characters=len(text),
        file_sha256=hashlib.sha256(data).hexdigest(),
        converted=format_of(data, suffix) != "text",
        warnings=warnings,
    )
