"""`graph_export`: the gateway's part of a graph, in pages that `graph_import` takes."""

from functools import cache, partial
from sqlite3 import Connection

from pydantic import Field
from pydantic_core import to_json

from gateway.computing import paced
from gateway.envelope import Answer, Origin, Shape, added_later
from gateway.graph import export_format
from gateway.graph.correction_records import GraphCorrectionRecord, record_of
from gateway.graph.export_format import GraphEntityRecord, GraphRelationshipRecord, GraphTextRecord
from gateway.graph.inputs import InGraph
from gateway.graph.presenter import Presenter
from gateway.graph.quotes import quote_length
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import graph as store
from gateway.text.names import name_key

MAX_RECORDS = 20_000
# A page must fit in a request to import it, even after a tool has indented or escaped it.
_PAGE_BYTES = 3_000_000
_READ_AT_ONCE = 200
_BYTES_A_CHARACTER = 4  # at most


class GraphExportInput(InGraph):
    after: int = Field(default=0, ge=0, le=2**53, description="The last page's `next`.")
    limit: int = Field(default=MAX_RECORDS, ge=1, le=MAX_RECORDS, description="The most records.")


class GraphExportResult(Shape):
    format: str = export_format.FORMAT
    entities: list[GraphEntityRecord] = Field(default=[])
    relationships: list[GraphRelationshipRecord] = Field(default=[])
    texts: list[GraphTextRecord] = Field(default=[])
    next: int | None = Field(default=None, description="Give it as `after`. Null on the last page.")
    corrections: list[GraphCorrectionRecord] = added_later([], "Aliases and retractions.")


async def export(call: Call, request: GraphExportInput) -> Answer[GraphExportResult]:
    """Gives what was declared in or extracted into a graph, with its texts and corrections.

    Cognee's part is not in it. `graph_import` takes each page as it is.
    """
    owner = await call.graphs.owner_to_read(request)
    page, origins = await call.services.database.read(lambda db: _page(db, owner, request))
    if cited := [record for record in page.relationships if "citation" in record]:
        view = await call.graphs.for_writing(request, owner, fresh=True)
        origins |= await view.read(lambda presenter: _fill_in_quotes(presenter, cited))
    if page.next is not None:
        call.report.warn("This is one page. Ask again with `after` set to `next` for the rest.")
    reason = "The gateway's part of the graph" if origins else "The gateway's part holds no more"
    answer = Answer(page, f"{reason}; Cognee's part is not exported.", origins)
    if not (origins or request.after):
        await call.graphs.name_other_datasets(request, answer)
    return answer


def _fill_in_quotes(presenter: Presenter, records: list[GraphRelationshipRecord]) -> set[Origin]:
    """From the texts as they are now, since the words are not stored."""
    for record in records:
        ends = name_key(record["from_entity"]), name_key(record["to_entity"])
        if place := presenter.index.quotes.find(record["citation"], ends):
            record["quote"] = place.words
            presenter.origins.add("retrieved")
    return presenter.origins


def _page(
    db: Connection, owner: store.Owner, request: GraphExportInput
) -> tuple[GraphExportResult, set[Origin]]:
    page, origins = GraphExportResult(), set[Origin]()
    spelling = cache(partial(store.spelling, db, owner))
    last, count, size = request.after, 0, 0
    while facts := store.after(db, owner, last, _READ_AT_ONCE):
        for fact in paced(facts):
            if count == request.limit or (count and size + len(fact.text or "") > _PAGE_BYTES):
                page.next = last
                return page, origins
            record: object
            if fact.is_correction:
                page.corrections.append(record := record_of(fact))
            elif fact.kind == "entity":
                page.entities.append(record := export_format.entity_record(fact))
            elif fact.kind == "link":
                page.relationships.append(record := export_format.link_record(fact, spelling))
            else:
                page.texts.append(record := export_format.text_record(fact))
            origins.add(fact.provenance)
            size += _BYTES_A_CHARACTER * quote_length(fact.citation) if fact.citation else 0
            last, count, size = fact.id, count + 1, size + len(to_json(record))
    return page, origins


OPERATION = Operation(
    id="graph_export",
    method="GET",
    path="/v1/graph/export",
    summary="Export the gateway's part of a graph",
    group="graph_tools",
    effect="read",
    input=GraphExportInput,
    result=GraphExportResult,
    run=export,
    example={"dataset": "main"},
)
