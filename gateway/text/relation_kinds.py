"""Which kind of relation a label is, and which way it runs.

Each kind has one direction, however a link is worded:

    dependency    from what needs to what is needed
    ownership     from the owner to what is owned
    cause         from the cause to the effect
    part          from the part to the whole
    replacement   from the new to the old
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise, product
from typing import Literal, NamedTuple, get_args

from gateway.text.lexicon.inflection import inflected
from gateway.text.lexicon.words import grammar, kinds
from gateway.text.relations import literal_sense, sense
from gateway.text.vocabulary import RELATION_WORDING

Kind = Literal["dependency", "ownership", "cause", "part", "replacement", "other"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_OF_STANDARD: dict[str, Kind] = {
    "depends_on": "dependency",
    "references": "dependency",
    "owns": "ownership",
    "triggers": "cause",
    "part_of": "part",
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\WA-Z_]+")
_LONGEST_LABEL = 200
_AUXILIARIES = grammar.BE | grammar.DO | grammar.MODALS | {"to"}
_DENIALS = grammar.NEGATIONS | grammar.UNMARKED_NEGATIONS | {"no", "cannot", "formerly", "without"}
_ENDINGS = grammar.PREPOSITIONS | {"down"}
_IN_FAVOUR = re.compile(r"\bin favou?r of\Z")


class DirectedKind(NamedTuple):
    kind: Kind
    inverse: bool = False  # it runs against its kind's direction, as `used_by` and `hosts` do


class _Key(NamedTuple):
    sense: str
    past: bool = False


OTHER = DirectedKind("other")


@lru_cache(maxsize=8192)
def meaning_of(label: str, *, by_people: bool = False) -> DirectedKind:
    """`by_people` is whether a person or a team is at the end that does it."""
    spaced = " ".join(_WORD.findall(label[:_LONGEST_LABEL])).lower()
    words = _IN_FAVOUR.sub("for", spaced).split()
    if not words or _DENIALS.intersection(words):
        return OTHER
    if len(words) > 2 and words[-1] == "by" and words[-2] in grammar.PREPOSITIONS:
        active = meaning_of(" ".join(words[:-1]))  # depended_on_by
        return OTHER if active == OTHER else active._replace(inverse=not active.inverse)
    tables = (_of_people(), _table()) if by_people else (_table(),)
    for wording in _wordings(words):
        if meaning := _looked_up(wording, tables):
            return OTHER if meaning.kind == "other" else meaning
    return DirectedKind("dependency") if words[-1] in kinds.MEANS else OTHER


def _looked_up(wording: str, tables: Sequence[dict[_Key, DirectedKind]]) -> DirectedKind | None:
    """As it is spelt, and then as the usual one of its synonyms."""
    for found in (literal_sense(wording), sense(wording)):
        for key, table in product((_Key(found.key, _is_past(wording)), _Key(found.key)), tables):
            if meaning := table.get(key):
                return DirectedKind(meaning.kind, meaning.inverse ^ found.reverse)
    return None


def _wordings(words: list[str]) -> Iterator[str]:
    """The label, and then the parts of it that may carry its meaning, the likeliest first."""
    yield " ".join(words)
    while len(words) > 1 and words[0] in _AUXILIARIES:
        words = words[1:]
    yield " ".join(words)
    first, last = words[0], words[-1]
    if first in grammar.HAVE and last not in grammar.LINKING_PREPOSITIONS | {"for"}:
        yield from (f"has {noun}" for noun in reversed(words[1:]))  # has_primary_owner
    elif last == "of":
        head = words[: words.index("of")]
        if head and first not in grammar.HAVE and not grammar.PREPOSITIONS.intersection(head):
            yield from (" ".join((*head, "of")), f"{head[-1]} of")  # primary_maintainer_of
    elif last in _ENDINGS:
        # reads_data_from. A word with a preposition of its own does not govern the last one.
        for word, after in reversed(list(pairwise(words))):
            is_free = after == last or after not in grammar.PREPOSITIONS
            if (
                is_free
                and word not in _AUXILIARIES
                and (first not in grammar.HAVE or last != "for")
            ):
                yield f"{word} {last}"
    elif len(words) == 1 or all(inflected(word).form == "base" for word in words):
        yield f"has {last}"  # dependencies, root_cause
    else:
        if inflected(first).form == "present":
            yield first  # uses_identity_provider
        if words[-2] == "to" or inflected(last).form == "present":
            yield last  # lint_check_uses


def _is_past(wording: str) -> bool:
    return inflected(wording.split()[0]).form == "past"


def _entry(wording: str, kind: Kind) -> tuple[_Key, DirectedKind]:
    plain = wording.removeprefix("~")
    found = literal_sense(plain)
    return _Key(found.key, _is_past(plain)), DirectedKind(kind, found.reverse ^ (wording != plain))


# The tables are made on first use, so that start-up does not load the dictionary.
@cache
def _table() -> dict[_Key, DirectedKind]:
    standard = ((w, kind) for name, kind in _OF_STANDARD.items() for w in RELATION_WORDING[name])
    others = ((wording, kind) for kind in KINDS for wording in kinds.WORDINGS[kind])
    return dict(_entry(*pair) for pair in (*standard, *others))


@cache
def _of_people() -> dict[_Key, DirectedKind]:
    return dict(_entry(wording, "ownership") for wording in kinds.OWNING_IF_PEOPLE)
