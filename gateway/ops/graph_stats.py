"""`graph_stats`: a graph in numbers."""

from collections import Counter

from pydantic import Field

from gateway.envelope import Answer, Shape
from gateway.graph import correction_effects
from gateway.graph.elements import sources_of
from gateway.graph.inputs import ReadingGraph
from gateway.graph.presenter import Presenter
from gateway.ops.call import Call
from gateway.ops.operation import Operation

MAX_LISTED = 1000


class GraphStatsInput(ReadingGraph):
    pass


class GraphStatsResult(Shape):
    total_nodes: int
    total_edges: int
    entity_types: dict[str, int] = Field(description="How many of each, the commonest first.")
    relationship_types: dict[str, int]
    most_connected_entity: str | None
    max_degree: int = Field(description="Its links, in either direction.")
    sources: dict[str, int] = Field(
        description="How many entities each gave. One of Cognee's counts for its first item."
    )
    graph_density: float = Field(description="E / (N (N - 1)), to four decimal places.")
    truncated: bool = Field(description="Whether rare types or sources were left out.")


async def stats(call: Call, request: GraphStatsInput) -> Answer[GraphStatsResult]:
    """Counts a graph's entities and links, by type and by source."""
    return await call.graphs.read(request, _answer)


def _answer(presenter: Presenter) -> Answer[GraphStatsResult]:
    index = presenter.index
    nodes, size = index.nodes.values(), len(index.nodes)
    types = Counter(node.type for node in nodes)
    relations = Counter(link.relation for link in index.links())
    sources = Counter(dict.fromkeys(filter(None, map(presenter.item_source, index.items)), 0))
    for node in nodes:
        presenter.origin(node)
        given_by = dict.fromkeys((*sources_of(node), presenter.item_source(node.item_id)))
        sources.update(filter(None, given_by))
    hub = max(nodes, key=lambda node: len(node.links), default=None)
    result = GraphStatsResult(
        total_nodes=size,
        total_edges=index.link_count,
        entity_types=dict(types.most_common(MAX_LISTED)),
        relationship_types=dict(relations.most_common(MAX_LISTED)),
        most_connected_entity=hub.label if hub and hub.links else None,
        max_degree=len(hub.links) if hub else 0,
        sources=dict(sources.most_common(MAX_LISTED)),
        graph_density=round(index.link_count / (size * (size - 1)), 4) if size > 1 else 0,
        truncated=max(len(types), len(relations), len(sources)) > MAX_LISTED,
    )
    presenter.shaped_by(correction_effects.on_all(index))
    if sources:
        presenter.origins.add("retrieved")
    return presenter.answer(result, "The graph in numbers." if size else "The graph is empty.")


OPERATION = Operation(
    id="graph_stats",
    method="GET",
    path="/v1/graph/stats",
    summary="Count a graph's entities and links",
    group="graph_tools",
    effect="read",
    input=GraphStatsInput,
    result=GraphStatsResult,
    run=stats,
    example={"dataset": "notes"},
)
