"""An entity and a link, each as the sum of what Cognee drew and what the gateway holds.

A link names its ends by id. With no cycles, the collector need not watch a million objects.
"""

import json
from collections.abc import Iterable

from msgspec import Struct

from gateway.store.graph import Fact
from gateway.text.dates import is_date

UNTYPED = "concept"
_VALUES = ("date", "number")


class Link(Struct, gc=False, eq=False):
    start: str
    relation: str
    end: str
    drawn: bool = False  # Cognee holds it
    facts: dict[int, Fact] | None = None  # oldest first

    def other(self, node_id: str) -> str:
        return self.end if self.start == node_id else self.start

    @property
    def weight(self) -> float:
        declared = _declared(self.facts)
        return (declared[-1].weight if declared else None) or 1.0


class Node(Struct, gc=False, eq=False):
    id: str
    key: str
    links: list[Link]
    drawn_label: str | None = None
    drawn_type: str | None = None
    item_id: str | None = None  # the first of Cognee's items that mentions it
    facts: dict[int, Fact] | None = None  # oldest first
    # These are worked out on first use, and hold until `changed`.
    spelling: str | None = None
    dated: bool | None = None
    neighbours: tuple[str, ...] | None = None

    def changed(self) -> None:
        self.spelling = self.dated = self.neighbours = None

    @property
    def drawn(self) -> bool:
        return self.drawn_label is not None

    @property
    def label(self) -> str:
        if not self.facts:
            return self.drawn_label or self.key
        if self.spelling is None:
            declared = _declared(self.facts)
            typed = (fact for fact in declared if fact.entity_type)
            self.spelling = next(typed, (declared or [*self.facts.values()])[0]).name
        return self.spelling or self.key

    @property
    def type(self) -> str:
        """The latest declared, else the first that says more than "concept"."""
        if not self.facts:
            return self.drawn_type or UNTYPED
        if declared := _types(_declared(self.facts)):
            return declared[-1]
        found = (*_types(self.facts.values()), self.drawn_type)
        return next((kind for kind in found if kind and kind != UNTYPED), UNTYPED)

    @property
    def properties(self) -> dict[str, object]:
        given = (json.loads(fact.properties) for fact in _declared(self.facts) if fact.properties)
        return {name: value for properties in given for name, value in properties.items()}

    @property
    def is_date(self) -> bool:
        if self.dated is None:
            # Unrelated things share a count as easily as a date, so it stops a chain too.
            valued = self.drawn_type in _VALUES or self.type in _VALUES
            self.dated = valued or is_date(self.key)
        return self.dated


def is_declared(part: Node | Link) -> bool:
    """Being the end of a declared link does not count for an entity that a text gave."""
    declared = _declared(part.facts)
    if isinstance(part, Link) or not declared:
        return bool(declared)
    return bool(_types(declared)) or not (part.drawn or len(declared) < len(part.facts or ()))


def sources_of(part: Node | Link) -> list[str]:
    """The sources in the gateway's part that give it, oldest first."""
    return list(dict.fromkeys(fact.source for fact in (part.facts or {}).values() if fact.source))


def _declared(facts: dict[int, Fact] | None) -> list[Fact]:
    return [fact for fact in facts.values() if fact.provenance == "declared"] if facts else []


def _types(facts: Iterable[Fact]) -> list[str]:
    return [fact.entity_type for fact in facts if fact.entity_type]
