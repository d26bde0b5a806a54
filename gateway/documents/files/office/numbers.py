"""A sheet's number as its format shows it, but with every date in ISO 8601."""

import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import WINDOWS_EPOCH, from_excel

_LITERAL = r'"[^"]*"|\\.|\[[^\]]*\]|[_*].'
_SECTION = re.compile(rf"(?:{_LITERAL}|[^;])*")
_TOKEN = re.compile(rf"{_LITERAL}|(?i:general)|[#0?.][#0?,.]*|.")
_CONDITION = re.compile(r"\[[<>=]")
_SIGNIFICANT_DIGITS = 15


def shown_number(number: float, code: str, epoch: datetime = WINDOWS_EPOCH) -> str:
    plain = f"{Decimal(f'{number:.{_SIGNIFICANT_DIGITS}g}'):f}"
    if is_date_format(code):
        try:
            return _moment(from_excel(number, epoch, is_timedelta_format(code)), code)
        except (OverflowError, ValueError):
            return plain
    sections = [match[0] for match in _SECTION.finditer(code) if match[0]] or [""]
    section = _section(number, sections)
    tokens = _TOKEN.findall(section)
    places = [token for token in tokens if token[0] in "#0?."]
    sign = "-" * (number < 0 and section == sections[0])
    # Fractions, exponents, conditions and scaling would only hide digits.
    if re.search(r"[Ee][+-]|\?/|[#0],(?![#0])", re.sub(_LITERAL, "", section)) or _CONDITION.search(
        code
    ):
        return plain
    if not places:
        amount = plain.lstrip("-")
        words = (
            amount if token.lower() in ("general", "@") else _literal(token) for token in tokens
        )
        return sign + ("".join(words).strip() or amount)
    digits = _digits(abs(Decimal(plain)) * (100 if "%" in tokens else 1), places)
    text = "".join(next(digits) if token[0] in "#0?." else _literal(token) for token in tokens)
    return sign + text.strip()


def _section(number: float, sections: list[str]) -> str:
    """That for a negative number or for zero, if it has other words. Brackets are only a minus."""
    own = sections[{-1: 1, 0: 2, 1: 0}[(number > 0) - (number < 0)] :][:1] or sections

    def words(section: str) -> list[str]:
        literals = (_literal(t) for t in _TOKEN.findall(section) if t.lower() != "general")
        return re.findall(r"[^\W\d]+", "".join(literals))

    return sections[0] if words(own[0]) == words(sections[0]) else own[0]


def _digits(amount: Decimal, places: list[str]) -> Iterator[str]:
    """What each group of placeholders shows. A telephone number's format has several."""
    whole, _, fraction = "".join(places).partition(".")
    rounded = amount.quantize(Decimal(10) ** -len(fraction), ROUND_HALF_UP, Context(prec=400))
    left, _, right = format(rounded, ",f" if "," in whole else "f").partition(".")
    right = right.rstrip("0").ljust(fraction.count("0"), "0")
    text = left.zfill(whole.count("0")) + (right and f".{right}")
    groups = []
    for place in places[:0:-1]:
        text, group = text[: -len(place)], text[-len(place) :]
        groups.append(group)
    return iter([text, *groups[::-1]])


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return "" if token[0] in "[_*" else token.strip('"').removeprefix("\\")


def _moment(moment: object, code: str) -> str:
    letters = re.sub(_LITERAL, "", code).lower()
    if isinstance(moment, timedelta):
        minutes, seconds = divmod(round(abs(moment.total_seconds())), 60)
        sign = "-" * (moment < timedelta())
        return f"{sign}{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * ("s" in letters)
    assert isinstance(moment, datetime | time)
    clock = f"{moment:%H:%M:%S}" if "s" in letters else f"{moment:%H:%M}"
    has_clock = "h" in letters or "s" in letters
    if isinstance(moment, time) or (has_clock and not re.search("[dy]", letters)):
        return clock
    day = moment.date().isoformat()
    return f"{day} {clock}" if has_clock else day if "d" in letters else day[:7]
