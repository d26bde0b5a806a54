"""Runs one tool call, through the same checks, gate and envelope as a route."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import anyio

from gateway.computing import compute
from gateway.deadlines import Presence, serving
from gateway.envelope import Answer
from gateway.errors import Refusal
from gateway.gate import audit
from gateway.inputs import Input
from gateway.mcp.arguments import Arguments, read_delivery, read_request
from gateway.mcp.cursors import Cursors
from gateway.mcp.offer import Offer, offered_tool
from gateway.ops.call import Call
from gateway.ops.graph import DEFAULT_LIMIT, GraphInput
from gateway.ops.operation import AnyOperation
from gateway.sealing import Sealed, seal
from gateway.unexpected import as_refusal

# A caller who raises one of these above its default has asked for a long reply.
_SIZE_FIELDS = {"limit", "top_k", "max_nodes"}


class _Shrinking(NamedTuple):
    field: str
    count: Callable[[Any], int]  # how much of it a result has
    advice: str


# A piece of a drawing cannot be drawn, and an export's page must stand alone. So these reads are
# made again, for less.
_SHRINKING = {
    "graph_visualize": _Shrinking(
        "max_nodes",
        lambda drawing: drawing.node_count,
        "Fewer entities were drawn, to keep the reply short. For all {count}, give "
        "`max_reply_characters`: {length}. For another part, give `root_entity`.",
    ),
    "graph_export": _Shrinking(
        "limit",
        lambda page: len(page.entities) + len(page.relationships) + len(page.texts),
        "The page was made smaller, to keep the reply short. For larger pages, give "
        "`max_reply_characters`.",
    ),
}
_SHRINKING_MARGIN = 0.9
_ROOM_FOR_TIMINGS = 1000  # the evidence of the same read differs a little from call to call


@dataclass(frozen=True)
class Toolbox:
    """The offered tools, for as long as the process serves them."""

    offer: Offer
    cursors: Cursors = field(default_factory=Cursors)

    def label(self, name: str) -> str:
        """The call's name in metrics and the log, which hold nothing that a caller wrote."""
        return self.offer[name].operation.id if name in self.offer else "mcp"

    async def call(self, call: Call, name: str, arguments: Arguments, presence: Presence) -> Sealed:
        async def notice_cancellation() -> None:
            try:
                await anyio.sleep_forever()
            finally:
                presence.leave()

        # A host may cancel at any moment, but a delete that was sent is still checked and audited.
        # So a cancellation counts as the caller leaving, which stops only what is safe to stop.
        async with anyio.create_task_group() as watcher:
            watcher.start_soon(notice_cancellation)
            with anyio.CancelScope(shield=True), serving(presence):
                try:
                    sealed = await self._call(call, name, arguments)
                except Exception as error:
                    sealed = seal(call, as_refusal(error, call.report.request_id))
            watcher.cancel_scope.cancel()
        return sealed

    async def _call(self, call: Call, name: str, arguments: Arguments) -> Sealed:
        tool, delivery = offered_tool(self.offer, name), read_delivery(arguments)
        if delivery.cursor:
            wanted = delivery.max_reply_characters
            return self.cursors.later_part(call, name, delivery.cursor, wanted)
        tool.operation.check_key(call)
        request = await compute(read_request, tool, arguments)
        limit = delivery.max_reply_characters or _usual_limit(call, request)
        audit_row = audit.last_row(call.services.database.connection)
        outcome = await _run(call, tool.operation, request)
        if limit is None:
            return seal(call, outcome)
        sealed = await _shrunk(call, tool.operation, request, outcome, limit)
        if _length(sealed) <= limit:
            return sealed
        return await self.cursors.first_part(call, name, sealed, limit, audit_row)


def _usual_limit(call: Call, request: Input) -> int | None:
    given = {name: getattr(request, name) for name in request.model_fields_set}
    if any((given[name] or 0) > _default(request, name) for name in _SIZE_FIELDS & given.keys()):
        return None
    usual = call.services.settings.mcp_reply_characters
    return None if given.get("max_characters", 0) > usual else usual


def _default(request: Input, name: str) -> int:
    if isinstance(request, GraphInput):
        return DEFAULT_LIMIT  # its field has none, because a chain is listed without one
    return int(type(request).model_fields[name].default)


def _length(sealed: Sealed) -> int:
    return len(sealed.body.decode())


async def _run(call: Call, operation: AnyOperation, request: Input) -> Answer[Any] | Refusal:
    try:
        async with operation.gated(call, request) as admission:
            answer = await operation.answer(admission.call, request)
            admission.code, admission.applied = answer.code, answer.applied
    except Exception as error:
        return as_refusal(error, call.report.request_id)
    return answer


async def _shrunk(
    call: Call, operation: AnyOperation, request: Input, outcome: Answer[Any] | Refusal, limit: int
) -> Sealed:
    sealed, shrinking = seal(call, outcome), _SHRINKING.get(operation.id)
    if shrinking is None or isinstance(outcome, Refusal):
        return sealed
    whole = _length(sealed) + _ROOM_FOR_TIMINGS
    advice = shrinking.advice.format(count=shrinking.count(outcome.result), length=whole)
    while isinstance(outcome, Answer) and (length := _length(sealed)) > limit:
        if (count := shrinking.count(outcome.result)) <= 1:
            break
        fewer = max(1, int(count * _SHRINKING_MARGIN * limit / length))
        call.report.clear()
        outcome = await _run(call, operation, request.model_copy(update={shrinking.field: fewer}))
        call.report.warn(advice)
        sealed = seal(call, outcome)
    return sealed
