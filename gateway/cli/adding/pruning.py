"""Decides which sources `--prune` may forget."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from gateway.cli.adding.discovery import Filter
from gateway.cli.adding.entry import EMPTY, Entry
from gateway.cli.adding.holdings import Holdings
from gateway.cli.adding.origins import Origins
from gateway.cli.exits import Exit, Failure
from gateway.cli.terminal import count


def require_folders(paths: Sequence[Path]) -> None:
    for path in paths:
        try:
            os.scandir(path).close()
        except NotADirectoryError:
            raise Failure(f"--prune takes folders, and {path} is not one.", Exit.INVALID) from None
        except OSError as error:
            status = Exit.NOT_FOUND if isinstance(error, FileNotFoundError) else Exit.FAILED
            reason = f"Cannot read the folder {path}: {error.strerror}. Nothing was changed."
            raise Failure(reason, status) from None


def gone_from(
    folder: Path, files: Mapping[Path, Entry], origins: Origins, holdings: Holdings, only: Filter
) -> list[str]:
    """The sources that were read from this folder, and that no file of it has now."""
    present = {entry.source for entry in files.values() if entry.reason != EMPTY}
    # What was not read may hold anything, be it a file or a folder.
    unread = {path for path, e in files.items() if not e.sha256 and e.reason != EMPTY}
    if folder in unread:
        return []
    gone = []
    for source, path in origins.under(folder).items():
        if source in present:
            continue
        lineage = [p for p in (path, *path.parents) if folder in p.parents]
        held = holdings.of(source).values()
        is_anothers = held and origins.sources[source].texts.keys().isdisjoint(held)
        if not (is_anothers or any(p in unread or only.excludes(p, folder) for p in lineage)):
            gone.append(source)
    return gone


def refuse_if_emptied(folder: Path, files: Mapping[Path, Entry], held: int) -> None:
    """An empty folder is more often a disk that is not mounted than a wish to forget it all."""
    if held and not any(e.sha256 and folder in path.parents for path, e in files.items()):
        raise Failure(
            f"{folder} has no file to read, but the dataset holds {count(held, 'file')} from it. "
            "Nothing was changed.",
            Exit.NOT_FOUND,
            "If the folder is meant to be empty, add --allow-empty.",
        )
