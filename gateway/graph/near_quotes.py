"""The stored sentences that a misquotation most likely means."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from gateway.graph.corpus import Corpus
from gateway.graph.quotes import MAX_QUOTE
from gateway.text.names import fold, is_unspaced

_PASSAGES, _MOST_SENTENCES, _SHOWN = 20, 6, 3
# A word in more passages than this does little to find one.
_COMMON = 2000
# On rapidfuzz's scale of 0 to 100.
_NEAR_ENOUGH = 55


def nearest_quotes(corpus: Corpus, quote: str) -> list[str]:
    """Best first. Each is verbatim, and would be accepted as a quote."""
    from rapidfuzz import fuzz

    wanted, scores = fold(quote), dict[str, float]()
    for number in _likeliest_passages(corpus, wanted.split()):
        for run in _runs_from(corpus, number, len(quote)):
            words = fold(run)
            # A quote is often a part of its sentence, and seldom the other way round.
            part = fuzz.partial_ratio if len(words) > len(wanted) else fuzz.ratio
            scores[run] = (3 * part(wanted, words) + fuzz.ratio(wanted, words)) / 4
    found: list[str] = []
    for run in sorted(scores, key=scores.__getitem__, reverse=True):
        if scores[run] >= _NEAR_ENOUGH and not any(run in one or one in run for one in found):
            found.append(run)
    return found[:_SHOWN]


def _likeliest_passages(corpus: Corpus, words: list[str]) -> list[int]:
    pairs = filter(is_unspaced, map("".join, pairwise(words)))
    shared = Counter[int]()
    for numbers in map(corpus.words.having, {*words, *pairs}):
        if len(numbers) <= _COMMON:
            for number in filter(corpus.text_of, numbers):
                shared[number] += _COMMON // len(numbers)
    return [number for number, _ in shared.most_common(_PASSAGES)]


def _runs_from(corpus: Corpus, number: int, length: int) -> Iterator[str]:
    """The sentences of a passage, alone and with as many of the next as `length` calls for."""
    stored, passage = corpus.passage(number)
    place = number - stored.first
    following = stored.reading.passages[place : place + _MOST_SENTENCES]
    sentences = [sentence for one in following for sentence in one.sentences]
    for at, first in enumerate(passage.sentences):
        for last in sentences[at : at + _MOST_SENTENCES]:
            if 0 < last.end - first.start <= MAX_QUOTE:
                yield stored.text[first.start : last.end].strip()
            if last.end - first.start >= length:
                break
