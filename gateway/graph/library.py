"""A graph's stored texts, and what they say about a claim."""

from array import array
from bisect import bisect_left, insort
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from gateway.text.grounding import STRENGTH, Passage, Status, ground, search_text, search_words
from gateway.text.labels import label_of

# A word in more passages than this ("service") does not by itself make one worth reading.
_COMMON = 200
_ANALYSED_CHARACTERS = 2_000_000
_REMEMBERED_CLAIMS = 100_000
_SORTED_IN_PLACE = 1000
# Rough, and measured with tracemalloc.
_BYTES_A_CHARACTER, _BYTES_ANALYSED, _BYTES_A_WORD, _BYTES_A_CLAIM = 3, 40, 350, 400


class StoredText(Struct, gc=False):
    """One of Cognee's chunks, or a text given to the extractor under `source`."""

    text: str
    item_id: str | None = None
    chunk_id: str | None = None
    source: str | None = None


class Support(NamedTuple):
    status: Status
    quote: str | None = None
    found_in: StoredText | None = None

    @property
    def strength(self) -> int:
        return STRENGTH[self.status]


class Library:
    def __init__(self) -> None:
        self._texts: dict[int, StoredText] = {}
        self._next = self._characters = self._analysed_characters = 0
        self._postings: dict[str, array[int]] = {}
        self._words: list[str] = []
        self._new_words: list[str] = []
        self._analysed: OrderedDict[int, Passage] = OrderedDict()
        self._claims: dict[tuple[str, str, str], Support] = {}

    def __len__(self) -> int:
        return len(self._texts)

    @property
    def size(self) -> int:
        return (
            self._characters * _BYTES_A_CHARACTER
            + self._analysed_characters * _BYTES_ANALYSED
            + len(self._postings) * _BYTES_A_WORD
            + len(self._claims) * _BYTES_A_CLAIM
        )

    def add(self, stored: StoredText) -> int:
        """Returns the number by which to remove it."""
        self._next = number = self._next + 1
        self._texts[number] = stored
        self._characters += len(stored.text)
        self._claims.clear()
        # Folding a whole text is slow, and most words need only their case and stop taken off.
        known = self._postings.get
        for token in set(f"{stored.text} ".lower().replace(". ", " ").replace(", ", " ").split()):
            if postings := known(token):
                postings.append(number)
            else:
                self._post(token, number)
        return number

    def remove(self, number: int) -> None:
        """Its postings stay, and lead nowhere."""
        self._characters -= len(self._texts.pop(number).text)
        if passage := self._analysed.pop(number, None):
            self._analysed_characters -= len(passage.text)
        self._claims.clear()

    def check(self, start: str, relation: str, end: str) -> Support:
        claim = start, relation, end
        if (support := self._claims.get(claim)) is None:
            if len(self._claims) >= _REMEMBERED_CLAIMS:
                self._claims.clear()
            support = self._claims[claim] = self._read(*claim)
        return support

    def naming(self, label: str) -> list[StoredText]:
        name = label_of(label)
        return [
            self._texts[n]
            for n in self._candidates(label)
            if Passage(self._texts[n].text).names(name)
        ]

    def texts(self) -> Iterable[StoredText]:
        return self._texts.values()

    def _read(self, start: str, relation: str, end: str) -> Support:
        numbers = self._candidates(start, end) if self._texts else []
        if not numbers:
            return Support("not_found")
        finding = ground(start, relation, end, [self._passage(number) for number in numbers])
        while self._analysed_characters > _ANALYSED_CHARACTERS and len(self._analysed) > 1:
            self._analysed_characters -= len(self._analysed.popitem(last=False)[1].text)
        found_in = None if finding.passage is None else self._texts[numbers[finding.passage]]
        return Support(finding.status, finding.quote, found_in)

    def _candidates(self, *labels: str) -> list[int]:
        """The passages that may name all of them."""
        near = sorted((n for n in map(self._near, labels) if n is not None), key=len)
        if not near:
            return list(self._texts)
        return sorted(n for n in set(near[0]).intersection(*near[1:]) if n in self._texts)

    def _near(self, label: str) -> Sequence[int] | None:
        """The passages with a telling word of the label; None if any passage may name it."""
        found = [self._holding(word) for word in search_words(label)]
        if not found:
            return None
        # A word may be listed twice for one passage, so in a small library none is common.
        small = len(self._texts) <= _COMMON
        telling = [numbers for numbers in found if small or len(numbers) <= _COMMON]
        return [n for numbers in telling for n in numbers] if telling else min(found, key=len)

    def _holding(self, stem: str) -> Sequence[int]:
        """The passages with a word that begins so. A number does not begin a longer one."""
        if stem[-1].isdigit():
            words = [word for word in (stem, f"{stem}s") if word in self._postings]
        else:
            known = self._sorted_words()
            first = last = bisect_left(known, stem)
            while last < len(known) and known[last].startswith(stem):
                last += 1
            words = known[first:last]
        if len(words) == 1:
            return self._postings[words[0]]
        return [number for word in words for number in self._postings[word]]

    def _sorted_words(self) -> list[str]:
        if len(self._new_words) > _SORTED_IN_PLACE:
            self._words = sorted(self._words + self._new_words)
        else:
            for word in self._new_words:
                insort(self._words, word)
        self._new_words.clear()
        return self._words

    def _post(self, token: str, number: int) -> None:
        for word in (token,) if token.isascii() and token.isalnum() else _words_in(token):
            if word not in self._postings:
                self._postings[word] = array("I")
                self._new_words.append(word)
            self._postings[word].append(number)

    def _passage(self, number: int) -> Passage:
        if (passage := self._analysed.get(number)) is None:
            passage = self._analysed[number] = Passage(self._texts[number].text)
            self._analysed_characters += len(passage.text)
        self._analysed.move_to_end(number)
        return passage


@lru_cache(maxsize=4096)
def _words_in(token: str) -> tuple[str, ...]:
    return tuple(search_text(token).split())
