"""How an operation is declared, and how it passes the gate. Routes and MCP tools read this."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal

from gateway.deadlines import while_wanted
from gateway.envelope import Answer, Out
from gateway.errors import Applied, Forbidden, Internal, Refusal
from gateway.gate.action import Action
from gateway.gate.gate import held, report_verdict
from gateway.inputs import In
from gateway.ops.call import Call


@dataclass
class Admission:
    """The call to run the operation with. Whoever runs it fills in the rest, for the audit log."""

    call: Call
    code: str = Internal.code
    applied: Applied = "unknown"


@dataclass(frozen=True, kw_only=True)
class Operation(Generic[In, Out]):
    """`run`'s docstring describes it to callers.

    `declare` tells the gate what the request would do; no actions means that the gate has no say
    in this one. A request that the gate holds never reaches `run`. One whose `dry_run` is true
    reaches it with `call.verdict` and no permit.
    """

    id: str
    method: Literal["GET", "POST"]
    path: str
    summary: str
    # Its OpenAPI tag, and a name for G6_MCP_SENSITIVE. `ctx_cognee` is the six core operations.
    group: Literal["ctx_cognee", "ingestion", "graph_tools", "conversation"]
    effect: Literal["read", "write", "delete"]
    input: type[In]
    result: type[Out]
    run: Callable[[Call, In], Awaitable[Answer[Out]]]
    declare: Callable[[Call, In], Awaitable[Sequence[Action]]] | None = None
    example: Mapping[str, object] = field(default_factory=dict)

    def check_key(self, call: Call) -> None:
        """Entry points call it before they read the input, which may be much work."""
        if call.client.read_only and self.effect != "read":
            raise Forbidden("This client key is read-only.")

    async def answer(self, call: Call, request: In) -> Answer[Out]:
        """A read stops when its caller leaves. A change stops only in a wait or a computation."""
        if self.effect != "read":
            return await self.run(call, request)
        async with while_wanted():
            return await self.run(call, request)

    @asynccontextmanager
    async def gated(self, call: Call, request: In) -> AsyncIterator[Admission]:
        """Every entry point runs the operation in this. Raises `Held` unless the gate allows."""
        self.check_key(call)
        gate, admission, audit_id = call.services.gate, Admission(call), None
        if actions := await self.declare(call, request) if self.declare else ():
            declared = call.declaration(self.id, actions, request.body_for_gate())
            dry_run = getattr(request, "dry_run", False)
            verdict = await (gate.preview if dry_run else gate.ask)(declared)
            report_verdict(call.report, declared, verdict, dry_run=dry_run)
            if not (dry_run or verdict.allows):
                raise held(declared, verdict)
            admission, audit_id = Admission(replace(call, verdict=verdict)), verdict.audit_id
        try:
            yield admission
        except Refusal as refusal:
            admission.code, admission.applied = refusal.code, refusal.applied
            raise
        finally:
            if audit_id and not await gate.conclude(audit_id, admission.code, admission.applied):
                call.report.warn(
                    "The outcome could not be written to the audit log; check the disk."
                )


AnyOperation = Operation[Any, Any]
