"""`graph_extract`: finds the entities and links in a text, and stores them."""

from sqlite3 import Connection
from typing import Annotated

from pydantic import Field

from gateway.computing import compute
from gateway.documents.extraction import Extraction, extraction_of
from gateway.documents.formats import read_text
from gateway.envelope import DRY_RUN, Answer, Origin, Shape
from gateway.gate.action import Action
from gateway.gate.schemas import GateWould
from gateway.graph import fact_writer
from gateway.graph.inputs import InGraph, LongText
from gateway.graph.presenter import Presenter
from gateway.graph.saved_readings import sealed
from gateway.inputs import DryRun, Label
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store.graph import Owner

MAX_LISTED = 1000


class GraphExtractInput(InGraph):
    content: Annotated[LongText, Field(description="It is kept, to check links against.")]
    source: Label = Field(default="text-extraction", description="By which to forget it.")
    dry_run: DryRun = False


class ExtractedEntity(Shape):
    name: str
    entity_type: str
    quote: str = Field(description="The first sentence that names it.")
    source: str


class ExtractedRelationship(Shape):
    from_: str = Field(alias="from")
    relationship: str
    to: str
    quote: str = Field(description="The sentence that states it.")
    source: str


class GraphExtractResult(Shape):
    entities: list[ExtractedEntity]
    relationships: list[ExtractedRelationship]
    entities_found: int
    relationships_found: int
    truncated: bool = Field(description="Whether the lists were cut short. All is stored.")
    total_nodes: int | None = Field(default=None, description="In the graph; null in a dry run.")
    total_edges: int | None = None
    gate_would: GateWould = None


async def declare(call: Call, request: GraphExtractInput) -> list[Action]:
    return await call.graphs.local_action(request, "write", request.content, request.source)


async def extract_and_store(call: Call, request: GraphExtractInput) -> Answer[GraphExtractResult]:
    """Finds entities and links in English text by fixed rules, and stores each with its sentence.

    They go into the gateway's part of the graph, and nothing is sent to Cognee. `dry_run` previews.
    """
    found, reading, is_unparsed = await compute(
        _read, request.content, request.source, request.user, characters=len(request.content)
    )
    if is_unparsed:
        call.report.warn(
            "The text is invalid in the format that `source` names, so it gives no links."
        )
    result = _listed(found, request.source)
    origins: list[Origin] = ["pattern_extracted", "retrieved"] if found.entities else []
    if request.dry_run:
        result.gate_would = call.gate_would
        return Answer(
            result, "Nothing was stored; set `dry_run` to false to store.", origins, DRY_RUN
        )

    def write(db: Connection, owner: Owner) -> bool:
        changed = fact_writer.store_extraction(db, owner, request.source, found, request.content)
        fact_writer.store_reading(db, owner, request.source, request.content, reading)
        return changed

    def answer(presenter: Presenter, changed: bool) -> Answer[GraphExtractResult]:
        result.total_nodes, result.total_edges = (
            len(presenter.index.nodes),
            presenter.index.link_count,
        )
        if changed:
            reason = "Stored what the rules found; they can miss a link, or misread one."
            return Answer(result, reason, origins, applied="yes")
        if found.is_worth_keeping:
            return Answer(result, "This source had already given all of that.", origins)
        return Answer(result, "The rules found no entity, so nothing was stored.")

    return await call.graphs.write_then_read(request, write, answer)


def _read(text: str, source: str, user: str | None) -> tuple[Extraction, bytes, bool]:
    reading = read_text(text, source, user)
    return extraction_of(reading, text, user), sealed(reading, text, source), reading.is_unparsed


def _listed(found: Extraction, source: str) -> GraphExtractResult:
    return GraphExtractResult(
        entities=[
            ExtractedEntity(name=e.name, entity_type=e.entity_type, quote=e.quote, source=source)
            for e in found.entities[:MAX_LISTED]
        ],
        relationships=[
            ExtractedRelationship(
                from_=x.source, relationship=x.relation, to=x.target, quote=x.quote, source=source
            )
            for x in found.links[:MAX_LISTED]
        ],
        entities_found=len(found.entities),
        relationships_found=len(found.links),
        truncated=max(len(found.entities), len(found.links)) > MAX_LISTED,
    )


OPERATION = Operation(
    id="graph_extract",
    method="POST",
    path="/v1/graph/extract",
    summary="Extract entities and links from a text",
    group="graph_tools",
    effect="write",
    input=GraphExtractInput,
    result=GraphExtractResult,
    run=extract_and_store,
    declare=declare,
    example={"content": "Ada Lovelace maintains the billing service.", "source": "team.md"},
)
