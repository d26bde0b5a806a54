"""Finds a label in a text that may spell it otherwise."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache

from gateway.text.dates import DATE_PATTERN, Day, readings
from gateway.text.english.inflection import singular
from gateway.text.english.words import grammar, nouns, places
from gateway.text.lazy import lazy

_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ß": "ss", "æ": "ae", "œ": "oe", "ı": "i", "’": "'", "_": " "}
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_NOISE = re.compile(r"'|(?<=\d),(?=\d{3})|(?<=\d)\.0+\b(?!\.\d)|(?<=\b[a-z])\.(?=[a-z]\b)")
_WORD = re.compile(r"\d+(?:\.\d+)+|\w+(?:\+\+|#)?")
_POSSESSIVE = re.compile(r"['’]s\b")
_PRONOUN_US = re.compile(r" us\b(?![-_\d])")
_BRACKETED = re.compile(r"\([^()]*\)")
_DATES = re.compile(rf"(?<!\w)(?:{DATE_PATTERN}|\d{{4}}\b)")
_MINOR = grammar.ARTICLES | {"of", "and", "in", "at", "for"}
_COUNTRY_WORDS = frozenset(singular(word) for name in places.COUNTRIES for word in name.split())
_SPELT_OTHERWISE = frozenset({*places.SHORT_FORMS.values(), "national"})
_SHORTEST_MISSPELT = 5
_LONGEST_LABEL = 400
_MOST_PLACES = 2000


def fold(text: str) -> str:
    """Words alone, without case, accents, punctuation or "the"."""
    text = text.lower()
    if text.isascii():
        if text.isalpha():
            return "" if text == "the" else text
        text = text.replace("_", " ")
    else:
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).translate(_PLAIN_LETTERS)
    spaced = f"{text} ".replace(". ", " ").replace(", ", " ")
    # Most text is only letters and stops, and the patterns are slow.
    plain = spaced.replace(" ", "").isalpha()
    words = spaced.split() if plain else _WORD.findall(_NOISE.sub("", text))
    return " ".join([word for word in words if word != "the"])


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """Equal for two spellings of one name."""
    folded = fold(name) or name.strip().lower()
    return places.SHORT_FORMS.get(folded, folded)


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
        bare = _BRACKETED.sub(" ", whole)
        forms = (whole,) if bare == whole else (whole, bare)
        self.spellings = tuple(filter(None, dict.fromkeys(map(fold, forms))))
        self.keys = tuple(filter(None, dict.fromkeys(map(name_key, forms))))
        self.variants = [] if self.days else _variants(bare)

    def may_be_in(self, sentence: str) -> bool:
        """False only if no phrase of a plain, lower-case sentence can have one of these keys."""
        for stems in self._stems:
            for stem in stems:
                if stem not in sentence:
                    break
            else:
                return True
        return False

    @lazy
    def _stems(self) -> list[list[str]]:
        if self.days or not _SPELT_OTHERWISE.isdisjoint(self.keys):
            return [[]]
        return [[word.removesuffix("y") for word in key.split()] for key in self.keys]

    def search_words(self) -> list[str]:
        # Dates and countries have spellings that share no word.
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


class Wording:
    """A stretch of text, indexed on demand for finding labels."""

    def __init__(self, text: str) -> None:
        self._text = text = _PRONOUN_US.sub(" we", text)
        # "Ada's team" names both "adas team", as Cognee holds it, and "ada".
        plain, count = _POSSESSIVE.subn("", text)
        self._folded = f" {fold(text)} | {fold(plain)} " if count else f" {fold(text)} "

    def names(self, label: Label) -> bool:
        if any(f" {spelling} " in self._folded for spelling in label.spellings):
            return True
        if label.days:
            return any(day.within(wanted) for wanted in label.days for day in self._days)
        return any(self._has_run(variant) for variant in label.variants)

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
