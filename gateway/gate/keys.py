"""Client keys, and what each may touch."""

import hashlib
import json
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection, IntegrityError, Row

from gateway.clock import now_ms
from gateway.errors import Forbidden, SetupError, Unauthorized
from gateway.gate.policy import matches_any


@dataclass(frozen=True)
class Client:
    """A key that lists any dataset or user pattern may touch only what it lists."""

    name: str | None = None
    read_only: bool = False
    datasets: tuple[str, ...] = ()
    users: tuple[str, ...] = ()
    created_at: int | None = None
    revoked_at: int | None = None

    @property
    def scoped(self) -> bool:
        return bool(self.datasets or self.users)

    def may_use_dataset(self, name: str) -> bool:
        return not self.scoped or matches_any(name, self.datasets)

    def may_use_user(self, user: str) -> bool:
        return not self.scoped or matches_any(user, self.users)

    def require_user(self, user: str) -> None:
        if not self.may_use_user(user):
            raise Forbidden("That user is outside this client key's scope.")


ANYONE = Client()


def keys_required(db: Connection) -> bool:
    return db.execute("SELECT 1 FROM client_keys LIMIT 1").fetchone() is not None


def authenticate(db: Connection, key: str | None) -> Client:
    if not keys_required(db):
        return ANYONE
    row = db.execute(
        "SELECT * FROM client_keys WHERE hash = ? AND revoked_at IS NULL", (_hash(key or ""),)
    ).fetchone()
    if row is None:
        problem = "The client key is unknown or revoked" if key else "A client key is needed"
        raise Unauthorized(
            f"{problem}: send `Authorization: Bearer KEY`, with a key from `g6-gateway keys add`."
        )
    return _client(row)


def add_key(
    db: Connection,
    name: str,
    *,
    read_only: bool = False,
    datasets: Sequence[str] = (),
    users: Sequence[str] = (),
) -> str:
    """The new key. Only its hash is kept."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise SetupError("A key's name is 1 to 64 letters, digits, dots, dashes or underscores.")
    key = f"g6k_{secrets.token_urlsafe(32)}"
    try:
        db.execute(
            "INSERT INTO client_keys VALUES (?, ?, ?, ?, ?, ?, NULL)",
            (_hash(key), name, read_only, json.dumps(datasets), json.dumps(users), now_ms()),
        )
    except IntegrityError:
        raise SetupError(f"A key named {name} exists; revoke it, or pick another name.") from None
    return key


def list_keys(db: Connection) -> list[Client]:
    return [_client(row) for row in db.execute("SELECT * FROM client_keys ORDER BY rowid")]


def revoke_key(db: Connection, name: str) -> bool:
    changed = db.execute(
        "UPDATE client_keys SET revoked_at = ? WHERE name = ? AND revoked_at IS NULL",
        (now_ms(), name),
    )
    return changed.rowcount > 0


def _hash(key: str) -> str:
    # Keys are 256 random bits, so a slow password hash would add nothing.
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def _client(row: Row) -> Client:
    return Client(
        row["name"],
        bool(row["read_only"]),
        tuple(json.loads(row["datasets"])),
        tuple(json.loads(row["users"])),
        row["created_at"],
        row["revoked_at"],
    )
