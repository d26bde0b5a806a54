"""Turns a file's bytes into text, however an editor saved it."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark is its prefix
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_BEYOND_ASCII = bytes(range(0x80, 0x100))
_NOT_TEXT = "it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"


def decode_text(data: bytes, declared: str | None = None) -> str:
    """The text with LF line ends. Raises `ValueError` if the bytes are not text.

    `declared` is the encoding that the file says it has. Editors convert a file and leave that
    line alone, so it counts only when the bytes are not plainly Unicode.
    """
    try:
        text = _decode(data, declared)
    except UnicodeError:
        raise ValueError(_NOT_TEXT) from None
    if "\0" in text:
        raise ValueError("it holds NUL bytes, so it is not text")
    # Files joined end to end carry a mark at the start of each; DOS tools end one with Ctrl-Z.
    return unix_lines(text).replace("\n\ufeff", "\n").lstrip("\ufeff").rstrip("\x1a")


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes, declared: str | None) -> str:
    if wide := _wide_encoding(data):
        return data.decode(wide)
    if declared and declared.startswith("iso2022") and data.isascii():
        return data.decode(declared)
    marked = data.startswith(codecs.BOM_UTF8)
    text = data.decode("utf-8-sig", errors="surrogateescape")
    strays = len(_STRAY_BYTE.findall(text))
    if not strays:
        return text
    if declared and not marked:
        return data.decode(declared)
    # UTF-8 with a line pasted in from Windows: as Windows-1252, every other accent would be wrong.
    sound = len(text) - len(text.encode("ascii", errors="ignore")) - strays
    if marked or sound >= strays:
        return _STRAY_BYTE.sub(lambda stray: bytes([ord(stray[0]) & 0xFF]).decode("cp1252"), text)
    # Western text is mostly ASCII. This is Cyrillic, Greek or East Asian, in an unnamed encoding.
    high = len(data) - len(data.translate(None, _BEYOND_ASCII))
    if high >= 16 and high > 0.4 * len(data):
        raise ValueError(_NOT_TEXT)
    return data.decode("cp1252")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # UTF-16 with no mark: the high byte of every ASCII character, if only the spaces, is zero.
    head = data[:4096]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if len(data) % 2 == 0 and max(even, odd) > max(10 * min(even, odd), len(head) // 40, 1):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None
