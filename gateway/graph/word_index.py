"""Which passages have each folded word, and so which may have a name, however it is spaced."""

from array import array
from bisect import bisect_left, insort
from collections.abc import Sequence
from itertools import accumulate, pairwise

from gateway.text.names import is_unspaced, run_together

_SORTED_IN_PLACE = 1000
_LONGEST_KEY = 200
# In a language that inflects names, a name this long may have this many letters after it.
SHORTEST_STEM, LONGEST_ENDING = 4, 2


class WordIndex:
    def __init__(self) -> None:
        self._postings: dict[str, array[int]] = {}
        self._sorted: list[str] = []
        self._unsorted: list[str] = []

    def add(self, number: int, folded: str) -> None:
        words = folded.split()
        terms = set(words)
        if not folded.isascii():
            terms.update(one + next_ for one, next_ in pairwise(words) if is_unspaced(one + next_))
        postings = self._postings
        for term in terms:
            if (numbers := postings.get(term)) is None:
                numbers = postings[term] = array("I")
                self._unsorted.append(term)
            numbers.append(number)

    def having(self, word: str) -> Sequence[int]:
        """In a script without spaces, a pair of characters is a word too."""
        return self._postings.get(word, ())

    def beginning(self, stem: str) -> list[str]:
        """The words that begin so. A number does not begin a longer one."""
        if stem[-1].isdigit():
            return [word for word in (stem, f"{stem}s") if word in self._postings]
        if len(self._unsorted) > _SORTED_IN_PLACE:
            self._sorted = sorted(self._sorted + self._unsorted)
        else:
            for word in self._unsorted:
                insort(self._sorted, word)
        self._unsorted.clear()
        first = last = bisect_left(self._sorted, stem)
        while last < len(self._sorted) and self._sorted[last].startswith(stem):
            last += 1
        return self._sorted[first:last]

    def inflections(self, key: str) -> list[str]:
        """The key, and the forms in which a text may have it: its plural, or another case."""
        if key.isascii():
            return [key, f"{key}s"] if len(key) > 2 and key[-1].isalpha() else [key]
        if len(key) < SHORTEST_STEM or is_unspaced(key[-1]):
            return [key]
        return [key, *(w for w in self.beginning(key) if 0 < len(w) - len(key) <= LONGEST_ENDING)]

    def candidates(self, key: str) -> set[int]:
        """Every passage that has the key as a run of words, among others.

        Each way to cut the key into known words has one word over any given letter. So it is
        enough to take the words over one letter, and best to take the letter with the rarest.
        """
        if len(key) > _LONGEST_KEY:
            key = ""
        words, reached = [], {0}
        for start in range(len(key)):
            if start in reached:
                for end in range(start + 1, len(key) + 1):
                    if key[start:end] in self._postings:
                        # A stop stands for the gap between two numbers.
                        after = end + (key[end : end + 1] == ".")
                        words.append((start, after, self._postings[key[start:end]]))
                        reached.add(after)
        finishing, useful = {len(key)}, []
        for start, end, numbers in reversed(words):
            if end in finishing:
                finishing.add(start)
                useful.append((start, end, numbers))
        if is_unspaced(key):  # it has every one of its pairs, however it is cut
            pairs = [self.having(one + next_) for one, next_ in pairwise(key)]
            rarest = min(pairs or [self.having(key)], key=len)
            return set(rarest)
        loads = [0] * len(key)
        for start, end, numbers in useful:
            for at in range(start, end):
                loads[at] += len(numbers)
        best = min(range(len(key)), key=loads.__getitem__, default=0)
        return set[int]().union(*(numbers for start, end, numbers in useful if start <= best < end))


def has_phrase(folded: str, key: str) -> bool:
    """Whether some run of whole words spells the key."""
    if key not in folded.replace(" ", "") and "." not in key:
        return False
    if f" {key} " in f" {folded} ":
        return True
    together, words = run_together(folded), folded.split()
    gaps = [one[-1].isdigit() and next_[0].isdigit() for one, next_ in pairwise([*words, " "])]
    starts = [0, *accumulate(len(word) + gap for word, gap in zip(words, gaps, strict=True))]
    ends = {start + len(word) for start, word in zip(starts, words, strict=False)}
    return any(together.startswith(key, start) and start + len(key) in ends for start in starts)
