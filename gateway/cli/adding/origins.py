"""Which file each source was read from, as `$G6_HOME/files.json` records it for each dataset.

A source's name cannot tell: any caller may add a text under `notes/x.md`, and the name `notes` may
have passed from one folder to another.
"""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Mapping
from contextlib import closing, suppress
from copy import deepcopy
from pathlib import Path

import msgspec
from msgspec import Struct

from gateway.cli.adding.entry import Entry
from gateway.cli.exits import Failure
from gateway.settings import Settings
from gateway.store import syncs

FILE_NAME = "files.json"


class Origin(Struct):
    path: str
    # The hash of each text that it gave, with the hash of the file's bytes then, if that is known.
    texts: dict[str, str | None] = {}


class _Record(Struct):
    folders: list[str] = []  # every one that was named to `add`
    sources: dict[str, Origin] = {}


class Origins:
    def __init__(self, settings: Settings, dataset: str, roots: Mapping[str, Path]) -> None:
        self._file, self._dataset = settings.home / FILE_NAME, dataset
        stored = self._load().get(dataset)
        self._known = stored or _Record()
        self.sources = deepcopy(stored.sources) if stored else _inherited(settings, dataset, roots)
        self.folders = {*map(Path, self._known.folders)}

    def under(self, folder: Path) -> dict[str, Path]:
        prefix = os.path.join(folder, "")  # noqa: PTH118 - it keeps the final separator
        paths = ((source, origin.path) for source, origin in self.sources.items())
        return {source: Path(path) for source, path in paths if path.startswith(prefix)}

    def move(self, old: Path, new: Path) -> None:
        for source, path in self.under(old).items():
            self.sources[source].path = str(new / path.relative_to(old))

    def note(self, entry: Entry, path: Path, held: Collection[str | None]) -> None:
        """`held` are the hashes of the texts that the source has in the dataset."""
        if not (entry.source and entry.sha256):
            return
        texts = self.sources[entry.source].texts if entry.source in self.sources else {}
        last = next(reversed(texts), None)  # it may still be in the queue
        kept = {sha256: file for sha256, file in texts.items() if sha256 in held or sha256 == last}
        kept.pop(entry.sha256, None)
        self.sources[entry.source] = Origin(str(path), kept | {entry.sha256: entry.file_sha256})

    def drop(self, sources: Iterable[str]) -> None:
        for source in sources:
            self.sources.pop(source, None)

    def save(self) -> None:
        """Writes only what has changed, since another `add` may have written meanwhile."""
        from filelock import FileLock

        from gateway.local.private_file import write_private

        known, folders = self._known.sources, set(map(str, self.folders))
        if known == self.sources and folders == set(self._known.folders):
            return
        try:
            with FileLock(self._file.with_suffix(".lock")):
                datasets = self._load()
                saved = datasets.setdefault(self._dataset, _Record())
                saved.folders = sorted(folders.union(saved.folders))
                saved.sources |= {s: o for s, o in self.sources.items() if known.get(s) != o}
                for source in known.keys() - self.sources.keys():
                    saved.sources.pop(source, None)
                write_private(self._file, json.dumps(msgspec.to_builtins(datasets)).encode())
        except OSError as error:
            raise Failure(f"Cannot write {self._file}: {error.strerror}.") from None
        self._known = _Record(sorted(folders), deepcopy(self.sources))

    def _load(self) -> dict[str, _Record]:
        try:
            # msgspec's own parser would refuse a path that is not UTF-8.
            return msgspec.convert(json.loads(self._file.read_bytes()), dict[str, _Record])
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise Failure(f"Cannot read {self._file}: {error.strerror}.") from None
        except (ValueError, msgspec.ValidationError):
            raise Failure(
                f"{self._file} is damaged. Delete it, and `add` records the files afresh."
            ) from None


def _inherited(settings: Settings, dataset: str, roots: Mapping[str, Path]) -> dict[str, Origin]:
    """What `add` sent before it kept this record. Its jobs are still in the gateway's database."""
    sent = []
    # Read-only, since opening it as usual would migrate it under an older gateway that still runs.
    address = f"{settings.database_file.absolute().as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as db:
        sent = syncs.sent_by_command(db, dataset) if roots else []
    origins: dict[str, Origin] = {}
    for source, sha256 in sent:
        if root := roots.get(source.partition("/")[0]):
            origins.setdefault(source, Origin(str(root.parent / source))).texts[sha256] = None
    return origins
