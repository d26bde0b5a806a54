"""`graph_forget`: deletes an entity, a link or a source from the gateway's part."""

from collections import Counter
from collections.abc import Callable, Iterator
from sqlite3 import Connection

from pydantic import Field

from gateway.computing import lightly_paced, paced
from gateway.deadlines import after_a_change
from gateway.envelope import DRY_RUN, Answer, Shape, added_later
from gateway.errors import Invalid, NoTarget, NotFound
from gateway.gate.action import Action
from gateway.gate.schemas import GateWould
from gateway.graph.corpus import StoredText
from gateway.graph.correction_records import GraphCorrectionRecord, records_of
from gateway.graph.elements import Link, Node, is_declared
from gateway.graph.index import Index
from gateway.graph.inputs import InGraph, link_names
from gateway.graph.presenter import Presenter
from gateway.inputs import DryRun, Label, Reason
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import graph as store
from gateway.store import interactions, sources, users
from gateway.store.erasure import erase_deleted
from gateway.store.graph import Fact, Owner
from gateway.text.names import name_key, nearest, normalise

_CHECKS = ("the graph afterwards holds none of the deleted records",)
_NOT_CHECKED = (
    "backups and exports of the gateway's database",
    "what Cognee itself holds",
    "the sentences kept with other extracted facts, and the reasons in the audit log",
)
_SHOWN_SOURCES = 100
_SHOWN_LINKS = 5


class GraphForgetInput(InGraph):
    name: Label | None = Field(default=None, description="An entity to delete, with its links.")
    from_entity: Label | None = Field(default=None, description="Or a link: its start,")
    relationship: Label | None = Field(default=None, description="its relation")
    to_entity: Label | None = Field(default=None, description="and its end.")
    source: Label | None = Field(default=None, description="Or all that this source gave.")
    reason: Reason
    dry_run: DryRun = True

    @property
    def link(self) -> tuple[str, str, str] | None:
        names = link_names(self.from_entity, self.relationship, self.to_entity)
        return names and (normalise(names[0]), names[1], normalise(names[2]))


GraphForgetInput.spellings |= dict.fromkeys(("entity", "entity_name", "entityName"), "name")


class GraphForgetCounts(Shape):
    entities: int = Field(description="How many the gateway's part loses its records of.")
    relationships: int
    texts: int


class GraphForgetReceipt(GraphForgetCounts):
    still_in_graph: int = Field(description="Of those, how many Cognee or another source gives.")
    still_named_by: list[str] = Field(description="Sources whose stored texts name the entity.")
    checked: list[str]
    not_checked: list[str]
    still_in_corrections: list[GraphCorrectionRecord] = added_later(
        [], "The aliases and retractions that have the name of a deleted entity."
    )


class GraphForgetResult(Shape):
    receipt: GraphForgetReceipt | None = None
    would: GraphForgetCounts | None = None
    gate_would: GateWould = None


async def declare(call: Call, request: GraphForgetInput) -> list[Action]:
    given = {"an entity": request.name, "a link": request.link, "a source": request.source}
    targets = [target for target, value in given.items() if value]
    if not targets:
        raise NoTarget("Name what to forget: an entity (`name`), a link or a `source`.")
    if len(targets) > 1:
        raise Invalid("Give an entity, a link or a `source`: only one of them.")
    return await call.graphs.local_action(
        request, "forget", target=targets[0], reason=request.reason
    )


async def forget(call: Call, request: GraphForgetInput) -> Answer[GraphForgetResult]:
    """Deletes a declared or extracted entity or link, or all that one source gave.

    It is a dry run unless `dry_run` is false. What another source gave too survives its source.
    A link that Cognee drew goes only with its text: use `forget`.
    """
    database, owner = call.services.database, await call.graphs.owner_of(request)
    view = await call.graphs.for_writing(request, owner)
    if request.dry_run:
        facts = await database.read(lambda db: _matching(db, owner, request))
    else:
        facts = await database.write(
            lambda db: store.delete(db, owner, _matching(db, owner, request))
        )
    if not facts:
        raise await view.read(lambda presenter: _not_found(presenter, request))
    if request.dry_run:
        for warning in await view.read(lambda presenter: _would_stay(presenter, request, facts)):
            call.report.warn(warning)
        result = GraphForgetResult(would=_loss(facts), gate_would=call.gate_would)
        return Answer(
            result, "Nothing was deleted; set `dry_run` to false to delete.", code=DRY_RUN
        )
    erased = await erase_deleted(database, call.report)
    with after_a_change():
        receipt = await view.read(lambda presenter: _receipt(presenter.index, request, facts))
        elsewhere = await view.read(lambda presenter: list(_held_elsewhere(presenter, request)))
    receipt.checked += erased
    if receipt.still_in_corrections:
        call.report.warn("Corrections still name it; undo those in `still_in_corrections`.")
    if receipt.still_in_graph:
        call.report.warn(
            "Some of it is still in the graph, since Cognee or another source gives it too."
        )
    if receipt.still_named_by:
        call.report.warn(
            "Stored texts still name it; forget the sources in `still_named_by` to drop them."
        )
    for warning in elsewhere:
        call.report.warn(warning)
    return Answer(
        GraphForgetResult(receipt=receipt),
        "Deleted from the gateway's part of the graph.",
        ["retrieved"] if receipt.still_named_by or receipt.still_in_corrections else [],
        applied="yes",
    )


def _matching(db: Connection, owner: Owner, request: GraphForgetInput) -> list[Fact]:
    if request.source:
        return store.of_source(db, owner, request.source)

    def under(key_of: Callable[[str], str]) -> list[Fact]:
        if link := request.link:
            return store.of_link(db, owner, key_of(link[0]), link[1], key_of(link[2]))
        key = key_of(request.name or "")
        return store.of_entity(db, owner, key) + store.links_at(db, owner, key)

    # An import may have stored an entity that is really called "I".
    return under(normalise) or under(lambda name: normalise(request.meant(name)))


def _distinct(facts: list[Fact]) -> list[Fact]:
    return list({fact.about: fact for fact in lightly_paced(facts)}.values())


def _loss(facts: list[Fact]) -> GraphForgetCounts:
    kinds = Counter(fact.kind for fact in _distinct(facts))
    return GraphForgetCounts(
        entities=kinds["entity"], relationships=kinds["link"], texts=kinds["text"]
    )


def _receipt(index: Index, request: GraphForgetInput, facts: list[Fact]) -> GraphForgetReceipt:
    parts = (fact for fact in _distinct(facts) if fact.kind != "text")
    naming = _texts_naming(index, request)
    keys = {name_key(fact.key) for fact in paced(facts) if fact.kind == "entity"}
    corrections = index.corrections.facts.values()
    return GraphForgetReceipt(
        **dict(_loss(facts)),
        still_in_graph=sum(_is_still_given(index, fact) for fact in paced(parts)),
        still_named_by=sorted({text.source for text in naming if text.source and not text.item_id})[
            :_SHOWN_SOURCES
        ],
        checked=list(_CHECKS) if not any(map(index.holds, paced(facts))) else [],
        not_checked=list(_NOT_CHECKED),
        still_in_corrections=records_of(
            one for one in corrections if not keys.isdisjoint(map(name_key, one.names))
        ),
    )


def _texts_naming(index: Index, request: GraphForgetInput) -> set[StoredText]:
    passages = index.checker.passages_naming(request.meant(request.name)) if request.name else []
    return {index.corpus.passage(number)[0] for number in passages}


def _would_stay(presenter: Presenter, request: GraphForgetInput, facts: list[Fact]) -> list[str]:
    receipt, warnings = _receipt(presenter.index, request, facts), []
    if receipt.still_in_corrections:
        warnings.append("Corrections name it, and would stay; see `/v1/graph/corrections`.")
    if receipt.still_named_by:
        warnings.append("Stored texts name it, and would stay until you forget their sources.")
    return [*warnings, *_held_elsewhere(presenter, request)]


def _held_elsewhere(presenter: Presenter, request: GraphForgetInput) -> Iterator[str]:
    """Warnings of the texts that only another operation deletes."""
    db, owner, dataset = presenter.db, presenter.index.owner, presenter.dataset
    naming = _texts_naming(presenter.index, request)
    if dataset and request.source and sources.items_of(db, dataset.id, request.source):
        yield (
            "Cognee's items with the same source stay, with their links; `POST /v1/forget` with "
            "that `source` deletes them."
        )
    if any(text.item_id for text in naming):
        yield "Cognee's items that name it stay; `POST /v1/forget` deletes an item."
    if owner.kind == "user" and (user := users.find(db, owner.name)):
        given = filter(None, (request.source, *(text.source for text in naming)))
        if any(interactions.timestamp_of(db, user, source) for source in given):
            yield (
                "The turns themselves stay, and `think` still finds them; "
                "`POST /v1/conversations/forget` deletes one by its `interaction_id`."
            )


def _is_still_given(index: Index, fact: Fact) -> bool:
    """Once Boli is forgotten, that name finds a declared Bo Li, who is someone else."""
    held = _held(index, fact.key, fact.relation, fact.target)
    if isinstance(held, Node) and fact.entity_type and is_declared(held):
        return fact.key in map(normalise, held.spellings)
    return held is not None


def _held(index: Index, key: str, relation: str = "", target: str = "") -> Node | Link | None:
    if not relation:
        return next(iter(index.named(key)), None)
    links = (index.link(a, relation, b) for a in index.named(key) for b in index.named(target))
    return next(filter(None, links), None)


def _not_found(presenter: Presenter, request: GraphForgetInput) -> NotFound:
    if request.source:
        known = store.all_sources(presenter.db, presenter.index.owner)
        return NotFound(
            "Nothing was declared or extracted under that source; `forget` deletes Cognee's items.",
            nearest=nearest(request.source, known),
        )
    if held := _held(presenter.index, *request.link or (normalise(request.name or ""),)):
        if stored := [_as_stored(fact) for fact in (held.facts or {}).values()]:
            reason = "It is stored under another spelling; give one of those in `nearest`."
            return NotFound(reason, nearest=list(dict.fromkeys(stored))[:_SHOWN_LINKS])
        return NotFound(
            "Only Cognee holds that; `forget` the item that gave it, "
            "or hide it with `/v1/graph/retract`.",
            nearest=[],
        )
    if request.name:
        return NotFound("This graph has no such entity.", nearest=presenter.nearest(request.name))
    return NotFound(
        "This graph has no such link; `nearest` has those between its ends.",
        nearest=_between(presenter.index, request.from_entity or "", request.to_entity or ""),
    )


def _as_stored(fact: Fact) -> str:
    return fact.name or f"{fact.key} {fact.relation} {fact.target}"


def _between(index: Index, one: str, other: str) -> list[str]:
    others = {node.id for node in index.named(normalise(other))}
    return [
        f"{index.nodes[link.start].label} {link.relation} {index.nodes[link.end].label}"
        for node in index.named(normalise(one))
        for link in node.links
        if link.other(node.id) in others
    ][:_SHOWN_LINKS]


OPERATION = Operation(
    id="graph_forget",
    method="POST",
    path="/v1/graph/forget",
    summary="Delete a declared or extracted entity, link or source",
    group="graph_tools",
    effect="delete",
    input=GraphForgetInput,
    result=GraphForgetResult,
    run=forget,
    declare=declare,
    example={"source": "team.md", "reason": "It is out of date.", "dry_run": False},
)
