"""Spellings that look like one name, and that a graph's author gave as two things."""

from collections.abc import Iterable

from gateway.store.graph import Fact
from gateway.text.names import name_key, normalise


def spellings_apart(facts: Iterable[Fact], linked: Iterable[tuple[str, str]]) -> set[str]:
    """Each was declared as an entity, or a link runs between them. The first keeps the key."""
    typed: set[str] = set()
    pairs = list(linked)
    for fact in (one for one in facts if one.provenance == "declared"):
        if fact.kind == "entity" and fact.entity_type:
            typed.add(fact.key)
        elif fact.kind != "entity":
            pairs.append((fact.key, fact.target))
    ends = (end for pair in pairs if name_key(pair[0]) == name_key(pair[1]) for end in pair)
    first: dict[str, str] = {}
    spellings = sorted(typed.union(map(normalise, ends)))
    return {one for one in spellings if first.setdefault(name_key(one), one) != one}
