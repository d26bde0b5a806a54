"""What a text's source says of it, and which document a link's target is.

A document and a link to it meet in a key made of the end of its path.
"""

import posixpath
import re
from urllib.parse import unquote, urlsplit

from gateway.text.names import name_key

PATH = "path:"

_PAGE = re.compile(r"\.(?:md|markdown|mdx|mdown|txt|rst|adoc|html?|pdf|docx)\Z", re.IGNORECASE)
_OF_ITS_FOLDER = ("readme", "index", "_index")
_DEEPEST = 6


class Location:
    def __init__(self, source: str | None) -> None:
        self.path = (source or "").replace("\\", "/")
        self.folder, self.file_name = posixpath.split(self.path)
        self.suffix = posixpath.splitext(self.file_name)[1].lower()
        self.stem = posixpath.splitext(self.file_name)[0] if self.suffix else ""

    @property
    def is_about_its_folder(self) -> bool:
        return (self.stem or self.file_name).lower() in _OF_ITS_FOLDER

    @property
    def name(self) -> str:
        """What the path calls the text's subject. A source such as `chat 12` calls it nothing."""
        if self.is_about_its_folder:
            return posixpath.basename(self.folder)
        return self.stem if _PAGE.search(self.file_name) else ""

    @property
    def keys(self) -> list[str]:
        """By which other documents may link to this one."""
        return _endings(self.path) if self.suffix or self.is_about_its_folder else []

    def keys_of_link(self, target: str) -> tuple[str, ...]:
        """The likeliest first; none if it leads to no document, or to a part of this one."""
        try:
            address = urlsplit(target)
        except ValueError:
            return ()
        path = unquote(address.path)
        if not path or address.scheme not in ("", "http", "https"):
            return ()
        if address.netloc:
            # The same file, as a repository's web pages show it.
            return tuple(_endings(path)[:-1]) if _PAGE.search(path) else ()
        root = self.path.partition("/")[0] if self.folder else ""
        base = root if path.startswith("/") else self.folder
        whole = _endings(posixpath.normpath(posixpath.join(base, path.lstrip("/"))))
        # A path from the site's root, whose folder may have been added under another name.
        return (*whole[:1], *(_endings(path)[:1] if path.startswith("/") else ()))


def wiki_keys(page: str) -> list[str]:
    """The page's whole path, and then its name: a vault may be named before it."""
    endings = _endings(page)
    return list(dict.fromkeys(endings[:1] + endings[-1:]))


def _endings(path: str) -> list[str]:
    """Of `a/b/c.md`, the keys of `a/b/c`, `b/c` and `c`."""
    parts = [part for part in _PAGE.sub("", path).split("/") if part.strip(".")]
    if parts and parts[-1].lower() in _OF_ITS_FOLDER:
        parts.pop()
    keys = [name_key(part) for part in parts[-_DEEPEST:]]
    return [PATH + "/".join(keys[start:]) for start in range(len(keys))]
