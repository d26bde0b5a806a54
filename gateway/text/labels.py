"""Finds a label in a text that may spell it otherwise."""

import re
from collections import defaultdict
from functools import lru_cache

from gateway.text.dates import DATE_PATTERN, Day, period, readings
from gateway.text.lazy import lazy
from gateway.text.lexicon.inflection import singular
from gateway.text.lexicon.words import grammar, nouns, places
from gateway.text.names import fold, name_key

_POSSESSIVE = re.compile(r"['’]s\b")
_PRONOUN_US = re.compile(r" us\b(?![-_\d])")
_BRACKETED = re.compile(r"\([^()]*\)")
_DATES = re.compile(rf"(?<!\w)(?:{DATE_PATTERN}|\d{{4}}\b)")
_MINOR = grammar.ARTICLES | {"of", "and", "in", "at", "for"}
_COUNTRY_WORDS = frozenset(singular(word) for name in places.COUNTRIES for word in name.split())
_SHORTEST_MISSPELT = 5
_LONGEST_LABEL = 400
_MOST_PLACES = 2000


def _essentials(folded: str) -> list[str]:
    """What is left of a name without initials, plurals, little words and adjectival forms."""
    kept: list[str] = []
    for word in folded.split():
        if word not in _MINOR and (len(word) > 1 or word.isdigit()):
            base = singular(word)
            country = places.NATIONALITIES.get(base) or places.SHORT_FORMS.get(word)
            kept += map(singular, country.split()) if country else [base]
    return kept


class Label:
    """One end of a claim."""

    def __init__(self, text: str) -> None:
        whole = text if len(text) <= _LONGEST_LABEL else ""
        self.days = readings(whole)
        self.period = period(whole)
        bare = _BRACKETED.sub(" ", whole)
        forms = (whole,) if bare == whole else (whole, bare)
        self.spellings = tuple(filter(None, dict.fromkeys(map(fold, forms))))
        self.keys = tuple(filter(None, dict.fromkeys(map(name_key, forms))))
        self.variants = [] if self.days or self.period else _variants(bare)

    @property
    def telling_words(self) -> int | None:
        """How many of `search_words` are enough to look for; None if it takes them all."""
        return 2 if len(self.variants) == 1 else None

    def search_words(self) -> list[str]:
        """A text that names this has a word that begins with one of these; none if unsure."""
        if years := [day.year for day in self.period or self.days]:
            # A year may be written in two digits.
            return [f"{year}"[at:] for year in years for at in (0, -2)] if all(years) else []
        # Countries have spellings that share no word.
        words = {word for variant in self.variants for word in variant}
        if not words or any(_COUNTRY_WORDS.issuperset(variant) for variant in self.variants):
            return []
        needed = words - _COUNTRY_WORDS
        if needed != words and len(needed) < 2:
            return []
        # "Registry" may be written "registries".
        return sorted({word.removesuffix("y") or word for word in needed})


def _variants(label: str) -> list[list[str]]:
    """Runs of essential words, any of which names the label loosely."""
    variants = []
    for part in dict.fromkeys((label, label.partition(", ")[0])):
        words = fold(part).split()
        # In "plan b" the letter is the name; in "ida b wells" it is an initial.
        if not words or (len(words[-1]) == 1 and part == label and not words[-1].isdigit()):
            continue
        essentials = _essentials(" ".join(words))
        variants.append(essentials)
        if len(essentials) > 1 and essentials[-1] in nouns.OPTIONAL_ENDINGS:
            variants.append(essentials[:-1])
    return [variant for variant in variants if variant]


@lru_cache(maxsize=4096)
def label_of(text: str) -> Label:
    return Label(text)


class SearchableText:
    """A stretch of text, indexed on demand for finding labels."""

    def __init__(self, text: str) -> None:
        self._text = text = _PRONOUN_US.sub(" we", text)
        # "Ada's team" names both "adas team", as Cognee holds it, and "ada".
        plain, count = _POSSESSIVE.subn("", text)
        self._folded = f" {fold(text)} | {fold(plain)} " if count else f" {fold(text)} "

    def names(self, label: Label) -> bool:
        if any(f" {spelling} " in self._folded for spelling in label.spellings):
            return True
        if label.days or label.period:
            return (all if label.period else any)(map(self._has_day, label.period or label.days))
        return any(self._has_run(variant) for variant in label.variants)

    def _has_day(self, wanted: Day) -> bool:
        return any(day.within(wanted) for day in self._days)

    @lazy
    def _days(self) -> set[Day]:
        return {day for written in _DATES.findall(self._text) for day in readings(written)}

    @lazy
    def _words(self) -> list[str]:
        return _essentials(self._folded)

    @lazy
    def _places(self) -> dict[str, list[int]]:
        places_of = defaultdict(list)
        for place, word in enumerate(self._words):
            places_of[word].append(place)
        return dict(places_of)

    def _has_run(self, wanted: list[str]) -> bool:
        present = [
            (len(self._places[word]), at) for at, word in enumerate(wanted) if word in self._places
        ]
        if not present or len(present) < len(wanted) - 1:
            return False
        offset = min(present)[1]
        for place in self._places[wanted[offset]][:_MOST_PLACES]:
            run = self._words[max(place - offset, 0) : place - offset + len(wanted)]
            if len(run) == len(wanted):
                unequal = [pair for pair in zip(run, wanted, strict=True) if pair[0] != pair[1]]
                if not unequal or (len(unequal) == 1 and _misspelt(*unequal[0])):
                    return True
        return False


def _misspelt(written: str, wanted: str) -> bool:
    """One letter apart, in a word long enough for that to be a slip."""
    from rapidfuzz.distance import OSA

    long_enough = min(len(written), len(wanted)) >= _SHORTEST_MISSPELT
    alike = long_enough and written[0] == wanted[0] and (written + wanted).isalpha()
    return alike and OSA.distance(written, wanted, score_cutoff=1) <= 1
