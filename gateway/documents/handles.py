"""Finds where a text gives a person's handle: "Ada Berg (@aberg)"."""

import re
from collections.abc import Iterator

from gateway.text.lexicon import is_ordinary
from gateway.text.names import name_key

_NAME = r"[^\W\d_a-z][\w-]{2,30}"
_WITH_HANDLE = re.compile(rf"\b({_NAME}(?: {_NAME}){{1,3}}) \((@[\w-]+)\)")
_UNBRACKETED = re.compile(rf"\A({_NAME} {_NAME}) (@[\w-]+)\Z")


def bracketed(line: str) -> str:
    """So that the cell "Ada Berg @aberg" is not taken for one long name."""
    return _UNBRACKETED.sub(r"\1 (\2)", line) if "@" in line else line


def definitions(sentence: str) -> Iterator[tuple[str, str]]:
    """Each handle that is the initial and surname before it. Any other may be somebody else's."""
    for name, handle in _WITH_HANDLE.findall(sentence) if "(@" in sentence else ():
        key = name_key(handle)  # which has no "@", so it must not be a word as well
        if key == name_key(name[0] + name.rpartition(" ")[2]) and not is_ordinary(key):
            yield handle, name
