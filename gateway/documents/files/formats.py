"""Tells a file's format, by its content first and its name second; and reads plain text."""

import re
import unicodedata
from typing import Literal

from gateway.decoding import decode_text

Format = Literal["text", "html", "pdf", "docx", "xlsx", "pptx", "mail"]

_SUFFIXES: dict[str, Format] = {
    ".pdf": "pdf",
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".eml", ".emlx", ".mbox", ".mht", ".mhtml"), "mail"),
    **dict.fromkeys((".docx", ".docm"), "docx"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx"),
    **dict.fromkeys((".pptx", ".pptm", ".ppsx"), "pptx"),
}
_MAIN_PARTS: dict[bytes, Format] = {
    b"word/document": "docx",
    b"ppt/presentation": "pptx",
    b"xl/workbook": "xlsx",
}
_HTML_START = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype\s+html|html)\b", re.I | re.DOTALL
)
_MAIL_START = re.compile(r"(?:From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
_MIME = re.compile(
    r"^(?:mime-version: *1\.0|content-transfer-encoding:|content-type: *multipart/)",
    re.I | re.MULTILINE,
)
# A name that ends otherwise is only a label, as `https://example.com/report` is.
_TEXT_SUFFIX = re.compile(r"\.(?!(?:com|org|net|io|php|aspx?|jsp|doc|xls)\Z)[a-z]{1,8}\Z")
_UNREAD = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office or Outlook file; "
    "save it as DOCX, XLSX, PPTX or EML, with no password",
    rb"\{\\rtf": "RTF; save it as DOCX or as text",
    rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis": "OpenDocument; "
    "save it as DOCX, XLSX or PPTX",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP": "a picture; "
    "a scan needs OCR first",
}
_PDF_START = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1024}%PDF-")
_ZIP = b"PK\x03\x04"
_CONTROL = re.compile("[\x01-\x07\x0e-\x1a\x1c-\x1f]")


class Unreadable(ValueError):
    """Its message completes "The file was skipped because …"."""


def format_of(data: bytes, suffix: str = "") -> Format:
    suffix = suffix.lower() if data else ""
    if _PDF_START.match(data):
        return "pdf"
    if data.startswith(_ZIP):
        # The archive's own listing comes last, after any file that is embedded in it.
        last = max(_MAIN_PARTS, key=data.rfind)
        if last in data:
            return _MAIN_PARTS[last]
    if suffix in _SUFFIXES:
        return _SUFFIXES[suffix]
    head = data[:65536].decode("ascii", errors="ignore").replace("\0", "")
    headers = _MAIL_START.match(head)
    if headers and _MIME.search(headers[0]) and suffix not in (".md", ".yaml", ".yml"):
        return "mail"
    return "html" if not _TEXT_SUFFIX.match(suffix) and _HTML_START.match(head[:1024]) else "text"


def refuse_unread(data: bytes, kind: Format) -> None:
    """Raises `Unreadable` for a well-known format that has no reader."""
    for start, what in _UNREAD.items():
        if re.match(start, data, re.DOTALL):
            raise Unreadable(f"it is {what}")
    if kind == "text" and data.startswith((_ZIP, b"\x1f\x8b")):
        raise Unreadable("it is an archive; unpack it first")


def decoded(data: bytes, declared: str | None = None) -> str:
    try:
        return decode_text(data, declared)
    except ValueError as error:
        raise Unreadable(str(error)) from None


def plain(data: bytes) -> str:
    text = decoded(data)
    if len(_CONTROL.findall(text, 0, 4096)) > max(2, min(len(text), 4096) // 50):
        raise Unreadable("it is full of control bytes, so it is not text")
    return composed(text)


def composed(text: str) -> str:
    # Neither difference can be seen, but each would make one name into two entities.
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")
