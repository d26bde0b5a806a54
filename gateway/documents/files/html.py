"""HTML as its visible text, with a blank line between blocks."""

import codecs
import re
from html.parser import HTMLParser

from gateway.decoding import decode_text

_CHARSET = re.compile(
    rb"""<(?:meta\s[^>]{0,300}?charset|\?xml\s[^>]{0,100}?encoding)\s*=\s*["']?\s*([\w.:-]+)""",
    re.IGNORECASE,
)
# Browsers read these labels as their supersets, and pages rely on it.
_AS_BROWSERS_DO = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_UNSEEN = {"script", "style", "template", "noscript", "svg", "iframe", "xml"}
_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|caption|d[dlt]|details|div|fieldset|figcaption|figure"
    "|footer|form|h[1-6r]|header|legend|li|main|nav|[ou]l|option|p|pre|section|summary|table|title"
    "|tr"
)


def html_text(data: bytes) -> str:
    parser = _TextParser()
    try:
        parser.feed(decode_text(data, _charset(data)))
        parser.close()
    except AssertionError:  # how html.parser objects to a malformed `<![`
        raise ValueError("its HTML does not parse") from None
    blocks = parser.blocks
    # A page's title is usually repeated as its heading.
    return "\n\n".join(blocks[1:] if blocks[:1] == blocks[1:2] else blocks)


def _charset(data: bytes) -> str | None:
    match = _CHARSET.search(re.sub(rb"(?s)<!--.*?-->", b"", data[:8192]))
    if match is None:
        return None
    try:
        label = match[1].decode().lower().removeprefix("x-").replace("windows-874", "cp874")
        name = codecs.lookup(label).name
        "<".encode(name)  # Python also has codecs that are not for text
    except (LookupError, UnicodeError):
        return None
    return None if name.startswith("utf") else _AS_BROWSERS_DO.get(name, name)


class _TextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[str] = []
        self._parts: list[str] = []
        self._unseen: list[str] = []
        self._in_pre = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSEEN:
            self._unseen.append(tag)
        elif self._unseen:
            return
        elif tag == "br":
            self._parts.append("\n")
        elif tag in ("td", "th") and any(part.strip() for part in reversed(self._parts)):
            self._parts.append(" | ")
        elif _BLOCKS.fullmatch(tag):
            self._end_block()
            self._in_pre |= tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        if tag in self._unseen:
            while self._unseen.pop() != tag:
                pass
        elif not self._unseen and _BLOCKS.fullmatch(tag):
            self._end_block()
            self._in_pre &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._parts.append(data if self._in_pre else re.sub(r"\s+", " ", data))

    def close(self) -> None:
        super().close()
        self._end_block()

    def _end_block(self) -> None:
        text, self._parts = "".join(self._parts), []
        if not self._in_pre:
            text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
        if text.strip():
            self.blocks.append(text.strip("\n"))
