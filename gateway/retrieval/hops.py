"""Follows the names in a chosen snippet into other texts."""

from collections.abc import Iterator
from itertools import accumulate, islice
from math import log
from typing import NamedTuple

import numpy as np
import regex

from gateway.graph.corpus import StoredText
from gateway.graph.index import Index
from gateway.retrieval.matching import Matches
from gateway.retrieval.question import Question
from gateway.retrieval.snippet_index import Numbers, Scores, SnippetIndex, titles_of
from gateway.retrieval.snippets import Snippet, passages_of
from gateway.text.names import fold, name_key

# How a snippet can be tied to one that was chosen.
KINDS = (
    "titled",  # its text's title is named there; the first title that is named counts most
    "titled_opening",  # the same, and it opens that text
    "titled_near",  # that title follows a word of the question: "directed by X"
    "shares_name",
    "shares_name_near",
    "names_title",  # it names the chosen snippet's own title
    "completes",  # it shares a name, and has words of the question that the chosen one lacks
)

_MOST_NAMES, _MOST_NAMESAKES, _MOST_OF_A_TEXT = 30, 5, 40
_COMMON_NAME = 150  # a name in more snippets than this leads nowhere in particular
_NEAR_WORDS, _NEAR_DECAY = 5, 0.8
_ALIKE_LETTERS = 5
# Two texts that share these mostly share a word's part. Two Chinese ones may well be a name.
_TWO_SYLLABLES = regex.compile(r"[\p{Hangul}\p{Hiragana}\p{Katakana}ー]{2}")


class Tie(NamedTuple):
    name: str
    origin: int  # the chosen snippet that has the name


class Hops:
    """`strengths` has a row for each kind of tie, and a column for each snippet."""

    def __init__(
        self,
        graph: Index,
        index: SnippetIndex,
        question: Question,
        matches: Matches,
        weights: Scores,
    ) -> None:
        self.strengths = np.zeros((len(KINDS), len(index.snippets)), dtype=np.float32)
        self._graph, self._index, self._matches, self._weights = graph, index, matches, weights
        self._asked, self._terms = question.name_keys, set(question.terms)
        self._same_as = graph.corpus.known.same_as
        self._beginnings = {term[:_ALIKE_LETTERS] for term in question.terms}
        self._ties: list[Tie | None] = [None]
        self._best_tie = np.zeros(len(index.snippets), dtype=np.intp)  # a place in `_ties`
        self._best_strength = np.zeros(len(index.snippets), dtype=np.float32)

    def via(self, number: int) -> Tie | None:
        """A snippet's strongest tie to those chosen so far, by the name as it has it."""
        if (tie := self._ties[int(self._best_tie[number])]) is None:
            return None
        reading, keys = self._index.text_of(number).reading, self._same_as(name_key(tie.name))
        passages = passages_of(reading, self._index.snippets[number])
        names = (reading.names[at] for p in passages for one in p.sentences for at in one.names)
        return tie._replace(name=next((name.label for name in names if name.key in keys), tie.name))

    def follow(self, number: int, trust: float) -> Iterator[Numbers]:
        """Records the ties of a chosen snippet, and gives the snippets that they lead to."""
        stored, snippet = self._index.text_of(number), self._index.snippets[number]
        words = self._index.words(number).split()
        own = titles_of(stored)
        names, same_as = self._names_in(stored, snippet), self._same_as
        keys = [
            key
            for key in islice(names, _MOST_NAMES)
            if own.keys().isdisjoint(same_as(key)) and not _TWO_SYLLABLES.fullmatch(key)
        ]
        nearness = self._nearness(words)
        yield from self._to_titles(number, words, keys, own, nearness, trust)
        together, starts = "".join(words), list(accumulate(map(len, words), initial=0))
        for key in (*(key for key in keys if self._asked.isdisjoint(same_as(key))), *own):
            label = own.get(key) or self._label(key)
            numbers = self._mentioning(key, fold(label).split(), self._index.spans[stored])
            if not len(numbers):
                continue
            strength = trust * (1 - log(len(numbers)) / log(2 * _COMMON_NAME))
            table = self._matches.table
            gained = self._weights @ np.maximum(table[:, numbers] - table[:, [number]], 0)
            self._raise("completes", numbers, strength * gained)
            self._raise("names_title" if key in own else "shares_name", numbers, strength)
            if key not in own and (at := together.find(key)) >= 0:
                near = nearness[int(np.searchsorted(starts, at))]
                self._raise("shares_name_near", numbers, strength * near)
            is_asked_about = any(map(names.get, same_as(key)))
            self._record(numbers, strength * (1 + is_asked_about), Tie(label, number))
            yield numbers

    def _to_titles(
        self,
        origin: int,
        words: list[str],
        keys: list[str],
        own: dict[str, str],
        nearness: list[float],
        trust: float,
    ) -> Iterator[Numbers]:
        index = self._index
        titles = {
            key: (self._rarity(words[start:end]), nearness[start])
            for start, end, key in index.titles_in(words)
        }
        # A link leads to a text whatever its words are.
        together = "".join(words)
        for spellings in map(self._same_as, keys):
            if not any(
                key in titles or key in together for key in spellings if key in index.titled
            ):
                titles |= {key: (1, 0) for key in spellings if key in index.titled}
        others = (key for key in titles if key not in own and key not in self._asked)
        for order, key in enumerate(islice(others, _MOST_NAMES), 1):
            rarity, near = titles[key]
            strength = trust * rarity / len(index.titled[key]) ** 0.5
            for stored in index.titled[key][:_MOST_NAMESAKES]:
                numbers = np.array(index.spans[stored][:_MOST_OF_A_TEXT])
                self._raise("titled", numbers, strength / order)
                self._raise("titled_opening", numbers[:1], strength)
                self._raise("titled_near", numbers, strength * near)
                self._record(numbers, 2 * strength, Tie(titles_of(stored)[key], origin))
                yield numbers

    def _names_in(self, stored: StoredText, snippet: Snippet) -> dict[str, bool]:
        """For each name's key, whether it is in a sentence that has a word of the question."""
        names: dict[str, bool] = {}
        for place, passage in enumerate(passages_of(stored.reading, snippet), snippet.first):
            terms = (self._index.terms(sentence.words) for sentence in passage.sentences)
            asked = sum(1 << n for n, one in enumerate(terms) if not self._terms.isdisjoint(one))
            for key, sentences in self._graph.passage_names.of(stored.first + place).items():
                names[key] = names.get(key, False) or bool(sentences & asked)
        return names

    def _label(self, key: str) -> str:
        return self._graph.passage_names.phrases.get(key) or self._graph.corpus.label(key)

    def _mentioning(self, key: str, words: list[str], but: range) -> Numbers:
        keys = {key, *self._same_as(key)}
        found = self._index.mentioning(keys, words, _COMMON_NAME) or ()
        return np.array([number for number in found if number not in but], dtype=np.intp)

    def _nearness(self, words: list[str]) -> list[float]:
        """For each place among the words, how closely it follows a word of the question."""
        nearness, since = [0.0], _NEAR_WORDS
        for term in self._index.terms(" ".join(words))[: len(words)]:
            since = 0 if term[:_ALIKE_LETTERS] in self._beginnings else since + 1
            nearness.append(_NEAR_DECAY**since if since < _NEAR_WORDS else 0)
        return nearness

    def _rarity(self, words: list[str]) -> float:
        """From 0 to 1. A title that is a common word is seldom what a sentence means by it."""
        rarity = sum(map(self._index.rarity, self._index.terms(" ".join(words))))
        return min(rarity / log(len(self._index.snippets) + 1), 1)

    def _record(self, numbers: Numbers, strength: float, tie: Tie) -> None:
        stronger = numbers[self._best_strength[numbers] < strength]
        self._best_strength[stronger], self._best_tie[stronger] = strength, len(self._ties)
        self._ties.append(tie)

    def _raise(self, kind: str, numbers: Numbers, strength: float | Scores) -> None:
        row = self.strengths[KINDS.index(kind)]
        row[numbers] = np.maximum(row[numbers], strength)
