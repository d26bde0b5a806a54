"""Tells, without reading it, when a passage is a run of sentences that do not lean on one another.

A check of such a passage need read only the sentences that name both ends. These rules mirror
each way in which `referents` carries something from one sentence to another, and say no in doubt.
"""

import re
from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase

from gateway.text.dates import MONTHS
from gateway.text.english.entity_types import NOT_PERSONAL
from gateway.text.english.inflection import KNOWN_VERBS, singular
from gateway.text.english.long_names import JOINTS
from gateway.text.english.phrases import LONGEST_PHRASE
from gateway.text.english.referents import REFERRING, STAND_INS
from gateway.text.english.tokens import TAGS
from gateway.text.english.words import grammar, nouns, people, places, verbs
from gateway.text.sentences import Sentence

_PLAIN = re.compile(r"(?:[A-Za-z0-9]++(?:[-_]|[,.]?\s++|\.\Z))++")
_COMMON = re.compile(r"[a-z]+(?:-[a-z]+)*|,")
_MONTHS = frozenset({*MONTHS, *(month[:3] for month in MONTHS), "sept"})
# Pronouns, and the lower-case words that may be part of a name or of a possessive.
_LEANING = REFERRING | grammar.NUMBER_WORDS | _MONTHS | {"s", "aka"}
_OPENERS = frozenset(map(str.title, TAGS.keys() - _LEANING - {"will", "a", "i"}))
# After "the", these may leave "the service" or "the new service" standing for something earlier.
_GENERAL = STAND_INS | grammar.PASSING_ADJECTIVES | TAGS.keys() | _MONTHS
_AFTER_ARTICLE = re.compile(r"th(?:e|is)\s+(?=([\w-]+))")
_DROPPED_AFTER_ARTICLE = re.compile(r"th(?:e|is)\s+(?:q?\d|[\w-]*ly\b)")
_LABELLED = re.compile(r"(?:team|project)\s+[a-z-]*[A-Z\d_]")
# "The owner is Ada" is about whatever came before.
_ROLES = nouns.OF_A_PLACE | verbs.AGENTS.keys()
_EQUATING = {"as", ",", "part", "responsible", *grammar.BE} | {
    word for word, verb in KNOWN_VERBS.items() if verb.base in verbs.CALLING and verb.form == "past"
}
# Capitals that are a name in one place and a common word in another.
_UNSTEADY = TAGS.keys() | KNOWN_VERBS.keys() | people.OFFICES | people.OFFICE_GRADES | _LEANING
_UNSTEADY |= {*ascii_lowercase, *places.SHORT_FORMS}  # "USA" is read as two words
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
    common = set(filter(_COMMON.fullmatch, set().union(*lines)))
    heads = set(map(singular, common))
    if not _LEANING.isdisjoint(common):
        return None
    if not (_ROLES.isdisjoint(heads) or _EQUATING.isdisjoint(common)):
        return None
    runs = _runs(lines, common)
    if _may_point_back(text) or not _are_distinct(runs, common, heads):
        return None
    parts = frozenset(word for run in runs if len(run) > 1 for word in run if word not in common)
    # A phrase that is cut for its length may leave half of a name.
    return None if parts and max(map(len, lines)) > LONGEST_PHRASE else parts


def _words(sentence: str) -> list[str]:
    words = sentence.replace(",", " ,").split()
    if words[0] in _OPENERS:
        words[0] = words[0].lower()
    return words


def _may_point_back(text: str) -> bool:
    lowered = text.lower()
    following = _AFTER_ARTICLE.findall(lowered)
    general = _GENERAL.intersection(following) or STAND_INS.intersection(map(singular, following))
    return bool(general or _DROPPED_AFTER_ARTICLE.search(lowered) or _LABELLED.search(text))


def _runs(lines: list[list[str]], common: set[str]) -> list[Run]:
    """Each stretch of words that may be one name."""
    runs: list[Run] = []
    for words in lines:
        end = 0
        for at, word in enumerate(words):
            if word in common:
                continue
            if end and all(map(_may_join, words[end:at])):
                runs[-1] += (*words[end:at], word)
            else:
                runs.append((word,))
            end = at + 1
    return runs


def _may_join(word: str) -> bool:
    return word in _JOINING or (len(word) == 2 and word not in TAGS)


def _are_distinct(runs: list[Run], common: set[str], heads: set[str]) -> bool:
    """Whether no name can be taken for a short form of another, or for a kind: "the Bank"."""
    names = [word.lower() for run in set(runs) for word in run if word not in common]
    if len(set(names)) < len(names) or not (
        _UNSTEADY.isdisjoint(names) and heads.isdisjoint(names)
    ):
        return False
    for run, times in Counter(runs).items():
        # Where a run with a little word or a number ends depends on what is around it.
        loose = len(run) > 1 and any(word in common or word[0].isdigit() for word in run)
        if loose and times > 1:
            return False
        words = list(map(str.lower, run))
        may_be_one_word = len(run) == 1 or loose or not people.HONORIFICS.isdisjoint(words)
        if may_be_one_word and not _KINDS.isdisjoint(words):
            return False
    return True
