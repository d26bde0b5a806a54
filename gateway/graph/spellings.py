"""Spellings that look like one name, and that a graph's author gave as two things."""

from collections import Counter
from collections.abc import Iterable

from gateway.store.graph import DISTINCT_FROM, Fact
from gateway.text.names import name_key, normalise


class Spellings:
    """Two are apart if each was declared as an entity, a link joins them, or an alias says so.

    The first in the alphabet keeps the key. Keys stay as they are until `settle`.
    """

    def __init__(self) -> None:
        self._given: dict[str, Counter[str]] = {}  # by key
        self._apart: set[str] = set()
        self._settled: set[str] = set()

    @property
    def changed(self) -> bool:
        return self._apart != self._settled

    def settle(self) -> None:
        self._settled = set(self._apart)

    def key(self, label: str, usual: str | None = None) -> str:
        """`usual` is the label's `name_key`, if that is at hand."""
        key = usual or name_key(label)
        if self._settled and (spelling := normalise(label)) in self._settled:
            return f"{key}\0{spelling}"
        return key

    def count_fact(self, fact: Fact, times: int) -> None:
        if fact.provenance != "declared":
            return
        if fact.kind == "entity":
            self.count([fact.key] if fact.entity_type else [], times)
        elif (fact.kind == "link" or fact.relation == DISTINCT_FROM) and (
            name_key(fact.key) == name_key(fact.target)
        ):
            self.count([fact.key, fact.target], times)

    def count(self, labels: Iterable[str], times: int) -> None:
        """Each was given as a thing of its own. With `times` of -1, that is taken back."""
        for spelling in map(normalise, labels):
            given = self._given.pop(key := name_key(spelling), Counter())
            self._apart.difference_update(given)
            given[spelling] += times
            if given := +given:
                self._given[key] = given
                self._apart.update(sorted(given)[1:])
