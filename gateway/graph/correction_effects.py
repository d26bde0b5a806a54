"""Which corrections shaped an answer."""

from collections.abc import Iterable
from itertools import combinations, pairwise

from gateway.graph import paths
from gateway.graph.elements import Node
from gateway.graph.index import Index
from gateway.graph.word_index import has_phrase
from gateway.store.graph import SAME_AS, Fact
from gateway.text.names import fold


def on_all(index: Index) -> list[Fact]:
    return [index.corrections.facts[one] for one in index.corrections.in_effect]


def on_entities(index: Index, nodes: Iterable[Node]) -> list[Fact]:
    """Those that gave one of them a name, or took a name or a link from it."""
    touching = index.corrections.touching
    return [fact for node in nodes for fact in touching.get(node.id, ())] if touching else []


def on_names(index: Index, nodes: Iterable[Node]) -> list[Fact]:
    return [fact for fact in on_entities(index, nodes) if fact.relation == SAME_AS]


def on_question(index: Index, question: str) -> list[Fact]:
    """The retractions of the entities that it names."""
    words, known = fold(question), index.corpus.known
    return [
        fact
        for key, facts in index.corrections.retracted_names.items()
        if any(has_phrase(words, one) for one in known.same_as(key))
        for fact in facts
    ]


def on_claim(index: Index, start: str, end: str) -> list[Fact]:
    """The retractions of either of two keys, or of a link between them."""
    corrections, keys = (
        index.corrections,
        frozenset(map(index.corpus.known.canonical, (start, end))),
    )
    of_ends = (fact for key in keys for fact in corrections.retracted_names.get(key, ()))
    return [*of_ends, *corrections.retracted_pairs.get(keys, ())]


def on_chain(index: Index, stops: list[Node], hops: int) -> list[Fact]:
    """The aliases on its way, and what stands in the way of a chain of up to `hops` links."""
    if not index.corrections.facts:
        return []
    facts = on_names(index, stops)
    if index.corrections.retracted_pairs:
        facts += (f for a, b in combinations(stops, 2) for f in on_claim(index, a.key, b.key))
    return facts + _in_the_way(index, (stops[0].id, stops[-1].id), hops)


def _in_the_way(index: Index, ends: tuple[str, str], hops: int) -> list[Fact]:
    nodes, detours = index.nodes, index.corrections.detours
    if not (detours and ends[0] in nodes and ends[1] in nodes):
        return []

    def neighbours(here: str) -> tuple[str, ...]:
        if here in ends:
            near = tuple(link.other(here) for link in nodes[here].links)
        else:
            near = index.onward(here) if here in nodes else ()
        return (*near, *detours[here]) if here in detours else near

    graph = paths.view(nodes, neighbours)
    if (met := paths.meeting_layers(graph, ends, hops, lambda _: True)) is None:
        return []
    ahead, middle, behind = met
    way = middle[:1]
    for layers in (ahead, behind):
        way.reverse()
        for layer in reversed(layers):
            way.append(next(near for near in layer if way[-1] in neighbours(near)))
    return [fact for a, b in pairwise(way) if (fact := detours.get(a, {}).get(b))]
