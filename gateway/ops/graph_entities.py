"""`graph_entities`: declares an entity."""

import json
from sqlite3 import Connection
from typing import Annotated, Any

from pydantic import Field, field_validator
from pydantic_core import from_json

from gateway.envelope import Answer, Shape, one_of
from gateway.gate.action import Action
from gateway.graph import fact_writer
from gateway.graph.inputs import (
    EntityType,
    InGraph,
    Name,
    Source,
    warn_if_unusual,
)
from gateway.graph.presenter import Presenter
from gateway.inputs import check_nesting
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import graph as store
from gateway.text.vocabulary import ENTITY_TYPES


class GraphEntitiesInput(InGraph):
    name: Name = Field(description="Its first spelling is kept; case does not make another.")
    entity_type: EntityType
    properties: dict[str, Any] | str | None = Field(
        default=None, description="An object, or a JSON string of one. Merged with those it has."
    )
    source: Source = None

    @field_validator("properties")
    @classmethod
    def _as_object(cls, given: dict[str, Any] | str | None) -> dict[str, Any]:
        try:
            parsed = from_json(given or "{}") if isinstance(given, str) else given or {}
            json.dumps(parsed, allow_nan=False)
        except ValueError:
            parsed = None
        if not isinstance(parsed, dict):
            raise ValueError("must be a JSON object, or a string that holds one")
        check_nesting(parsed)
        return parsed

    @property
    def fact(self) -> store.Fact:
        properties = self.properties if isinstance(self.properties, dict) else {}
        name = self.meant(self.name)
        return fact_writer.entity_fact(name, self.entity_type, properties, self.source or "")


class GraphEntitiesResult(Shape):
    name: str
    entity_type: str
    properties: dict[str, Any] = Field(description="All that it has now.")
    action: Annotated[str, one_of("created", "updated")]
    total_nodes: int


async def declare(call: Call, request: GraphEntitiesInput) -> list[Action]:
    texts = request.name, request.fact.properties or "", request.source or ""
    return await call.graphs.local_action(request, "write", *texts)


async def add_entity(call: Call, request: GraphEntitiesInput) -> Answer[GraphEntitiesResult]:
    """Adds an entity to the gateway's part of a graph, at once.

    Adding it again updates its type and merges its properties. Nothing is sent to Cognee.
    """
    fact = request.fact

    def write(db: Connection, owner: store.Owner) -> bool:
        known = bool(store.of_entity(db, owner, fact.key))
        fact_writer.declare(db, owner, [fact])
        return known

    def answer(presenter: Presenter, known: bool) -> Answer[GraphEntitiesResult]:
        node = next(iter(presenter.index.named(fact.key)), None)  # None if it was forgotten at once
        if node is None and presenter.index.corrections.entities(fact.key):
            call.report.warn("This entity is retracted, and stays hidden until you undo that.")
        action = "updated" if known or (node and (node.drawn or node.read)) else "created"
        result = GraphEntitiesResult(
            name=node.label if node else request.name,
            entity_type=request.entity_type,
            properties=node.properties if node else {},
            action=action,
            total_nodes=len(presenter.index.nodes),
        )
        return Answer(result, f"The entity was {action}.", ["declared"], applied="yes")

    done = await call.graphs.write_then_read(request, write, answer)
    warn_if_unusual(call.report, "entity_type", request.entity_type, ENTITY_TYPES)
    return done


OPERATION = Operation(
    id="graph_entities",
    method="POST",
    path="/v1/graph/entities",
    summary="Declare an entity",
    group="graph_tools",
    effect="write",
    input=GraphEntitiesInput,
    result=GraphEntitiesResult,
    run=add_entity,
    declare=declare,
    example={"name": "billing service", "entity_type": "service", "properties": {"language": "Go"}},
)
