"""Facts change: puts a later text ahead of an earlier one about the same thing.

"I moved to Lisbon" has no word of "Where do I live?", so it is judged from both sides: it is near
the question, and near "I live in Berlin", which the question does find.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar

from gateway.conversation.periods import Tense
from gateway.text.lexicon.words import people
from gateway.text.terms import query_terms

if TYPE_CHECKING:
    from gateway.conversation.vectors import Floats

T = TypeVar("T")

_MAY_BRING_IN = 3  # only the best few matches can add a text that the question did not find
_LONGEST_CHAIN = 4
# A text's cosines with the question and with the other text must add up to this. A sign of change
# counts towards it, and so does a word that both texts have and the question lacks.
_SAME_THING, _SIGN_OF_CHANGE, _SHARED_WORD = 0.75, 0.15, 0.15
_AS_GOOD = 0.05
_MOST_READ = 12  # for one text, of the nearest others

_CHANGE = re.compile(
    r"\b(?:now(?:adays)?|new|any ?more|no (?:longer|more)|instead|again|since|these days|as of"
    r"|actually|update|correction|just|finally|recently|quit|left|sold|bought|got|beg[au]n|bec[ao]me"
    r"|(?:switch|mov|chang|replac|swapp|migrat|relocat|upgrad|transferr|start|stopp|join|cancell?"
    r"|postpon|reschedul|extend|push|shift|rais|lower|increas|reduc|renam|promot|resign|retir"
    r"|divorc|adopt|di|dropp|ditch|end|finish|clos|install|sign)ed"
    r"|(?:gave|given|took|taken|broke|split) (?:up|over))\b",
    re.IGNORECASE,
)
_OTHERS = people.RELATIVES | {"friend", "neighbour", "neighbor", "colleague", "coworker", "parent"}
# "My sister", "Ada's best friend"
_OPENS_WITH_ANOTHER = re.compile(
    rf"\W*(?:my|our|the|a|\w+['’]s) (?:\w+ )?({'|'.join(sorted(_OTHERS))})s?\b(?! and I\b)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？\n])")


@dataclass(eq=False)
class Candidate(Generic[T]):
    value: T
    time: int  # only its order counts
    read: Callable[[], str]  # gives a memory, or what the user said in a turn
    cosine: float = 0  # with the question
    vector: "Floats | None" = None  # of its passage that is nearest to the question

    @cached_property
    def said(self) -> str:
        """A question states no fact."""
        sentences = _SENTENCE_END.split(self.read())
        return " ".join(one for one in sentences if not one.rstrip().endswith(("?", "？")))

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(query_terms(self.said))

    @cached_property
    def tells_of_change(self) -> bool:
        return _CHANGE.search(self.said) is not None

    @cached_property
    def other_person(self) -> frozenset[str]:
        match = _OPENS_WITH_ANOTHER.match(self.said)
        return frozenset(query_terms(match[1]) if match else ())


def newer_first(
    best: Sequence[Candidate[T]],
    others: Sequence[Candidate[T]],
    question: str,
    tense: Tense,
    user: str,
) -> list[T]:
    """`best` in a new order, with any of `others` that belong ahead of them.

    A question about how things were before gets the earlier text first. Any other question about
    the past keeps its order.
    """
    if tense is Tense.PAST:
        return [one.value for one in best]
    pairs = _Pairs(frozenset(query_terms(question)), frozenset(query_terms(f"{user} user")), tense)
    order: list[Candidate[T]] = []
    for place, match in enumerate(best):
        if match in order:
            continue
        among = [*best, *others] if place < _MAY_BRING_IN else best
        chain = [match]
        while len(chain) < _LONGEST_CHAIN and (ahead := pairs.ahead_of(chain[0], among)):
            if ahead in order:
                break
            chain.insert(0, ahead)
        order += chain
    return [one.value for one in order]


@dataclass(frozen=True)
class _Pairs:
    asked: frozenset[str]
    names: frozenset[str]  # of the user, which any memory may have
    tense: Tense

    def ahead_of(self, text: Candidate[T], among: Sequence[Candidate[T]]) -> Candidate[T] | None:
        """The text that is most surely about the same thing, and is nearer to the time asked of."""
        step = -1 if self.tense is Tense.EARLIER else 1
        nearness = {one: _nearness(text, one) for one in among if (one.time - text.time) * step > 0}
        nearest = sorted(nearness, key=lambda one: -nearness[one])[:_MOST_READ]
        scores = {one: self._score(text, one, nearness[one]) for one in nearest}
        least = max(max(scores.values(), default=0) - _AS_GOOD, _SAME_THING)
        good = (one for one in scores if scores[one] >= least)
        return max(good, key=lambda one: one.time * step, default=None)

    def _score(self, text: Candidate[T], other: Candidate[T], nearness: float) -> float:
        if 0 < nearness < _SAME_THING - _SIGN_OF_CHANGE - _SHARED_WORD or not other.terms:
            return 0
        # That my sister has moved changes nothing about where I live.
        if not other.other_person <= self.asked | text.terms:
            return 0
        changed = max(text, other, key=lambda one: one.time).tells_of_change
        if not (text.terms or changed):  # only news goes ahead of an earlier answer
            return 0
        shared = (text.terms & other.terms) - self.names
        if not nearness:
            fewer = min(len(text.terms - self.names), len(other.terms - self.names))
            is_same = len(shared) >= (1 if changed else max(fewer / 2, 2))
            return _SAME_THING + len(shared) if is_same else 0
        return nearness + _SIGN_OF_CHANGE * changed + _SHARED_WORD * bool(shared - self.asked)


def _nearness(text: Candidate[T], other: Candidate[T]) -> float:
    """0 if either has no vector, and words must decide."""
    if text.vector is None or other.vector is None:
        return 0
    return max(other.cosine + float(text.vector.dot(other.vector)), _AS_GOOD)
