"""An inverted index of a graph's snippets, which follows the graph's texts as they come and go."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from math import log
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray

from gateway.computing import paced, uninterrupted
from gateway.documents.reading import NOTHING, Reading
from gateway.graph.corpus import Corpus, StoredText
from gateway.retrieval.question import terms_of
from gateway.retrieval.snippets import Snippet, passages_of, snippets_of, words_in_markup, words_of
from gateway.text.names import fold
from gateway.text.prefixes import Prefixes
from gateway.text.terms import word_term

Numbers = NDArray[np.intp]
Scores = NDArray[np.float32]

_REWEIGHED_AT = 1.1
# Looking for a phrase in a snippet costs as much as going through this many numbers.
_CHECK_COST = 100
_RAREST_WORDS, _USES_A_SNIPPET = 2, 2
_BEGINNING = 7  # letters
_LONGEST_TITLE = 14  # in words
# Rough, and measured with tracemalloc.
_BYTES_A_SNIPPET, _BYTES_A_TERM = 400, 500


class _Stems(dict[str, str]):
    def __missing__(self, word: str) -> str:
        self[word] = stem = word_term(word)[0]
        return stem


class SnippetIndex:
    """Snippets are numbered in order, so those of one text are neighbours."""

    def __init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self.snippets: list[Snippet] = []
        self.texts: list[StoredText | None] = []  # None once it is removed
        self.spans: dict[StoredText, range] = {}  # the numbers of each text's snippets
        self.titled: dict[str, list[StoredText]] = defaultdict(list)  # by the title's key
        self._body: dict[str, array[int]] = defaultdict(partial(array, "I"))  # once for each use
        self._headings: dict[str, array[int]] = defaultdict(partial(array, "I"))
        self._markup: dict[str, array[int]] = defaultdict(partial(array, "I"))
        self._names: dict[str, array[int]] = defaultdict(partial(array, "I"))  # by key
        self._title_beginnings: set[str] = set()
        self._in_titles: dict[str, array[int]] = defaultdict(partial(array, "I"))  # of texts
        self._title_terms: list[tuple[str, ...]] = []
        self.title_rarities: Scores = np.zeros(0, dtype=np.float32)  # summed, for each text
        self._weighed_at = 0
        self._prefixes = Prefixes(self._body)
        self._stems = _Stems()
        self._columns = array("I")  # four for each snippet: see `_load_columns`
        self._removed: list[range] = []
        self.version = -1

    def follow(self, corpus: Corpus) -> None:
        if self.version == corpus.version:
            return
        for stored in self.spans.keys() - set(corpus):
            self._remove(stored)
        if 2 * sum(map(len, self._removed)) > len(self.snippets):
            self._clear()
        for stored in paced(one for one in corpus if one not in self.spans):
            with uninterrupted():
                self._add(stored)
        self._load_columns()
        self.version = corpus.version

    @property
    def size(self) -> int:
        """About how many bytes it takes."""
        return len(self.snippets) * _BYTES_A_SNIPPET + len(self._body) * _BYTES_A_TERM

    def text_of(self, number: int) -> StoredText:
        stored = self.texts[int(self.text_numbers[number])]
        assert stored is not None
        return stored

    def in_body(self, term: str) -> Numbers:
        """The snippets that have the term, each as often as it has it."""
        return self._live(self._body.get(term, ()))

    def in_headings(self, term: str) -> Numbers:
        """The snippets whose section or source has it."""
        return self._live(self._headings.get(term, ()))

    def in_markup(self, term: str) -> Numbers:
        return self._live(self._markup.get(term, ()))

    def uses(self, term: str) -> int:
        return len(self._body.get(term, ()))

    def rarity(self, term: str) -> float:
        return max(log((len(self.snippets) + 1) / max(self.uses(term), 1)), 0)

    def texts_titled_with(self, term: str) -> Numbers:
        return np.array(self._in_titles.get(term, ()), dtype=np.intp)

    def mentioning(self, keys: Iterable[str], words: list[str], most: int) -> set[int] | None:
        """The snippets in which the rules found one of these names, or that have these folded
        words in a row. None if there are more than `most`."""
        lists = [self._names[key] for key in keys if key in self._names]
        if sum(map(len, lists)) > most:
            return None
        found = {number for numbers in lists for number in self._live(numbers).tolist()}
        if terms := sorted(set(self.terms(" ".join(words))), key=self.uses)[:_RAREST_WORDS]:
            if self.uses(terms[0]) > _USES_A_SNIPPET * most:
                return found
            numbers = set(self.in_body(terms[0]).tolist()) - found
            for term in terms[1:]:
                if len(numbers) * _CHECK_COST > self.uses(term):
                    numbers = numbers.intersection(self._body.get(term, ()))
            phrase = " ".join(words)
            found.update(n for n in numbers if len(words) == 1 or phrase in self.words(n))
        return found if len(found) <= most else None

    def titles_in(self, words: list[str]) -> Iterator[tuple[int, int, str]]:
        """Each longest run of these folded words that is a title: its start, end and key."""
        reached = 0
        for start in range(len(words)):
            run, found = "", None
            for end, word in enumerate(words[start : start + _LONGEST_TITLE], start + 1):
                run += word
                if run in self.titled:
                    found = start, end, run
                elif len(run) >= _BEGINNING and run[:_BEGINNING] not in self._title_beginnings:
                    break
            if found and found[1] > reached:
                reached = found[1]
                yield found

    def has(self, term: str) -> bool:
        return term in self._body

    def beginning(self, prefix: str) -> Iterator[str]:
        """The longer terms that begin so."""
        return (term for term in self._prefixes.beginning(prefix) if term != prefix)

    def words(self, number: int) -> str:
        """What a reader sees of it, folded."""
        stored = self.text_of(number)
        return words_of(stored.text, stored.reading, self.snippets[number])

    def terms(self, folded: str) -> list[str]:
        words = folded.split()
        return [self._stems[word] for word in words] if folded.isascii() else terms_of(words)

    def _add(self, stored: StoredText) -> None:
        snippets, start = snippets_of(stored.text, stored.reading), len(self.snippets)
        self.spans[stored] = range(start, start + len(snippets))
        if not snippets:
            return
        titles = titles_of(stored)
        for key in titles:
            self.titled[key].append(stored)
            self._title_beginnings.add(key[:_BEGINNING])
        self._title_terms.append(tuple(set(self.terms(fold(next(iter(titles.values()), ""))))))
        for term in self._title_terms[-1]:
            self._in_titles[term].append(len(self.texts))
        source = fold(PurePosixPath(stored.source or "").stem)
        headings: dict[str, set[str]] = {}
        for number, snippet in paced(enumerate(snippets, start)):
            terms = self.terms(words_of(stored.text, stored.reading, snippet))
            for term in terms:
                self._body[term].append(number)
            if snippet.section not in headings:
                headings[snippet.section] = set(self.terms(f"{source} {fold(snippet.section)}"))
            for term in headings[snippet.section]:
                self._headings[term].append(number)
                self._body.setdefault(term, array("I"))  # so that it is in the vocabulary
            for key in _names_in(stored.reading, snippet):
                self._names[key].append(number)
            for term in set(self.terms(words_in_markup(stored.text, snippet))):
                self._markup[term].append(number)
            is_code = all(one.kind == "code" for one in passages_of(stored.reading, snippet))
            self._columns.extend((len(self.texts), number - start, len(terms), is_code))
        self.snippets += snippets
        self.texts.append(stored)

    def _remove(self, stored: StoredText) -> None:
        """Its terms stay, and lead nowhere, until half of the snippets are gone."""
        if not (span := self.spans.pop(stored)):
            return
        self._removed.append(span)
        self.texts[self._columns[4 * span.start]] = None
        for key in titles_of(stored):
            self.titled[key].remove(stored)
            if not self.titled[key]:
                del self.titled[key]

    def _load_columns(self) -> None:
        columns = np.array(self._columns, dtype=np.intp).reshape(-1, 4).T.copy()
        self.text_numbers, self.places, self.lengths, self.is_code = columns
        self.text_sizes = np.bincount(self.text_numbers, minlength=len(self.texts))
        self._weigh_titles()
        self.alive = np.ones(len(self.snippets), dtype=bool)
        for span in self._removed:
            self.alive[span.start : span.stop] = False

    def _weigh_titles(self) -> None:
        """All are weighed again only once the index has grown enough to change what is rare."""
        if len(self.snippets) > _REWEIGHED_AT * self._weighed_at:
            self.title_rarities, self._weighed_at = self.title_rarities[:0], len(self.snippets)
        new = self._title_terms[len(self.title_rarities) :]
        sums = np.array([sum(map(self.rarity, terms)) for terms in new], dtype=np.float32)
        self.title_rarities = np.concatenate([self.title_rarities, sums])

    def _live(self, postings: Iterable[int]) -> Numbers:
        numbers = np.array(postings, dtype=np.intp)
        return numbers[self.alive[numbers]] if self._removed else numbers


def _names_in(reading: Reading, snippet: Snippet) -> set[str]:
    passages = passages_of(reading, snippet)
    places = {at for passage in passages for one in passage.sentences for at in one.names}
    return {key for at in places for key in (reading.names[at].key, *reading.names[at].refs)}


def titles_of(stored: StoredText) -> dict[str, str]:
    """What the whole text is about, and its first heading, each by its key."""
    reading, titles = stored.reading, []
    if reading.passages and (opening := reading.passages[0]).kind == "heading":
        titles.append(stored.text[opening.start : opening.end])
    if reading.subject != NOTHING:
        titles.append(reading.names[reading.subject].label)
    # People leave out what only tells namesakes apart: "Heron (service)", "Leeds, England".
    titles += [titles[-1].partition(mark)[0] for mark in (" (", ", ") if titles]
    return {key: title for title in titles if (key := fold(title).replace(" ", ""))}
