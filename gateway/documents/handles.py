"""Finds where a text gives a person's handle: "Ada Berg (@aberg)"."""

import re
from collections.abc import Iterator

from gateway.text.names import name_key

_NAME = r"[^\W\d_a-z][\w-]{2,30}"
_WITH_HANDLE = re.compile(rf"\b({_NAME}) ({_NAME}) \((@[\w-]+)\)")
_UNBRACKETED = re.compile(rf"\A({_NAME} {_NAME}) (@[\w-]+)\Z")


def bracketed(line: str) -> str:
    """So that the cell "Ada Berg @aberg" is not taken for one long name."""
    return _UNBRACKETED.sub(r"\1 (\2)", line) if "@" in line else line


def definitions(sentence: str) -> Iterator[tuple[str, str]]:
    """Each handle that is made of the name before it. Any other may be a contact's."""
    for first, last, handle in _WITH_HANDLE.findall(sentence) if "(@" in sentence else ():
        given, family = name_key(first), name_key(last)
        if name_key(handle) in (given[:1] + family, given + family[:1]):
            yield handle, f"{first} {last}"
