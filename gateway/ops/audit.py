"""`audit`: what the gate decided, and how each request ended."""

from typing import Annotated, Self

from pydantic import Field

from gateway.datasets.scope import is_visible
from gateway.envelope import Answer, Shape, Timestamp, one_of
from gateway.gate import audit
from gateway.gate.action import DECISIONS, Decision
from gateway.inputs import InDataset, Label, Limit, Offset
from gateway.ops.call import Call
from gateway.ops.operation import Operation


class AuditInput(InDataset):
    operation: Label | None = Field(default=None, description="Only this operation's entries.")
    client: Label | None = Field(default=None, description="Only this client key's entries.")
    decision: Decision | None = Field(default=None, description="Only entries with this decision.")
    since: int = Field(default=0, ge=0, description="Only entries from this time on, in ms.")
    limit: Limit = 100
    offset: Offset = 0


class AuditEntry(Shape):
    id: int
    timestamp: Timestamp
    request_id: str
    operation: str
    client: str | None
    datasets: list[str]
    characters: int
    digest: str = Field(description="A keyed hash of the request. Its text is never kept.")
    target: str | None
    reason: str | None = Field(description="The reason that the caller gave for a delete.")
    decision: Annotated[str, one_of(*DECISIONS)]
    gate_code: str
    rule: int | None = Field(description="The deciding rule's place in gate.toml, from 1.")
    approval_id: str | None
    outcome: str | None = Field(description="The response's code; null if none was recorded.")
    applied: str | None
    hash: str

    @classmethod
    def of(cls, entry: audit.Entry) -> Self:
        decided = {name: getattr(entry.decided, name) for name in entry.decided.__struct_fields__}
        return cls(
            id=entry.id,
            hash=entry.hash,
            outcome=entry.ended.code if entry.ended else None,
            applied=entry.ended.applied if entry.ended else None,
            **decided,
        )


class AuditResult(Shape):
    entries: list[AuditEntry]
    total: int


async def read_audit(call: Call, request: AuditInput) -> Answer[AuditResult]:
    """The gate's decisions, newest first, each with its outcome."""
    dataset = await call.datasets.name_of(request) if request.names_a_dataset else None

    def wanted(decided: audit.Decided) -> bool:
        return (
            _in_scope(call, decided)
            and decided.timestamp >= request.since
            and request.operation in (None, decided.operation)
            and request.client in (None, decided.client)
            and request.decision in (None, decided.decision)
            and dataset in (None, *decided.datasets)
        )

    entries, total = await call.services.database.read(
        lambda db: audit.entries(db, wanted, request.limit, request.offset)
    )
    return Answer(
        AuditResult(entries=[AuditEntry.of(entry) for entry in entries], total=total),
        "The entries as stored; `g6-gateway audit --verify` checks their hash chain.",
        ["declared"] if entries else [],
    )


def _in_scope(call: Call, decided: audit.Decided) -> bool:
    if not call.client.scoped:
        return True
    return bool(decided.datasets) and all(
        is_visible(call.client, name) for name in decided.datasets
    )


OPERATION = Operation(
    id="audit",
    method="GET",
    path="/v1/audit",
    summary="Read the audit log",
    group="ingestion",
    effect="read",
    input=AuditInput,
    result=AuditResult,
    run=read_audit,
)
