"""Finds the files under the given paths."""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple, Self

from gateway.cli.adding.entry import State
from gateway.cli.adding.gitignore import GitIgnore

_LITTER = ("thumbs.db", "desktop.ini", "__macosx")
# What editors, browsers, `sed -i` and `patch` write beside a file. 4913 is Vim's test of a folder.
_TEMPORARY = re.compile(
    r".*(~|___jb_(tmp|old)___|\.te?mp([._-]?\d+)*+|\.(sw[m-px]|bak|orig|rej|part|crdownload|crswap))"
    r"|#.*#|\.#.*|4913|sed(?=.*[A-Z\d])\w{6}",
    re.DOTALL,
)


class Stamp(NamedTuple):
    """It differs once a file has been written to or replaced."""

    inode: int
    size: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> Self:
        return cls(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@dataclass(frozen=True)
class Found:
    path: Path
    skip: tuple[State, str] | None = None
    stamp: Stamp | None = None
    git_ignores: bool = False


@dataclass(frozen=True)
class Filter:
    hidden: bool
    exclude: Sequence[str]
    gitignore: bool = False
    temporary: bool = True  # whether temporary files are taken

    def objection(self, path: Path, top: Path) -> str | None:
        if self.excludes(path, top):
            return "excluded"
        unseen = path.name.startswith((".", "~$")) or path.name.lower() in _LITTER
        if unseen and not self.hidden:
            return "hidden"
        return "temporary" if not self.temporary and _TEMPORARY.fullmatch(path.name) else None

    def excludes(self, path: Path, top: Path) -> bool:
        if not self.exclude:
            return False
        names = path.name, path.relative_to(top).as_posix(), path.relative_to(top.parent).as_posix()
        return any(fnmatchcase(n, pattern.rstrip("/")) for n in names for pattern in self.exclude)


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


def _walk(top: Path, only: Filter) -> Iterator[Found]:
    waiting, git = [top], GitIgnore(top)
    while waiting:
        path = waiting.pop()
        try:
            if path != top and (objection := only.objection(path, top)):
                yield Found(path, ("ignored", objection))
                continue
            is_folder = stat.S_ISDIR(path.lstat().st_mode)
            ignored = path != top and git.ignores(path, is_folder=is_folder)
            if ignored and only.gitignore:
                yield Found(path, ("ignored", "git ignores it"))
            elif is_folder:
                waiting += path.iterdir()
            elif stat.S_ISREG((status := path.stat()).st_mode):
                yield Found(path, stamp=Stamp.of(status), git_ignores=ignored)
            elif stat.S_ISDIR(status.st_mode):  # it could loop, or lead out into the whole disk
                yield Found(path, ("ignored", "a link to a folder; name it to add it"))
            else:
                yield Found(path, ("unreadable" if path == top else "ignored", "not a plain file"))
        except OSError as error:
            yield Found(path, ("unreadable", cause(error)))


def cause(error: OSError) -> str:
    return (error.strerror or "it cannot be read").lower()
