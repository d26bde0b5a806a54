"""Finds the files under the given paths, and reads each into an entry."""

import hashlib
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import BinaryIO

from gateway.cli.adding.entry import EMPTY, Entry, State
from gateway.documents.files.readers import read_document

_MAX_SOURCE = 1000
_LITTER = ("thumbs.db", "desktop.ini", "__macosx")


@dataclass(frozen=True)
class Found:
    path: Path
    skip: tuple[State, str] | None = None


@dataclass(frozen=True)
class Filter:
    hidden: bool
    exclude: Sequence[str]

    def objection(self, path: Path, top: Path) -> str | None:
        names = path.name, path.relative_to(top).as_posix(), path.relative_to(top.parent).as_posix()
        if any(fnmatchcase(n, pattern.rstrip("/")) for n in names for pattern in self.exclude):
            return "excluded"
        unseen = path.name.startswith((".", "~$")) or path.name.lower() in _LITTER
        return "hidden" if unseen and not self.hidden else None


def resolve(given: Path) -> Path:
    """A link to a file keeps its own name, as it does when it is found in a folder."""
    if os.path.isdir(given):  # noqa: PTH112 - Path.is_dir raises where there is no permission
        return Path(os.path.realpath(given))
    return Path(os.path.realpath(given.parent), given.name)


def is_pipe(given: Path) -> bool:
    """`-`, or what a shell makes of `<(command)`: a stream whose path is no name."""
    return str(given) in ("-", "/dev/stdin") or given.parent == Path("/dev/fd")


def find(paths: Sequence[Path], only: Filter) -> list[Found]:
    """Each file once, in name order. A file that is named is taken even if hidden."""
    found: dict[Path, Found] = {}
    for top in paths:
        for one in _walk(top, only):
            if one.path not in found or found[one.path].skip:
                found[one.path] = one
    ancestors = {parent for path in found for parent in path.parents}
    return [found[path] for path in sorted(found) if path not in ancestors]


def read_file(found: Found, source: str) -> Entry:
    if found.skip:
        return Entry(source, *found.skip)
    if len(source) > _MAX_SOURCE:
        return Entry(source, "unreadable", f"its path is over {_MAX_SOURCE:,} characters")
    try:
        with found.path.open("rb") as stream:
            return _read(stream, found.path.suffix, source)
    except OSError as error:
        return Entry(source, "unreadable", _cause(error))


def read_pipe(given: Path, source: str | None) -> Entry:
    try:
        with nullcontext(sys.stdin.buffer) if str(given) == "-" else given.open("rb") as stream:
            entry = _read(stream, Path(source or "").suffix, source)
    except OSError as error:
        return Entry(source, "unreadable", _cause(error))
    # An empty pipe usually means that the command before it failed.
    return Entry(source, "unreadable", "it is empty") if entry.state == "ignored" else entry


def _walk(top: Path, only: Filter) -> Iterator[Found]:
    waiting = [top]
    while waiting:
        path = waiting.pop()
        try:
            if path != top and (objection := only.objection(path, top)):
                yield Found(path, ("ignored", objection))
            elif stat.S_ISREG(mode := path.stat().st_mode):
                yield Found(path)
            elif not stat.S_ISDIR(mode):
                yield Found(path, ("unreadable" if path == top else "ignored", "not a plain file"))
            elif path.is_symlink():  # it could loop, or lead out into the whole disk
                yield Found(path, ("ignored", "a link to a folder; name it to add it"))
            else:
                waiting += path.iterdir()
        except OSError as error:
            yield Found(path, ("unreadable", _cause(error)))


def _read(stream: BinaryIO, suffix: str, source: str | None) -> Entry:
    try:
        text = read_document(stream, suffix)
    except ValueError as error:
        return Entry(source, "unreadable", str(error))
    if not text.replace("\u200b", "").replace("\ufeff", "").strip():
        return Entry(source, "ignored", EMPTY)
    digest = hashlib.sha256(text.encode()).hexdigest()
    return Entry(source, text=text, sha256=digest, characters=len(text))


def _cause(error: OSError) -> str:
    return (error.strerror or "it cannot be read").lower()
