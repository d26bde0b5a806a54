"""What a job that makes a dataset match a folder has beside its texts."""

from collections.abc import Iterable, Mapping
from sqlite3 import Connection
from typing import NamedTuple

from gateway.clock import now_ms

OPERATION = "sync"  # of its job


class Need(NamedTuple):
    """A text that the caller has announced, and has yet to send."""

    sha256: str
    characters: int


def create(db: Connection, job_seq: int, manifest: bytes, needs: Mapping[str, Need]) -> None:
    """The gate's rules go by the job's size, which counts the texts that are still to come."""
    db.execute("INSERT INTO syncs (job_seq, manifest) VALUES (?, ?)", (job_seq, manifest))
    rows = ((job_seq, source, *need) for source, need in needs.items())
    db.executemany("INSERT INTO sync_needs VALUES (?, ?, ?, ?)", rows)
    size = sum(need.characters for need in needs.values())
    db.execute("UPDATE jobs SET characters = ? WHERE seq = ?", (size, job_seq))


def manifest(db: Connection, job_seq: int) -> bytes:
    return bytes(
        db.execute("SELECT manifest FROM syncs WHERE job_seq = ?", (job_seq,)).fetchone()[0]
    )


def needs(db: Connection, job_seq: int) -> dict[str, Need]:
    rows = db.execute(
        "SELECT source, sha256, characters FROM sync_needs WHERE job_seq = ?", (job_seq,)
    )
    return {source: Need(sha256, characters) for source, sha256, characters in rows}


def count_needs(db: Connection, job_seq: int) -> int:
    return int(
        db.execute("SELECT count(*) FROM sync_needs WHERE job_seq = ?", (job_seq,)).fetchone()[0]
    )


def drop_needs(db: Connection, job_seq: int, sources: Iterable[str]) -> None:
    rows = ((job_seq, source) for source in sources)
    db.executemany("DELETE FROM sync_needs WHERE job_seq = ? AND source = ?", rows)
    db.execute("UPDATE syncs SET idle_since = NULL WHERE job_seq = ?", (job_seq,))


def idle_ms(db: Connection, job_seq: int) -> int:
    """For how long the job has been idle. The first call after a text arrives starts the clock."""
    now = now_ms()
    db.execute(
        "UPDATE syncs SET idle_since = ? WHERE job_seq = ? AND idle_since IS NULL", (now, job_seq)
    )
    since = db.execute("SELECT idle_since FROM syncs WHERE job_seq = ?", (job_seq,)).fetchone()[0]
    return int(now - since)


def first_plan(db: Connection, job_seq: int, plan: bytes) -> bytes:
    """Records it, unless an earlier attempt has recorded its own, which is then given."""
    rows = db.execute(
        "UPDATE syncs SET plan = coalesce(plan, ?) WHERE job_seq = ? RETURNING plan",
        (plan, job_seq),
    ).fetchall()
    return bytes(rows[0][0])


def receipt(db: Connection, job_seq: int) -> bytes | None:
    row = db.execute("SELECT receipt FROM syncs WHERE job_seq = ?", (job_seq,)).fetchone()
    return row[0] if row else None


def record_receipt(db: Connection, job_seq: int, receipt: bytes) -> None:
    db.execute("UPDATE syncs SET receipt = ? WHERE job_seq = ?", (receipt, job_seq))


def clear_closed(db: Connection) -> None:
    closed = "(SELECT closed_at FROM jobs WHERE seq = job_seq) IS NOT NULL"
    db.execute(f"DELETE FROM sync_needs WHERE {closed}")
    db.execute(
        f"UPDATE syncs SET manifest = x'', plan = NULL WHERE length(manifest) > 0 AND {closed}"
    )


class Holding(NamedTuple):
    source: str
    item_id: str
    sha256: str
    job_seq: int


def holdings(db: Connection, dataset_id: str) -> list[Holding]:
    rows = db.execute(
        "SELECT source, item_id, sha256, job_seq FROM item_sources WHERE dataset_id = ?"
        " ORDER BY rowid",
        (dataset_id,),
    )
    return [Holding(*row) for row in rows]


def queued_hashes(db: Connection, job_seq: int) -> list[tuple[str, str]]:
    """The source and hash of each text that the job has yet to add."""
    rows = db.execute(
        "SELECT source, sha256 FROM job_texts WHERE job_seq = ? AND state = 'queued'", (job_seq,)
    )
    return [(source, sha256) for source, sha256 in rows]


def sent_by_command(db: Connection, dataset: str) -> list[tuple[str, str]]:
    """The source and hash of each text that `g6-gateway add` queued, known by its kind of key."""
    rows = db.execute(
        "SELECT source, sha256 FROM jobs JOIN job_texts ON job_seq = seq"
        " WHERE dataset = ? AND operation = 'jobs_create' AND idempotency_key GLOB ?"
        " ORDER BY seq",
        (dataset, "[0-9a-f]" * 32),
    )
    return [(source, sha256) for source, sha256 in rows]
