"""What a host is told of one tool."""

import inspect
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gateway.ops.operation import AnyOperation
from gateway.settings import SMALLEST_MCP_REPLY

Schema = dict[str, Any]

# Arguments of every tool that no operation sees. They say how the reply is delivered.
CURSOR = "cursor"
MAX_REPLY = "max_reply_characters"
CURSOR_SCHEMA: Schema = {"type": "string", "description": "From a cut reply, for its next part."}
_MAX_REPLY_SCHEMA: Schema = {
    "type": "integer",
    "minimum": SMALLEST_MCP_REPLY,
    "description": "A longer reply is cut into parts.",
}


@dataclass(frozen=True)
class Tool:
    """An operation with its own description and all of its input."""

    name: str
    operation: AnyOperation

    @property
    def description(self) -> str:
        return inspect.getdoc(self.operation.run) or self.operation.summary

    @cached_property
    def accepted(self) -> Schema:
        """The operation's input."""
        schema: Schema = self.operation.input.model_json_schema()
        return schema

    @property
    def listed(self) -> Schema:
        """The input as `tools/list` gives it."""
        delivery = {CURSOR: CURSOR_SCHEMA, MAX_REPLY: _MAX_REPLY_SCHEMA}
        return self.accepted | {"properties": self.accepted["properties"] | delivery}
