"""Picks the reader for a file, by its content first and its name second."""

import re
import unicodedata
from importlib.util import find_spec
from typing import BinaryIO

from gateway.decoding import decode_text, unix_lines
from gateway.documents.files.html import html_text

MAX_BYTES = 200 * 1024 * 1024

_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_HTML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html)\b", re.IGNORECASE)
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CONTROL = re.compile("[\x01-\x07\x0e-\x1a\x1c-\x1f]")


def read_document(stream: BinaryIO, suffix: str = "") -> str:
    """Raises `ValueError`, whose message completes "The file was skipped because …"."""
    text = _text(stream.read(MAX_BYTES + 1), suffix.lower())
    # Neither difference can be seen, but each would make one name into two entities.
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _text(data: bytes, suffix: str) -> str:
    if len(data) > MAX_BYTES:
        raise ValueError(f"it is over {MAX_BYTES >> 20} MB")
    if not data:
        return ""
    if data.startswith(_OLD_OFFICE):
        raise ValueError("it is an old or password-protected Office file; save it as plain DOCX")
    if data.startswith(b"%PDF-") or suffix == ".pdf":
        _require("pypdf", "PDF")
        from gateway.documents.files.pdf import pdf_text

        return _tidy(pdf_text(data))
    if suffix == ".docx" or (data.startswith(_ZIP) and b"word/document" in data):
        _require("docx", "DOCX")
        from gateway.documents.files.docx import docx_text

        return _tidy(docx_text(data))
    if data.startswith(b"{\\rtf"):
        raise ValueError("it is RTF; save it as DOCX or as text")
    head = data[:1024].decode("ascii", errors="ignore").replace("\0", "")
    if suffix in _HTML_SUFFIXES or (not suffix and _HTML_START.match(head)):
        return _tidy(html_text(data))
    text = decode_text(data)
    if len(_CONTROL.findall(text, 0, 4096)) > max(2, min(len(text), 4096) // 50):
        raise ValueError("it is full of control bytes, so it is not text")
    return text


def _require(module: str, kind: str) -> None:
    if find_spec(module) is None:
        raise ValueError(f"reading {kind} needs `pip install 'g6-gateway[documents]'`")


def _tidy(text: str) -> str:
    # A PDF's font tables can give half a surrogate pair, or NUL for a glyph with no character.
    whole = text.encode("utf-16", errors="surrogatepass").decode("utf-16", errors="replace")
    return unix_lines(whole).replace("\0", "").replace("\xad", "").strip()
