"""`graph_relationships`: declares a link."""

from sqlite3 import Connection
from typing import Annotated

from pydantic import Field

from gateway.envelope import Answer, Shape, one_of
from gateway.gate.action import Action
from gateway.graph import fact_writer
from gateway.graph.inputs import (
    InGraph,
    Name,
    Relation,
    Source,
    Weight,
    warn_if_unusual,
)
from gateway.graph.presenter import Presenter
from gateway.graph.schemas import Grounding
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import graph as store
from gateway.text.vocabulary import RELATIONS


class GraphRelationshipsInput(InGraph):
    from_entity: Name = Field(description="Created as a `concept` if the graph lacks it.")
    to_entity: Name = Field(description="Created as a `concept` if the graph lacks it.")
    relationship: Relation
    weight: Weight = 1
    source: Source = None


class GraphRelationshipsResult(Shape):
    from_: str = Field(alias="from")
    to: str
    relationship: str
    weight: float
    action: Annotated[str, one_of("created", "updated")]
    grounding: Grounding = Field(description="What the stored texts say about it.")
    total_edges: int
    total_nodes: int


async def declare(call: Call, request: GraphRelationshipsInput) -> list[Action]:
    texts = request.from_entity, request.to_entity, request.relationship, request.source or ""
    return await call.graphs.local_action(request, "write", *texts)


async def add_relationship(
    call: Call, request: GraphRelationshipsInput
) -> Answer[GraphRelationshipsResult]:
    """Adds a link to the gateway's part of a graph, at once, and checks it against the texts.

    The same link again updates its weight. Nothing is sent to Cognee.
    """
    names, relation = (request.from_entity, request.to_entity), request.relationship
    facts = fact_writer.link_facts(
        names[0], relation, names[1], request.weight, request.source or ""
    )
    keys = facts[-1].key, facts[-1].target

    def write(db: Connection, owner: store.Owner) -> bool:
        known = bool(store.of_link(db, owner, keys[0], relation, keys[1]))
        fact_writer.declare(db, owner, facts)
        return known

    def answer(presenter: Presenter, known: bool) -> Answer[GraphRelationshipsResult]:
        index = presenter.index
        starts, ends = map(index.named, keys)  # empty if it was forgotten at once
        link = index.link(starts[0], relation, ends[0]) if starts and ends else None
        start, end = (starts[0].label, ends[0].label) if link else names
        grounding = presenter.grounding(index.checker.check(start, relation, end))
        if grounding.status == "negated":
            call.report.warn(
                "A stored text denies this link, so chains leave it out; see `grounding`."
            )
        action = "updated" if known or (link and (link.drawn or link.read)) else "created"
        result = GraphRelationshipsResult(
            from_=start,
            to=end,
            relationship=relation,
            weight=request.weight,
            action=action,
            grounding=grounding,
            total_edges=index.link_count,
            total_nodes=len(index.nodes),
        )
        return Answer(
            result, f"The link was {action}.", ["declared", *presenter.origins], applied="yes"
        )

    done = await call.graphs.write_then_read(request, write, answer)
    warn_if_unusual(call.report, "relationship", relation, RELATIONS)
    return done


OPERATION = Operation(
    id="graph_relationships",
    method="POST",
    path="/v1/graph/relationships",
    summary="Declare a link",
    group="graph_tools",
    effect="write",
    input=GraphRelationshipsInput,
    result=GraphRelationshipsResult,
    run=add_relationship,
    declare=declare,
    example={
        "from_entity": "billing service",
        "to_entity": "ledger database",
        "relationship": "depends_on",
    },
)
