"""Finds the words of a growing vocabulary that begin in a given way."""

from bisect import bisect_left, insort
from collections.abc import Iterator
from heapq import merge
from itertools import islice
from typing import Any

from gateway.computing import batches, lightly_paced

_SORTED_IN_PLACE = 1000
_SORTED_AT_ONCE = 100_000  # no other thread runs during a sort


class Prefixes:
    def __init__(self, vocabulary: dict[str, Any]) -> None:
        """Words may be added to `vocabulary`, but never removed."""
        self._vocabulary = vocabulary
        self._sorted: list[str] = []  # of as many words as there were when it was last needed

    def beginning(self, prefix: str) -> Iterator[str]:
        """In order, and so the prefix itself first if it is a word."""
        new = list(islice(reversed(self._vocabulary), len(self._vocabulary) - len(self._sorted)))
        if len(new) > _SORTED_AT_ONCE:
            runs = map(sorted, batches(new, _SORTED_AT_ONCE // 2))
            self._sorted = list(lightly_paced(merge(self._sorted, *runs)))
        elif len(new) > _SORTED_IN_PLACE:
            self._sorted = sorted(self._sorted + new)
        else:
            for word in new:
                insort(self._sorted, word)
        at = bisect_left(self._sorted, prefix)
        while at < len(self._sorted) and self._sorted[at].startswith(prefix):
            yield self._sorted[at]
            at += 1
