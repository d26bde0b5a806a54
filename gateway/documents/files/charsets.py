"""The encoding that a page or a mail says it has."""

import codecs
import re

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


def html_charset(data: bytes) -> str | None:
    match = _CHARSET.search(re.sub(rb"(?s)<!--.*?-->", b"", data[:8192]))
    return codec_of(match[1].decode()) if match else None


def codec_of(label: str) -> str | None:
    """None for a label that is unknown, or for Unicode, which the bytes themselves show."""
    label = label.lower().removeprefix("x-").removesuffix("-i").replace("windows-874", "cp874")
    try:
        name = codecs.lookup(label).name
        "<".encode(name)  # Python also has codecs that are not for text
    except (LookupError, ValueError):
        return None
    return None if name.startswith("utf") else _AS_BROWSERS_DO.get(name, name)
