"""A job's texts. The text itself is kept only until its outcome is known."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import NamedTuple

from gateway.clock import now_ms
from gateway.store import unfinished


@dataclass(frozen=True)
class Queued:
    job_seq: int
    position: int
    sha256: str
    source: str
    attempts: int
    text: str = field(repr=False)


@dataclass(frozen=True)
class Recorded:
    position: int
    sha256: str
    source: str
    state: str
    outcome: str | None


class Backlog(NamedTuple):
    texts: int
    characters: int
    sent_at: int | None  # when the send of some of them began, if one is under way


def enqueue(db: Connection, texts: Iterable[Queued]) -> None:
    page = db.execute("PRAGMA page_size").fetchone()[0]
    for text in texts:
        key = (text.job_seq, text.position)
        db.execute(
            "INSERT INTO job_texts (job_seq, position, sha256, source, characters)"
            " VALUES (?, ?, ?, ?, ?)",
            (*key, text.sha256, text.source, len(text.text)),
        )
        db.execute("INSERT INTO job_bodies VALUES (?, ?, zeroblob(?), ?)", (*key, page, text.text))


def depth(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM job_bodies").fetchone()[0])


def backlog(db: Connection, dataset: str, last_job: int) -> Backlog:
    """What a dataset has queued up to that job. A job that the gate holds keeps no other back."""
    row = db.execute(
        "SELECT count(*), coalesce(sum(t.characters), 0), max(sent_at)"
        " FROM jobs JOIN job_texts t ON t.job_seq = seq AND t.state = 'queued'"
        " WHERE dataset = ? AND seq <= ? AND closed_at IS NULL AND hold IS NULL",
        (dataset, last_job),
    ).fetchone()
    return Backlog(*row)


def longest(db: Connection, dataset: str) -> int | None:
    """The length of the dataset's longest queued text, if it has any."""
    row = db.execute(
        "SELECT max(t.characters) FROM jobs JOIN job_texts t ON t.job_seq = seq"
        " WHERE dataset = ? AND closed_at IS NULL AND t.state = 'queued'",
        (dataset,),
    ).fetchone()
    return None if row[0] is None else int(row[0])


def count_of_source(db: Connection, dataset: str, source: str) -> int:
    row = db.execute(
        "SELECT count(*) FROM jobs JOIN job_texts t ON t.job_seq = seq"
        " WHERE dataset = ? AND closed_at IS NULL AND t.state = 'queued' AND source = ?",
        (dataset, source),
    ).fetchone()
    return int(row[0])


def queued(db: Connection, job_seq: int, limit: int = -1) -> Iterator[Queued]:
    rows = db.execute(
        "SELECT job_seq, position, sha256, source, attempts, text"
        " FROM job_bodies JOIN job_texts USING (job_seq, position)"
        " WHERE job_seq = ? ORDER BY position LIMIT ?",
        (job_seq, limit),
    )
    return (Queued(*row) for row in rows)


def has_queued(db: Connection, job_seq: int) -> bool:
    return (
        db.execute("SELECT 1 FROM job_bodies WHERE job_seq = ?", (job_seq,)).fetchone() is not None
    )


def is_queued(db: Connection, text: Queued) -> bool:
    row = db.execute(
        "SELECT 1 FROM job_bodies WHERE job_seq = ? AND position = ?", (text.job_seq, text.position)
    ).fetchone()
    return row is not None


def count_attempt(db: Connection, text: Queued) -> bool:
    """False if the text has been cancelled meanwhile."""
    changed = db.execute(
        "UPDATE job_texts SET attempts = attempts + 1, sent_at = ?"
        " WHERE job_seq = ? AND position = ? AND state = 'queued'",
        (now_ms(), text.job_seq, text.position),
    )
    return changed.rowcount > 0


def end_attempt(db: Connection, text: Queued) -> None:
    db.execute(
        "UPDATE job_texts SET sent_at = NULL WHERE job_seq = ? AND position = ?",
        (text.job_seq, text.position),
    )


def postpone(db: Connection, text: Queued, outcome: str, *, counts: bool) -> None:
    """It stays queued. An attempt that does not count still marks the text as sent."""
    db.execute(
        "UPDATE job_texts SET outcome = ?, attempts = iif(?, attempts, min(attempts, ?))"
        " WHERE job_seq = ? AND position = ? AND state = 'queued'",
        (outcome, counts, max(text.attempts, 1), text.job_seq, text.position),
    )


def setback(db: Connection, job_seq: int) -> str | None:
    """The outcome of a failed send, if the job has a text that is still queued after one."""
    row = db.execute(
        "SELECT outcome FROM job_texts WHERE job_seq = ? AND state = 'queued'"
        " AND outcome IS NOT NULL LIMIT 1",
        (job_seq,),
    ).fetchone()
    return row[0] if row else None


def settle(db: Connection, text: Queued, state: str, outcome: str | None) -> bool:
    """Records the outcome and erases the text. False if it was settled already."""
    key = (text.job_seq, text.position)
    db.execute("DELETE FROM job_bodies WHERE job_seq = ? AND position = ?", key)
    changed = db.execute(
        "UPDATE job_texts SET state = ?, outcome = ?"
        " WHERE job_seq = ? AND position = ? AND state = 'queued'",
        (state, outcome, *key),
    )
    return changed.rowcount > 0


def cancel(db: Connection, texts: Iterable[Queued]) -> int:
    """Whatever of them has reached Cognee is marked to be taken back."""
    cancelled = [text for text in list(texts) if settle(db, text, "cancelled", None)]
    for text in cancelled:
        if text.attempts:
            unfinished.discard(db, text.job_seq, text.sha256)
    return len(cancelled)


def recorded(db: Connection, job_seq: int, limit: int = -1, offset: int = 0) -> list[Recorded]:
    rows = db.execute(
        "SELECT position, sha256, source, state, outcome FROM job_texts"
        " WHERE job_seq = ? AND position >= ? ORDER BY position LIMIT ?",
        (job_seq, offset, limit),
    )
    return [Recorded(*row) for row in rows]


def counts(db: Connection, job_seq: int) -> dict[str, int]:
    rows = db.execute(
        "SELECT state, count(*) FROM job_texts WHERE job_seq = ? GROUP BY state", (job_seq,)
    )
    return dict(map(tuple, rows))


def give_up(db: Connection, text: Queued, outcome: str) -> None:
    """Fails a text for good, and marks whatever of it has reached Cognee to be taken back."""
    if settle(db, text, "failed", outcome):
        unfinished.discard(db, text.job_seq, text.sha256)
