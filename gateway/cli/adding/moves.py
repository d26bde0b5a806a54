"""Tells a folder that has moved from another folder that only took its place or its name."""

import os
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from gateway.cli.adding.origins import Origins


def follow_moves(
    origins: Origins,
    roots: Collection[Path],
    folders: Collection[Path],
    texts_in: Callable[[Path], Iterable[str | None]],
) -> dict[Path, Path]:
    """The new path of each known folder that is now one of `folders`. Its sources go with it.

    A path that is gone may be a disk that is not mounted. So at least half of the files must be
    in the same places in the new folder, and one of the texts, given as hashes, must be the same.
    """
    moves = {}
    for old in sorted({*roots, *origins.folders}):
        for new in folders:
            if old.is_relative_to(new) or not has_left(old, new):
                continue
            files = origins.under(old)
            there = sum(os.path.lexists(new / path.relative_to(old)) for path in files.values())
            texts = {sha256 for source in files for sha256 in origins.sources[source].texts}
            if files and (
                os.path.lexists(old)
                or (2 * there >= len(files) and not texts.isdisjoint(texts_in(new)))
            ):
                origins.move(old, new)
                moves[old] = new
    return moves


def has_left(old: Path, new: Path) -> bool:
    """Whether nothing is at the old path now, or only a way to the new one."""
    try:
        return old.samefile(new)
    except OSError:
        return not os.path.lexists(old)
