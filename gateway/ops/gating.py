"""Puts a request before the gate. Every entry point runs an operation inside `gated`."""

import hashlib
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from gateway.envelope import Shape, one_of
from gateway.errors import Applied, Forbidden, Internal, Refusal
from gateway.gate.action import DECISIONS, Action, Declaration, Verdict
from gateway.gate.gate import held
from gateway.ops.call import Call
from gateway.ops.inputs import Input
from gateway.ops.operation import AnyOperation

GateWould = Annotated[
    str | None, one_of(*DECISIONS, about="In a dry run, what the real request would get.")
]


class WouldSend(Shape):
    """What a dry run would have sent."""

    where: str = Field(description="Cognee's address.")
    dataset: str | None = None
    characters: int | None = None
    sha256: str | None = None


@dataclass
class Ending:
    """Filled in by whoever runs the operation, for the audit log."""

    code: str = Internal.code
    applied: Applied = "unknown"


@asynccontextmanager
async def gated(call: Call, operation: AnyOperation, request: Input) -> AsyncIterator[Ending]:
    """Raises `Held` unless the gate allows, and records how the request ended."""
    if call.client.read_only and operation.effect != "read":
        raise Forbidden("This client key is read-only.")
    actions = await operation.declare(call, request) if operation.declare else ()
    ending, audit_id = Ending(), None
    if actions:
        declared = declaration(call, operation.id, actions, request)
        if getattr(request, "dry_run", False):
            call.verdict = await call.services.gate.preview(declared)
            _witness(call, declared, call.verdict, dry_run=True)
        elif (verdict := await ask(call, declared)).allows:
            audit_id = verdict.audit_id
        else:
            raise held(declared, verdict)
    try:
        yield ending
    except Refusal as refusal:
        ending.code, ending.applied = refusal.code, refusal.applied
        raise
    finally:
        if audit_id and not await call.services.gate.conclude(
            audit_id, ending.code, ending.applied
        ):
            call.warn("The outcome could not be written to the audit log; check the disk.")


def declaration(
    call: Call, operation: str, actions: Sequence[Action], request: Input
) -> Declaration:
    # A dataset counts by its name, however it was given, and the actions carry that.
    body = request.model_dump_json(exclude={"dry_run", "idempotency_key", "dataset", "dataset_id"})
    return Declaration(operation, call.client.name, call.request_id, tuple(actions), body)


async def ask(call: Call, declared: Declaration) -> Verdict:
    """Asks the gate and gives the call its permit. Used alone where a hold is no refusal."""
    call.verdict = verdict = await call.services.gate.ask(declared)
    call.permit = verdict.permit
    _witness(call, declared, verdict, dry_run=False)
    if verdict.decision == "allow_with_notice":
        call.warn(f"The gate allowed this with a notice: {verdict.why}")
    return verdict


def gate_would(call: Call) -> str | None:
    return call.verdict.decision if call.verdict else None


def would_send(call: Call, dataset: str | None, *texts: str) -> WouldSend:
    return WouldSend(
        where=call.services.upstream.wire.url,
        dataset=dataset,
        characters=sum(map(len, texts)),
        sha256=hashlib.sha256("".join(texts).encode()).hexdigest(),
    )


def _witness(call: Call, declared: Declaration, verdict: Verdict, *, dry_run: bool) -> None:
    call.checked(
        "action_gate",
        decision=verdict.decision,
        code=verdict.code,
        why=verdict.why,
        rule=verdict.rule,
        dry_run=dry_run,
        audit_id=verdict.audit_id,
        verification=[check for action in declared.actions for check in action.checks],
    )
