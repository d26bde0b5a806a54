"""Which entities a question names."""

import re

from gateway.graph import lookup
from gateway.graph.elements import Node
from gateway.graph.index import Index
from gateway.text.names import nearest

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
