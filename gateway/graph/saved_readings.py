"""A reading as it is saved: of no use without its text, and only to the rules that made it.

A reading holds its text's words, and SQLite can leave copies of a deleted row in its file. So the
bytes are masked with a stream drawn from the text itself. Once the text is gone, in Cognee or
here, nothing can turn them back into words.
"""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec

import gateway.documents
import gateway.text
from gateway.documents.formats import read_text
from gateway.documents.reading import Reading
from gateway.text.extractor import Name

_CHECK = 16
_LIBRARIES = ("lemminflect", "markdown-it-py", "pyyaml")
_DECODER = msgspec.msgpack.Decoder(Reading)


class Interner:
    """Most names and wordings recur from text to text, and one copy of each will do."""

    def __init__(self) -> None:
        self._names: dict[Name, Name] = {}
        self._words: dict[str, str] = {}

    def intern(self, reading: Reading) -> Reading:
        name, word = self._names.setdefault, self._words.setdefault
        reading.names = list(map(name, reading.names, reading.names))
        for statement in reading.statements:
            statement.wording = word(statement.wording, statement.wording)
            statement.relation = word(statement.relation, statement.relation)
        return reading


def reading_of(
    text: str, source: str | None, saved: bytes | None, speaker: str | None = None
) -> tuple[Reading, bytes | None]:
    """If `saved` does not fit, the text is read, and what to save in its place comes too."""
    if saved is not None:
        opened = _masked(saved, text, source)
        if opened[:_CHECK] == bytes(_CHECK):
            try:
                return _DECODER.decode(opened[_CHECK:]), None
            except msgspec.DecodeError:
                pass  # damaged, and made again like any other that does not fit
    reading = read_text(text, source, speaker)
    return reading, sealed(reading, text, source)


def sealed(reading: Reading, text: str, source: str | None) -> bytes:
    return _masked(bytes(_CHECK) + msgspec.msgpack.encode(reading), text, source)


def _masked(data: bytes, text: str, source: str | None) -> bytes:
    return masked(data, _rules(), f"{source or ''}\0{text}")


def masked(data: bytes, salt: bytes, text: str) -> bytes:
    """Masking it again with the same salt and text gives the data back."""
    stream = hashlib.shake_256(salt + text.encode(errors="surrogatepass")).digest(len(data))
    import numpy  # here, so that start-up does not wait for it

    return bytes(numpy.frombuffer(data, "u1") ^ numpy.frombuffer(stream, "u1"))


@cache
def _rules() -> bytes:
    """Differs whenever the code that reads a text does, so that no stale reading is ever used."""
    digest = hashlib.sha256(" ".join(map(version, _LIBRARIES)).encode())
    for package in (gateway.documents, gateway.text):
        for path in sorted(Path(package.__path__[0]).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.digest()
