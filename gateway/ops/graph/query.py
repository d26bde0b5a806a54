"""`graph_query`: everything near the entities that a question names."""

from typing import Annotated

from pydantic import Field

from gateway.envelope import Shape, added_later
from gateway.graph import lookup, questions
from gateway.graph.excerpts import neighbourhood
from gateway.ops.call import Call
from gateway.ops.graph.reader import Reader
from gateway.ops.graph.shapes import GraphEntity, GraphRelationship, JoinedNames
from gateway.ops.graph.view import ReadingGraph, view_for_reading
from gateway.ops.inputs import Label, Limit, NotBlank
from gateway.ops.operation import Answer, Operation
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
    return await (await view_for_reading(call, request)).read(lambda r: _answer(r, request))


def _answer(reader: Reader, request: GraphQueryInput) -> Answer[GraphQueryResult]:
    index, call, name = reader.index, reader.call, request.entity_name
    depth = request.max_depth
    if depth is None:
        depth = call.services.settings.default_max_depth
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
        reader.origins.add("retrieved")
    if request.relations and not found.links and depth and any(node.links for node in matched):
        call.warn(
            "The filter left out every link. It takes the names that `/v1/graph/stats` lists: "
            'an extracted "calls" or "uses" is `references`.'
        )
    if found.capped:
        call.warn(f"Hubs were capped at {PER_HUB} neighbours each; see `capped_hubs`.")
    elif found.truncated:
        call.warn("The result was capped; raise `limit`, lower `max_depth` or add a filter.")
    result = GraphQueryResult(
        query=request.query,
        matched_entities=[node.label for node in matched[: request.limit]],
        max_depth=depth,
        entities=[
            GraphQueryEntity(**dict(reader.entity(node)), depth=found.depths[node.id])
            for node in found.nodes
        ],
        relationships=[reader.relationship(link) for link in found.links],
        summary=summary,
        truncated=found.truncated,
        capped_hubs=[node.label for node in found.capped],
        suggestions=suggestions,
        joined_names=reader.joined_names(found.nodes),
    )
    return reader.answer(result, summary)


def _counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"


GRAPH_QUERY = Operation(
    "graph_query",
    "Show what is related to an entity",
    "graph_tools",
    "read",
    GraphQueryInput,
    GraphQueryResult,
    query,
    example={"query": "Show me everything related to the billing service."},
)
