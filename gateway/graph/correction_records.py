"""A correction as replies and exports give it, and as it is stored."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NotRequired

from pydantic import with_config
from typing_extensions import TypedDict

from gateway.errors import Conflict, Invalid
from gateway.graph import paths
from gateway.graph.inputs import RECORD_CONFIG, RecordName
from gateway.inputs import Reason
from gateway.store.graph import DISTINCT_FROM, SAME_AS, Fact
from gateway.text.names import name_key, normalise, relation_key

MOST_SHOWN = 20


def _all_optional(schema: dict[str, Any]) -> None:
    """In a reply's schema, every field would otherwise count as always given."""
    schema.pop("required", None)


@with_config(RECORD_CONFIG | {"json_schema_extra": _all_optional})
class GraphCorrectionRecord(TypedDict):
    """An alias or a retraction. It has the fields of the request that makes it, and no others."""

    name: NotRequired[RecordName]
    same_as: NotRequired[RecordName]
    distinct_from: NotRequired[RecordName]
    from_entity: NotRequired[RecordName]
    relationship: NotRequired[RecordName]
    to_entity: NotRequired[RecordName]
    reason: NotRequired[Reason]


def alias_fact(name: str, relation: str, other: str) -> Fact:
    key, target = normalise(name), normalise(other)
    return Fact("alias", key, "", "declared", relation, target, name, target_name=other)


def retraction_fact(reason: str, name: str, relation: str = "", end: str | None = None) -> Fact:
    """Of an entity, or of the link from it."""
    key, target = normalise(name), normalise(end or "")
    return Fact(
        "retraction", key, "", "declared", relation, target, name, text=reason, target_name=end
    )


def record_of(fact: Fact) -> GraphCorrectionRecord:
    (name, other), reason = fact.names, fact.text or ""
    if fact.kind == "alias":
        is_same = fact.relation == SAME_AS
        return (
            {"name": name, "same_as": other} if is_same else {"name": name, "distinct_from": other}
        )
    if not fact.relation:
        return {"name": name, "reason": reason}
    return {
        "from_entity": name,
        "relationship": fact.relation,
        "to_entity": other,
        "reason": reason,
    }


def records_of(facts: Iterable[Fact]) -> list[GraphCorrectionRecord]:
    """The oldest few, each once."""
    by_id = {fact.id: fact for fact in facts}
    return [record_of(by_id[one]) for one in sorted(by_id)[:MOST_SHOWN]]


def fact_of(record: GraphCorrectionRecord) -> Fact:
    fields = record.keys()
    if fields == {"name", SAME_AS}:
        return alias_fact(record["name"], SAME_AS, record["same_as"])
    if fields == {"name", DISTINCT_FROM}:
        return alias_fact(record["name"], DISTINCT_FROM, record["distinct_from"])
    if fields == {"name", "reason"}:
        return retraction_fact(record["reason"], record["name"])
    if fields == {"from_entity", "relationship", "to_entity", "reason"}:
        link = record["from_entity"], relation_key(record["relationship"]), record["to_entity"]
        return retraction_fact(record["reason"], *link)
    raise Invalid(
        "A correction has `name` with one of `same_as`, `distinct_from` and `reason`; or else "
        "`from_entity`, `relationship`, `to_entity` and `reason`."
    )


class AliasPairs:
    """A graph's aliases, by the two things that each names, whatever the spelling."""

    def __init__(self, corrections: Iterable[Fact]) -> None:
        self._aliases = [fact for fact in corrections if fact.kind == "alias"]
        distinct = (fact for fact in self._aliases if fact.relation == DISTINCT_FROM)
        keys = ({name_key(name) for name in fact.names} for fact in distinct)
        # "Boli" and "Bo Li" are one name, unless they were said to be two.
        self._split = {key for pair in keys if len(pair) == 1 for key in pair}

    def like(self, fact: Fact) -> list[Fact]:
        """Those that say the same."""
        pair = set(self._ends(fact))
        alike = (one for one in self._aliases if one.relation == fact.relation)
        return [one for one in alike if set(self._ends(one)) == pair]

    def about(self, fact: Fact) -> list[Fact]:
        """Those that have either of its names."""
        pair = set(self._ends(fact))
        return [one for one in self._aliases if not pair.isdisjoint(self._ends(one))]

    def refuse_contradiction(self) -> None:
        """Two names that are kept apart must not be joined, even by way of others."""
        joins: dict[str, dict[str, Fact]] = {}
        for fact in (one for one in self._aliases if one.relation == SAME_AS):
            one, other = self._ends(fact)
            joins.setdefault(one, {})[other] = joins.setdefault(other, {})[one] = fact
        for fact in (one for one in self._aliases if one.relation == DISTINCT_FROM):
            one, other = self._ends(fact)
            if one == other:
                raise Invalid("A name cannot be `distinct_from` itself, in whatever case.")
            if one in joins and other in joins:
                graph = paths.view(joins, joins.__getitem__)
                if way := next(paths.simple_paths(graph, one, other), None):
                    clash = [fact, *(joins[a][b] for a, b in pairwise(way))]
                    raise Conflict(
                        "The same two names would be both joined and kept apart. First undo one "
                        "of the aliases in `corrections`.",
                        corrections=[record_of(one) for one in clash[:MOST_SHOWN]],
                    )

    def _ends(self, fact: Fact) -> list[str]:
        keys = [(name_key(name), name) for name in fact.names]
        return [normalise(name) if key in self._split else key for key, name in keys]
