"""networkx's searches, run on a graph that is not copied for them."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from gateway.computing import checkpoint

if TYPE_CHECKING:
    import networkx

Neighbours = Callable[[str], Collection[str]]


class _Adjacency(Mapping[str, Collection[str]]):
    def __init__(self, nodes: Collection[str], neighbours: Neighbours) -> None:
        self._nodes, self._neighbours = nodes, neighbours

    def __getitem__(self, node: str) -> Collection[str]:
        checkpoint()
        return self._neighbours(node)

    def __iter__(self) -> Iterator[str]:
        return iter(self._nodes)

    def __len__(self) -> int:
        return len(self._nodes)


def view(nodes: Collection[str], neighbours: Neighbours) -> "networkx.Graph[str]":
    """A read-only graph that asks for a node's neighbours only when a search reaches it."""
    import networkx  # here, because importing it takes longer than the rest of start-up

    graph: networkx.Graph[str] = networkx.Graph()
    # networkx makes its own views in this way, by replacing the tables of an empty graph.
    adjacency = _Adjacency(nodes, neighbours)
    vars(graph).update(_node=nodes, _adj=adjacency, adj=adjacency)
    return graph


def near_ends(
    nodes: Collection[str], neighbours: Neighbours, ends: tuple[str, str], max_hops: int
) -> Neighbours:
    """Hides the nodes that no path of `max_hops` can visit. `simple_paths` takes no such limit."""
    import networkx

    graph, radius = view(nodes, neighbours), max_hops // 2
    near = {
        n for end in ends for n in networkx.single_source_shortest_path_length(graph, end, radius)
    }
    return cache(lambda node: [other for other in neighbours(node) if other in near])


def simple_paths(
    graph: "networkx.Graph[str]", start: str, goal: str, weight: str | None = None
) -> Iterator[list[str]]:
    """Shortest first. No path visits a node twice."""
    import networkx

    with suppress(networkx.NetworkXNoPath):
        yield from networkx.shortest_simple_paths(graph, start, goal, weight)


def meeting_layers(
    graph: "networkx.Graph[str]",
    ends: tuple[str, str],
    max_hops: int,
    may_meet_at: Callable[[str], bool],
) -> tuple[list[set[str]], list[str], list[set[str]]] | None:
    """The middle nodes of every shortest path, and on each side the layers that lead to them.

    Each side's layers begin with its end. networkx's own searches from both ends give one path
    only, and its search for all of them visits the whole graph: see `benchmarks/graph_paths.py`.
    """
    import networkx

    searches = [networkx.bfs_layers(graph, end) for end in ends]
    sides = ahead, behind = [[set(next(search))] for search in searches]
    for _ in range(max_hops):
        smaller = len(behind[-1]) < len(ahead[-1])
        if not (layer := next(searches[smaller], None)):
            break
        sides[smaller].append(set(layer))
        if middle := sorted(filter(may_meet_at, ahead[-1] & behind[-1])):
            return ahead[:-1], middle, behind[:-1]
    return None
