"""`graph_query`: what is near the entities that a question names, or only what it asks for."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from gateway.envelope import Answer, Shape, added_later
from gateway.graph import correction_effects, lookup, questions
from gateway.graph.directions import Direction, Selection
from gateway.graph.elements import Node
from gateway.graph.index import Index
from gateway.graph.inputs import ReadingGraph
from gateway.graph.presenter import Presenter
from gateway.graph.schemas import GraphEntity, GraphRelationship, JoinedNames
from gateway.graph.subgraphs import Subgraph, neighbourhood
from gateway.inputs import Label, Limit, Many, NotBlank
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.report import Report
from gateway.text.asking import asks_for_direct_links
from gateway.text.names import relation_key
from gateway.text.relation_kinds import Kind

MAX_DEPTH = 100
PER_HUB = 100
_LINKS_AN_ENTITY = 3
_WAYS = {"out": "outwards", "in": "inwards", "both": "either way"}


class GraphQueryInput(ReadingGraph):
    query: Annotated[str, Field(max_length=10_000, description="A question or a name."), NotBlank]
    entity_name: Label | None = Field(default=None, description="Start here, whatever it names.")
    max_depth: int | None = Field(
        default=None,
        ge=0,
        le=MAX_DEPTH,
        description="In links; `G6_DEFAULT_MAX_DEPTH` (2) if none.",
    )
    relationship_filter: Many[str] | str | None = Field(
        default=None, description="Follow only these: a list, or a comma-separated string."
    )
    limit: Limit = 200
    direction: Direction | None = Field(
        default=None,
        description="`out` gives what it depends on, owns, causes, is part of or replaces, and "
        "`in` the reverse, however a link is worded. If none, the question decides, or `both`.",
    )
    kinds: Many[Kind] | None = Field(
        default=None,
        description="Follow only these kinds of link; all if empty. If none, the question decides.",
    )

    @property
    def relations(self) -> set[str]:
        given = self.relationship_filter or ""
        if isinstance(given, str):
            # Some MCP hosts send a list as its JSON.
            given = [name.strip('[]" \n') for name in given.split(",")]
        return set(map(relation_key, given)) - {""}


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
    direction: str = added_later("both", "The direction that was followed.")
    kinds: list[str] = added_later([], "The kinds of link that were followed; empty for all.")
    from_question: list[str] = added_later(
        [], "Which of `kinds`, `direction` and `max_depth` were read from the question."
    )


@dataclass
class _Plan:
    """The request, with what it leaves open filled in from its question."""

    matched: list[Node]
    selection: Selection
    depth: int
    from_question: list[str] = field(default_factory=list)


async def query(call: Call, request: GraphQueryInput) -> Answer[GraphQueryResult]:
    """Gives what is within `max_depth` links of the entities named in a question.

    A clear question, such as "What depends on X?" or "Who owns X?", sets `kinds` and `direction`,
    unless `entity_name` or `relationship_filter` is given. Otherwise links are followed either
    way. Each comes with what the texts say about it.
    """
    usual_depth = call.services.settings.default_max_depth

    def answer(presenter: Presenter) -> Answer[GraphQueryResult]:
        return _answer(presenter, request, _plan(presenter.index, request, usual_depth))

    return await call.graphs.read(request, answer)


def _plan(index: Index, request: GraphQueryInput, usual_depth: int) -> _Plan:
    selection = Selection(
        index, request.direction or "both", request.kinds or [], request.relations
    )
    plan = _Plan([], selection, usual_depth if request.max_depth is None else request.max_depth)
    # A caller who gives the start or the relations has chosen, and the question narrows nothing.
    if request.entity_name:
        plan.matched = lookup.find(index, request.entity_name)
        return plan
    if request.relations or (intent := questions.intent_of(index, request.query)) is None:
        plan.matched = questions.entities_named(index, request.query)
        return plan
    plan.matched = intent.entities
    if request.kinds is None:
        selection.kinds = [intent.kind]
        plan.from_question.append("kinds")
    # The question's direction means nothing for links of another kind.
    if request.direction is None and set(selection.kinds) == {intent.kind}:
        selection.direction = intent.way
        plan.from_question.append("direction")
    # The owner of X's owner does not own X.
    is_direct = intent.kind == "ownership" or asks_for_direct_links(request.query)
    if request.max_depth is None and plan.from_question and is_direct:
        plan.depth = min(1, usual_depth)
        plan.from_question.append("max_depth")
    return plan


def _answer(
    presenter: Presenter, request: GraphQueryInput, plan: _Plan
) -> Answer[GraphQueryResult]:
    index, matched, selection = presenter.index, plan.matched, plan.selection
    found = neighbourhood(
        index,
        matched,
        max_depth=plan.depth,
        max_nodes=request.limit,
        max_links=request.limit * _LINKS_AN_ENTITY,
        # A hub's dependents are the answer, and no noise to be capped.
        per_hub=request.limit if selection.is_narrowed else PER_HUB,
        follows=selection.follows,
        only_followed=selection.is_narrowed,
    )
    wanted = request.entity_name or request.query
    suggestions = [] if matched else questions.suggestions(index, wanted)
    if suggestions:
        presenter.origins.add("retrieved")
    presenter.shaped_by(correction_effects.on_entities(index, found.nodes))
    presenter.shaped_by(correction_effects.on_question(index, wanted))
    _warn(presenter.report, plan, found)
    result = GraphQueryResult(
        query=request.query,
        matched_entities=[node.label for node in matched[: request.limit]],
        max_depth=plan.depth,
        entities=[
            GraphQueryEntity(**dict(presenter.entity(node)), depth=found.depths[node.id])
            for node in found.nodes
        ],
        relationships=[presenter.relationship(link) for link in found.links],
        summary=_summary(plan, found),
        truncated=found.truncated,
        capped_hubs=[node.label for node in found.capped],
        suggestions=suggestions,
        joined_names=presenter.joined_names(found.nodes),
        direction=selection.direction,
        kinds=list(dict.fromkeys(selection.kinds)),
        from_question=plan.from_question,
    )
    return presenter.answer(result, result.summary)


def _summary(plan: _Plan, found: Subgraph) -> str:
    if not plan.matched:
        return "No entity of this graph is named; that does not prove that a fact is absent."
    selection = plan.selection
    counts = (
        f"Found {_counted(len(found.nodes), 'entity', 'entities')} and "
        f"{_counted(len(found.links), 'relationship', 'relationships')} to a depth of {plan.depth}"
    )
    if not selection.is_narrowed:
        return f"{counts}."
    kinds = " and ".join(dict.fromkeys(selection.kinds)) or "all"
    followed = f"following {kinds} links {_WAYS[selection.direction]}"
    return f"{counts}, {followed}{', as the question asks' if plan.from_question else ''}."


def _warn(report: Report, plan: _Plan, found: Subgraph) -> None:
    selection = plan.selection
    if selection.denied:
        report.checked("links_left_out", count=len(selection.denied))
        report.warn("Links were left out because the text denies them (`negated`).")
    if plan.depth and not found.links and any(node.links for node in plan.matched):
        if selection.relations:
            report.warn(
                "The filter left out every link. It takes the names that `/v1/graph/stats` lists: "
                'an extracted "calls" or "uses" is `references`. `kinds` takes in every wording.'
            )
        elif plan.from_question:
            report.warn(
                "It has links, but none of that kind and direction, which were read from the "
                'question. For all its links, query its name alone, or give `"kinds": []` and '
                '`"direction": "both"`. The texts may still say so: try `ask`.'
            )
        elif selection.is_narrowed:
            report.warn(
                "It has links, but none of that kind and direction. The texts may still say so: "
                "try `ask`, or query its name alone for all its links."
            )
    is_direct = "max_depth" in plan.from_question
    if selection.is_narrowed and not (is_direct or found.truncated) and _goes_on(plan, found):
        report.warn("More such links lie beyond this depth; raise `max_depth` to follow them.")
    if found.capped and not selection.is_narrowed:
        report.warn(f"Hubs were capped at {PER_HUB} neighbours each; see `capped_hubs`.")
    elif found.truncated:
        report.warn("The result was capped; raise `limit`, lower `max_depth` or add a filter.")


def _goes_on(plan: _Plan, found: Subgraph) -> bool:
    farthest = (node for node in found.nodes if found.depths[node.id] == plan.depth)
    return any(
        link.other(node.id) not in found.depths and plan.selection.follows(node, link)
        for node in farthest
        for link in node.links
    )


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
