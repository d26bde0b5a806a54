"""Which paths git ignores. pathspec reads each pattern; their order and reach are git's."""

import os
import re
import subprocess
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from gateway.decoding import decode_text

_GIT_SECONDS = 30
_ANY_DEPTH = re.compile(r"(^|/)\*\*$|^(/?(\*\*/)+)?\*$")
# Git knows these names inside brackets, and pathspec does not.
_CLASSES = {"digit": "0-9", "lower": "a-z", "upper": "A-Z", "alpha": "a-zA-Z"}
_CLASSES |= {"alnum": "a-zA-Z0-9", "xdigit": "0-9a-fA-F", "blank": " \t", "space": " \t\r\n"}
_CLASS = re.compile(rf"\[:({'|'.join(_CLASSES)}):\]")


@dataclass(frozen=True)
class _Rule:
    folder: Path  # its pattern is relative to this
    pattern: re.Pattern[str]
    ignores: bool
    folders_only: bool
    any_depth: bool

    def matches(self, path: Path, *, is_folder: bool) -> bool:
        if self.folders_only and not is_folder:
            return False
        relative = "/".join(path.parts[len(self.folder.parts) :])
        found = self.pattern.search(relative)
        # pathspec also matches all that a matching folder holds, so `!docs` would bring that back.
        return found is not None and (self.any_depth or found.end() == len(relative))


class _Repository:
    def __init__(self, root: Path) -> None:
        self.root = root

    def rules(self) -> list[_Rule]:
        """The user's own list, and then the repository's."""
        config = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))  # noqa: PTH111
        named = self._git("config", "--path", "core.excludesFile").rstrip("\n")
        own = self.root / named if named else config / "git/ignore"
        excluded = git_folder(self.root, shared=True) / "info/exclude"
        return [*_read(own, self.root), *_read(excluded, self.root)]

    @cached_property
    def tracked(self) -> set[Path]:
        """With the folders that lead to them. No pattern applies to a file that git tracks."""
        files = [self.root / name for name in self._git("ls-files", "-z").split("\0") if name]
        return {*files, *(folder for file in files for folder in file.parents)}

    def _git(self, *arguments: str) -> str:
        """Empty if git is not installed, or fails."""
        # A repository's own settings could name a program to run as its monitor.
        command = ["git", "-c", "core.fsmonitor=false", "-C", str(self.root), *arguments]
        try:
            done = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_GIT_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired):
            return ""
        return os.fsdecode(done.stdout)


@dataclass(frozen=True)
class _Scope:
    """What applies to the entries of one folder."""

    repository: _Repository | None
    rules: tuple[_Rule, ...]
    ignored: bool = False  # no pattern can bring back what an ignored folder holds

    def covers(self, path: Path, *, is_folder: bool) -> bool:
        last = (rule for rule in reversed(self.rules) if rule.matches(path, is_folder=is_folder))
        return self.ignored or next((rule.ignores for rule in last), False)


class GitIgnore:
    """For the paths under `top`. Outside a repository, the rules start at `top`."""

    def __init__(self, top: Path) -> None:
        self._start = repository_of(top) or top
        self._scopes: dict[Path, _Scope] = {}

    def ignores(self, path: Path, *, is_folder: bool) -> bool:
        if path.name == ".git":
            return True
        scope = self._scope(path.parent)
        if not scope.covers(path, is_folder=is_folder):
            return False
        return scope.repository is None or path not in scope.repository.tracked

    def _scope(self, folder: Path) -> _Scope:
        if folder not in self._scopes:
            outer = _Scope(None, ()) if folder == self._start else self._scope(folder.parent)
            ignored = outer.covers(folder, is_folder=True)
            if os.path.lexists(folder / ".git"):
                repository = _Repository(folder)
                outer = _Scope(repository, tuple(repository.rules()))
                ignored = False  # another repository's rules end here
            rules = (*outer.rules, *_read(folder / ".gitignore", folder))
            self._scopes[folder] = _Scope(outer.repository, rules, ignored)
        return self._scopes[folder]


def repository_of(path: Path) -> Path | None:
    return next((p for p in (path, *path.parents) if os.path.lexists(p / ".git")), None)


def git_folder(root: Path, *, shared: bool = False) -> Path:
    """In a submodule or a linked worktree, `.git` is a file that says where the folder is."""
    folder = root / ".git"
    with suppress(OSError):
        folder = root / os.fsdecode(folder.read_bytes()).removeprefix("gitdir:").strip()
        if shared:
            folder /= os.fsdecode((folder / "commondir").read_bytes()).strip()
    return folder


def _read(file: Path, folder: Path) -> Iterator[_Rule]:
    """Like git, it passes over a file that it cannot read and a pattern that is not valid."""
    try:
        text = decode_text(file.read_bytes()) if file.is_file() else ""
    except (OSError, ValueError):
        return
    # Spelt as file names are, which under an ASCII locale is byte by byte.
    for line in os.fsdecode(text.encode()).split("\n"):
        with suppress(ValueError, re.error):
            if rule := _rule(line, folder):
                yield rule


def _rule(line: str, folder: Path) -> _Rule | None:
    line = re.sub(r"(?<!\\) +$", "", line)
    body = line.removesuffix("/")
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # for a stray `[[`
        pattern = GitIgnoreSpecPattern(_CLASS.sub(lambda name: _CLASSES[name[1]], body))
    if pattern.regex is None or pattern.include is None:
        return None
    any_depth = _ANY_DEPTH.search(body.removeprefix("!")) is not None
    return _Rule(folder, pattern.regex, pattern.include, body != line, any_depth)
