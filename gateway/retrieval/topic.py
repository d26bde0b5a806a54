"""Tells whether the texts are about a question at all, so that an answer is not padded."""

from itertools import pairwise

import numpy as np

from gateway.retrieval.matching import Counts, Matches
from gateway.retrieval.question import Question, Word
from gateway.retrieval.similarity import RELATED
from gateway.retrieval.snippet_index import Scores, SnippetIndex
from gateway.text.dates import MONTHS, WEEKDAYS
from gateway.text.lexicon import is_ordinary

_NAME_WORTH = 3  # in other words
_MANY_TOGETHER = 4
_LOOKED_AT = 20


def is_on_topic(
    index: SnippetIndex, question: Question, matches: Matches, counts: Counts, best_cosine: float
) -> bool:
    """Most of it is in the texts, or much of it in one snippet, or a snippet means the like."""
    found = counts.found(question)
    unmatched = question.unmatched(found)
    names = {word for word in question.words if _is_name(question, word)}
    missing_names = {word.typed for word in names if word.typed in unmatched}
    missed = len(unmatched) + (_NAME_WORTH - 1) * len(missing_names)
    # It may only be put in other words. But a name has none, and may be all that it is about.
    if best_cosine >= RELATED and (len(found) > 1 or not missing_names):
        return True
    if not found or len(found) > missed:
        return bool(found)
    known = {word.term for word in names} | set(filter(str.isalpha, counts.in_titles))
    worth = [(term in found) * (_NAME_WORTH if term in known else 1) for term in question.terms]
    has = matches.table > 0
    together = np.array(worth, dtype=np.float32) @ has
    return (
        2 * together.max(initial=0) >= sum(worth) + missed
        or has.sum(axis=0).max(initial=0) >= _MANY_TOGETHER
        or _has_a_phrase(index, question, together)
    )


def _has_a_phrase(index: SnippetIndex, question: Question, scores: Scores) -> bool:
    """Whether one of the best snippets has two of its words in a row."""
    pairs = {(a.term, b.term) for a, b in pairwise(question.words) if a.is_telling and b.is_telling}
    best = (number for number in np.argsort(-scores)[:_LOOKED_AT].tolist() if scores[number])
    return any(not pairs.isdisjoint(pairwise(index.terms(index.words(n)))) for n in best)


def _is_name(question: Question, word: Word) -> bool:
    """People type names in lower case too, but few of those are in the dictionary.

    Other languages have no dictionary here, and German gives every noun a capital.
    """
    if not question.is_english or word.folded in WEEKDAYS or word.folded in MONTHS:
        return False
    is_plain = word.folded.isascii() and word.folded.isalpha()
    return word.is_name or (is_plain and not is_ordinary(word.folded))
