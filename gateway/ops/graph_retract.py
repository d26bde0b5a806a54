"""`graph_retract`: hides a wrong link or a junk entity, whoever drew it."""

from sqlite3 import Connection

from pydantic import Field

from gateway.deadlines import after_a_change
from gateway.envelope import DRY_RUN, Answer, Shape
from gateway.errors import Invalid, NoTarget
from gateway.gate.action import Action
from gateway.gate.schemas import GateWould
from gateway.graph import retractions
from gateway.graph.correction_records import GraphCorrectionRecord, record_of
from gateway.graph.index import Index
from gateway.graph.inputs import InGraph, Name, link_names
from gateway.graph.presenter import Presenter
from gateway.graph.retractions import Retraction
from gateway.graph.schemas import GraphEdge, GraphNode
from gateway.inputs import DryRun, Reason
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import graph as store
from gateway.store.graph import Owner

_MOST_LISTED = 100
_HIDDEN = "the graph afterwards shows none of it"
_SHOWN = "the graph afterwards shows all of it again"
_STILL_SAID = "the stored texts and Cognee's own graph, which still have it: searches may quote it"


class GraphRetractInput(InGraph):
    name: Name | None = Field(default=None, description="An entity to hide, with its links.")
    from_entity: Name | None = Field(default=None, description="Or a link: its start,")
    relationship: Name | None = Field(default=None, description="its relation, in any wording,")
    to_entity: Name | None = Field(default=None, description="and its end.")
    reason: Reason
    dry_run: DryRun = True
    undo: bool = Field(default=False, description="Show it again.")

    @property
    def link(self) -> tuple[str, str, str] | None:
        return link_names(self.from_entity, self.relationship, self.to_entity)


GraphRetractInput.spellings |= dict.fromkeys(("entity", "entity_name", "entityName"), "name")


class GraphRetraction(Shape):
    """What is hidden or, with `undo`, shown again."""

    entities: list[GraphNode]
    relationships: list[GraphEdge] = Field(description=f"The first {_MOST_LISTED}.")
    total_relationships: int
    still_linked: list[GraphEdge] = Field(description="The other links between a link's ends.")
    corrections: list[GraphCorrectionRecord] = Field(
        description="The retractions, one for each spelling of it."
    )


class GraphRetractReceipt(GraphRetraction):
    checked: list[str]
    not_checked: list[str]


class GraphRetractResult(Shape):
    receipt: GraphRetractReceipt | None = None
    would: GraphRetraction | None = None
    gate_would: GateWould = None


async def declare(call: Call, request: GraphRetractInput) -> list[Action]:
    if request.name and request.link:
        raise Invalid("Give an entity (`name`) or a link, not both.")
    if not (request.name or request.link):
        raise NoTarget("Name what to retract: an entity (`name`) or a link.")
    target = "an entity" if request.name else "a link"
    if request.undo:
        target = f"the retraction of {target}"
    # The reason is stored too, and is served again.
    texts = *(request.link or (request.name or "",)), request.reason
    return await call.graphs.local_action(
        request, "forget", *texts, target=target, reason=request.reason
    )


async def retract(call: Call, request: GraphRetractInput) -> Answer[GraphRetractResult]:
    """Hides an entity or a link from chains, queries and drawings, whoever drew it.

    It is a dry run unless `dry_run` is false. Nothing is deleted: the texts stay as they are, and
    `undo` shows it again. It stays hidden when its text is added again.
    """
    graphs, owner = call.graphs, await call.graphs.owner_of(request, to_write=True)
    view = await (graphs.for_writing if request.undo else graphs.for_checking)(request, owner)

    def plan(presenter: Presenter) -> tuple[Retraction, Answer[GraphRetraction]]:
        found = _find(presenter, request)
        return found, Answer(_shown(presenter, found), "", {"declared", *presenter.origins})

    found, shown = await view.read(plan)
    if found.beside:
        call.report.warn("Other links join the same two entities, and stay; see `still_linked`.")
    if request.dry_run:
        result = GraphRetractResult(would=shown.result, gate_would=call.gate_would)
        reason = "Nothing changed; set `dry_run` to false to do this."
        return Answer(result, reason, shown.provenance, DRY_RUN)

    def write(db: Connection, owner: Owner) -> int:
        if request.undo:
            return len(store.delete(db, owner, found.facts))
        return store.add(db, owner, found.facts)

    changed = await call.services.database.write(lambda db: write(db, owner))
    with after_a_change():
        hidden = await view.read(lambda presenter: _hidden(presenter.index, found))
    if request.undo and any(hidden):
        call.report.warn("Another retraction still hides some of it; see `/v1/graph/corrections`.")
    as_asked = not any(hidden) if request.undo else all(hidden)
    receipt = GraphRetractReceipt(
        **dict(shown.result),
        checked=[_SHOWN if request.undo else _HIDDEN] if hidden and as_asked else [],
        not_checked=[] if request.undo else [_STILL_SAID],
    )
    reason = "Retracted; no text was changed." if changed else "It was already retracted."
    return Answer(
        GraphRetractResult(receipt=receipt),
        "The retraction was undone." if request.undo else reason,
        shown.provenance,
        applied="yes" if changed else "no",
    )


def _find(presenter: Presenter, request: GraphRetractInput) -> Retraction:
    link, name = request.link, request.name or ""
    if request.undo and link:
        return retractions.undoing_link(presenter.index, link)
    if request.undo:
        return retractions.undoing_entity(presenter.index, name)
    if link:
        return retractions.of_link(presenter, link, request.reason)
    return retractions.of_entity(presenter, name, request.reason)


def _shown(presenter: Presenter, found: Retraction) -> GraphRetraction:
    # One that is already in force keeps its first reason.
    held = {fact.about: fact for fact in presenter.index.corrections.facts.values()}
    return GraphRetraction(
        entities=[presenter.node(node) for node in found.nodes],
        relationships=[presenter.edge(link) for link in found.links[:_MOST_LISTED]],
        total_relationships=len(found.links),
        still_linked=[presenter.edge(link) for link in found.beside[:_MOST_LISTED]],
        corrections=[record_of(held.get(fact.about, fact)) for fact in found.facts],
    )


def _hidden(index: Index, found: Retraction) -> list[bool]:
    """For each of its entities and links, whether the graph now lacks it."""
    hidden = [index.entity(node.key) is None for node in found.nodes]
    for link in found.links:
        start, end = map(index.entity, link.keys)
        hidden.append(not (start and end and index.link(start, link.relation, end)))
    return hidden


OPERATION = Operation(
    id="graph_retract",
    method="POST",
    path="/v1/graph/retract",
    summary="Hide a wrong link or entity",
    group="graph_tools",
    effect="delete",
    input=GraphRetractInput,
    result=GraphRetractResult,
    run=retract,
    declare=declare,
    example={
        "from_entity": "billing service",
        "relationship": "depends_on",
        "to_entity": "ledger database",
        "reason": "It has had its own database since May.",
        "dry_run": False,
    },
)
