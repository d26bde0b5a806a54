"""Runs the reader of a format. Each is imported only when it is needed."""

import csv
import io
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from gateway.decoding import unix_lines
from gateway.documents.files.blocks import Block, Code, markdown
from gateway.documents.files.formats import (
    Format,
    Unreadable,
    composed,
    format_of,
    plain,
    refuse_unread,
)
from gateway.documents.files.grids import text_grid

_DEEPEST_ATTACHMENT = 5


class _Reader(NamedTuple):
    module: str
    noun: str
    needs: str | None = None  # a module of the `documents` extra


_READERS: dict[Format, _Reader] = {
    "html": _Reader("html", "HTML"),
    "mail": _Reader("mail", "mail"),
    "pdf": _Reader("pdf.reader", "a PDF", "pypdfium2"),
    "docx": _Reader("office.docx", "a Word document"),
    "xlsx": _Reader("office.xlsx", "an Excel workbook"),
    "pptx": _Reader("office.pptx", "a PowerPoint presentation"),
}


def convert(data: bytes, kind: Format, warnings: list[str]) -> str:
    """Nothing bounds its time or memory: only `worker` should call it on a user's file."""
    if kind == "text":
        return plain(data)
    text = markdown(_blocks(data, kind, warnings, 0))
    # A PDF's font tables can give half a surrogate pair, or NUL for a glyph with no character.
    whole = text.encode("utf-16", errors="surrogatepass").decode("utf-16", errors="replace")
    return composed(unix_lines(whole).replace("\0", ""))


def _blocks(data: bytes, kind: Format, warnings: list[str], depth: int) -> list[Block]:
    reader = _READERS[kind]
    if reader.needs and find_spec(reader.needs) is None:
        raise Unreadable(f"reading {kind.upper()} needs `pip install 'g6-gateway[documents]'`")
    module = import_module(f"gateway.documents.files.{reader.module}")
    read: Callable[..., list[Block]] = getattr(module, f"read_{kind}")
    if kind == "mail":
        read = partial(read, read_attachment=partial(_attachment, warnings, depth + 1))
    try:
        return read(data, warnings)
    except RecursionError:
        raise Unreadable("its parts are nested too deeply") from None
    except (Unreadable, MemoryError):
        raise
    except Exception:  # a damaged file can raise nearly anything
        raise Unreadable(f"it is damaged, or not {reader.noun}") from None


def _attachment(warnings: list[str], depth: int, data: bytes, suffix: str) -> list[Block]:
    from markdown_it import MarkdownIt

    from gateway.documents.files.html import read_page
    from gateway.documents.files.mail import plain_text

    refuse_unread(data, kind := format_of(data, suffix))
    if depth > _DEEPEST_ATTACHMENT:
        raise Unreadable("it is nested too deeply")
    if kind != "text":
        return _blocks(data, kind, warnings, depth)
    text = plain(data)
    if suffix in (".csv", ".tsv"):
        return _table(text)
    if suffix in (".md", ".markdown"):
        return read_page(MarkdownIt("js-default", {"html": True}).render(text))[1]
    return plain_text(text) if suffix in ("", ".txt") else [Code(text)]


def _table(text: str) -> list[Block]:
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    return text_grid(csv.reader(io.StringIO(text), delimiter=delimiter))
