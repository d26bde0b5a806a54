"""`graph_import`: adds an export to the gateway's part of a graph."""

from dataclasses import replace
from sqlite3 import Connection
from typing import Literal

from pydantic import Field, model_validator

from gateway.computing import compute, lightly_paced
from gateway.envelope import OK, Answer, Envelope, Shape, added_later
from gateway.errors import NoText
from gateway.gate.action import Action
from gateway.graph import export_format, fact_writer
from gateway.graph.correction_records import AliasPairs, GraphCorrectionRecord, fact_of
from gateway.graph.export_format import GraphEntityRecord, GraphRelationshipRecord, GraphTextRecord
from gateway.graph.inputs import InGraph
from gateway.graph.presenter import Presenter
from gateway.inputs import Many
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import graph as store
from gateway.store.graph import Fact, Owner


class GraphImportInput(InGraph):
    format: Literal["g6-graph/1"] = export_format.FORMAT
    entities: Many[GraphEntityRecord] = Field(default=[])
    relationships: Many[GraphRelationshipRecord] = Field(default=[])
    texts: Many[GraphTextRecord] = Field(default=[])
    next: int | None = Field(default=None, description="Ignored, so that a page goes in as it is.")
    corrections: Many[GraphCorrectionRecord] = Field(default=[])

    @model_validator(mode="before")
    @classmethod
    def _unwrap(cls, given: object) -> object:
        """An export that was saved whole, in its envelope, is taken too."""
        if isinstance(given, dict) and given.get("code") == OK:
            page = given.get("result")
            rest = {key: given[key] for key in given.keys() - Envelope.model_fields.keys()}
            return page | rest if isinstance(page, dict) else given
        return given

    def facts(self) -> list[Fact]:
        facts = export_format.facts_of(self.entities, self.relationships, self.texts)
        return [*facts, *map(fact_of, self.corrections)]


class GraphImportResult(Shape):
    entities: int = Field(description="How many records were read.")
    relationships: int
    texts: int
    total_nodes: int
    total_edges: int
    corrections: int = added_later(0, "How many records were read.")


async def declare(call: Call, request: GraphImportInput) -> list[Action]:
    if not request.model_fields_set & {"entities", "relationships", "texts", "corrections"}:
        raise NoText("Give an export's `entities`, `relationships`, `texts` or `corrections`.")

    def all_text() -> str:
        parts = (
            part
            for fact in lightly_paced(request.facts())
            for part in (
                fact.name,
                fact.entity_type,
                fact.relation,
                fact.properties,
                fact.text,
                fact.source,
                fact.target_name,
            )
        )
        return "\n".join(dict.fromkeys(filter(None, parts)))

    actions = await call.graphs.local_action(request, "write", await compute(all_text))
    if any("reason" in record for record in request.corrections):
        # A rule that holds `graph_retract` must hold this way of retracting too.
        hiding = await call.graphs.local_action(request, "forget", target="imported retractions")
        actions += (replace(action, operation="graph_retract") for action in hiding)
    if any("reason" not in record for record in request.corrections):
        actions.append(replace(actions[0], texts=(), operation="graph_aliases"))
    return actions


async def import_graph(call: Call, request: GraphImportInput) -> Answer[GraphImportResult]:
    """Adds a page of `graph_export` to a graph, all or nothing.

    It merges as declaring does, so importing twice duplicates nothing. No grounding is taken on
    trust: links are checked against the texts again.
    """
    facts = await compute(request.facts)

    def write(db: Connection, owner: Owner) -> None:
        fact_writer.declare(db, owner, facts)
        if request.corrections:
            AliasPairs(store.corrections(db, owner)).refuse_contradiction()

    def answer(presenter: Presenter, _: None) -> Answer[GraphImportResult]:
        result = GraphImportResult(
            entities=len(request.entities),
            relationships=len(request.relationships),
            texts=len(request.texts),
            total_nodes=len(presenter.index.nodes),
            total_edges=presenter.index.link_count,
            corrections=len(request.corrections),
        )
        if not facts:
            return Answer(result, "The export was empty, so nothing changed.")
        return Answer(result, "Imported into the gateway's part of the graph.", applied="yes")

    return await call.graphs.write_then_read(request, write, answer)


OPERATION = Operation(
    id="graph_import",
    method="POST",
    path="/v1/graph/import",
    summary="Import an export",
    group="graph_tools",
    effect="write",
    input=GraphImportInput,
    result=GraphImportResult,
    run=import_graph,
    declare=declare,
    example={
        "entities": [{"name": "billing service", "entity_type": "service"}],
        "relationships": [
            {"from_entity": "Ada Lovelace", "relationship": "owns", "to_entity": "billing service"}
        ],
    },
)
