"""Keeps long replies for a while, so that asking for the rest never repeats a write or a search."""

import asyncio
import secrets
from dataclasses import dataclass, replace

from pydantic_core import to_json

from gateway.computing import compute
from gateway.errors import Invalid
from gateway.gate import audit
from gateway.gate.keys import Client
from gateway.mcp.parts import in_parts
from gateway.ops.call import Call
from gateway.sealing import Sealed

KEPT_MINUTES = 15
_KEPT_BYTES = 64 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class _Kept:
    client: Client
    tool: str
    whole: Sealed
    parts: list[bytes]
    request_id: str
    audit_row: int


class Cursors:
    """A cursor serves only the client key and the tool that it was made for."""

    def __init__(self) -> None:
        self._kept: dict[str, _Kept] = {}

    async def first_part(
        self, call: Call, tool: str, whole: Sealed, limit: int, audit_row: int
    ) -> Sealed:
        """`audit_row` was the audit log's last one before the operation began."""
        token = secrets.token_hex(8)
        parts = await compute(
            lambda: [to_json(part) for part in in_parts(whole.body, limit, tool, token)]
        )
        self._kept[token] = _Kept(
            call.client, tool, whole, parts, call.report.request_id, audit_row
        )
        asyncio.get_running_loop().call_later(KEPT_MINUTES * 60, self._kept.pop, token, None)
        while len(self._kept) > 1 and self._size() > _KEPT_BYTES:
            del self._kept[next(iter(self._kept))]
        return replace(whole, body=parts[0])

    def later_part(self, call: Call, tool: str, cursor: str, wanted: int | None) -> Sealed:
        """That part, or else the whole reply if it is no longer than `wanted`."""
        token, _, number = cursor.partition(".")
        kept = self._kept.get(token)
        db = call.services.database.connection
        if kept and audit.forgot_after(db, kept.audit_row, other_than=kept.request_id):
            del self._kept[token]
            raise _unusable("something has been forgotten since, which that reply may hold")
        if kept is None or (kept.client, kept.tool) != (call.client, tool):
            raise _unusable(f"it is not from this tool, or is over {KEPT_MINUTES} minutes old")
        parts = {str(n): part for n, part in enumerate(kept.parts, 1)}
        if number not in parts:
            raise _unusable("that reply has no such part")
        is_whole = wanted is not None and len(kept.whole.body.decode()) <= wanted
        body = kept.whole.body if is_whole else parts[number]
        # The request's id is the envelope's last field.
        before, _, after = body.rpartition(kept.request_id.encode())
        return replace(kept.whole, body=before + call.report.request_id.encode() + after)

    def _size(self) -> int:
        return sum(len(kept.whole.body) + sum(map(len, kept.parts)) for kept in self._kept.values())


def _unusable(because: str) -> Invalid:
    problem = f"cannot be used: {because}"
    return Invalid(
        f"The cursor {problem}. If the call was a read, repeat it without the cursor.",
        problems=[{"field": "cursor", "problem": problem}],
    )
