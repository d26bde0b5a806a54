"""`graph_aliases`: joins two names, or keeps them apart."""

from sqlite3 import Connection
from typing import Annotated

from pydantic import Field

from gateway.deadlines import after_a_change
from gateway.envelope import Answer, Shape, one_of
from gateway.errors import Conflict, Invalid, NoTarget, NotFound
from gateway.gate.action import Action
from gateway.graph import lookup
from gateway.graph.correction_records import AliasPairs, alias_fact, records_of
from gateway.graph.index import Index
from gateway.graph.inputs import InGraph, Name
from gateway.graph.presenter import Presenter
from gateway.graph.retractions import stored_name
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import graph as store
from gateway.store.graph import DISTINCT_FROM, SAME_AS, Fact, Owner
from gateway.text.names import name_key, normalise

_REASONS = {
    "created": "The alias is in force.",
    "unchanged": "That alias was already in force.",
    "undone": "The alias was undone.",
}


class GraphAliasesInput(InGraph):
    name: Name = Field(description="A name, in any spelling, or an entity's id.")
    same_as: Name | None = Field(
        default=None, description="Another name of the same thing, which it then goes by."
    )
    distinct_from: Name | None = Field(default=None, description="Or the name of another thing.")
    undo: bool = Field(default=False, description="Take this alias back.")

    @property
    def fact(self) -> Fact:
        if self.same_as and self.distinct_from:
            raise Invalid("Give `same_as` or `distinct_from`, not both.")
        if other := self.same_as or self.distinct_from:
            return alias_fact(self.name, SAME_AS if self.same_as else DISTINCT_FROM, other)
        raise NoTarget("Give the other name, as `same_as` or as `distinct_from`.")


class GraphAliasesResult(Shape):
    entity: str | None = Field(description="The label of what `name` now stands for, if anything.")
    names: list[str] = Field(description="All of that entity's names, its label first.")
    distinct_from: list[str] = Field(description="The names that it is kept apart from.")
    action: Annotated[str, one_of(*_REASONS)]


async def declare(call: Call, request: GraphAliasesInput) -> list[Action]:
    target = "the undoing of an alias" if request.undo else None
    return await call.graphs.local_action(request, "write", *request.fact.names, target=target)


async def set_alias(call: Call, request: GraphAliasesInput) -> Answer[GraphAliasesResult]:
    """Says that two names are one entity, or that they are two, whatever the texts suggest.

    It takes effect at once, outlasts the texts, and is taken back with `undo`. No text changes,
    and nothing is sent to Cognee. `graph_corrections` lists the aliases in force.
    """
    graphs, owner = call.graphs, await call.graphs.owner_of(request, to_write=True)
    view = await (graphs.for_writing if request.undo else graphs.for_checking)(request, owner)
    fact = await view.read(lambda presenter: _resolved(presenter, request))
    write = _remove if request.undo else _add
    action = await call.services.database.write(lambda db: write(db, owner, fact))
    with after_a_change():
        return await view.read(lambda presenter: _answer(presenter, fact, action))


def _resolved(presenter: Presenter, request: GraphAliasesInput) -> Fact:
    """The alias under the names that the graph has."""
    index, given = presenter.index, request.fact
    if request.undo and AliasPairs(index.corrections.facts.values()).like(given):
        return given
    names = [_name(index, name) for name in given.names]
    if normalise(names[0]) == normalise(names[1]):
        # A short name that only leads to the other is itself what is meant.
        names = [n if index.with_id(g) else g for n, g in zip(names, given.names, strict=True)]
    fact = alias_fact(names[0], given.relation, names[1])
    if not request.undo:
        _check(presenter, fact)
    return fact


def _name(index: Index, name_or_id: str) -> str:
    if node := index.with_id(name_or_id):
        return stored_name(index, node)
    if index.corrections.entities(name_or_id):
        return name_or_id
    nodes, partial = lookup.match(index, name_or_id)
    return stored_name(index, nodes[0]) if len(nodes) == 1 and not partial else name_or_id


def _check(presenter: Presenter, fact: Fact) -> None:
    index, corrections = presenter.index, presenter.index.corrections
    fields = dict(zip(("name", fact.relation), fact.names, strict=True))
    unknown = [field for field, name in fields.items() if not corrections.entities(name)]
    if fact.relation == DISTINCT_FROM:
        for field in unknown:
            if len(unknown) > 1 or not lookup.find(index, fields[field]):
                raise _no_entity(presenter, field, fields[field])
        return
    if len(unknown) > 1:
        raise _no_entity(presenter, SAME_AS, fields[SAME_AS])
    keys = {key for name in fact.names for key in corrections.keys_of(name)}
    if len(keys) == 1:
        raise Invalid("These are spellings of one name, and are always taken for one entity.")
    ends = map(corrections.canonical, fact.names)
    if retracted := [one for key in ends for one in corrections.retracted_names.get(key, ())]:
        raise Conflict(
            "One of them is retracted, and the other would be hidden with it. First undo that.",
            corrections=records_of(retracted),
        )
    for field in unknown:
        presenter.report.warn(
            f"`{field}` named no entity of this graph, and is now one more name of the other. "
            "If it is misspelt, undo this."
        )


def _no_entity(presenter: Presenter, field: str, name: str) -> NotFound:
    return NotFound(f"`{field}` names no entity of this graph.", nearest=presenter.nearest(name))


def _add(db: Connection, owner: Owner, fact: Fact) -> str:
    aliases = AliasPairs([*store.corrections(db, owner), fact])
    aliases.refuse_contradiction()
    if len(aliases.like(fact)) > 1:
        return "unchanged"
    store.add(db, owner, [fact])
    return "created"


def _remove(db: Connection, owner: Owner, fact: Fact) -> str:
    aliases = AliasPairs(store.corrections(db, owner))
    if not store.delete(db, owner, aliases.like(fact)):
        raise NotFound(
            "No such alias is in force; `corrections` has those of these names. To part two names "
            "that the texts join, give `distinct_from`.",
            nearest=[],
            corrections=records_of(aliases.about(fact)),
        )
    return "undone"


def _answer(presenter: Presenter, fact: Fact, action: str) -> Answer[GraphAliasesResult]:
    index, corrections = presenter.index, presenter.index.corrections
    ours, theirs = map(corrections.canonical, fact.names)
    node = next(iter(index.named(fact.names[0]) or corrections.entities(fact.names[0])), None)
    names = {normalise(name): name for name in (node.spellings if node else ())}
    apart = []
    for alias in (one for one in corrections.facts.values() if one.kind == "alias"):
        for name, other in (alias.names, alias.names[::-1]):
            if corrections.canonical(name) == ours and alias.relation == SAME_AS:
                names.setdefault(normalise(name), name)
            elif corrections.canonical(name) == ours:
                apart.append(other)
    if action == "undone" and ours == theirs and fact.relation == SAME_AS:
        presenter.report.warn("They are still one entity, by the texts or by another alias.")
    if action != "undone" and fact.relation == DISTINCT_FROM and _share_a_text(index, fact):
        presenter.report.warn(
            "A text has both names, and there the one may still be read as short for the other. "
            "Retract any wrong link that this gives."
        )
    if node:
        presenter.origin(node)
    result = GraphAliasesResult(
        entity=node and node.label, names=list(names.values()), distinct_from=apart, action=action
    )
    applied = action != "unchanged"
    origins = ["declared", *presenter.origins]
    return Answer(result, _REASONS[action], origins, applied="yes" if applied else "no")


def _share_a_text(index: Index, fact: Fact) -> bool:
    """Whether a text uses the shorter name alone, and was read as meaning the longer by it."""
    corpus, (short, longer) = index.corpus, sorted(map(name_key, fact.names), key=len)
    texts = {corpus.passage(number)[0] for number in corpus.passages_with(short)}
    names = (name for text in texts for name in text.reading.names)
    return short != longer and any(one.key == longer and short in one.spellings for one in names)


OPERATION = Operation(
    id="graph_aliases",
    method="POST",
    path="/v1/graph/aliases",
    summary="Join two names, or keep them apart",
    group="graph_tools",
    effect="write",
    input=GraphAliasesInput,
    result=GraphAliasesResult,
    run=set_alias,
    declare=declare,
    example={"name": "invoicer", "same_as": "billing service"},
)
