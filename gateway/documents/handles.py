"""Finds where a text gives a person's handle: "Ada Berg (@aberg)"."""

import re
from collections.abc import Iterator

from gateway.text.lexicon import GIVEN_NAMES, is_ordinary

_NAME = r"[^\W\d_a-z][\w-]{2,30}"
_WITH_HANDLE = re.compile(rf"\b({_NAME}) ({_NAME}) \((@[\w-]+)\)")
_UNBRACKETED = re.compile(rf"\A({_NAME} {_NAME}) (@[\w-]+)\Z")


def bracketed(line: str) -> str:
    """So that the cell "Ada Berg @aberg" is not taken for one long name."""
    return _UNBRACKETED.sub(r"\1 (\2)", line) if "@" in line else line


def definitions(sentence: str) -> Iterator[tuple[str, str]]:
    """Each handle, with the name that it shows. One that shows none may be a contact's."""
    for first, last, handle in _WITH_HANDLE.findall(sentence) if "(@" in sentence else ():
        is_a_person = first.lower() in GIVEN_NAMES or not is_ordinary(last)
        if is_a_person and any(part.lower() in handle.lower() for part in (first, last)):
            yield handle, f"{first} {last}"
