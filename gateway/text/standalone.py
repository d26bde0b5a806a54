"""Tells, without reading it, when a passage is a run of sentences that do not lean on one another.

A check of such a passage need read only the sentences that name both ends. The tests here mirror
each way in which `referents` carries something from one sentence to another, and say no in doubt.
"""

import re
from collections import Counter
from collections.abc import Sequence

from gateway.text.dates import MONTHS
from gateway.text.entity_types import NOT_PERSONAL
from gateway.text.inflection import KNOWN_VERBS, singular
from gateway.text.long_names import JOINTS
from gateway.text.phrases import LONGEST_PHRASE
from gateway.text.referents import REFERRING, STAND_INS
from gateway.text.sentences import Sentence
from gateway.text.tokens import TAGS
from gateway.text.words import grammar, nouns, people, places, verbs

_PLAIN = re.compile(r"(?:[A-Za-z0-9]++(?:[-_]|,?\s++|\.\s*+))++")
_LOWER = re.compile(r"[a-z]+(?:-[a-z]+)*")
_MONTHS = frozenset({*MONTHS, *(month[:3] for month in MONTHS), "sept"})
# Pronouns, and the lower-case words that may be part of a name or of a possessive.
_LEANING = REFERRING | grammar.NUMBER_WORDS | _MONTHS | {"s", "aka"}
_OPENERS = TAGS.keys() - _LEANING - {"will"}
# After "the", these may leave "the service" or "the new service" standing for something earlier.
_GENERAL = STAND_INS | grammar.PASSING_ADJECTIVES | TAGS.keys() | _MONTHS
# "The owner is Ada" is about whatever came before.
_ROLES = nouns.OF_A_PLACE | verbs.AGENTS.keys()
_EQUATING = {"as", ",", *grammar.BE} | {
    word for word, verb in KNOWN_VERBS.items() if verb.base in verbs.CALLING and verb.form == "past"
}
# Capitals that are a name in one place and a common word in another.
_UNSTEADY = TAGS.keys() | KNOWN_VERBS.keys() | people.OFFICES | people.OFFICE_GRADES | _LEANING
_UNSTEADY |= places.SHORT_FORMS.keys()  # "USA" is read as a name of two words
_KINDS = STAND_INS | NOT_PERSONAL | {"country", "national"}
_JOINING = JOINTS | grammar.NAME_PARTICLES

Run = tuple[str, ...]


def short_names(text: str, sentences: Sequence[Sentence]) -> frozenset[str] | None:
    """The words of the text's longer names; None if a sentence may lean on another.

    Whether such a word stands for its name depends on the whole text.
    """
    if not _PLAIN.fullmatch(text) or not text.count(".") == len(sentences) > 1:
        return None
    if any(one.role != "prose" or one.cut or text[one.end - 1] != "." for one in sentences):
        return None
    lines = [_words(text[one.start : one.end - 1]) for one in sentences]
    words = {word for line in lines for word in line}
    common = {word for word in words if _LOWER.fullmatch(word) or word == ","}
    heads = set(map(singular, common))
    if not _LEANING.isdisjoint(common):
        return None
    if not (_ROLES.isdisjoint(heads) or _EQUATING.isdisjoint(common)):
        return None
    runs = _runs(lines, common)
    if runs is None or not _are_distinct(runs, heads):
        return None
    parts = frozenset(word for run in runs if len(run) > 1 for word in run if word not in common)
    # A phrase that is cut for its length may leave half of a name.
    return None if parts and max(map(len, lines)) > LONGEST_PHRASE else parts


def _words(sentence: str) -> list[str]:
    words = sentence.replace(",", " ,").split()
    if words[0].istitle() and words[0].lower() in _OPENERS and words[0] not in ("A", "I"):
        words[0] = words[0].lower()
    return words


def _runs(lines: list[list[str]], common: set[str]) -> list[Run] | None:
    """Each stretch of words that may be one name; None if a phrase may point back."""
    runs: list[Run] = []
    for words in lines:
        end = -1
        for at, word in enumerate(words):
            if word in common:
                if word in ("the", "this") and _may_point_back(words[at + 1 : at + 2]):
                    return None
            elif at and words[at - 1] in ("team", "project"):
                return None
            else:
                if end >= 0 and all(map(_may_join, words[end:at])):
                    runs[-1] += (*words[end:at], word)
                else:
                    runs.append((word,))
                end = at + 1
    return runs


def _may_point_back(after_article: list[str]) -> bool:
    word = "".join(after_article).lower()
    general = word in _GENERAL or singular(word) in STAND_INS or word.endswith("ly")
    return general or word[:1].isdigit() or word in ("q1", "q2", "q3", "q4")


def _may_join(word: str) -> bool:
    return word in _JOINING or (len(word) == 2 and word not in TAGS)


def _are_distinct(runs: list[Run], heads: set[str]) -> bool:
    """Whether no name can be taken for a short form of another, or for a kind: "the Bank"."""
    owners: dict[str, Run] = {}
    for run, times in Counter(runs).items():
        names = [word.lower() for word in run if not _LOWER.fullmatch(word) and word != ","]
        if len(run) == 1:
            lone = names
        else:
            # Where a run with a little word or a number ends depends on what is around it.
            loose = len(names) < len(run) or any(name[0].isdigit() for name in names)
            if (loose and times > 1) or len(set(names)) < len(names):
                return False
            titled = any(name in people.HONORIFICS for name in names)
            lone = names if loose or titled else []
        if not _KINDS.isdisjoint(lone):
            return False
        for name in names:
            shared = owners.setdefault(name, run) != run
            if shared or name in heads or name in _UNSTEADY or (len(name) == 1 and name.isalpha()):
                return False
    return True
