"""Requests that the gate holds for a person's review."""

import json
from dataclasses import asdict, dataclass
from sqlite3 import Connection, Row

from gateway.clock import now_ms


@dataclass(frozen=True)
class Approval:
    id: str
    digest: str
    operation: str
    client: str | None
    datasets: list[str]
    characters: int
    target: str | None
    cause: str
    approved: bool
    held_at: int
    expires_at: int


def hold(db: Connection, approval: Approval) -> None:
    db.execute("DELETE FROM approvals WHERE expires_at <= ?", (now_ms(),))
    db.execute(
        "INSERT INTO approvals VALUES (:id, :digest, :operation, :client, :datasets, :characters,"
        " :target, :cause, :approved, :held_at, :expires_at)",
        asdict(approval) | {"datasets": json.dumps(approval.datasets)},
    )


def find(db: Connection, digest: str) -> Approval | None:
    row = db.execute(
        "SELECT * FROM approvals WHERE digest = ? AND expires_at > ?", (digest, now_ms())
    ).fetchone()
    return _approval(row) if row else None


def current(db: Connection) -> list[Approval]:
    rows = db.execute("SELECT * FROM approvals WHERE expires_at > ? ORDER BY held_at", (now_ms(),))
    return [_approval(row) for row in rows]


def approve(db: Connection, approval_id: str, seconds: float) -> Approval | None:
    now = now_ms()
    rows = db.execute(
        "UPDATE approvals SET approved = 1, expires_at = ? WHERE id = ? AND expires_at > ?"
        " RETURNING *",
        (now + int(seconds * 1000), approval_id, now),
    ).fetchall()
    return _approval(rows[0]) if rows else None


def spend(db: Connection, approval_id: str) -> None:
    db.execute("DELETE FROM approvals WHERE id = ?", (approval_id,))


def _approval(row: Row) -> Approval:
    decoded = {"datasets": json.loads(row["datasets"]), "approved": bool(row["approved"])}
    return Approval(**dict(row) | decoded)
