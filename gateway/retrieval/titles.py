"""How much of each text's title is in the question, or in the snippets chosen so far."""

from collections.abc import Iterator, Mapping

import numpy as np

from gateway.retrieval.question import Question
from gateway.retrieval.snippet_index import Numbers, Scores, SnippetIndex

_MOST_NAMESAKES, _OPENING_SNIPPETS = 10, 3
_RARITY_OF_A_NAME = 12  # a title whose words are this rare in sum is no chance match
_CAPITALISED, _PART_OF_A_NAME = 0.7, 0.4
_DAMPING = 2  # so that a title of common words is never much of a match


class TitleMatches:
    def __init__(self, index: SnippetIndex, question: Question) -> None:
        self.named = np.zeros(len(index.texts), dtype=np.float32)  # the question has it whole
        self._index, self._question = index, question
        self._asked = {word.term for word in question.words}
        self._trusted: dict[str, float] = {}
        self._sums = np.zeros((2, len(index.texts)), dtype=np.float32)
        for term in self._asked:
            self._add(self._sums[0], term, 1)

    def find_named(self, rarity: Mapping[str, float]) -> Iterator[Numbers]:
        """Fills in `named`, and gives the first snippets of those texts."""
        index, words = self._index, self._question.words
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
                self.named[text] = max(self.named[text], strength / len(index.titled[key]) ** 0.5)
                yield np.array(span[:_OPENING_SNIPPETS])

    def see(self, terms: set[str], trust: float) -> None:
        """These are the terms of a chosen snippet."""
        for term in terms - self._asked:
            if (more := trust - self._trusted.get(term, 0)) > 0:
                self._trusted[term] = trust
                self._add(self._sums[1], term, more)

    def shares(self, texts: Numbers) -> Scores:
        """Two rows: the share of each title that the question has, and that the snippets add."""
        shares: Scores = self._sums[:, texts] / (self._index.title_rarities[texts] + _DAMPING)
        return shares.clip(max=1)

    def _add(self, sums: Scores, term: str, share: float) -> None:
        if len(texts := self._index.texts_titled_with(term)):
            sums[texts] += share * self._index.rarity(term)
