"""The ZIP archive of XML parts that an Office file is.

Names lose their namespaces, so that Strict and Transitional files read alike.
"""

import io
import posixpath
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

_LARGEST_PART = 500 * 1024 * 1024


class Relation(NamedTuple):
    kind: str  # the last word of its type, such as "styles"
    target: str  # a part's name, or an address


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = ZipFile(io.BytesIO(data))
        self._entries = {
            entry.filename.replace("\\", "/").lower(): entry for entry in self._archive.infolist()
        }

    @property
    def main(self) -> str:
        return self.related("", "officeDocument")[0]

    def part(self, name: str) -> Element:
        *_, root = self.elements(name)
        return root

    def elements(self, name: str) -> Iterator[Element]:
        """Each element of a part as it ends, so that a long part need not be held whole."""
        entry = self._entries[name.lower()]
        if entry.file_size > _LARGEST_PART:
            raise MemoryError
        with self._archive.open(entry) as stream:
            for _, element in iterparse(stream):
                element.tag = element.tag.rpartition("}")[2]
                if any(key[0] == "{" for key in element.attrib):
                    element.attrib = {_local(key): value for key, value in element.items()}
                yield element

    def relations(self, name: str) -> dict[str, Relation]:
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        found = {}
        for one in self.part(listing) if listing.lower() in self._entries else ():
            target = one.get("Target", "")
            if one.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target)))[1:]
            found[one.get("Id", "")] = Relation(one.get("Type", "").rpartition("/")[2], target)
        return found

    def related(self, name: str, kind: str) -> list[str]:
        targets = [one.target for one in self.relations(name).values() if one.kind == kind]
        return [target for target in targets if target.lower() in self._entries]

    def related_part(self, name: str, kind: str) -> Element:
        """An empty element, if there is none."""
        return next(map(self.part, self.related(name, kind)), Element(kind))

    def read(self, name: str) -> bytes:
        return self._archive.read(self._entries[name.lower()])


def value(element: Element | None, path: str, default: str = "") -> str:
    found = None if element is None else element.find(path)
    return default if found is None else found.get("val", default)


def is_on(flag: str | None) -> bool:
    return flag in ("1", "true", "on")


def is_set(element: Element | None, path: str) -> bool:
    """Of a switch that is on by being there, unless its value says otherwise."""
    found = None if element is None else element.find(path)
    return found is not None and is_on(found.get("val", "1"))


def chosen(alternatives: Element) -> list[Element]:
    """An `AlternateContent` holds the same thing twice, for newer and for older programs."""
    return list(alternatives)[:1]


def _local(key: str) -> str:
    namespace, _, name = key.rpartition("}")
    return f"r:{name}" if namespace.endswith("relationships") else name
