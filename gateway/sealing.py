"""Puts an answer or a refusal in its envelope."""

from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json

from gateway.envelope import ACCEPTED, Answer
from gateway.errors import Refusal
from gateway.gate.credentials import MIN_TOKEN_LENGTH
from gateway.ops.call import Call

# Any other part of a refusal's result may hold stored labels or Cognee's words.
_OUR_WORDS = {"problems", "decision", "approval_id", "allow_with", "flagged", "upstream_status"}


@dataclass(frozen=True, slots=True)
class Sealed:
    status: int
    code: str
    trust: str
    body: bytes


def seal(call: Call, outcome: Answer[Any] | Refusal) -> Sealed:
    """Writes `gateway.envelope.Envelope` as plain data: its parts were validated when made."""
    if isinstance(outcome, Refusal):
        status, state, retryable = outcome.status, "blocked-escalated", outcome.retryable
        provenance = refusal_provenance(outcome)
    else:
        status, state, retryable = (
            202 if outcome.code == ACCEPTED else 200,
            "qualified-draft",
            False,
        )
        provenance = sorted(set(outcome.provenance))
    trust = "untrusted" if provenance else "gateway"
    key_file = call.services.key_file.current()
    sign_in = call.cognee.trace.sign_in or (None if key_file.token else "no_token")
    body = to_json(
        {
            "completion_state": state,
            "code": outcome.code,
            "reason": outcome.reason,
            "trust": trust,
            "provenance": provenance,
            "result": outcome.result,
            "applied": outcome.applied,
            "retryable": retryable,
            "evidence": [{"kind": "sign_in", "state": sign_in}] * bool(sign_in)
            + call.report.evidence,
            "warnings": [*call.report.warnings, *key_file.warnings],
            "request_id": call.report.request_id,
        },
        by_alias=True,
        inf_nan_mode="null",
    )
    return Sealed(status, outcome.code, trust, _without(key_file.token, body))


def refusal_provenance(refusal: Refusal) -> list[str]:
    return [] if refusal.result.keys() <= _OUR_WORDS else ["retrieved"]


def _without(token: str | None, body: bytes) -> bytes:
    """A stored text may hold the token. A made-up one that is a plain word is no secret."""
    if token is None or len(token) < MIN_TOKEN_LENGTH or token.replace("_", "").isalpha():
        return body
    return body.replace(to_json(token)[1:-1], b"[token]")
