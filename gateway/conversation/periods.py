"""The times that a question points to."""

import re
from datetime import UTC, datetime, timedelta

from gateway.text.dates import DATE_PATTERN, MONTHS, Day, readings

_MOST = 8
# A month or a year alone needs a word before it: "may" and "2000" are often something else.
_PERIOD = re.compile(
    rf"\b(?P<date>{DATE_PATTERN})"
    r"|\b(?i:in|of|during|early|mid|late|last|this)[ -]"
    rf"(?:(?P<month>(?ai:{'|'.join(MONTHS)}))\b(?!,? \d)|(?P<year>(?:19|20)\d\d)\b(?![-/.]\d))"
    r"|\b(?P<relative>(?ai:yesterday|last (?:week|month|year)))\b"
)
_ASKS_WHEN = re.compile(
    r"\s*(?:when|since when|how long|(?:what|which) (?:day|date|month|year))\b", re.I
)


def asks_when(text: str) -> bool:
    return _ASKS_WHEN.match(text) is not None


def periods(text: str, now_ms: int) -> list[Day]:
    """Days, months and years, in UTC. A part that the text leaves open is 0."""
    found: list[Day] = []
    for match in _PERIOD.finditer(text):
        if match["month"]:
            found.append(Day(0, MONTHS.index(match["month"].lower()) + 1))
        elif match["relative"]:
            found += _relative(match["relative"].lower(), datetime.fromtimestamp(now_ms / 1e3, UTC))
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
    back = [1] if words == "yesterday" else [now.weekday() + n for n in range(1, 8)]
    return [Day(*(now - timedelta(days=days)).timetuple()[:3]) for days in back]
