"""How a dry run ends."""

from typing import TYPE_CHECKING

from gateway.cli.terminal import note, say

if TYPE_CHECKING:
    from gateway.cli.remote import Reply

_HOLDS = {"review": "hold it for review", "block": "block it"}


def gate_preview(reply: "Reply", action: str) -> None:
    if hold := _HOLDS.get(reply.result["gate_would"]):
        say((f"The gate would {hold}. ", "yellow"), reply.evidence("action_gate").get("why", ""))
    reply.warn()
    note(f"This was a dry run. Add --send to {action}.")
