"""How well each snippet has each of a question's terms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from gateway.retrieval.other_names import OtherName
from gateway.retrieval.question import Question
from gateway.retrieval.snippet_index import Numbers, Scores, SnippetIndex
from gateway.text.names import is_unspaced
from gateway.text.terms import word_term

# BM25's constants: how soon repeats stop counting, and how much a snippet's length counts.
_SATURATION, _LENGTH_SHARE, _USUAL_LENGTH = 0.6, 0.4, 40
# A word that only begins like the term: "directed" for "director", `cartservice` for "cart".
_PARTIAL = 0.6
_SHORTEST_PREFIX, _SHORTEST_STEM, _MOST_LONGER = 4, 5, 20
_IN_A_HEADING, _IN_MARKUP = 0.7, 0.2
_BY_ANOTHER_NAME = 1 / (1 + _SATURATION)  # as one use in a snippet of the usual length


@dataclass(frozen=True, slots=True)
class Counts:
    """Of all snippets, and of those with each term. Those of several graphs add up."""

    snippets: int
    having: Scores
    in_titles: frozenset[str]  # the terms that some title has, which shows them to be names

    def __add__(self, other: "Counts") -> "Counts":
        having, in_titles = self.having + other.having, self.in_titles | other.in_titles
        return Counts(self.snippets + other.snippets, having, in_titles)

    def found(self, question: Question) -> set[str]:
        return {term for term, count in zip(question.terms, self.having, strict=True) if count}

    @property
    def rarity(self) -> Scores:
        """BM25's inverse document frequency."""
        return np.log1p((self.snippets - self.having + 0.5) / (self.having + 0.5))


class Matches:
    """`table` has a row for each term and a column for each snippet, from 0 to 1.

    A term counts in the snippet itself, in the headings above it and in its source's name.
    """

    def __init__(
        self, index: SnippetIndex, question: Question, other_names: Sequence[OtherName] = ()
    ) -> None:
        size, terms = len(index.snippets), question.terms
        self.table = np.zeros((len(terms), size), dtype=np.float32)
        joined = _joined(index, question)
        for row, term in zip(self.table, terms, strict=True):
            forms = [(term, 1.0), *joined.get(term, ()), *_partial(index, term)]
            lists = [(index.in_body(one), share) for one, share in forms]
            numbers, counts = _summed([*lists, (index.in_markup(term), _IN_MARKUP)])
            damping = 1 - _LENGTH_SHARE + _LENGTH_SHARE * index.lengths[numbers] / _USUAL_LENGTH
            row[numbers] = counts / (counts + _SATURATION * damping)
            for form, share in forms:
                under = index.in_headings(form)
                row[under] += (1 - row[under]) * share * _IN_A_HEADING
            for other in (one.snippets for one in other_names if term in one.terms):
                row[other] = np.maximum(row[other], _BY_ANOTHER_NAME)
        having = np.array([np.count_nonzero(row > 0) for row in self.table]).astype(np.float32)
        in_titles = frozenset(term for term in terms if len(index.texts_titled_with(term)))
        self.counts = Counts(int(index.alive.sum()), having, in_titles)


def _summed(lists: list[tuple[Numbers, float]]) -> tuple[Numbers, Scores]:
    numbers = np.concatenate([one for one, _ in lists])
    shares = np.repeat([share for _, share in lists], [len(one) for one, _ in lists])
    counts = np.bincount(numbers, shares)
    found = np.flatnonzero(counts > 0)
    return found, counts[found].astype(np.float32)


def _partial(index: SnippetIndex, term: str) -> Iterator[tuple[str, float]]:
    if len(term) < _SHORTEST_PREFIX or not term.isalpha() or is_unspaced(term):
        return
    yield from ((longer, _PARTIAL) for longer in islice(index.beginning(term), _MOST_LONGER))
    shorter = (term[:end] for end in range(_SHORTEST_STEM, len(term)))
    yield from ((one, _PARTIAL) for one in shorter if index.has(one))


def _joined(index: SnippetIndex, question: Question) -> dict[str, list[tuple[str, float]]]:
    """`loadgenerator` in a text has both words of "load generator"."""
    found: dict[str, list[tuple[str, float]]] = {}
    for one, following in pairwise(question.words):
        if one.is_telling and following.is_telling and not is_unspaced(one.folded):
            together = word_term(one.folded + following.folded)[0]
            for form in (together, *islice(index.beginning(together), _MOST_LONGER)):
                if index.has(form):
                    found.setdefault(one.term, []).append((form, 1.0))
                    found.setdefault(following.term, []).append((form, 1.0))
    return found
