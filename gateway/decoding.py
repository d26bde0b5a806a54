"""Turns a file's bytes into text, however an editor saved it."""

import codecs

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark is its prefix
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode_text(data: bytes) -> str:
    """The text with LF line ends. Raises `ValueError` if the bytes are not text."""
    encoding = _encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        try:
            text = data.decode(encoding or "cp1252")
        except UnicodeDecodeError:
            raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252") from None
    if "\0" in text:
        raise ValueError("it holds NUL bytes, so it is not text")
    # Files joined end to end carry a mark at the start of each; DOS tools end one with Ctrl-Z.
    return unix_lines(text).replace("\n\ufeff", "\n").lstrip("\ufeff").rstrip("\x1a")


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # UTF-16 with no mark: the high byte of every ASCII character is zero.
    even, odd = data[0:4096:2].count(0), data[1:4096:2].count(0)
    if len(data) % 2 == 0 and max(even, odd) > 10 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None
