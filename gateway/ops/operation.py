"""How an operation is declared. Routes, MCP tools and the gate all read this."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from gateway.envelope import OK, Origin, Shape
from gateway.errors import Applied
from gateway.gate.action import Action
from gateway.ops.call import Call
from gateway.ops.inputs import Input

In = TypeVar("In", bound=Input)
Out = TypeVar("Out", bound=Shape)


@dataclass(slots=True)
class Answer(Generic[Out]):
    """A success. It is untrusted if it has any provenance, which is to say any stored text."""

    result: Out
    reason: str
    provenance: Collection[Origin] = ()
    code: str = OK
    applied: Applied = "no"


@dataclass(frozen=True)
class Operation(Generic[In, Out]):
    """`run`'s docstring describes it to callers.

    `declare` tells the gate what the request would do; no actions means that the gate has no say
    in this one. A request that the gate holds never reaches `run`. One whose `dry_run` is true
    reaches it with `call.verdict` and no permit.
    """

    id: str
    summary: str
    # Its OpenAPI tag, and a name for G6_MCP_SENSITIVE. `ctx_cognee` is the six core operations.
    group: Literal["ctx_cognee", "ingestion", "graph_tools", "conversation"]
    effect: Literal["read", "write", "delete"]
    input: type[In]
    result: type[Out]
    run: Callable[[Call, In], Awaitable[Answer[Out]]]
    declare: Callable[[Call, In], Awaitable[Sequence[Action]]] | None = None
    example: Mapping[str, object] = field(default_factory=dict)


AnyOperation = Operation[Any, Any]
