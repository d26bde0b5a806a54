"""What a relation's label means, however it is spelt, inflected or turned round."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from gateway.text.lexicon.inflection import KNOWN_VERBS, inflected, stem
from gateway.text.lexicon.words import grammar, verbs, wordings
from gateway.text.vocabulary import RELATION_WORDING

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\WA-Z_]+")
_IGNORED = grammar.ARTICLES | {"also", "currently", "directly", "been", "being"}
# English chooses among these by the noun that follows, not by the relation.
_SAME_PREPOSITION = {
    "at": "in",
    "on": "in",
    "upon": "in",
    "within": "in",
    "inside": "in",
    "into": "to",
}
_LONGEST_LABEL = 200


class Sense(NamedTuple):
    """`reverse` is set for a label, like `owned_by`, that runs from the object to the subject."""

    key: str
    reverse: bool = False


def literal_sense(label: str) -> Sense:
    words = [word.lower() for word in _WORD.findall(label[:_LONGEST_LABEL])]
    words = [word for word in words if word not in _IGNORED]
    linking = len(words) > 1 and words[0] in grammar.BE
    having = len(words) > 1 and words[0] in grammar.HAVE
    words = words[linking or having :]
    if not words:
        return Sense("")
    last, first = words[-1], inflected(words[0])
    if len(words) == 2 and last == "by" and (first.form == "past" or words[0] in KNOWN_VERBS):
        return Sense(stem(words[0]), reverse=True)
    reverse = False
    if linking and first.base in verbs.SENDING and last in ("to", "from"):
        words = ["be", *words]
    elif last not in grammar.PREPOSITIONS:
        if linking and first.form == "past":
            words = ["be", *words]
        elif _is_role(words, having) and not linking:
            # "A director B" and "A has_director B" both say that B is the director of A.
            words, reverse = [*words, "of"], True
    if len(words) == 2 and words[1] == "of" and words[0].removesuffix("s") in verbs.AGENTS:
        words = [verbs.AGENTS[words[0].removesuffix("s")]]
    return Sense(" ".join(_SAME_PREPOSITION.get(word) or stem(word) for word in words), reverse)


def _is_role(words: list[str], having: bool) -> bool:
    if words[0] in grammar.HAVE or words[0] in grammar.BE:
        return False
    form = inflected(words[0]).form
    return form != "past" if having else words[0] not in KNOWN_VERBS and form == "base"


# The tables are made on first use, so that start-up does not load the dictionary.
@cache
def _synonyms() -> dict[str, Sense]:
    table = {}
    for first, *others in wordings.SYNONYMS:
        usual = literal_sense(first)
        for other in others:
            spelt = literal_sense(other.removeprefix("~"))
            table[spelt.key] = Sense(usual.key, usual.reverse ^ spelt.reverse ^ (other[0] == "~"))
    return table


@lru_cache(maxsize=4096)
def sense(label: str) -> Sense:
    """Equal for `dependsOn`, "depended upon" and `requires`."""
    literal = literal_sense(label)
    usual = _synonyms().get(literal.key)
    return Sense(usual.key, usual.reverse ^ literal.reverse) if usual else literal


@cache
def _standard() -> dict[Sense, str]:
    return {
        literal_sense(wording): relation
        for relation, listed in RELATION_WORDING.items()
        for wording in listed
    }


@cache
def _covered() -> dict[str, frozenset[str]]:
    return {
        sense(relation).key: frozenset(sense(wording).key for wording in listed)
        for relation, listed in RELATION_WORDING.items()
    }


@lru_cache(maxsize=4096)
def relation_name(wording: str) -> str:
    """The standard relation that `wording` signals, or else the wording in snake_case."""
    standard = None if wording in wordings.EVERYDAY else _standard().get(literal_sense(wording))
    return standard or "_".join(re.findall(r"[^\W_]+", wording))


def covered_keys(claimed: Sense) -> frozenset[str]:
    """`references` is stated by "calls" or "imports"; `calls` is not stated by "imports"."""
    return _covered().get(claimed.key) or frozenset({claimed.key})


def is_mutual(claimed: Sense) -> bool:
    return any(claimed.key == sense(wording).key for wording in wordings.MUTUAL)
