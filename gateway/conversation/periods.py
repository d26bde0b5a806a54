"""The times that a question points to."""

import re
from datetime import datetime, timedelta
from enum import Enum, auto

from gateway.text.dates import DATE_PATTERN, MONTHS, Day, readings

_MOST = 8
# A month or a year alone needs a word before it: "may" and "2000" are often something else.
_PERIOD = re.compile(
    rf"\b(?P<date>{DATE_PATTERN})"
    r"|\b(?i:in|of|during|early|mid|late|last|this)[ -]"
    rf"(?:(?P<month>(?ai:{'|'.join(MONTHS)}))\b(?!,? \d)|(?P<year>(?:19|20)\d\d)\b(?![-/.]\d))"
    r"|\b(?P<relative>(?ai:yesterday|today|last (?:week|month|year)))\b"
)
_ASKS_WHEN = re.compile(
    r"\s*(?:when|since when|how long|(?:what|which) (?:day|date|month|year))\b", re.I
)
# What stood before a change: "Where did I use to live?"
_ASKS_EARLIER = re.compile(
    r"\b(?:used to|did \w+(?: \w+)? use to|previous(?:ly)?|former(?:ly)?|original(?:ly)?"
    r"|initial(?:ly)?|at first|in the past|back then)\b",
    re.I,
)
# These say the same only in the past tense: not in "Is my old car insured?"
_EARLIER = re.compile(r"\b(?:before|earlier|old|first|prior|until)\b", re.I)
_PAST_TENSE = re.compile(r"\b(?:did|was|were|had|ago|happened)(?:n['’]t)?\b", re.I)
_PRESENT = re.compile(r"\b(?:now|nowadays|current(?:ly)?|these days|still|latest)\b", re.I)
# "Where did I say I live?" is about now.
_REPORTING = re.compile(r"\bdid \w+ (?:say|tell \w+|mention) (?:that )?(?=i\b|my\b|we\b)", re.I)


class Tense(Enum):
    PRESENT = auto()
    PAST = auto()
    EARLIER = auto()  # than some change


def tense_of(text: str) -> Tense:
    """What time a question asks about. Of several sentences, the last question counts."""
    asked = [one for one in re.split(r"(?<=[.!?])\s+", text) if one.endswith("?")]
    text = _REPORTING.sub("", asked[-1] if asked else text)
    if _PRESENT.search(text):
        return Tense.PRESENT
    is_past = _PAST_TENSE.search(text)
    if _ASKS_EARLIER.search(text) or (is_past and _EARLIER.search(text)):
        return Tense.EARLIER
    return Tense.PAST if is_past else Tense.PRESENT


def without_periods(text: str) -> str:
    return _PERIOD.sub("", text)


def asks_when(text: str) -> bool:
    return _ASKS_WHEN.match(text) is not None


def periods(text: str, now: datetime) -> list[Day]:
    """Days, months and years, in the time zone of `now`. A part that the text leaves open is 0."""
    found: list[Day] = []
    for match in _PERIOD.finditer(text):
        if match["month"]:
            found.append(Day(0, MONTHS.index(match["month"].lower()) + 1))
        elif match["relative"]:
            # "What shall I cook today?" is not about what was said today.
            if (words := match["relative"].lower()) != "today" or _PAST_TENSE.search(text):
                found += _relative(words, now)
        else:
            found += readings(match["date"] or match["year"])
        if len(found) >= _MOST:
            break
    return found


def _relative(words: str, now: datetime) -> list[Day]:
    if words == "last year":
        return [Day(now.year - 1)]
    if words == "last month":
        before = now.replace(day=1) - timedelta(days=1)
        return [Day(before.year, before.month)]
    back = {"today": [0], "yesterday": [1]}.get(words, [now.weekday() + n for n in range(1, 8)])
    return [Day(*(now - timedelta(days=days)).timetuple()[:3]) for days in back]
