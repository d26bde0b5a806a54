"""`graph_relationships`: declares a link."""

from sqlite3 import Connection
from typing import Annotated

from pydantic import Field

from gateway.deadlines import after_a_change
from gateway.envelope import Answer, Shape, one_of
from gateway.errors import NotFound
from gateway.gate.action import Action
from gateway.graph import fact_writer
from gateway.graph.elements import Link, Node
from gateway.graph.index import Index
from gateway.graph.inputs import (
    InGraph,
    Name,
    Relation,
    Source,
    Weight,
    warn_if_unusual,
)
from gateway.graph.near_quotes import nearest_quotes
from gateway.graph.presenter import Presenter
from gateway.graph.quotes import MAX_QUOTE, places_of
from gateway.graph.schemas import Grounding
from gateway.inputs import NotBlank
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import graph as store
from gateway.text.terms import index_terms, query_terms
from gateway.text.vocabulary import RELATIONS


class GraphRelationshipsInput(InGraph):
    from_entity: Name = Field(description="Created as a `concept` if the graph lacks it.")
    to_entity: Name = Field(description="Created as a `concept` if the graph lacks it.")
    relationship: Relation
    weight: Weight = 1
    source: Source = None
    quote: Annotated[str, Field(max_length=MAX_QUOTE), NotBlank] | None = Field(
        default=None,
        description="The stored words that say so, copied exactly. It is refused if no text has "
        "them. The link cites that text for as long as it is stored.",
    )

    @property
    def ends(self) -> tuple[str, str]:
        return self.meant(self.from_entity), self.meant(self.to_entity)


class GraphRelationshipsResult(Shape):
    from_: str = Field(alias="from")
    to: str
    relationship: str
    weight: float
    action: Annotated[str, one_of("created", "updated")]
    grounding: Grounding = Field(description="What the stored texts say about it.")
    total_edges: int
    total_nodes: int


async def declare(call: Call, request: GraphRelationshipsInput) -> list[Action]:
    texts = request.from_entity, request.to_entity, request.relationship, request.source or ""
    return await call.graphs.local_action(request, "write", *texts)


async def add_relationship(
    call: Call, request: GraphRelationshipsInput
) -> Answer[GraphRelationshipsResult]:
    """Adds a link to the gateway's part of a graph, at once, and checks it against the texts.

    With a `quote` it cites the text that has those words; fixed rules still decide whether it is
    `stated`. The same link again updates its weight. Nothing is sent to Cognee.
    """
    names, relation = request.ends, request.relationship
    facts = fact_writer.link_facts(
        names[0], relation, names[1], request.weight, request.source or ""
    )
    keys = facts[-1].key, facts[-1].target
    view = None
    if quote := request.quote:
        owner = await call.graphs.owner_of(request, to_write=True)
        view = await call.graphs.for_checking(request, owner)
        facts[-1].citation = await view.read(lambda presenter: _cite(presenter, request, quote))

    def write(db: Connection, owner: store.Owner) -> bool:
        known = bool(store.of_link(db, owner, keys[0], relation, keys[1]))
        fact_writer.declare(db, owner, facts)
        return known

    def answer(presenter: Presenter, known: bool) -> Answer[GraphRelationshipsResult]:
        index = presenter.index
        starts, ends = map(index.corrections.entities, keys)  # empty if it was forgotten at once
        link = _held(index, starts[0], relation, ends[0]) if starts and ends else None
        start, end = (starts[0].label, ends[0].label) if link else names
        support = index.checker.check(start, relation, end)
        grounding = (
            presenter.link_grounding(link, support) if link else presenter.grounding(support)
        )
        if link in index.corrections.hidden_links:
            call.report.warn("It is retracted, or an end is, and stays hidden until you undo that.")
        if request.quote and grounding.status in ("co_mentioned", "not_found"):
            call.report.warn(
                "The quote was found and is cited. The rules do not read it as stating this link, "
                "so its grounding is not `stated`."
            )
            ours = request.from_entity, request.to_entity, start, end
            given = {term for name in ours for term in query_terms(name)}
            if given.isdisjoint(index_terms(f"{grounding.section or ''} {grounding.quote}")):
                call.report.warn("The quoted sentence names neither end. Is it the right one?")
        if grounding.status == "negated":
            call.report.warn(
                "A stored text denies this link, so chains leave it out; see `grounding`."
            )
        action = "updated" if known or (link and (link.drawn or link.read)) else "created"
        result = GraphRelationshipsResult(
            from_=start,
            to=end,
            relationship=relation,
            weight=request.weight,
            action=action,
            grounding=grounding,
            total_edges=index.link_count,
            total_nodes=len(index.nodes),
        )
        return Answer(
            result, f"The link was {action}.", ["declared", *presenter.origins], applied="yes"
        )

    if view:
        known = await call.services.database.write(lambda db: write(db, owner))
        with after_a_change():
            done = await view.read(lambda presenter: answer(presenter, known))
    else:
        done = await call.graphs.write_then_read(request, write, answer)
    warn_if_unusual(call.report, "relationship", relation, RELATIONS)
    return done


def _cite(presenter: Presenter, request: GraphRelationshipsInput, quote: str) -> str:
    """Of several texts with those words: the named source's, or else the rules' choice."""
    index = presenter.index
    if places := list(places_of(index.corpus, quote)):
        start, end = request.ends
        support = index.checker.check(start, request.relationship, end)
        named = (one for one in places if request.source and one.text.source == request.source)
        checked = (one for one in places if one.text is support.found_in)
        return (*named, *checked, *places)[0].citation
    nearest = nearest_quotes(index.corpus, quote)
    advice = (
        "`nearest` has the most similar sentences: copy one exactly, or an unbroken part of one"
        if nearest
        else "Nothing like it was found either: `ask` gives passages to quote from"
    )
    raise NotFound(
        f"No stored text of this graph has that quote word for word, so nothing was declared. "
        f"{advice}. Or leave out `quote`.",
        nearest=nearest,
    )


def _held(index: Index, start: Node, relation: str, end: Node) -> Link | None:
    links = index.corrections.links_between(start, end)
    return next((one for one in links if (one.start, one.relation) == (start.id, relation)), None)


OPERATION = Operation(
    id="graph_relationships",
    method="POST",
    path="/v1/graph/relationships",
    summary="Declare a link",
    group="graph_tools",
    effect="write",
    input=GraphRelationshipsInput,
    result=GraphRelationshipsResult,
    run=add_relationship,
    declare=declare,
    example={
        "from_entity": "billing service",
        "to_entity": "ledger database",
        "relationship": "depends_on",
    },
)
