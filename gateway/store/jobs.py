"""Jobs: accepted requests to add texts to one dataset."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from sqlite3 import Connection
from typing import Literal

from gateway.clock import now_ms

# Only a "job" is listed. A "wait" has a caller waiting on it; a "memory" is a conversation's.
JobKind = Literal["job", "wait", "memory"]


@dataclass(frozen=True)
class Job:
    id: str
    kind: JobKind
    operation: str
    dataset: str  # its key
    client: str | None
    node_set: str | None
    replaces: bool
    characters: int
    approved: bool
    audit_id: int | None
    runner: str  # the process that last asked the gate about it
    idempotency_key: str | None
    digest: str
    created_at: int
    seq: int = 0
    state: str = "queued"
    waiting: str | None = None
    hold: str | None = None  # the gate's code, if it is the gate that keeps it waiting
    hold_rule: int | None = None
    replaced: str = "[]"
    closed_at: int | None = None


def create(db: Connection, job: Job) -> Job:
    values = {name: value for name, value in asdict(job).items() if name != "seq"}
    row = db.execute(
        f"INSERT INTO jobs ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        " RETURNING *",
        tuple(values.values()),
    ).fetchall()[0]
    return Job(**row)


def get(db: Connection, job_id: str) -> Job | None:
    return next(_select(db, "id = ?", job_id), None)


def by_seq(db: Connection, seq: int) -> Job | None:
    return next(_select(db, "seq = ?", seq), None)


def by_key(db: Connection, client: str | None, key: str) -> Job | None:
    return next(
        _select(db, "coalesce(client, '') = ? AND idempotency_key = ?", client or "", key), None
    )


def listed(db: Connection) -> Iterator[Job]:
    return _select(db, "kind = 'job' ORDER BY seq DESC")


def next_seq(db: Connection) -> int:
    """Every job from this one on is yet to be made."""
    row = db.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = 'jobs'").fetchone()
    return int(row[0] or 0) + 1


def open_jobs(db: Connection, dataset: str) -> list[Job]:
    return list(_select(db, "dataset = ? AND closed_at IS NULL ORDER BY seq", dataset))


def waited_on(db: Connection) -> list[Job]:
    """The open jobs of synchronous adds."""
    return list(_select(db, "+kind = 'wait' AND closed_at IS NULL"))


def wait_ahead(db: Connection, job: Job) -> str | None:
    """Why an earlier job of the dataset is not moving. One that is held keeps no other back."""
    row = db.execute(
        "SELECT waiting FROM jobs WHERE dataset = ? AND seq < ? AND closed_at IS NULL"
        " AND waiting IS NOT NULL AND hold IS NULL ORDER BY seq",
        (job.dataset, job.seq),
    ).fetchone()
    return row[0] if row else None


def start(db: Connection, seq: int) -> None:
    db.execute(
        "UPDATE jobs SET state = 'running', waiting = NULL, hold = NULL"
        " WHERE seq = ? AND closed_at IS NULL",
        (seq,),
    )


def wait(
    db: Connection, seq: int, why: str, hold: str | None = None, rule: int | None = None
) -> None:
    db.execute(
        "UPDATE jobs SET waiting = ?, hold = ?, hold_rule = ? WHERE seq = ? AND closed_at IS NULL",
        (why, hold, rule, seq),
    )


def detach(db: Connection, seq: int) -> None:
    """A synchronous add's job goes on without its caller."""
    db.execute("UPDATE jobs SET kind = 'job' WHERE seq = ? AND kind = 'wait'", (seq,))


def release_key(db: Connection, seq: int) -> None:
    db.execute("UPDATE jobs SET idempotency_key = NULL WHERE seq = ?", (seq,))


def readmit(db: Connection, seq: int, runner: str, audit_id: int | None, approved: bool) -> None:
    db.execute(
        "UPDATE jobs SET runner = ?, audit_id = ?, approved = ? WHERE seq = ?",
        (runner, audit_id, approved, seq),
    )


def close(db: Connection, seq: int, state: str, replaced: str = "[]") -> bool:
    """False if it was closed already."""
    changed = db.execute(
        "UPDATE jobs SET state = ?, replaced = ?, waiting = NULL, hold = NULL, closed_at = ?"
        " WHERE seq = ? AND closed_at IS NULL",
        (state, replaced, now_ms(), seq),
    )
    return changed.rowcount > 0


def record_replaced(db: Connection, seq: int, replaced: str) -> None:
    db.execute("UPDATE jobs SET replaced = ? WHERE seq = ?", (replaced, seq))


def delete(db: Connection, seq: int) -> None:
    db.execute("DELETE FROM jobs WHERE seq = ?", (seq,))


def delete_unread(db: Connection, closed_before: int) -> None:
    """Drops finished adds whose callers never came for the answer."""
    db.execute(
        "DELETE FROM jobs WHERE kind = 'wait' AND closed_at < ? AND idempotency_key IS NULL",
        (closed_before,),
    )


def _select(db: Connection, where: str, *values: object) -> Iterator[Job]:
    return (Job(**row) for row in db.execute(f"SELECT * FROM jobs WHERE {where}", values))
