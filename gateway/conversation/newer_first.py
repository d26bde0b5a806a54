"""Facts change: puts a later text ahead of an earlier one about the same thing.

"I moved to Lisbon" has no word of "Where do I live?", so it is judged from both sides: it is near
the question, and near "I live in Berlin", which the question does find.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar

from gateway.conversation.documents import tells_of_an_event
from gateway.conversation.periods import Tense
from gateway.text.lexicon.words import people
from gateway.text.terms import query_terms

if TYPE_CHECKING:
    from gateway.conversation.vectors import Floats

T = TypeVar("T")

_MAY_BRING_IN = 3  # only the best few matches can add a text that the question did not find
_LONGEST_CHAIN = 4
# A text's cosines with the question and with the match, and the signs below, must add up to this.
_SAME_THING = 0.7
_RUNNER_UP = 0.6  # the first guess may be wrong, so the next goes ahead of the match too
_FURTHER = 0.15  # more is asked for a weak match, and for each further step of a chain
_SIGN_OF_CHANGE, _EVENT, _SAME_KIND_OF_VALUE, _SHARED_WORD = 0.15, 0.12, 0.12, 0.1
# News may be of something else that was said. Its cosine with that rival counts against it,
# between these bounds: most texts have one as near as the first.
_USUAL_RIVAL, _NEAREST_RIVAL = 0.25, 0.5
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
_VALUES = {
    "name": re.compile(r"[a-z,] [A-Z][A-Za-z]"),
    "number": re.compile(
        r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
        r"|(?:twen|thir|four|for|fif|six|seven|eigh|nine)(?:teen|ty))\b",
        re.IGNORECASE,
    ),
}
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
    def tells_of_an_event(self) -> bool:
        return tells_of_an_event(self.said)

    @cached_property
    def values(self) -> frozenset[str]:
        """The kinds of value that it gives: a name is replaced by a name, a number by a number."""
        return frozenset(kind for kind, form in _VALUES.items() if form.search(self.said))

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
    everything = [*best, *others]
    asked, names = frozenset(query_terms(question)), frozenset(query_terms(f"{user} user"))
    pairs = _Pairs(everything, asked, names, tense)
    order: list[Candidate[T]] = []
    for place, match in enumerate(best):
        if match in order:
            continue
        is_strong = place < _MAY_BRING_IN
        # Each text that is brought in pushes a match out, so only one match may bring any.
        among = everything if is_strong and all(one in best for one in order) else best
        chain, least = [match], _SAME_THING + (0 if is_strong else _FURTHER)
        while len(chain) < _LONGEST_CHAIN:
            ahead = pairs.ahead_of(chain[0], among, least)
            if ahead is None or ahead in order:
                break
            chain.insert(0, ahead)
            least = _SAME_THING + _FURTHER
        if len(chain) == 2 and among is everything and match.vector is not None:
            rest = [one for one in among if one not in chain and one not in order]
            if second := pairs.ahead_of(match, rest, _RUNNER_UP):
                chain.insert(1, second)
        order += chain
    return [one.value for one in order]


class _Pairs(Generic[T]):
    def __init__(
        self,
        texts: Sequence[Candidate[T]],
        asked: frozenset[str],
        names: frozenset[str],  # of the user, which any memory may have
        tense: Tense,
    ) -> None:
        self._embedded = {one: one.vector for one in texts if one.vector is not None}
        self._asked, self._names = asked, names
        self._step = -1 if tense is Tense.EARLIER else 1
        self._cosines: dict[Candidate[T], dict[Candidate[T], float]] = {}

    def ahead_of(
        self, text: Candidate[T], among: Sequence[Candidate[T]], least: float
    ) -> Candidate[T] | None:
        """The text that is most surely about the same thing, and is nearer to the time asked of."""
        cosines = self._cosines_with(text)
        beyond = [one for one in among if self._is_beyond(one, text)]
        beyond.sort(key=lambda one: -one.cosine - cosines.get(one, 0))
        scores = {
            one: self._by_meaning(text, one) if one in cosines else self._by_words(text, one)
            for one in beyond[:_MOST_READ]
            if self._may_go_ahead(text, one)
        }
        least = max(max(scores.values(), default=0) - _AS_GOOD, least)
        good = (one for one in scores if scores[one] >= least)
        return max(good, key=lambda one: one.time * self._step, default=None)

    def _may_go_ahead(self, text: Candidate[T], other: Candidate[T]) -> bool:
        # That my sister has moved changes nothing about where I live.
        if not (other.terms and other.other_person <= self._asked | text.terms):
            return False
        # Only news goes ahead of an earlier answer.
        return bool(text.terms) or _later(text, other).tells_of_change

    def _by_words(self, text: Candidate[T], other: Candidate[T]) -> float:
        shared = (text.terms & other.terms) - self._names
        fewer = min(len(text.terms - self._names), len(other.terms - self._names))
        is_same = len(shared) >= (1 if _later(text, other).tells_of_change else max(fewer / 2, 2))
        return _SAME_THING + len(shared) if is_same else 0

    def _by_meaning(self, text: Candidate[T], other: Candidate[T]) -> float:
        cosines, later = self._cosines_with(other), _later(text, other)
        rivals = [
            cosine
            for one, cosine in cosines.items()
            if one is not text and self._is_beyond(other, one)
        ]
        rival = min(max([_USUAL_RIVAL, *rivals]), _NEAREST_RIVAL)
        shared = (text.terms & other.terms) - self._names - self._asked
        return (
            other.cosine
            + cosines[text]
            - (rival - _USUAL_RIVAL)
            + _SIGN_OF_CHANGE * later.tells_of_change
            + _EVENT * later.tells_of_an_event
            + _SAME_KIND_OF_VALUE * bool(text.values & other.values)
            + _SHARED_WORD * bool(shared)
        )

    def _is_beyond(self, one: Candidate[T], other: Candidate[T]) -> bool:
        """Whether it is nearer than the other to the time asked of."""
        return (one.time - other.time) * self._step > 0

    def _cosines_with(self, text: Candidate[T]) -> dict[Candidate[T], float]:
        """Empty if it has no vector, and words must decide."""
        if text.vector is None:
            return {}
        if text not in self._cosines:
            dot = text.vector.dot
            self._cosines[text] = {one: float(dot(v)) for one, v in self._embedded.items()}
        return self._cosines[text]


def _later(one: Candidate[T], other: Candidate[T]) -> Candidate[T]:
    return max(one, other, key=lambda text: text.time)
