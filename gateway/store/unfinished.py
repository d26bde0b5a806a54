"""Texts that may have reached Cognee and are not known to be built."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from sqlite3 import Connection


@dataclass(frozen=True)
class Unfinished:
    dataset: str
    sha256: str
    source: str
    created: bool  # the item was not there before, so it is ours to take back
    job_seq: int
    client: str | None
    discard: bool = False  # it failed or was cancelled: take it back rather than build it
    expected_until: int = 0  # its upload got no reply, and may land until then
    absent: bool = False  # it has not landed so far


def record(db: Connection, texts: Iterable[Unfinished]) -> None:
    db.executemany(f"REPLACE INTO unfinished VALUES (?{', ?' * 8})", map(astuple, texts))


def of(db: Connection, dataset: str) -> list[Unfinished]:
    rows = db.execute("SELECT * FROM unfinished WHERE dataset = ?", (dataset,))
    return [Unfinished(*row) for row in rows]


def abandoned(db: Connection, dataset: str) -> list[Unfinished]:
    """Those that no queued text will send again."""
    rows = db.execute(
        "SELECT * FROM unfinished WHERE dataset = :dataset AND sha256 NOT IN ("
        " SELECT u.sha256 FROM unfinished u JOIN job_texts t USING (job_seq, sha256)"
        " WHERE u.dataset = :dataset AND t.state = 'queued')",
        {"dataset": dataset},
    )
    return [Unfinished(*row) for row in rows]


def discard(db: Connection, job_seq: int, sha256: str) -> None:
    db.execute(
        "UPDATE unfinished SET discard = 1 WHERE job_seq = ? AND sha256 = ?", (job_seq, sha256)
    )


def stop_expecting(db: Connection, dataset: str, hashes: Iterable[str]) -> None:
    db.executemany(
        "UPDATE unfinished SET expected_until = 0 WHERE dataset = ? AND sha256 = ?",
        ((dataset, sha256) for sha256 in hashes),
    )


def mark_absent(db: Connection, dataset: str, hashes: Iterable[str], absent: bool) -> None:
    db.executemany(
        "UPDATE unfinished SET absent = ? WHERE dataset = ? AND sha256 = ?",
        ((absent, dataset, sha256) for sha256 in hashes),
    )


def clear(db: Connection, dataset: str, hashes: Iterable[str]) -> None:
    db.executemany(
        "DELETE FROM unfinished WHERE dataset = ? AND sha256 = ?",
        ((dataset, sha256) for sha256 in hashes),
    )


def datasets_in_work(db: Connection) -> set[str]:
    """Datasets with an open job, an unfinished build, or an upload that may still land."""
    rows = db.execute(
        "SELECT dataset FROM unfinished UNION SELECT dataset FROM jobs WHERE closed_at IS NULL"
    )
    return {row[0] for row in rows}


def in_work(db: Connection, dataset: str) -> bool:
    """Whether it has an open job or an unfinished build."""
    row = db.execute(
        "SELECT EXISTS (SELECT 1 FROM unfinished WHERE dataset = :dataset AND NOT absent)"
        " OR EXISTS (SELECT 1 FROM jobs WHERE dataset = :dataset AND closed_at IS NULL)",
        {"dataset": dataset},
    ).fetchone()
    return bool(row[0])
