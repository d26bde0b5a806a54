"""Dates in the ways that people write them."""

import re
from typing import NamedTuple

MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(MONTHS, start=1)}
_MONTH = "(?i:{}|(?:sept|{})\\b\\.?)".format("|".join(MONTHS), "|".join(_MONTH_NUMBERS))
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?:1\d{3}|20\d\d)"
_GAP = r"\s{1,3}"
_COMMA = r"(?:\s?,\s{0,3}|\s{1,3}(?:of\s)?)"
_TIME = r"(?:[Tt ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:[Zz]|[+-]\d\d:?\d\d)?)?"

# Everything but a year alone, which a tokenizer cannot tell from another number.
DATE_PATTERN = (
    rf"(?:\d{{4}}[-/.](?:1[0-2]|0?[1-9])[-/.](?:3[01]|[012]?\d){_TIME}"
    rf"|[0-3]?\d[-/.][0-3]?\d[-/.]{_YEAR}|[0-3]?\d/[0-3]?\d/\d\d"
    rf"|{_DAY}\.?{_GAP}(?:of{_GAP})?{_MONTH}(?:{_COMMA}\d{{3,4}})?"
    rf"|{_MONTH}{_GAP}(?:the{_GAP})?{_DAY}(?:{_COMMA}\d{{3,4}})?"
    rf"|{_MONTH}{_COMMA}\d{{3,4}}"
    rf"|[Qq][1-4]{_GAP}{_YEAR}|\d{{1,4}}{_GAP}(?:BCE?|AD|CE))(?!\w)"
)

_DATE = re.compile(DATE_PATTERN)
_ANY_DATE = re.compile(
    rf"{DATE_PATTERN}|(?:the )?{_YEAR}s?|{_YEAR}-(?:0[1-9]|1[0-2])|{_YEAR} ?[-–/] ?\d{{2,4}}"
    rf"|(?:{'|'.join(WEEKDAYS)})s?(?:,? {DATE_PATTERN})?",
    re.IGNORECASE,
)
# Every date has one of these, and most labels are soon seen to have neither.
_DATE_SIGN = re.compile(r"\d|[Dd][Aa][Yy]")
_YEAR_ALONE = re.compile(_YEAR)
# As a language model names a month, and a period.
_ISO_MONTH = re.compile(rf"({_YEAR})-(0[1-9]|1[0-2])")
_PERIOD = re.compile(r"(?:from )?(\d.{3,20}?)(?:/| ?– ?| to |(?<=\d{4}) ?- ?(?=\d{4}))(.{4,20})")
_PARTS = re.compile(r"\d+|[a-z]+")
_LONGEST = 48


class Day(NamedTuple):
    """A calendar date; 0 stands for a part that was not given."""

    year: int
    month: int = 0
    day: int = 0

    def within(self, other: "Day") -> bool:
        """Whether this date has every part that `other` gives: 3 May 2020 is within 2020."""
        return all(theirs in (0, ours) for ours, theirs in zip(self, other, strict=True))

    def __str__(self) -> str:
        """As in ISO 8601: `1903`, `1903-12`, `1903-12-17`."""
        return "-".join([f"{self.year:04}", *(f"{part:02}" for part in self[1:] if part)])


def is_date(label: str) -> bool:
    """Whether the whole label is a date, a year, a span of years or a weekday."""
    if len(label) > _LONGEST or not _DATE_SIGN.search(label):
        return False
    return _ANY_DATE.fullmatch(label.strip()) is not None or bool(period(label))


def is_year(word: str) -> bool:
    return _YEAR_ALONE.fullmatch(word) is not None


def readings(label: str) -> list[Day]:
    """The dates that a label may mean: two for 3/10/1983, none if it is no calendar date."""
    label = label.strip()
    if is_year(label):
        return [Day(int(label))]
    if iso := _ISO_MONTH.fullmatch(label):
        return [Day(int(iso[1]), int(iso[2]))]
    if len(label) > _LONGEST or not (_DATE_SIGN.search(label) and _DATE.fullmatch(label)):
        return []
    parts = _PARTS.findall(label.lower())
    numbers = [int(part) for part in parts if part.isdigit()]
    month = next((_MONTH_NUMBERS[part[:3]] for part in parts if part[:3] in _MONTH_NUMBERS), 0)
    if month:
        year = next((number for number in numbers if number > 31), 0)
        return [Day(year, month, next((number for number in numbers if number <= 31), 0))]
    if len(numbers) < 3:
        return []
    first, second, third = numbers[:3]
    if first > 39:
        return [Day(first, second, third)]
    years = [third] if third > 99 else [1900 + third, 2000 + third]
    orders = [(second, first), (first, second)]
    return [Day(year, month, day) for year in years for month, day in orders if month <= 12]


def period(label: str) -> list[Day]:
    """The two ends of `1906/1934` or "1906 to 1934"; none if the label is no period."""
    match = _PERIOD.fullmatch(label.strip())
    ends = [readings(end) for end in match.groups()] if match else []
    return [days[0] for days in ends] if all(ends) else []
