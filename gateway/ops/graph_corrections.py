"""`graph_corrections`: the aliases and retractions in force."""

from pydantic import Field

from gateway.envelope import Answer, Shape
from gateway.graph.correction_records import GraphCorrectionRecord, record_of
from gateway.graph.inputs import ReadingGraph
from gateway.graph.presenter import Presenter
from gateway.inputs import Limit, Offset
from gateway.ops.call import Call
from gateway.ops.operation import Operation


class GraphCorrectionsInput(ReadingGraph):
    limit: Limit = 100
    offset: Offset = 0


class GraphCorrection(Shape):
    correction: GraphCorrectionRecord = Field(description="Send it with `undo` to take it back.")
    in_effect: bool = Field(description="False while the graph has nothing for it to change.")


class GraphCorrectionsResult(Shape):
    corrections: list[GraphCorrection] = Field(description="Oldest first.")
    total: int


async def corrections(call: Call, request: GraphCorrectionsInput) -> Answer[GraphCorrectionsResult]:
    """Lists a graph's aliases and retractions, and whether each changes anything now."""

    def answer(presenter: Presenter) -> Answer[GraphCorrectionsResult]:
        held = presenter.index.corrections
        page = list(held.facts.values())[request.offset : request.offset + request.limit]
        result = GraphCorrectionsResult(
            corrections=[
                GraphCorrection(correction=record_of(fact), in_effect=fact.id in held.in_effect)
                for fact in page
            ],
            total=len(held.facts),
        )
        reason = "The corrections in force." if held.facts else "This graph has no corrections."
        return Answer(result, reason, ["declared"] if page else [])

    return await call.graphs.read(request, answer)


OPERATION = Operation(
    id="graph_corrections",
    method="GET",
    path="/v1/graph/corrections",
    summary="List the aliases and retractions in force",
    group="graph_tools",
    effect="read",
    input=GraphCorrectionsInput,
    result=GraphCorrectionsResult,
    run=corrections,
    example={"dataset": "main"},
)
