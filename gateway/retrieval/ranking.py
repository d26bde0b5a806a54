"""Chooses the snippets that answer a question, one at a time.

Each choice changes the next: the words that it has count for less, and the names in it lead on to
other texts. So a hop is taken only for what the snippets so far leave unanswered.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gateway.graph.index import Index
from gateway.retrieval.hops import KINDS, Hops
from gateway.retrieval.matching import Counts, Matches
from gateway.retrieval.question import Question
from gateway.retrieval.snippet_index import Numbers, Scores, SnippetIndex

# A snippet's score is the weighted sum of these features, each of which runs from 0 to about 1.
# `python -m benchmarks.ask --fit` finds the weights.
WEIGHTS = {
    "words": 7.0,  # the question's words that it or its headings have, each by its rarity
    "phrases": 2.8,  # those that it has in the same order
    "new_words": 6.7,  # the rarest words that no chosen snippet has
    "new_names": 11.7,  # the same, for the words that the question capitalises
    "beyond_first": 6.9,  # the words that the first choice lacks
    "meaning": 10.9,
    "named": 0.8,  # the question names its text's title
    "named_unused": 4.4,  # the same, and nothing of that text has been chosen
    "same_text": 0.7,  # something of its text has been chosen
    "opening": 0.5,  # it is the first of its text
    "length": 0.7,
    "long_text": -1.1,
    "code": -1.2,
    "titled": 3.4,  # from here on, the ties that `hops.KINDS` describes
    "titled_opening": 0.8,
    "titled_near": 1.8,
    "shares_name": 2.7,
    "shares_name_near": 1.7,
    "names_title": 1.7,
    "completes": 13.9,
}
_WEIGHTS = np.array(list(WEIGHTS.values()), dtype=np.float32)

# Below this, a snippet would be padding.
_LOWEST_SCORE = 2.0
# The cosine that the bundled model gives to texts on different subjects, and to close ones.
_UNRELATED, CLOSE_IN_MEANING = 0.15, 0.45
_CANDIDATES, _CANDIDATES_BY_MEANING = 150, 50
_FOLLOWED = 6  # only the first few choices are sure enough to follow
_MOST_NAMESAKES, _OPENING_SNIPPETS = 10, 3
_RARITY_OF_A_NAME = 12  # a title whose words are this rare in sum is no chance match
_CAPITALISED, _PART_OF_A_NAME = 0.7, 0.4
_TIE_WORTH_NAMING = 0.5


@dataclass(frozen=True, slots=True)
class Choice:
    number: int
    score: float
    via: str | None


class Ranking:
    def __init__(
        self,
        graph: Index,
        index: SnippetIndex,
        question: Question,
        matches: Matches,
        counts: Counts,
        cosines: Scores | None,
    ) -> None:
        """`counts` are of every graph that is asked, so that their scores can be compared."""
        self._index, self._table = index, matches.table
        rarity = counts.rarity * (counts.having > 0)
        self._weights = _shares(rarity)
        self._rare_weights = _shares(rarity**2)
        names = {word.term for word in question.words if word.is_name}
        self._name_weights = self._weights * [term in names for term in question.terms]
        weight = dict(zip(question.terms, self._weights.tolist(), strict=True))
        self._phrases = [
            (f" {a.folded} {b.folded} ", (weight.get(a.term, 0) + weight.get(b.term, 0)) / 2)
            for a, b in pairwise(question.words)
            if a.is_telling or b.is_telling
        ]
        self._words = self._weights @ self._table
        self._cosines = np.zeros_like(self._words) if cosines is None else cosines
        self._phrase_scores = np.full_like(self._words, -1)  # worked out for candidates only
        self._named = np.zeros(len(index.texts), dtype=np.float32)
        self._used = np.zeros(len(index.texts), dtype=bool)
        self._hops = Hops(graph, index, question, matches, self._weights)
        self._chosen: list[int] = []
        self._covered = self._first = np.zeros((len(rarity), 1), dtype=np.float32)
        found = [_best(self._words, _CANDIDATES), _best(self._cosines, _CANDIDATES_BY_MEANING)]
        found += self._find_titles(
            question, dict(zip(question.terms, rarity.tolist(), strict=True))
        )
        self.candidates = np.unique(np.concatenate(found))

    def __iter__(self) -> Iterator[Choice]:
        seen: set[tuple[str, str]] = set()
        while len(self.candidates):
            features = self.features()
            ties = _WEIGHTS[-len(KINDS) :] @ features[-len(KINDS) :]
            is_tied = ties >= _TIE_WORTH_NAMING
            is_close = self._cosines[self.candidates] >= CLOSE_IN_MEANING
            has_a_reason = (self._words[self.candidates] > 0) | is_tied | is_close
            scores = np.where(has_a_reason, _WEIGHTS @ features, 0)
            best = int(scores.argmax())
            if scores[best] < _LOWEST_SCORE:
                return
            number = int(self.candidates[best])
            copy = self._index.snippets[number].section, self._index.words(number)
            if copy in seen:
                self.candidates = np.delete(self.candidates, best)
                continue
            seen.add(copy)
            yield Choice(
                number, float(scores[best]), self._hops.via(number) if is_tied[best] else None
            )
            self.choose(number)

    def features(self) -> Scores:
        """A row for each of `WEIGHTS`, and a column for each candidate."""
        index, numbers = self._index, self.candidates
        for number in numbers[self._phrase_scores[numbers] < 0].tolist():
            words = f" {index.words(number)} " if self._words[number] else ""
            self._phrase_scores[number] = sum(w for pair, w in self._phrases if pair in words)
        table, texts = self._table[:, numbers], index.text_numbers[numbers]
        new, unused = np.maximum(table - self._covered, 0), ~self._used[texts]
        features = dict(zip(KINDS, self._hops.strengths[:, numbers], strict=True))
        features["titled"] *= unused
        features["titled_near"] *= unused
        features |= {
            "words": self._words[numbers],
            "phrases": self._phrase_scores[numbers],
            "new_words": self._rare_weights @ new,
            "new_names": self._name_weights @ new,
            "beyond_first": self._weights @ np.maximum(table - self._first, 0),
            "meaning": np.maximum(self._cosines[numbers] - _UNRELATED, 0),
            "named": self._named[texts],
            "named_unused": self._named[texts] * unused,
            "same_text": ~unused,
            "opening": index.places[numbers] == 0,
            "length": np.log1p(index.lengths[numbers]) / 4,
            "long_text": np.minimum(np.log1p(index.text_sizes[texts]) / 4, 1),
            "code": index.is_code[numbers],
        }
        return np.array([features[name] for name in WEIGHTS], dtype=np.float32)

    def choose(self, number: int) -> None:
        has, text = self._table[:, [number]], self._index.text_numbers[number]
        gained = (self._weights @ np.maximum(has - self._covered, 0)).item()
        self._first = self._first if self._chosen else has
        self._covered = np.maximum(self._covered, has)
        self._used[text] = True
        self._chosen.append(number)
        found = [self.candidates]
        if len(self._chosen) <= _FOLLOWED:
            # A later choice is trusted less, unless it is plainly what the question is about.
            trust = max(len(self._chosen) ** -0.7, float(self._named[text]), min(4 * gained, 1))
            found += self._hops.follow(number, trust)
        self.candidates = np.setdiff1d(np.concatenate(found), self._chosen)

    def _find_titles(self, question: Question, rarity: dict[str, float]) -> Iterator[Numbers]:
        """Marks the texts whose titles the question names, and gives their first snippets."""
        index, words = self._index, question.words
        for start, end, key in index.titles_in([word.folded for word in words]):
            terms = {word.term for word in words[start:end]}
            strength = min(sum(rarity.get(term, 0) for term in terms) / _RARITY_OF_A_NAME, 1)
            edges = (at for at in (start, end) if 0 < at < len(words))
            if any(words[at - 1].is_name and words[at].is_name for at in edges):
                strength *= _PART_OF_A_NAME
            elif words[start].is_name:
                strength = max(strength, _CAPITALISED)
            for stored in index.titled[key][:_MOST_NAMESAKES]:
                span = index.spans[stored]
                text = index.text_numbers[span.start]
                self._named[text] = max(self._named[text], strength / len(index.titled[key]) ** 0.5)
                yield np.array(span[:_OPENING_SNIPPETS])


def _shares(values: Scores) -> Scores:
    return values / (values.sum() or 1)


def _best(scores: Scores, count: int) -> Numbers:
    numbers = np.flatnonzero(scores > 0)
    if len(numbers) > count:
        numbers = numbers[np.argpartition(-scores[numbers], count)[:count]]
    return numbers
