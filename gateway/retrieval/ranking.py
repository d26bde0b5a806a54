"""Chooses the snippets that answer a question, one at a time.

Each choice changes the next: the words that it has count for less, and the names in it lead on to
other texts. So a hop is taken only for what the snippets so far leave unanswered.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import log

import numpy as np

from gateway.graph import conflicts
from gateway.graph.index import Index
from gateway.retrieval.hops import KINDS, Hops, Tie
from gateway.retrieval.matching import Counts, Matches
from gateway.retrieval.question import Question
from gateway.retrieval.similarity import Similarity, highest
from gateway.retrieval.snippet_index import Numbers, Scores, SnippetIndex
from gateway.retrieval.titles import TitleMatches

# A snippet's score is the weighted sum of these features, each of which runs from 0 to about 1.
# `python -m benchmarks.ask_weights` finds the weights.
WEIGHTS = {
    "words": 4.7,  # the question's words that it or its headings have, each by its rarity
    "phrases": 4.4,  # those that it has in the same order
    "new_words": 5.5,  # the rarest words that no chosen snippet has
    "new_names": 8.7,  # the same, for the words that the question capitalises
    "beyond_first": 3.7,  # the words that the first choice lacks
    "beyond_last": 3.5,
    "new_in_text": 5.6,  # as `new_words`, anywhere in its text
    "meaning": 5.7,  # its place among all snippets by a model's vectors
    "meaning_beside": 0.7,  # that of the better of its two neighbours
    "words_with_model": -3.8,  # words and titles count for less where there is a model
    "titles_with_model": -2.2,
    "length_with_model": 1.2,  # the vector of a few words says little
    "named": 4.3,  # the question has its text's whole title, and nothing of that text is chosen
    "title_asked": 1.8,  # how much of that title the question has
    "title_seen": 4.0,  # how much more of it the chosen snippets have
    "shares_words": 2.1,  # it has rare words of a chosen snippet
    "same_text": 1.0,  # something of its text has been chosen
    "opening": 0.4,  # it is the first of its text
    "long_text": -1.2,
    "code": -1.4,
    "titled": 1.0,  # from here on, the ties that `hops.KINDS` describes
    "titled_opening": 0.3,
    "titled_near": 1.9,
    "shares_name": 2.5,
    "shares_name_near": 1.4,
    "names_title": 1.6,
    "completes": 9.9,
}
_WITH_MODEL = {
    "words_with_model": ("words", "new_words", "new_in_text"),
    "titles_with_model": ("named", "title_asked", "title_seen"),
}
_WEIGHTS = np.array(list(WEIGHTS.values()), dtype=np.float32)

# Below this share of the first choice's score a snippet would be padding, unless it has every word.
# The second share holds once the chosen snippets have every word of the question between them.
_LOWEST_SHARE, _LOWEST_SHARE_WHEN_COVERED = 0.12, 0.35
_UNRELATED = 0.15  # a cosine that is no reason to choose a snippet
_LONG_COPY = 60  # characters
_CANDIDATES, _MORE_CANDIDATES = 150, 50
_BY_NAME_ALONE = 8  # later choices need more than a name in common with an earlier one
_FOLLOWED = 6  # only the first few choices are sure enough to follow
_RARE_WORD = 100  # uses
_TIE_WORTH_NAMING = 0.5


@dataclass(frozen=True, slots=True)
class Choice:
    number: int
    score: float
    via: Tie | None


class Ranking:
    def __init__(
        self,
        graph: Index,
        index: SnippetIndex,
        question: Question,
        matches: Matches,
        counts: Counts,
        similarity: Similarity,
        cosines: Scores | None = None,
    ) -> None:
        """`counts` and the highest `cosines` are of every graph that is asked, so that their
        scores can be compared."""
        self._graph, self._index, self._table = graph, index, matches.table
        rarity = counts.rarity * (counts.having > 0)
        self._weights = _shares(rarity)
        self._rare_weights = _shares(rarity**2)
        names = {word.term for word in question.words if word.is_name}
        self._name_weights = self._weights * [term in names for term in question.terms]
        self._words = self._weights @ self._table
        self._cosines, self._trust = similarity.cosines, similarity.trust
        self._meaning = similarity.nearness(highest(self._cosines) if cosines is None else cosines)
        self._beside = _beside(index, self._meaning)
        self._has_all = (self._table[counts.having > 0] > 0).all(axis=0) & (self._words > 0)
        self.has_too_many = bool(self._has_all.sum() > _CANDIDATES)  # to look at all that match
        self._first_score = 0.0
        self._phrases = _phrases(index, question, self._weights, self._words)
        self._titles = TitleMatches(index, question)
        self._shared_words = np.zeros_like(self._words)
        self._in_texts = _by_text(index, self._table)
        self._asked = set(question.terms)
        self._used = np.zeros(len(index.texts), dtype=bool)
        self._hops = Hops(graph, index, question, matches, self._weights)
        self.candidates: Numbers = np.zeros(0, dtype=np.intp)
        self._chosen: list[int] = []
        self._said: set[tuple[str, object]] = set()
        self._covered = self._first = self._last = np.zeros((len(rarity), 1), dtype=np.float32)
        found = [_best(self._words, _CANDIDATES), _best(self._cosines, _MORE_CANDIDATES)]
        found += self._titles.find_named(dict(zip(question.terms, rarity.tolist(), strict=True)))
        self._gather(found)

    def __iter__(self) -> Iterator[Choice]:
        while choice := self._next():
            yield choice
            self.choose(choice.number)

    def _next(self) -> Choice | None:
        numbers, features = self.candidates, self.features()
        is_tied = _WEIGHTS[-len(KINDS) :] @ features[-len(KINDS) :] >= _TIE_WORTH_NAMING
        scores = _WEIGHTS @ features
        share = _LOWEST_SHARE_WHEN_COVERED if self._covered.all() else _LOWEST_SHARE
        has_a_reason = (self._words[numbers] > 0) | (self._cosines[numbers] > _UNRELATED)
        is_wanted = (has_a_reason & (scores > share * self._first_score)) | self._has_all[numbers]
        if len(self._chosen) < _BY_NAME_ALONE:
            is_wanted |= is_tied & (scores > _LOWEST_SHARE * self._first_score)
        scores = np.where(is_wanted, scores, -np.inf)
        order = np.argsort(-scores, kind="stable")
        for rank, best in enumerate(order):
            if not is_wanted[best]:
                break
            if self._is_new(number := int(numbers[best])):
                # A poor candidate is dropped. A name that leads to it later brings it back.
                self.candidates = numbers[order[rank : rank + 2 * _CANDIDATES]]
                self._first_score = self._first_score or float(scores[best])
                via = self._hops.via(number) if is_tied[best] else None
                return Choice(number, float(scores[best]), via)
        return None

    def _is_new(self, number: int) -> bool:
        """A few words may say another thing in another text: "Status: on leave"."""
        words = self._index.words(number)
        copy = words, self._index.text_of(number) if len(words) < _LONG_COPY else None
        is_new = copy not in self._said
        self._said.add(copy)
        return is_new

    def features(self) -> Scores:
        """A row for each of `WEIGHTS`, and a column for each candidate."""
        index, numbers = self._index, self.candidates
        table, texts = self._table[:, numbers], index.text_numbers[numbers]
        new, unused = np.maximum(table - self._covered, 0), ~self._used[texts]
        features = dict(zip(KINDS, self._hops.strengths[:, numbers], strict=True))
        features["titled"] *= unused
        features["titled_near"] *= unused
        title_asked, title_seen = self._titles.shares(texts) * unused
        features |= {
            "words": self._words[numbers],
            "phrases": self._phrases[numbers],
            "new_words": self._rare_weights @ new,
            "new_names": self._name_weights @ new,
            "beyond_first": self._weights @ np.maximum(table - self._first, 0),
            "beyond_last": self._weights @ np.maximum(table - self._last, 0),
            "new_in_text": self._rare_weights
            @ np.maximum(self._in_texts[:, texts] - self._covered, 0),
            "meaning": self._meaning[numbers],
            "meaning_beside": self._beside[numbers],
            "length_with_model": self._trust * np.log1p(index.lengths[numbers]) / 4,
            "named": self._titles.named[texts] * unused,
            "title_asked": title_asked,
            "title_seen": title_seen,
            "shares_words": self._shared_words[numbers] * unused,
            "same_text": ~unused,
            "opening": index.places[numbers] == 0,
            "long_text": np.minimum(np.log1p(index.text_sizes[texts]) / 4, 1),
            "code": index.is_code[numbers],
        }
        for name, parts in _WITH_MODEL.items():
            features[name] = self._trust * sum(features[part] for part in parts)
        return np.array([features[name] for name in WEIGHTS], dtype=np.float32)

    def choose(self, number: int) -> None:
        has, text = self._table[:, [number]], self._index.text_numbers[number]
        gained = (self._weights @ np.maximum(has - self._covered, 0)).item()
        if self._is_disputed(number):
            has = np.zeros_like(has)  # it answers nothing, or it would keep out what holds now
        self._first = self._first if self._chosen else has
        self._last = has
        self._covered = np.maximum(self._covered, has)
        self._used[text] = True
        self._chosen.append(number)
        found = [self.candidates]
        if len(self._chosen) <= _FOLLOWED:
            # A later choice is trusted less, unless it is plainly what the question is about.
            trust = max(
                len(self._chosen) ** -0.7, float(self._titles.named[text]), min(4 * gained, 1)
            )
            found += self._hops.follow(number, trust)
            terms = set(self._index.terms(self._index.words(number)))
            self._titles.see(terms, trust)
            shared = trust * _sharing(self._index, terms - self._asked)
            self._shared_words = np.maximum(self._shared_words, shared)
            found.append(_best(shared * (self._words > 0), _MORE_CANDIDATES))
        self._gather(found)

    def _is_disputed(self, number: int) -> bool:
        if not self._graph.disputed:
            return False
        stored, snippet = self._index.text_of(number), self._index.snippets[number]
        return bool(conflicts.of_passage(self._graph, stored, snippet.start, snippet.end))

    def _gather(self, found: list[Numbers]) -> None:
        wanted = np.zeros(len(self._words), dtype=bool)
        wanted[np.concatenate(found)] = True
        wanted[self._chosen] = False
        self.candidates = np.flatnonzero(wanted)


def _phrases(index: SnippetIndex, question: Question, weights: Scores, words: Scores) -> Scores:
    """The weight of the question's pairs of words that each has. Only the best are looked at."""
    weight = dict(zip(question.terms, weights.tolist(), strict=True))
    pairs = [
        (f" {a.folded} {b.folded} ", (weight.get(a.term, 0) + weight.get(b.term, 0)) / 2)
        for a, b in pairwise(question.words)
        if a.is_telling or b.is_telling
    ]
    scores = np.zeros_like(words)
    for number in _best(words, _CANDIDATES).tolist():
        text = f" {index.words(number)} "
        scores[number] = sum([share for pair, share in pairs if pair in text])
    return scores


def _beside(index: SnippetIndex, scores: Scores) -> Scores:
    """The better score of each snippet's two neighbours."""
    beside, same = np.zeros_like(scores), index.text_numbers[1:] == index.text_numbers[:-1]
    beside[1:] = scores[:-1] * same
    beside[:-1] = np.maximum(beside[:-1], scores[1:] * same)
    return beside


def _by_text(index: SnippetIndex, table: Scores) -> Scores:
    """The best of each text's snippets, for each term."""
    best = np.zeros((len(table), len(index.texts)), dtype=np.float32)
    for row, scores in zip(best, table, strict=True):
        numbers = np.flatnonzero(scores > 0)
        np.maximum.at(row, index.text_numbers[numbers], scores[numbers])
    return best


def _sharing(index: SnippetIndex, terms: set[str]) -> Scores:
    """From 0 to 1 for each snippet: how many of these terms it has, the rarest counting most."""
    sums = np.zeros(len(index.snippets), dtype=np.float32)
    for term in terms:
        if (uses := index.uses(term)) < _RARE_WORD:
            sums[index.in_body(term)] += (1 - log(uses + 1) / log(_RARE_WORD + 1)) ** 2
    return sums / (sums + 1)


def _shares(values: Scores) -> Scores:
    return values / (values.sum() or 1)


def _best(scores: Scores, count: int) -> Numbers:
    numbers = np.flatnonzero(scores > 0)
    if len(numbers) > count:
        numbers = numbers[np.argpartition(-scores[numbers], count)[:count]]
    return numbers
