"""All output. Every string is made harmless here, so no caller has to remember to."""

import io
import json
import os
import re
import sys
import textwrap
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, NoReturn, TextIO

from gateway.cli.exits import Exit

if TYPE_CHECKING:
    from rich.console import Console

Span = str | tuple[str, str]  # text, or text and its style

# C0, DEL and C1; marks that reorder or break a line; lone surrogates; invisible tag characters.
_UNSAFE = re.compile(
    "[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
    "\U000e0000-\U000e007f]"
)
_WIDEST = 100


def safe(text: str) -> str:
    """One line that a terminal can only display: each control is spelt out, as in `\\x1b`."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def tolerate_any_encoding() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@cache
def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    class Quiet(Console):
        def on_broken_pipe(self) -> None:
            _reader_left(sys.stderr if stderr else sys.stdout)

    return Quiet(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(*spans: Span, stderr: bool = False) -> None:
    from rich.text import Text

    styled = ((safe(text), style) for text, style in map(_styled, spans))
    console(stderr=stderr).print(Text.assemble(*styled))


def note(text: str) -> None:
    """A remark for the person, kept out of what a pipe receives."""
    say((text, "dim"), stderr=True)


def warn(text: str) -> None:
    say(("warning: ", "yellow"), text, stderr=True)


def passage(text: str, *margin: Span, style: str = "", hanging: bool = False) -> None:
    """Text of many lines, each behind the margin so that none can pass for our own.

    A `hanging` margin is shown once, and is blank after that.
    """
    out, indent = console(), sum(len(_styled(span)[0]) for span in margin)
    wrapper = textwrap.TextWrapper(
        max(20, min(out.width, _WIDEST) - indent), break_on_hyphens=False, break_long_words=False
    )
    for line in re.split(r"\r?\n", text.strip()):
        line = safe(line.expandtabs(4))
        for part in (out.is_terminal and wrapper.wrap(line)) or [line]:
            say(*margin, (part, style))
            margin = (" " * indent,) if hanging else margin


def table(rows: Iterable[Sequence[Span]], header: Sequence[str] = ()) -> None:
    """Aligned columns. Nothing is cut or folded, so that an id can be copied."""
    from rich.cells import cell_len

    lines = [[(name, "bold") for name in header]] if header else []
    lines += [[(safe(text), style) for text, style in map(_styled, row)] for row in rows]
    widths = [max(cell_len(text) for text, _ in column) for column in zip(*lines, strict=True)]
    for line in lines:
        while len(line) > 1 and not line[-1][0]:
            line.pop()
        padded = (
            (text + " " * (width - cell_len(text) + 2), style)
            for (text, style), width in zip(line[:-1], widths, strict=False)
        )
        say(*padded, line[-1])


def print_json(document: object) -> None:
    # As ASCII, JSON holds no control character and suits every encoding.
    write(json.dumps(document, indent=2) + "\n")


def write(text: str) -> None:
    """Standard output exactly as given, in UTF-8. Only for text that is known to be harmless."""
    try:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
        sys.stdout.flush()
    except BrokenPipeError:
        _reader_left(sys.stdout)


def glyph(symbol: str, plain: str) -> str:
    return symbol if console().encoding.startswith("utf") else plain


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def when(milliseconds: int | None) -> str:
    if milliseconds is None:
        return "-"
    return f"{datetime.fromtimestamp(milliseconds / 1000):%Y-%m-%d %H:%M:%S}"


def _styled(span: Span) -> tuple[str, str]:
    return (span, "") if isinstance(span, str) else span


def _reader_left(stream: TextIO) -> NoReturn:
    # Python flushes once more as it exits, and would complain of the same pipe.
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    raise SystemExit(Exit.CLOSED_PIPE)
