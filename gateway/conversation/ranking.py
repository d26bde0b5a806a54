"""Ranks one user's texts for a question, by BM25 over that user's words alone, and by meaning.

An interaction is read in its context: an answer seldom repeats the words of the question before
it, and talk stays on a subject for a while. Importing this module imports numpy.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from sqlite3 import Connection
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gateway.conversation.documents import SPEAKER, SUBSTANCE, SUBSTANCE_STEP, TELLS_TIME
from gateway.conversation.periods import asks_when, periods, without_periods
from gateway.conversation.question_vector import QuestionVector
from gateway.conversation.thesaurus import related_terms
from gateway.conversation.vectors import Vectors
from gateway.store.word_index import ENTRY, Partition, Reader
from gateway.text.dates import Day
from gateway.text.terms import has_telling_words, query_terms

Scores = NDArray[np.float32]  # a search is mostly passes over these, so their size is its time
Flags = NDArray[np.bool_]

_HEADER = np.dtype([("position", "<u4"), ("length", "<u4"), ("timestamp", "<i8")])

_K1, _B = 1.2, 0.4
_TERMS_READ, _TERMS_SCORED = 96, 24
_NEGLIGIBLE = 0.02  # the rarity of a term that nearly every text holds
_SHORTEST_KIN, _KIN = 4, 0.5  # "camper" counts half for "camp", and so does "kid" for "child"
# What a word passes to the next interaction, if the input says it, asks it, and so the output.
_TO_NEXT = np.array([0.15, 0.35, 0.35, 0.8], np.float32)
_TO_PREVIOUS = 0.15
_SESSION_GAP_MS, _ACROSS_SESSIONS = 3600 * 1000, 0.5
# How far a word marks the subject under discussion: from two interactions before it to three after.
_SUBJECT_WINDOW, _SUBJECT = np.array([0.7, 0.7, 0.7, 1, 1, 0.4], np.float32), 0.3
_OTHER_SPEAKER = 0.5
# A word score counts as it is, and again as a share of the best, for when all of them are low.
_WORDS, _SHARE_OF_BEST = 0.36, 2.0
_DATE, _DAYS_AFTER, _SOON_AFTER = 2.0, 7, 0.6  # things are often told some days after they happen
_TELLS_WHEN = 1.8
_DAY_MS = 24 * 3600 * 1000
# The bundled model seldom gives this cosine to a question and a text on another subject.
_RELATED = 0.25
_MEANING = 14.0  # what a cosine of 1 is worth beside a word score
# The mean of the nine inputs and outputs around one counts half as much as it does itself.
_NEARBY = np.full(9, 0.5 / 9, np.float32)
_OTHER_DATE = 0.5


@dataclass(frozen=True)
class Meaning:
    stored: Vectors
    cosines: Scores  # of each stored passage with the question

    @classmethod
    def of(cls, db: Connection, partition: Partition, asked: QuestionVector | None) -> Self | None:
        if asked is None:
            return None
        vector = np.nan_to_num(np.frombuffer(asked.vector, "<f4"))
        stored = asked.stored.get(db, partition, asked.model)
        return cls(stored, stored.cosines(vector))


@dataclass(frozen=True)
class Ranking:
    best: list[int]  # positions, best first
    order: NDArray[np.intp]  # by position: the text's place in time
    cosines: Scores  # by place in time: of the nearest passage with the question, or else 0


class _Texts:
    """A partition's texts in order of time. Every array here has a row for each."""

    def __init__(self, index: Reader) -> None:
        headers = np.frombuffer(index.headers(), _HEADER)
        headers = headers.take(np.argsort(headers["timestamp"], kind="stable"))
        self.index = index
        self.size = len(headers)
        self.positions = headers["position"]
        self.timestamps = headers["timestamp"]
        length = headers["length"] + 1.0
        self.norm = (1 - _B + _B * length * self.size / max(length.sum(), 1)).astype(np.float32)
        self._rows = np.zeros(int(self.positions.max(initial=0)) + 1, np.intp)
        self._rows[self.positions] = np.arange(self.size)

    def unpack(self, packed: bytes) -> tuple[NDArray[np.intp], Scores]:
        """The entries' rows, and an array for each of their four counts."""
        entries = np.frombuffer(packed, "<u4")
        counts = entries[1::2].copy().view(np.uint8).reshape(-1, 4)
        return self._rows.take(entries[::2]), counts.T.astype(np.float32, order="C")

    def sum(self, rows: NDArray[np.intp], values: Scores) -> Scores:
        return np.bincount(rows, values, self.size).astype(np.float32)

    def cosines(self, meaning: Meaning) -> Scores:
        """Those of the input's nearest passage, and of the output's."""
        stored, found = meaning.stored, np.zeros(2 * self.size, np.float32)
        places = self._rows.take(stored.positions) + self.size * stored.sides.astype(np.intp)
        np.maximum.at(found, places, meaning.cosines)
        return found.reshape(2, -1)

    def by_side(self, terms: Sequence[str]) -> Scores:
        """How often the input has these terms, and how often the output."""
        rows, counts = self.unpack(self.index.entries(terms))
        return np.array([self.sum(rows, counts[side]) for side in (0, 2)])

    def occurrences(self, terms: Sequence[str]) -> Iterator[tuple[NDArray[np.intp], Scores]]:
        """Those of each term and its kin. Of a long question, only the rarest terms count."""
        half = _TERMS_READ // 2
        exact = {t: self.index.entries([t]) for t in dict.fromkeys([*terms[:half], *terms[-half:]])}
        for term in sorted(exact, key=lambda t: len(exact[t]) or math.inf)[:_TERMS_SCORED]:
            rows, counts = self.unpack(exact[term] + self._kin(term))
            counts[:, len(exact[term]) // ENTRY.size :] *= _KIN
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

    def ranking(self, best: Sequence[int], cosines: Scores) -> Ranking:
        return Ranking([int(self.positions[row]) for row in best], self._rows, cosines)

    def _kin(self, term: str) -> bytes:
        others, longer = related_terms(term), b""
        if len(term) >= _SHORTEST_KIN and term.isalpha():
            others |= {term[:end] for end in range(_SHORTEST_KIN, len(term))}
            longer = self.index.entries_of_longer(term)
        return self.index.entries(others) + longer


def rank_memories(index: Reader, question: str, meaning: Meaning | None, limit: int) -> Ranking:
    """With vectors, the nearest come however far they are: a user's memories are few."""
    texts = _Texts(index)
    words, cosines = np.zeros((2, texts.size), np.float32)
    for rows, counts in texts.occurrences(query_terms(question)):
        held = texts.sum(rows, counts.sum(axis=0))
        words += texts.rarity(held) * _saturated(held / texts.norm)
    if meaning:
        cosines = texts.cosines(meaning)[0]
    scores = _weighed(words) + _MEANING * cosines
    return texts.ranking(texts.best(scores, limit), cosines)


def rank_interactions(
    index: Reader, question: str, meaning: Meaning | None, now: datetime, limit: int
) -> Ranking:
    """Those that are found only through a neighbour come last."""
    texts = _Texts(index)
    cosines = np.zeros(texts.size, np.float32)
    if not texts.size:
        return texts.ranking([], cosines)
    terms = query_terms(question)
    # Where the question names one side's speaker, that side is the one that counts.
    named = texts.by_side([SPEAKER + term for term in terms[:_TERMS_READ]]) > 0
    sides = named | ~named.any(axis=0)
    words, subject, matches = _by_words(texts, terms, sides)
    found = matches.copy()
    found[1:] |= matches[:-1]
    found[:-1] |= matches[1:]
    in_period = np.float32(1) + cosines
    if (days := periods(question, now)) and (dated := _by_date(texts, days, now.tzinfo)).any():
        words += _DATE * texts.rarity(np.ceil(dated)) * dated
        matches |= dated > 0
        in_period = _OTHER_DATE + (1 - _OTHER_DATE) * dated
    scores = _weighed(words) + _SUBJECT * subject
    # "What did I say yesterday?" means nothing but its date.
    if meaning and (not days or has_telling_words(without_periods(question))):
        by_side = texts.cosines(meaning)
        cosines = by_side.max(axis=0)
        matches |= cosines >= _RELATED
        scores += _MEANING * in_period * _by_meaning(by_side, sides)
    if not matches.any():
        return texts.ranking([], cosines)
    scores += SUBSTANCE_STEP * (texts.by_side([SUBSTANCE]) * sides).sum(axis=0) / sides.sum(axis=0)
    if asks_when(question):
        scores += _TELLS_WHEN * (texts.by_side([TELLS_TIME]) * sides).any(axis=0)
    best = texts.best(scores * (found | matches), limit)
    return texts.ranking(sorted(best, key=lambda row: not matches[row]), cosines)


def _weighed(words: Scores) -> Scores:
    return words * (_WORDS + _SHARE_OF_BEST / (words.max(initial=0) or 1))


def _by_meaning(cosines: Scores, sides: Flags) -> Scores:
    """How much nearer to the question each text is than the user's texts usually are."""
    spoken = cosines.T.ravel() - cosines.mean()
    margin = len(_NEARBY) // 2
    spoken += np.convolve(spoken, _NEARBY)[margin:-margin]
    nearer = np.maximum(spoken, 0).reshape(-1, 2).T * _one_or(_OTHER_SPEAKER, sides)
    nearest: Scores = nearer.max(axis=0)
    return nearest


def _by_words(texts: _Texts, terms: Sequence[str], sides: Flags) -> tuple[Scores, Scores, Flags]:
    """Each text's score, the score of the talk around it, and whether it holds a term itself."""
    words, subject = np.zeros((2, texts.size), np.float32)
    matches = np.zeros(texts.size, np.bool_)
    link = _one_or(_ACROSS_SESSIONS, np.diff(texts.timestamps) < _SESSION_GAP_MS)
    voices = None if sides.all() else _one_or(_OTHER_SPEAKER, sides[[0, 0, 1, 1]])
    for rows, counts in texts.occurrences(terms):
        matches[rows] = True
        held = texts.sum(rows, counts.sum(axis=0))
        if (rarity := texts.rarity(held)) < _NEGLIGIBLE and words.any():
            continue
        plain = held / texts.norm
        if voices is not None:
            held = texts.sum(rows, (counts * voices.take(rows, axis=1)).sum(axis=0))
        weighed = held / texts.norm
        # Not `@`: BLAS would start threads, which cost far more than this on a busy machine.
        passed_on = texts.sum(rows, np.einsum("c,ce->e", _TO_NEXT, counts)) / texts.norm
        weighed[1:] += link * passed_on[:-1]
        weighed[:-1] += link * _TO_PREVIOUS * plain[1:]
        words += rarity * _saturated(weighed)
        subject += rarity * _saturated(np.convolve(plain, _SUBJECT_WINDOW)[2:-3])
    return words, subject, matches


def _by_date(texts: _Texts, wanted: Sequence[Day], zone: tzinfo | None) -> Scores:
    days, rows = np.unique(_local(texts.timestamps, zone) // _DAY_MS, return_inverse=True)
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


def _local(timestamps: NDArray[np.int64], zone: tzinfo | None) -> NDArray[np.int64]:
    """As the clocks of that zone showed them."""

    def offsets(moments: NDArray[np.int64]) -> NDArray[np.int64]:
        found = (datetime.fromtimestamp(ms // 1000, zone).utcoffset() for ms in moments.tolist())
        return np.array([one.total_seconds() * 1000 if one else 0 for one in found], np.int64)

    days, rows = np.unique(timestamps // _DAY_MS * _DAY_MS, return_inverse=True)
    offset = offsets(days)[rows]
    changing = offset != offsets(days + _DAY_MS)[rows]  # the clocks were changed on that day
    offset[changing] = offsets(timestamps[changing])
    return timestamps + offset


def _one_or(otherwise: float, flags: Flags) -> Scores:
    return np.where(flags, np.float32(1), np.float32(otherwise))


def _saturated(frequency: Scores) -> Scores:
    return frequency * (_K1 + 1) / (frequency + _K1)
