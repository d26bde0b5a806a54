"""A search in Cognee that a read can do without. It passes the gate, and has a deadline."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from gateway.envelope import OK
from gateway.errors import CogneeTimeout, GatewayError, Refusal
from gateway.gate.action import Declaration
from gateway.gate.gate import Gate, report_verdict
from gateway.permit import Permit
from gateway.report import Report

T = TypeVar("T")

QUERY_CHARACTERS = 2000  # embedding models read little more


class SearchSkipped(GatewayError):
    def __init__(self, state: str, why: str) -> None:
        self.state = state  # held, late or failed
        self.why = why


async def gated_search(
    gate: Gate,
    report: Report,
    declared: Declaration,
    seconds: float,
    search: Callable[[Permit | None], Awaitable[T]],
) -> T:
    try:
        verdict = await gate.ask(declared)
    except Refusal as refusal:
        raise SearchSkipped("failed", refusal.reason) from None
    report_verdict(report, declared, verdict)
    if not verdict.allows:
        raise SearchSkipped("held", f"The gate held the query. {verdict.explained}")
    code = OK
    try:
        async with asyncio.timeout(seconds):
            return await search(verdict.permit)
    except TimeoutError:
        code = CogneeTimeout.code
        raise SearchSkipped("late", f"Cognee took over {seconds:g} s (G6_THINK_TIMEOUT).") from None
    except Refusal as refusal:
        code = refusal.code
        raise SearchSkipped("failed", refusal.reason) from None
    finally:
        await gate.conclude(verdict.audit_id or 0, code, "no")
