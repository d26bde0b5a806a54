"""The names of a graph, with those that a caller has joined or keeps apart."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from gateway.documents.known_names import KnownNames

Pair = tuple[str, str]


class AliasedNames(KnownNames):
    """A declared alias outranks whatever the texts suggest."""

    def __init__(self) -> None:
        super().__init__()
        # For each key of an alias, and each that the texts take it to be short for: the one key
        # of its entity. These keys are settled here, and the texts settle all others.
        self._heads: dict[str, str] = {}
        self._members: dict[str, list[str]] = {}
        self._apart: dict[str, set[str]] = {}
        self._vouched = Counter[str]()

    def vouch(self, key: str, times: int) -> None:
        """A word that was given as another name of something is a name wherever it stands."""
        for counts in (self._vouched, self.keys):
            counts[key] = counts.get(key, 0) + times
            if not counts[key]:
                del counts[key]
        self.changed.add(key)

    def settle_aliases(self, same: Sequence[Pair], distinct: Sequence[Pair]) -> set[Pair]:
        """Call after any change. Gives the distinct pairs that the texts would have joined."""
        before, self._heads, self._apart = self._heads, {}, {}
        for pair in distinct:
            for one, other in (pair, pair[::-1]):
                self._apart.setdefault(one, set()).add(other)
        groups, parted = _Groups(), set[Pair]()
        for name, other in same:
            groups.join(name, other)
        # The first of a distinct pair comes last, so that it is the one to be cut off.
        keys = [key for pair in (*same, *distinct) for key in reversed(pair)]
        for way in [list(self._way(key)) for key in dict.fromkeys(keys)]:
            groups.head(way[0])
            for fuller, short in pairwise(reversed(way)):
                if clashes := groups.clashes(short, fuller, self._apart):
                    parted |= clashes
                elif groups.is_joined(short):
                    groups.join(fuller, short)  # the name that a caller chose stays the head
                else:
                    groups.join(short, fuller)
        self._heads, self._members = groups.heads, groups.members
        self.changed.update(key for key, _ in before.items() ^ self._heads.items())
        return parted

    def apart_from(self, key: str) -> Collection[str]:
        return self._apart.get(key, ())

    def canonical(self, key: str) -> str:
        if key in self._short:
            key = super().canonical(key)
        return self._heads.get(key, key)

    def same_as(self, key: str) -> list[str]:
        if not self._heads or (head := self.canonical(key)) not in self._members:
            return super().same_as(key)
        others = self.leading_to(self._members[head]) - {head}
        return [head, *sorted(one for one in others if self.canonical(one) == head)]

    def fuller(self, key: str) -> list[str]:
        if not (heads := self._heads):
            return super().fuller(key)
        found = () if key in heads else super().fuller(key)
        return list({heads.get(one, one): one for one in sorted(found)}.values())

    @property
    def short_keys(self) -> Collection[str]:
        return {*super().short_keys, *self._heads}

    def vouches_for(self, key: str) -> bool:
        return key in self._vouched or super().vouches_for(key)

    def _way(self, key: str) -> Iterator[str]:
        """It, and each fuller name that the texts alone lead to."""
        last = self.canonical(key)
        yield key
        while key != last:
            yield (key := self.fuller(key)[0])


class _Groups:
    """Disjoint sets of keys, each with a head."""

    def __init__(self) -> None:
        self.heads: dict[str, str] = {}
        self.members: dict[str, list[str]] = {}

    def head(self, key: str) -> str:
        if key not in self.heads:
            self.heads[key], self.members[key] = key, [key]
        return self.heads[key]

    def is_joined(self, key: str) -> bool:
        return len(self.members[self.head(key)]) > 1

    def join(self, key: str, to: str) -> None:
        if (old := self.head(key)) != (head := self.head(to)):
            moved = self.members.pop(old)
            self.members[head] += moved
            self.heads |= dict.fromkeys(moved, head)

    def clashes(self, one: str, other: str, apart: dict[str, set[str]]) -> set[Pair]:
        """The pairs to be kept apart that joining these two would join, both ways round."""
        ours, theirs = self.members[self.head(one)], self.head(other)
        pairs = [(a, b) for a in ours for b in apart.get(a, ()) if self.heads.get(b) == theirs]
        return {*pairs, *((b, a) for a, b in pairs)}
