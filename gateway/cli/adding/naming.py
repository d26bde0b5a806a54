"""Gives each file one source in a dataset, and no two files the same.

A source is the path from the named folder down, as in `notes/team.md`. That alone would give
`a/docs/x.md` and `b/docs/x.md` one source, and `--replace` would then forget the wrong text. So
`G6_HOME` remembers which path each first component stands for.
"""

import json
import os
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from gateway.cli.exits import Failure

FILE_NAME = "sources.json"


class Naming:
    def __init__(self, home: Path, dataset: str) -> None:
        self._file, self._dataset = home / FILE_NAME, dataset
        self._known = self._load().get(dataset, {})
        self.roots = {name: Path(path) for name, path in self._known.items()}

    def learn(self, paths: Sequence[Path], has_moved: Callable[[Path, Path], bool]) -> None:
        """Makes sure that each of these resolved paths lies under a named root.

        `has_moved` says whether the root that has a name is now at a new path, which then gets it.
        """
        starts = sorted({_start(path) for path in paths if not self._root(path)})
        uses = Counter(start.name for start in starts)
        for start in starts:
            if self._root(start):
                continue
            # Of two folders of one name, given together, neither has the better claim to it.
            for root in [start, *start.parents][uses[start.name] > 1 : -1]:
                if root.name not in self.roots or has_moved(self.roots[root.name], root):
                    self.roots[root.name] = root
                    break

    def source(self, path: Path) -> str:
        root = self._root(path)
        relative = path.relative_to(root.parent) if root else path
        return os.fsencode(relative.as_posix()).decode(errors="backslashreplace")

    def save(self) -> None:
        from filelock import FileLock

        from gateway.local.private_file import write_private

        roots = {n: str(p) for n, p in self.roots.items() if self._known.get(n) != str(p)}
        if not roots:
            return
        try:
            with FileLock(self._file.with_suffix(".lock")):
                datasets = self._load()
                saved = datasets.setdefault(self._dataset, {})
                if any(saved.get(n) not in (self._known.get(n), p) for n, p in roots.items()):
                    raise Failure("Another `add` has just taken a source's name; run this again.")
                saved.update(roots)
                write_private(self._file, json.dumps(datasets, indent=1).encode())
        except OSError as error:
            raise Failure(f"Cannot write {self._file}: {error.strerror}.") from None

    def _root(self, path: Path) -> Path | None:
        """The nearest, so that adding an outer folder later renames nothing."""
        return next((p for p in (path, *path.parents) if self.roots.get(p.name) == p), None)

    def _load(self) -> dict[str, dict[str, str]]:
        try:
            stored = json.loads(self._file.read_bytes())
            return {
                dataset: {name: os.fspath(path) for name, path in roots.items()}
                for dataset, roots in stored.items()
            }
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise Failure(f"Cannot read {self._file}: {error.strerror}.") from None
        except (ValueError, TypeError, AttributeError):
            raise Failure(
                f"{self._file} is damaged. Delete it, and sources are named afresh."
            ) from None


def _start(path: Path) -> Path:
    """A folder goes by its own name; a lone file, by its path from the working folder."""
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where there is no permission
        return path
    try:
        here = Path.cwd()
        return here / path.relative_to(here).parts[0]
    except (ValueError, OSError):
        return path
