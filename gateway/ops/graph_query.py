"""`graph_query`: everything near the entities that a question names."""

from typing import Annotated

from pydantic import Field

from gateway.envelope import Answer, Shape, added_later
from gateway.graph import lookup, questions
from gateway.graph.inputs import ReadingGraph
from gateway.graph.presenter import Presenter
from gateway.graph.schemas import GraphEntity, GraphRelationship, JoinedNames
from gateway.graph.subgraphs import neighbourhood
from gateway.inputs import Label, Limit, NotBlank
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.text.names import relation_key

MAX_DEPTH = 100
PER_HUB = 100
_LINKS_AN_ENTITY = 3


class GraphQueryInput(ReadingGraph):
    query: Annotated[str, Field(max_length=10_000, description="A question or a name."), NotBlank]
    entity_name: Label | None = Field(default=None, description="Start here, whatever it names.")
    max_depth: int | None = Field(
        default=None,
        ge=0,
        le=MAX_DEPTH,
        description="In links; `G6_DEFAULT_MAX_DEPTH` (2) if none.",
    )
    relationship_filter: list[str] | str | None = Field(
        default=None, description="Follow only these: a list, or a comma-separated string."
    )
    limit: Limit = 200

    @property
    def relations(self) -> set[str]:
        given = self.relationship_filter or ""
        return set(map(relation_key, given.split(",") if isinstance(given, str) else given)) - {""}


class GraphQueryEntity(GraphEntity):
    depth: int = Field(description="How many links it is from a matched entity.")


class GraphQueryResult(Shape):
    query: str
    matched_entities: list[str]
    max_depth: int
    entities: list[GraphQueryEntity] = Field(description="Nearest first.")
    relationships: list[GraphRelationship] = Field(description="None points outside `entities`.")
    summary: str
    truncated: bool
    capped_hubs: list[str] = Field(description="Entities whose links were not all followed.")
    suggestions: list[str] = Field(description="The nearest names, when nothing matched.")
    joined_names: list[JoinedNames] = added_later([], "The entities that go by more than one name.")


async def query(call: Call, request: GraphQueryInput) -> Answer[GraphQueryResult]:
    """Gives everything within `max_depth` links of the entities named in a question.

    Links are followed either way, and each comes with what the stored texts say about it.
    """
    depth = request.max_depth
    if depth is None:
        depth = call.services.settings.default_max_depth
    return await call.graphs.read(request, lambda presenter: _answer(presenter, request, depth))


def _answer(presenter: Presenter, request: GraphQueryInput, depth: int) -> Answer[GraphQueryResult]:
    index, report, name = presenter.index, presenter.report, request.entity_name
    matched = lookup.find(index, name) if name else questions.entities_named(index, request.query)
    found = neighbourhood(
        index,
        matched,
        max_depth=depth,
        max_nodes=request.limit,
        max_links=request.limit * _LINKS_AN_ENTITY,
        per_hub=PER_HUB,
        relations=request.relations,
    )
    summary = (
        f"Found {_counted(len(found.nodes), 'entity', 'entities')} and "
        f"{_counted(len(found.links), 'relationship', 'relationships')} to a depth of {depth}."
    )
    suggestions = [] if matched else questions.suggestions(index, name or request.query)
    if not matched:
        summary = "No entity of this graph is named; that does not prove that a fact is absent."
    if suggestions:
        presenter.origins.add("retrieved")
    if request.relations and not found.links and depth and any(node.links for node in matched):
        report.warn(
            "The filter left out every link. It takes the names that `/v1/graph/stats` lists: "
            'an extracted "calls" or "uses" is `references`.'
        )
    if found.capped:
        report.warn(f"Hubs were capped at {PER_HUB} neighbours each; see `capped_hubs`.")
    elif found.truncated:
        report.warn("The result was capped; raise `limit`, lower `max_depth` or add a filter.")
    result = GraphQueryResult(
        query=request.query,
        matched_entities=[node.label for node in matched[: request.limit]],
        max_depth=depth,
        entities=[
            GraphQueryEntity(**dict(presenter.entity(node)), depth=found.depths[node.id])
            for node in found.nodes
        ],
        relationships=[presenter.relationship(link) for link in found.links],
        summary=summary,
        truncated=found.truncated,
        capped_hubs=[node.label for node in found.capped],
        suggestions=suggestions,
        joined_names=presenter.joined_names(found.nodes),
    )
    return presenter.answer(result, summary)


def _counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"


OPERATION = Operation(
    id="graph_query",
    method="POST",
    path="/v1/graph/query",
    summary="Show what is related to an entity",
    group="graph_tools",
    effect="read",
    input=GraphQueryInput,
    result=GraphQueryResult,
    run=query,
    example={"query": "Show me everything related to the billing service."},
)
