"""Bounded parts of a graph. No link in one points outside it."""

import heapq
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from gateway.graph.elements import Link, Node
from gateway.graph.index import Index


@dataclass
class Subgraph:
    nodes: list[Node]
    links: list[Link]
    truncated: bool = False
    depths: dict[str, int] = field(default_factory=dict)
    capped: list[Node] = field(default_factory=list)  # hubs of which only some links were followed


def overview(index: Index, max_nodes: int, max_links: int, first: Sequence[Node] = ()) -> Subgraph:
    """The best connected entities, after `first`."""
    busiest = heapq.nlargest(max_nodes, index.nodes.values(), key=lambda node: len(node.links))
    nodes = list(dict.fromkeys((*first, *busiest)))[:max_nodes]
    links = _links_among(nodes, max_links, ())
    return Subgraph(nodes, links, len(nodes) < len(index.nodes) or len(links) < index.link_count)


def neighbourhood(
    index: Index,
    roots: Sequence[Node],
    *,
    max_depth: int,
    max_nodes: int,
    max_links: int,
    per_hub: int,
    relations: Collection[str] = (),
) -> Subgraph:
    """Breadth-first, in either direction, over `relations` or else all."""
    nodes = list(roots[:max_nodes])
    found = Subgraph(nodes, [], len(roots) > max_nodes, {node.id: 0 for node in nodes})
    for node in nodes:
        if (depth := found.depths[node.id]) == max_depth:
            break
        links = sorted(_following(node, relations), key=lambda link: -link.weight)
        others = dict.fromkeys(link.other(node.id) for link in links)
        new = [other for other in others if other not in found.depths]
        room = max_nodes - len(nodes)
        for other in new[: min(room, per_hub)]:
            found.depths[other] = depth + 1
            nodes.append(index.nodes[other])
        if len(new) > min(room, per_hub):
            found.truncated = True
            if len(new) > per_hub:
                found.capped.append(node)
            if len(nodes) == max_nodes:
                break
    links = _links_among(nodes, max_links + 1, relations)
    found.links = links[:max_links]
    found.truncated |= len(links) > max_links
    return found


def _links_among(nodes: Sequence[Node], limit: int, relations: Collection[str]) -> list[Link]:
    """Those of the earlier entities first, each link once."""
    unvisited = {node.id for node in nodes}

    def links() -> Iterable[Link]:
        for node in nodes:
            yield from (x for x in _following(node, relations) if x.other(node.id) in unvisited)
            unvisited.remove(node.id)

    return list(islice(links(), limit))


def _following(node: Node, relations: Collection[str]) -> list[Link]:
    return [x for x in node.links if x.relation in relations] if relations else node.links
