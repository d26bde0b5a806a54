"""The forms of verbs and nouns."""

from functools import lru_cache
from typing import Literal, NamedTuple

from gateway.text.lexicon import dictionary
from gateway.text.lexicon.words import nouns, people, verbs

Form = Literal["base", "present", "past", "ing"]


class Inflected(NamedTuple):
    base: str
    form: Form


_IRREGULAR = {forms[0]: forms[1:] for forms in (entry.split("/") for entry in verbs.IRREGULAR)}


def _ends_in_consonant_y(word: str) -> bool:
    return word.endswith("y") and word[-2:-1] not in "aeiou"


def present(base: str) -> str:
    if _ends_in_consonant_y(base):
        return base[:-1] + "ies"
    return base + ("es" if base.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")


def _before_ending(base: str) -> str:
    return base + base[-1] if base in verbs.DOUBLING else base.removesuffix("e")


def past(base: str) -> str:
    if base in _IRREGULAR:
        return _IRREGULAR[base][0]
    return base[:-1] + "ied" if _ends_in_consonant_y(base) else _before_ending(base) + "ed"


def participle(base: str) -> str:
    return _IRREGULAR[base][1] if base in _IRREGULAR else past(base)


def _ing(base: str) -> str:
    if base.endswith("ie"):
        return base[:-2] + "ying"
    return (base if base.endswith("ee") else _before_ending(base)) + "ing"


def _known_forms() -> dict[str, Inflected]:
    bases = sorted(verbs.PLAIN | verbs.ALSO_NOUNS | _IRREGULAR.keys())
    forms = {base: Inflected(base, "base") for base in bases}
    for base in bases:
        forms[present(base)] = Inflected(base, "present")
        forms[_ing(base)] = Inflected(base, "ing")
        for word in {past(base), participle(base)} - {base}:
            forms[word] = Inflected(base, "past")
    return forms


KNOWN_VERBS = _known_forms()


@lru_cache(maxsize=8192)
def singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


@lru_cache(maxsize=8192)
def inflected(word: str) -> Inflected:
    """`word` read as a verb; one that is in no dictionary is judged by its ending."""
    if known := KNOWN_VERBS.get(word):
        return known
    if base := dictionary.classes(word).get("VERB"):
        form: Form = "ing" if word.endswith("ing") else "present" if word[-1] == "s" else "past"
        return Inflected(base, "base" if base == word else form)
    if len(word) > 4 and word.endswith("ed") and not word.endswith("eed"):
        return Inflected(word[:-3] + "y" if word.endswith("ied") else word[:-2], "past")
    if len(word) > 5 and word.endswith("ing"):
        return Inflected(word[:-3], "ing")
    base = singular(word)
    return Inflected(base, "base" if base == word else "present")


def is_an_action(noun: str) -> bool:
    """Whether it is a noun for doing something: "hosting", "migration", "deployment"."""
    is_a_body = noun in nouns.INSTITUTIONS or noun in people.RANKS
    return noun.endswith(("ing", "tion", "ment")) and dictionary.is_ordinary(noun) and not is_a_body


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """What every form of a word has in common; not always a word itself."""
    base = inflected(word).base.removesuffix("e")
    return base[:-1] if base[-2:-1] == base[-1:] else base
