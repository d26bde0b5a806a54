"""`graph`: a dataset's entities and links, or the chain between two of them."""

import time

from pydantic import Field

from gateway.envelope import Answer
from gateway.errors import NoTarget
from gateway.graph import correction_effects
from gateway.graph.chains import SEARCH_SECONDS
from gateway.graph.cited_chains import (
    ChainOptions,
    CitedChain,
    End,
    GraphChainResult,
    Mentions,
    find_chain,
    find_explanation,
)
from gateway.graph.elements import Link
from gateway.graph.grounding import STRENGTH
from gateway.graph.inputs import Fresh
from gateway.graph.presenter import Presenter
from gateway.graph.schemas import GraphEdge, GraphNode, GroundedEdge
from gateway.graph.subgraphs import Subgraph, overview
from gateway.inputs import InDataset
from gateway.ops.call import Call
from gateway.ops.operation import Operation

DEFAULT_LIMIT = 500
MAX_LIMIT = 10_000


class GraphInput(ChainOptions, InDataset):
    link_from: End | None = None
    link_to: End | None = None
    limit: int | None = Field(
        default=None,
        ge=1,
        le=MAX_LIMIT,
        description=f"The most nodes, and the most edges: {DEFAULT_LIMIT} if none is given. "
        "With both ends and no limit, only the chain's are given.",
    )
    unsupported: bool = Field(
        default=False,
        description="Also list the links weaker than `min_grounding`, or else than `co_mentioned`.",
    )
    fresh: Fresh = False
    mentions: Mentions = False


class GraphResult(GraphChainResult):
    nodes: list[GraphNode] = Field(description="Entities, the best connected first.")
    edges: list[GraphEdge]
    total_nodes: int = Field(description="In the whole graph.")
    total_edges: int
    dangling_edges: int = Field(description="Links dropped because the graph lacks an end.")
    truncated: bool = Field(description="Whether a list was cut short. A chain searches it all.")
    unsupported_links: list[GroundedEdge] | None = Field(description="Null unless asked for.")


async def graph(call: Call, request: GraphInput) -> Answer[GraphResult]:
    """Gives a dataset's entities and links or, with both ends, the cited chain between two.

    The chain is a shortest run of links, followed either way and never through a date. If there
    is none, set `mentions`. Each step is checked against the stored text by fixed rules.
    Links declared in the gateway count too.
    """
    if (request.link_from is None) != (request.link_to is None):
        raise NoTarget("A chain needs both ends: give `link_from` and `link_to`, or neither.")
    if not request.names_a_dataset and (names := await call.datasets.usable_names()):
        refusal = NoTarget("No dataset was given.")
        call.datasets.offer(names, refusal)
        raise refusal
    view = await call.graphs.whole(await call.datasets.resolve(request), fresh=request.fresh)
    return await view.read(lambda presenter: _answer(presenter, request))


def _answer(presenter: Presenter, request: GraphInput) -> Answer[GraphResult]:
    index, limit = presenter.index, request.limit or DEFAULT_LIMIT
    found = CitedChain(GraphChainResult(), "The dataset's entities and the links between them.")
    if request.link_from and request.link_to:
        find = find_explanation if request.mentions else find_chain
        found = find(presenter, request.link_from, request.link_to, request)
    if request.link_from and request.limit is None:
        shown = Subgraph(found.nodes, found.links)
    else:
        shown = overview(index, limit, limit, [n for n in found.nodes if n.id in index.nodes])
        presenter.shaped_by(correction_effects.on_all(index))
    weak, complete = None, True
    if request.unsupported:
        weak, complete = _weaker_than(presenter, request.min_grounding or "co_mentioned", limit)
    if not (index.nodes or index.corrections.hidden_nodes):
        presenter.report.warn(
            "This dataset's graph holds no entities; its texts may not be built yet."
        )
    presenter.report.checked("links_dropped", dangling=index.dangling)
    result = GraphResult(
        **dict(found.result),
        nodes=[presenter.node(node) for node in shown.nodes],
        edges=[presenter.edge(link) for link in shown.links],
        total_nodes=len(index.nodes),
        total_edges=index.link_count,
        dangling_edges=index.dangling,
        truncated=shown.truncated or not complete,
        unsupported_links=None if weak is None else [presenter.grounded_edge(x) for x in weak],
    )
    return presenter.answer(result, found.reason)


def _weaker_than(presenter: Presenter, status: str, limit: int) -> tuple[list[Link], bool]:
    """The links, and whether that is all of them."""
    weak: list[Link] = []
    deadline = time.monotonic() + SEARCH_SECONDS
    for checked, link in enumerate(presenter.index.links()):
        if time.monotonic() > deadline:
            presenter.report.warn(f"Only {checked} links could be checked in {SEARCH_SECONDS} s.")
            return weak, False
        if presenter.index.support(link).strength < STRENGTH[status]:
            if len(weak) == limit:
                return weak, False
            weak.append(link)
    return weak, True


OPERATION = Operation(
    id="graph",
    method="POST",
    path="/v1/graph",
    summary="Read a dataset's graph, or a cited chain",
    group="ctx_cognee",
    effect="read",
    input=GraphInput,
    result=GraphResult,
    run=graph,
    example={"dataset": "notes", "link_from": "Ada Lovelace", "link_to": "ledger database"},
)
