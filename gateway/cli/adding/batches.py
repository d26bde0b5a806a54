"""Splits texts into jobs that the gateway will take."""

from collections.abc import Iterable

from gateway.cli.adding.entry import Entry
from gateway.cli.remote import encode
from gateway.gate.credentials import credential_in

# The limits of `POST /v1/jobs`, restated because importing the operations would slow the command.
MAX_TEXTS = 10_000
MAX_BYTES = 10 * 1024 * 1024 - 8192  # the rest of the request needs a little
TOO_LARGE = "its text is over the 10 MB that one request takes; split it"

Batch = list[Entry]


def as_sent(entry: Entry) -> dict[str, str | None]:
    return {"text": entry.text, "source": entry.source}


def refuse_too_large(entries: Iterable[Entry]) -> None:
    for entry in entries:
        if _size(entry) > MAX_BYTES:
            entry.end("unreadable", TOO_LARGE)


def split(entries: Iterable[Entry]) -> list[Batch]:
    """The same files always split the same way, since an approval fits one exact request.

    A text that looks like a credential goes alone. The gate still decides; this only keeps its
    hold from catching the other files.
    """
    batches: list[Batch] = []
    alone: list[Batch] = []
    room = 0
    for entry in entries:
        size = _size(entry)
        if credential_in(entry.text, None):
            alone.append([entry])
        else:
            if size > room or len(batches[-1]) == MAX_TEXTS:
                batches.append([])
                room = MAX_BYTES
            batches[-1].append(entry)
            room -= size
    return batches + alone


def halves(batch: Batch) -> list[Batch]:
    return [batch[: len(batch) // 2], batch[len(batch) // 2 :]]


def _size(entry: Entry) -> int:
    return len(encode(as_sent(entry))) + 1
