"""Links that say one thing in different words.

Of "Atlas uses Redis", a model draws `uses` and the gateway's rules draw `references`.
"""

from collections.abc import Iterator
from typing import Protocol

from gateway.graph.corpus import Corpus
from gateway.graph.corrections import means
from gateway.graph.elements import Link, Node

# A wording, and whether its subject is the start that was asked about.
_Wording = tuple[str, bool]


class _Graph(Protocol):
    corpus: Corpus

    def ends_of(self, link: Link) -> tuple[Node, Node]: ...


def saying(index: _Graph, links: list[Link], start: Node, relation: str) -> list[Link]:
    """Of the links between `start` and one other entity, those that say `relation`."""

    def is_among(wording: _Wording, wanted: list[_Wording]) -> bool:
        return any(means(wording[0], one, forwards=wording[1] == way) for one, way in wanted)

    drawn = {link: (link.relation, link.start == start.id) for link in links}
    read = {link: [(one, drawn[link][1]) for one in wordings(index, link)] for link in links}
    wanted = [(relation, True)]
    wanted += [one for link in links if is_among(drawn[link], wanted) for one in read[link]]
    return [
        link
        for link in links
        if is_among(drawn[link], wanted)
        # The rules' link stays if another sentence gives it in another sense.
        or (read[link] and not link.facts and all(is_among(one, wanted) for one in read[link]))
    ]


def wordings(index: _Graph, link: Link) -> Iterator[str]:
    """Of the sentences from which the rules drew it."""
    corpus, known = index.corpus, index.corpus.known
    starts, ends = (known.same_as(node.name_key) for node in index.ends_of(link))
    rarer = min(starts, ends, key=lambda keys: sum(len(corpus.texts_naming(k)) for k in keys))
    for key in rarer:
        for text in corpus.texts_naming(key):
            for said in text.statements_about(key):
                subject, target = (text.reading.names[at] for at in (said.subject, said.target))
                if (
                    said.relation == link.relation
                    and known.meant(subject) in starts
                    and known.meant(target) in ends
                ):
                    yield said.wording
