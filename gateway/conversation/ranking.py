"""Ranks one user's texts for a question, by BM25 over that user's words alone.

An interaction is read in its context: an answer seldom repeats the words of the question before
it, and talk stays on a subject for a while. Importing this module imports numpy.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from gateway.conversation.documents import SPEAKER
from gateway.conversation.periods import asks_when, periods
from gateway.conversation.terms import index_terms, query_terms
from gateway.store.word_index import Reader
from gateway.text.dates import WEEKDAYS, Day

Scores = NDArray[np.float64]

_ENTRY = np.dtype([("position", "<u4"), ("counts", "u1", 4)])
_HEADER = np.dtype([("position", "<u4"), ("length", "<u4"), ("timestamp", "<i8")])

_K1, _B = 1.2, 0.4
_TERMS_READ, _TERMS_SCORED = 96, 24
_SHORTEST_KIN, _KIN = 4, 0.5  # "photo" and "photograph" each count half for the other
# What a word passes to the next interaction, if the input says it, asks it, and so the output.
_TO_NEXT = np.array([0.15, 0.35, 0.35, 0.8])
_TO_PREVIOUS = 0.15
_SESSION_GAP_MS, _ACROSS_SESSIONS = 3600 * 1000, 0.5
_SURROUNDING, _SURROUNDINGS = 4, 0.5
_OTHER_SPEAKER = 0.5
_LENGTH_POWER = 0.15  # a longer interaction is likelier to hold a fact
_DATE, _DAYS_AFTER, _SOON_AFTER = 2.0, 7, 0.6  # things are often told some days after they happen
_TELLS_WHEN = 1.3
_TIME_WORDS = "yesterday today tomorrow tonight ago last next recently week weekend month year"
_DAY_MS = 24 * 3600 * 1000


class _Texts:
    """A shelf's texts in order of time. Every array here has a row for each."""

    def __init__(self, index: Reader) -> None:
        headers = np.frombuffer(index.headers(), _HEADER)
        headers = headers[np.argsort(headers["timestamp"], kind="stable")]
        self.index = index
        self.size = len(headers)
        self.positions = headers["position"]
        self.timestamps = headers["timestamp"]
        self.length: Scores = headers["length"] + 1.0
        self.length /= self.length.sum() / max(self.size, 1)
        self.norm: Scores = 1 - _B + _B * self.length
        self._rows = np.zeros(self.positions.max(initial=0) + 1, np.intp)
        self._rows[self.positions] = np.arange(self.size)

    def unpack(self, packed: bytes) -> tuple[NDArray[np.intp], Scores]:
        """Each entry's row, and its four counts."""
        entries = np.frombuffer(packed, _ENTRY)
        return self._rows[entries["position"]], entries["counts"].astype(np.float64)

    def sum(self, rows: NDArray[np.intp], values: Scores) -> Scores:
        return np.bincount(rows, values, self.size).astype(np.float64, copy=False)

    def occurrences(self, terms: Sequence[str]) -> Iterator[tuple[NDArray[np.intp], Scores]]:
        """Those of each term and its kin. Of a long question, only the rarest terms count."""
        half = _TERMS_READ // 2
        exact = {t: self.index.entries([t]) for t in dict.fromkeys([*terms[:half], *terms[-half:]])}
        for term in sorted(exact, key=lambda t: len(exact[t]) or math.inf)[:_TERMS_SCORED]:
            rows, counts = self.unpack(exact[term] + self._kin(term))
            counts[len(exact[term]) // _ENTRY.itemsize :] *= _KIN
            if len(rows):
                yield rows, counts

    def rarity(self, counts: Scores) -> float:
        holding = float(np.minimum(counts, 1).sum())
        return math.log(1 + (self.size - holding + 0.5) / (holding + 0.5))

    def best(self, scores: Scores, limit: int) -> list[int]:
        """The rows with the highest scores above zero; among equals, the newest first."""
        rows = np.flatnonzero(scores)[::-1]
        if len(rows) > limit:
            rows = rows[scores[rows] >= np.partition(scores[rows], -limit)[-limit]]
        return list(rows[np.argsort(-scores[rows], kind="stable")[:limit]])

    def _kin(self, term: str) -> bytes:
        if len(term) < _SHORTEST_KIN or not term.isalpha():
            return b""
        shorter = (term[:end] for end in range(_SHORTEST_KIN, len(term)))
        return self.index.entries(shorter) + self.index.entries_of_longer(term)


def rank_memories(index: Reader, question: str, limit: int) -> list[int]:
    """Positions, best first."""
    texts = _Texts(index)
    scores = np.zeros(texts.size)
    for rows, counts in texts.occurrences(query_terms(question)):
        held = texts.sum(rows, counts.sum(axis=1))
        scores += texts.rarity(held) * _saturated(held / texts.norm)
    return [int(texts.positions[row]) for row in texts.best(scores, limit)]


def rank_interactions(index: Reader, question: str, now_ms: int, limit: int) -> list[int]:
    """Positions, best first. Those that are found only through a neighbour come last."""
    texts = _Texts(index)
    if not texts.size:
        return []
    terms = query_terms(question)
    scores, matches = _by_words(texts, terms)
    found = np.convolve(matches, [True] * 3)[1:-1]
    if days := periods(question, now_ms):
        dated = _by_date(texts, days)
        scores += _DATE * texts.rarity(np.ceil(dated)) * dated
        matches |= dated > 0
    if asks_when(question):
        rows, _ = texts.unpack(index.entries(index_terms(" ".join((_TIME_WORDS, *WEEKDAYS)))))
        scores[rows] *= _TELLS_WHEN
    best = texts.best(scores * texts.length**_LENGTH_POWER * (found | matches), limit)
    return [int(texts.positions[row]) for row in sorted(best, key=lambda row: not matches[row])]


def _by_words(texts: _Texts, terms: Sequence[str]) -> tuple[Scores, NDArray[np.bool_]]:
    """The scores, and which texts hold a term themselves."""
    scores, matches = np.zeros(texts.size), np.zeros(texts.size, np.bool_)
    link = np.where(np.diff(texts.timestamps) < _SESSION_GAP_MS, 1, _ACROSS_SESSIONS)
    voices = _voices(texts, terms)
    window = np.ones(2 * _SURROUNDING + 1)
    for rows, counts in texts.occurrences(terms):
        matches[rows] = True
        held = texts.sum(rows, counts @ np.ones(4))
        plain = held / texts.norm
        weighed = texts.sum(rows, (counts * voices[rows]) @ np.ones(4)) / texts.norm
        weighed[1:] += link * (texts.sum(rows, counts @ _TO_NEXT) / texts.norm)[:-1]
        weighed[:-1] += link * _TO_PREVIOUS * plain[1:]
        around = np.convolve(plain, window)[_SURROUNDING:-_SURROUNDING]
        scores += texts.rarity(held) * (
            _saturated(weighed) + _SURROUNDINGS * around / (around + _K1)
        )
    return scores, matches


def _voices(texts: _Texts, terms: Sequence[str]) -> Scores:
    """A weight for each count: where the question names a speaker, the other's words weigh less."""
    named = [SPEAKER + term for term in terms[:_TERMS_READ]]
    rows, counts = texts.unpack(texts.index.entries(named))
    voices = np.ones((texts.size, 4))
    first, second = (texts.sum(rows, counts[:, column]) > 0 for column in (0, 2))
    voices[second & ~first, :2] = voices[first & ~second, 2:] = _OTHER_SPEAKER
    return voices


def _by_date(texts: _Texts, wanted: Sequence[Day]) -> Scores:
    days, rows = np.unique(texts.timestamps // _DAY_MS, return_inverse=True)
    dates = (days[:, None] - np.arange(_DAYS_AFTER + 1)).astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    year, month = np.divmod(months.astype(np.int64), 12)
    parts = (year + 1970, month + 1, (dates - months).astype(np.int64) + 1)
    within = np.zeros(dates.shape, np.bool_)
    for day in filter(any, wanted):
        within |= np.all(
            [ours == theirs for ours, theirs in zip(parts, day, strict=True) if theirs], 0
        )
    return np.where(within[:, 0], 1, _SOON_AFTER * within.any(axis=1))[rows]


def _saturated(frequency: Scores) -> Scores:
    return frequency * (_K1 + 1) / (frequency + _K1)
