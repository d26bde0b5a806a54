"""Reads a CODEOWNERS file: who owns each path."""

import posixpath
import re
from collections import Counter

from gateway.documents.builder import LINE, Builder, Scope
from gateway.documents.sources import Location
from gateway.text.extractor import Claim, Confidence, Name, named
from gateway.text.names import may_be_name, name_key

_PATTERN = re.compile(r"(?:\\ |\S)+")
_OWNER = re.compile(r"(?<!\S)[\w.+-]*@[\w./-]+")
# Where forges look for the file, besides a repository's root.
_FOLDERS = (".github", ".gitlab", ".gitea")


def read_codeowners(builder: Builder, location: Location) -> None:
    folder, last = posixpath.split(location.folder)
    root = folder if folder and last in (*_FOLDERS, "docs") else location.folder
    scope = Scope(section=(location.file_name,))
    lines = list(LINE.finditer(builder.text.replace("\ufeff", " ")))
    last_for = {line[0].split()[0]: line for line in lines}  # a later line overrules an earlier
    names = Counter(map(_last_part, last_for))
    for line in lines:
        span = builder.add_verbatim("record", scope, *line.span())
        rule = line[0].partition(" #")[0]
        pattern = _PATTERN.match(rule)
        if span is None or span.cut or pattern is None or rule.startswith(("#", "[", "^[")):
            continue
        if last_for[line[0].split()[0]] is not line:
            continue
        owned = _owned(pattern[0].replace("\\ ", " "), root, names[_last_part(pattern[0])] == 1)
        for handle in _OWNER.findall(rule, pattern.end()):
            owner = named(handle, type="concept" if "/" in handle else "person")
            builder.add_alias(name_key(handle.rpartition("/")[2]), owner)
            builder.add_names([owner, owned])
            builder.add_claim(Claim(owner, "owns", owned), span.start, span.end)


def _last_part(pattern: str) -> str:
    return posixpath.basename(pattern.rstrip("/*"))


def _owned(pattern: str, root: str, is_unique: bool) -> Name:
    """A folder goes by the name of the README in it, or by its own if no other has that."""
    path = pattern.strip("/").removesuffix("*").removesuffix("*").rstrip("/")
    keys = Location(posixpath.join(root, path, "README.md")).keys[:1] if "*" not in path else []
    label = posixpath.basename(path or root)
    label = label if is_unique and "*" not in path else path or label
    confidence = Confidence.NAME if may_be_name(label) else Confidence.NONE
    return named(label or pattern, confidence, refs=tuple(keys))
