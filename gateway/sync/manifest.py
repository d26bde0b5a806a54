"""What a folder holds, as its caller lists it."""

from collections.abc import Collection
from itertools import accumulate

import msgspec
from msgspec import Struct


class Manifest(Struct, frozen=True):
    folders: list[str]
    files: dict[str, str | None]  # each source's hash; none if it is there but was not read
    gone: list[str] | None  # the only sources that may be forgotten; none for any in the folders

    @classmethod
    def load(cls, stored: bytes) -> "Manifest":
        return msgspec.json.decode(stored, type=cls)

    def dump(self) -> bytes:
        return msgspec.json.encode(self, order="sorted")

    def missing(self, sources: Collection[str]) -> list[str]:
        """Those of these sources whose files are gone."""
        unread = {source for source, sha256 in self.files.items() if sha256 is None}
        folders = set(self.folders)
        return sorted(
            source
            for source in (sources if self.gone is None else set(self.gone) & set(sources))
            if source not in self.files and is_in(source, folders) and not is_in(source, unread)
        )

    def overlaps(self, other: "Manifest") -> bool:
        ours, theirs = set(self.folders), set(other.folders)
        return any(is_in(f, theirs) for f in ours) or any(is_in(f, ours) for f in theirs)


def is_in(source: str, folders: set[str]) -> bool:
    """Whether it is one of these, or lies under one."""
    return not folders.isdisjoint(accumulate(source.split("/"), "{}/{}".format))
