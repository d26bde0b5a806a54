"""Which entities a question names, and which of their links it asks for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gateway.graph import lookup
from gateway.graph.directions import Selection
from gateway.graph.elements import Node
from gateway.graph.index import Index
from gateway.text import asking
from gateway.text.names import nearest
from gateway.text.relation_kinds import Kind

_LONGEST_NAME = 12
_SUGGESTIONS = 5
_WORDS_TRIED_ALONE = 3
_EDGES = "\"'`“”‘’()[]{}<>,.;:!?¿¡*"
_POSSESSIVE = re.compile(r"['’]s$")
# They frame a question. One names an entity only if it is spelt just as the entity is.
_FRAMING = frozenset(
    """a about all an and any are as at by can do does everything find for from give has have how i
    in is it list me my of on or our related show tell that the this to us was we were what when
    where which who why with you""".split()  # noqa: SIM905
)
_LISTING = re.compile(r",? (?:and|or) |, ")
_DETERMINER = re.compile(r"\A(?:an?|our|my|your) ", re.IGNORECASE)
_CIRCUMSTANCE = re.compile(r" (?:in|at) (?!.*\b(?:and|that|which|who)\b).+")


class Intent(NamedTuple):
    entities: list[Node]
    kind: Kind
    way: asking.AskedDirection


def intent_of(index: Index, question: str) -> Intent | None:
    """None unless it is clear."""
    clear = list(_intents(index, question))
    same = [one for one in clear if one.entities == clear[0].entities]

    def has_links(intent: Intent) -> bool:
        selection = Selection(index, intent.way, [intent.kind])
        return any(selection.follows(node, x) for node in intent.entities for x in node.links)

    return next(filter(has_links, same), same[0]) if same else None


def _intents(index: Index, question: str) -> Iterator[Intent]:
    """A name as it stands comes before one that needs a guess."""
    asked = list(asking.readings(question))
    for find in (_named, _guessed_name, _listed_names):
        for name, kind, way in asked:
            entities = find(index, name)
            # "Who manages Tom?" asks for a reporting line, which is of no kind.
            if (kind, way) == ("ownership", "in") and any(e.type == "person" for e in entities):
                return
            if entities:
                yield Intent(entities, kind, way)


def _listed_names(index: Index, names: str) -> list[Node]:
    found = [_named(index, name) or _guessed_name(index, name) for name in _LISTING.split(names)]
    return list(dict.fromkeys(node for nodes in found for node in nodes)) if all(found) else []


def _guessed_name(index: Index, name: str) -> list[Node]:
    """A short name or a part of one, perhaps before something like "in production"."""
    for spelling in dict.fromkeys((name, _CIRCUMSTANCE.sub("", name))):
        bare = _DETERMINER.sub("", spelling.strip(_EDGES))
        if (
            bare.lower() not in _FRAMING
            and 0 < len(nodes := lookup.find(index, bare)) <= _SUGGESTIONS
        ):
            return nodes
    return []


def entities_named(index: Index, question: str) -> list[Node]:
    """In order. Of two names that start at one word, the longer counts."""
    if (whole := lookup.match(index, question)).nodes and len(whole.nodes) <= _SUGGESTIONS:
        return whole.nodes
    words = question.split()
    found: dict[Node, None] = {}
    at = 0
    while at < len(words):
        for length in range(min(_LONGEST_NAME, len(words) - at), 0, -1):
            if nodes := _named(index, " ".join(words[at : at + length])):
                found |= dict.fromkeys(nodes)
                break
        at += length
    # Not "me", as in "tell me about" something that is not there.
    if not found and index.owner.kind == "user" and {"i", "my"} & set(question.lower().split()):
        return lookup.find(index, "I")
    return list(found)


def suggestions(index: Index, question: str) -> list[str]:
    """The names most like what the question asks about."""
    words = [w for word in question.split() if (w := word.strip(_EDGES).lower()) not in _FRAMING]
    labels = [node.label for node in index.nodes.values()]
    alone = sorted(words, key=len, reverse=True)[:_WORDS_TRIED_ALONE]
    found: dict[str, None] = {}
    for wanted in dict.fromkeys((" ".join(words), *alone)):
        if len(found) < _SUGGESTIONS:
            found |= dict.fromkeys(nearest(wanted, labels))
    return list(found)[:_SUGGESTIONS]


def _named(index: Index, phrase: str) -> list[Node]:
    bare = phrase.strip(_EDGES)
    if bare.lower() in _FRAMING:
        return [node for node in index.named(bare.lower()) if node.label == bare != bare.lower()]
    return index.named(bare) or index.named(_POSSESSIVE.sub("", bare))
