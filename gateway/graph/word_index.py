"""Which passages have each folded word, and so which may have a name, however it is spaced."""

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import accumulate, pairwise
from sys import intern

from gateway.computing import lightly_paced
from gateway.text.names import fold, has_unspaced, is_unspaced, run_together
from gateway.text.prefixes import Prefixes

_LONGEST_KEY = 200
# Looking for a phrase in a passage, and for a number in a sorted list, each cost as much as going
# through this many passages' numbers.
_CHECK_COST, _BISECTION_COST = 200, 10
# In a language that inflects names, a name this long may have this many letters after it.
SHORTEST_STEM, LONGEST_ENDING = 4, 2


class WordIndex:
    def __init__(self) -> None:
        self._postings: dict[str, array[int]] = defaultdict(partial(array, "I"))  # each in order
        self._prefixes = Prefixes(self._postings)
        # By a pair's first character, and then by the rest. There can be millions, and one table
        # with objects for each would stop every thread while it grew or was freed.
        self._pairs: dict[str, dict[str, tuple[int] | array[int]]] = defaultdict(dict)

    def add(self, number: int, folded: str) -> None:
        words, postings = folded.split(), self._postings
        for word in lightly_paced(set(words)):
            postings[word].append(number)
        if not folded.isascii() and has_unspaced(folded):
            self._add_pairs(number, words)

    def _add_pairs(self, number: int, words: list[str]) -> None:
        only_here = (number,)
        for one, next_ in lightly_paced(pairwise(words)):
            if is_unspaced(pair := one + next_):
                table, rest = self._pairs[pair[0]], intern(pair[1:])
                numbers = table.setdefault(rest, only_here)
                if numbers[-1] == number:
                    continue
                if isinstance(numbers, tuple):
                    numbers = table[rest] = array("I", numbers)
                numbers.append(number)

    def having(self, word: str) -> Sequence[int]:
        """In a script without spaces, a pair of characters is a word too."""
        return self._postings.get(word) or self._pairs.get(word[:1], {}).get(word[1:], ())

    def beginning(self, stem: str) -> list[str]:
        """The words that begin so. A number does not begin a longer one."""
        if stem[-1].isdigit():
            return [word for word in (stem, f"{stem}s") if word in self._postings]
        return list(self._prefixes.beginning(stem))

    def inflections(self, key: str) -> list[str]:
        """The key, and the forms in which a text may have it: its plural, or another case."""
        if key.isascii():
            return [key, f"{key}s"] if len(key) > 2 and key[-1].isalpha() else [key]
        if len(key) < SHORTEST_STEM or is_unspaced(key[-1]):
            return [key]
        return [key, *(w for w in self.beginning(key) if 0 < len(w) - len(key) <= LONGEST_ENDING)]

    def candidates(self, key: str, but: Collection[int] = ()) -> set[int]:
        """Every passage that has the key as a run of words, among others. It leaves out `but`.

        Each way to cut the key into known words has one word over any given letter. So such a
        passage has one of the words over each letter, and the letter with the rarest comes first.
        """
        if is_unspaced(key):  # it has every one of its pairs, however it is cut
            characters = fold(key).split()  # each with its vowel marks
            pairs = [self.having(one + next_) for one, next_ in pairwise(characters)]
            rarest = min(pairs or [self.having(key)], key=len)
            return set(rarest).difference(but)
        useful = self._words_of(key) if len(key) <= _LONGEST_KEY else []
        loads = [0] * len(key)
        for start, end, numbers in useful:
            for at in range(start, end):
                loads[at] += len(numbers)
        # One letter would do, but a rare one may be the start of many other things.
        covers = dict.fromkeys(
            tuple(place for place, (start, end, _) in enumerate(useful) if start <= at < end)
            for at in sorted(range(len(key)), key=loads.__getitem__)
        )
        rarest_cover, *others = covers or [()]
        found = set[int]().union(*(useful[place][2] for place in rarest_cover)).difference(but)
        for cover in others:
            lists = [useful[place][2] for place in cover]
            if len(found) * _CHECK_COST < sum(map(len, lists)):
                break
            found = set[int]().union(*(_among(found, numbers) for numbers in lists))
        return found

    def _words_of(self, key: str) -> list[tuple[int, int, Sequence[int]]]:
        """Each known word that is part of some way to cut the key, with its place and passages."""
        postings, words, reached, after_a_word = self._postings, [], {0}, {0}
        for start in range(len(key)):
            if start not in reached:
                continue
            # Nearly every letter is a word somewhere, so inside a name only one at a time counts.
            is_inner_letter = start < len(key) - 1 and "a" <= key[start] <= "z"
            shortest = 2 if is_inner_letter and start not in after_a_word else 1
            for end in range(start + shortest, len(key) + 1):
                if key[start:end] in postings:
                    after = end + (key[end : end + 1] == ".")  # the gap between two numbers
                    words.append((start, after, postings[key[start:end]]))
                    reached.add(after)
                    if end - start > 1 or is_unspaced(key[start]):
                        after_a_word.add(after)
        finishing, useful = {len(key)}, list[tuple[int, int, Sequence[int]]]()
        for start, end, numbers in reversed(words):
            if end in finishing:
                finishing.add(start)
                useful.append((start, end, numbers))
        return useful


def _among(numbers: set[int], ordered: Sequence[int]) -> Iterable[int]:
    if len(numbers) * _BISECTION_COST > len(ordered):
        return numbers.intersection(ordered)
    return [number for number in numbers if ordered[bisect_right(ordered, number) - 1] == number]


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
