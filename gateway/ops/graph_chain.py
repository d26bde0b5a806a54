"""`graph_chain`: the links that join two entities, with the sentence behind each."""

from gateway.envelope import Answer
from gateway.graph.cited_chains import (
    ChainOptions,
    End,
    GraphChainResult,
    Mentions,
    find_chain,
    find_explanation,
)
from gateway.graph.inputs import ReadingGraph
from gateway.graph.presenter import Presenter
from gateway.ops.call import Call
from gateway.ops.operation import Operation


class GraphChainInput(ChainOptions, ReadingGraph):
    link_from: End
    link_to: End
    mentions: Mentions = False


async def chain(call: Call, request: GraphChainInput) -> Answer[GraphChainResult]:
    """Finds a shortest chain between two entities, with the stored sentence behind each link.

    Links are followed either way, and never through a date or a common noun. If that finds none,
    set `mentions`. Without Cognee it searches what was declared or extracted here.
    """

    def answer(presenter: Presenter) -> Answer[GraphChainResult]:
        find = find_explanation if request.mentions else find_chain
        found = find(presenter, request.link_from, request.link_to, request)
        return presenter.answer(found.result, found.reason)

    return await call.graphs.read(request, answer)


OPERATION = Operation(
    id="graph_chain",
    method="POST",
    path="/v1/graph/chain",
    summary="Find the cited chain between two entities",
    group="graph_tools",
    effect="read",
    input=GraphChainInput,
    result=GraphChainResult,
    run=chain,
    example={"link_from": "Ada Lovelace", "link_to": "ledger database"},
)
