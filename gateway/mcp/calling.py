"""Runs one tool call, through the same checks, gate and envelope as a route."""

from collections.abc import Mapping
from typing import Any

import anyio
from pydantic_core import from_json, to_json

from gateway.envelope import Answer
from gateway.errors import Invalid, Refusal, TooLarge
from gateway.inputs import MAX_BODY_BYTES, check_nesting, parse_input
from gateway.mcp.offer import Offer, offered_operation
from gateway.ops.call import Call
from gateway.sealing import Sealed, seal
from gateway.unexpected import as_refusal

Arguments = Mapping[str, object]


async def call_tool(call: Call, offer: Offer, name: str, arguments: Arguments) -> Sealed:
    outcome: Answer[Any] | Refusal
    # A host may cancel at any moment, but a delete that was sent is still checked and audited.
    with anyio.CancelScope(shield=True):
        try:
            operation = offered_operation(offer, name)
            _check(arguments)
            request = parse_input(operation.input, arguments)
            async with operation.gated(call, request) as admission:
                outcome = await operation.run(admission.call, request)
                admission.code, admission.applied = outcome.code, outcome.applied
        except Exception as error:
            outcome = as_refusal(error, call.report.request_id)
    return seal(call, outcome)


def label(offer: Offer, name: str) -> str:
    """The call's name in metrics and the log, which hold nothing that a caller wrote."""
    return name if name in offer else "mcp"


def _check(arguments: Arguments) -> None:
    """The SDK's parser lets through what a route's refuses, and stdio has no limit on size."""
    check_nesting(arguments)
    try:
        written = to_json(arguments)
        from_json(written, allow_inf_nan=False)
    except ValueError:
        raise Invalid("The arguments hold a lone surrogate, NaN or an infinity.") from None
    if len(written) > MAX_BODY_BYTES:
        raise TooLarge("The arguments are over the limit of 10 MB; split them into several calls.")
