"""Converts uploaded files, a few at a time and each in a process of its own."""

import asyncio

from gateway.deadlines import while_wanted
from gateway.documents.files.converter import Converted, Converter, Limits, OverLimit
from gateway.documents.files.formats import Format, Unreadable, format_of, refuse_unread
from gateway.errors import Busy, TooLarge, UnreadableFile

AT_ONCE, MOST_WAITING = 2, 8


class Conversions:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._slots = asyncio.Semaphore(AT_ONCE)
        self._in_hand = 0

    async def convert(self, data: bytes, suffix: str) -> tuple[Format, Converted]:
        if self._in_hand >= AT_ONCE + MOST_WAITING:
            raise Busy("Too many files are waiting to be read. Nothing was stored.")
        self._in_hand += 1
        converter = Converter(self._limits)
        try:
            async with while_wanted(), self._slots:
                return await asyncio.to_thread(_convert, converter, data, suffix)
        except OverLimit as error:
            raise TooLarge(
                f"The file was not read because {error}. Split it; or, for time and memory, "
                "raise G6_FILE_TIMEOUT or G6_FILE_MEMORY_MB."
            ) from None
        except Unreadable as error:
            raise UnreadableFile(f"The file was not read because {error}.") from None
        finally:
            converter.abandon()
            self._in_hand -= 1


def _convert(converter: Converter, data: bytes, suffix: str) -> tuple[Format, Converted]:
    refuse_unread(data, kind := format_of(data, suffix))
    try:
        return kind, converter.convert(data, kind)
    finally:
        converter.close()
