"""The times that a question points to."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import Enum, auto

from gateway.text.dates import DATE_PATTERN, MONTHS, WEEKDAYS, Day, readings

_MOST = 8
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# By the word before a unit: "this week", "the day before yesterday". Any other word means one.
_HOW_MANY = {"this": 0, "before": 2} | {word: n for n, word in enumerate(_COUNTS, 1)}
_NTH_WEEK = {"first": 1, "second": 8, "third": 15, "fourth": 22, "last": 24}  # by its first day
_MONTH, _YEAR = rf"(?ai:{'|'.join(MONTHS)})", r"(?:19|20)\d\d"
# A month or a year alone needs a word before it: "may" and "2000" are often something else.
_PERIOD = re.compile(
    rf"\b(?P<nth>(?ai:{'|'.join(_NTH_WEEK)})) (?ai:week(?:end)? (?:of|in)) (?P<of>{_MONTH})\b"
    rf"(?:,? (?P<of_year>{_YEAR})\b)?"
    rf"|\b(?P<date>{DATE_PATTERN})"
    r"|\b(?i:in|of|during|early|mid|late|last|this|spring|summer|autumn|fall|winter)[ -]"
    rf"(?:(?P<month>{_MONTH})\b(?!,? \d)|(?P<year>{_YEAR})\b(?![-/.]\d))"
    r"|\b(?P<past>(?ai:(?:day before )?yesterday"
    rf"|last (?:night|week(?:end)?|month|year|{'|'.join(WEEKDAYS)})"
    rf"|(?:[0-9]{{1,2}}|a|{'|'.join(_COUNTS)}) (?:day|week|month|year)s? ago))\b"
    r"|\b(?P<either>(?ai:today|this (?:morning|afternoon|evening|week|month)"
    rf"|on (?:{'|'.join(WEEKDAYS)})))\b(?!,? (?:the )?(?:\d|{_MONTH}))"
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
    is_past = _PAST_TENSE.search(text)
    return _PERIOD.sub(lambda match: "" if is_past or not match["either"] else match[0], text)


def asks_when(text: str) -> bool:
    return _ASKS_WHEN.match(text) is not None


def periods(text: str, now: datetime) -> list[Day]:
    """Days, months and years, in the time zone of `now`. A part that the text leaves open is 0."""
    found: list[Day] = []
    for match in _PERIOD.finditer(text):
        if match["nth"]:
            year, first = int(match["of_year"] or 0), _NTH_WEEK[match["nth"].lower()]
            found += (Day(year, _month(match["of"]), first + n) for n in range(8))
        elif match["month"]:
            found.append(Day(0, _month(match["month"])))
        elif match["past"] or match["either"]:
            # "What shall I cook today?" is not about what was said today.
            if match["past"] or _PAST_TENSE.search(text):
                found += _relative(match[0].lower(), now)
        else:
            found += readings(match["date"] or match["year"])
        if len(found) >= _MOST:
            break
    return found


def _month(name: str) -> int:
    return MONTHS.index(name.lower()) + 1


def _relative(words: str, now: datetime) -> list[Day]:
    first, unit = ("", *words.removesuffix(" ago").removesuffix("s").split())[-2:]
    count = int(first) if first.isdigit() else _HOW_MANY.get(first, 1)
    if unit == "year":
        return [Day(now.year - count)]
    if unit == "month":
        year, month = divmod(now.year * 12 + now.month - 1 - count, 12)
        return [Day(year, month + 1)]
    back = _days_back(unit, count, now.weekday())
    return [Day(*(now - timedelta(days=days)).timetuple()[:3]) for days in back]


def _days_back(unit: str, count: int, weekday: int) -> Sequence[int]:
    if unit in WEEKDAYS:
        return [(weekday - WEEKDAYS.index(unit) - 1) % 7 + 1]
    if unit == "week":
        monday = weekday + 7 * count
        return range(max(monday - 6, 0), monday + 1)
    others = {"today": [0], "night": [1, 0], "weekend": [weekday + 1, weekday + 2]}
    return others.get(unit, [count])
