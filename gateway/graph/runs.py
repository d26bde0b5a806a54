"""Every shortest run of links between two entities, found from both ends at once.

networkx searches from both ends for one run only; for all of them it visits the whole graph.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

from gateway.graph.parts import Link, Node

# For each entity on a shortest run, the links that lead one step nearer to the goal.
Runs = dict[str, list[Link]]
Usable = Callable[[Link], bool]


@dataclass(frozen=True, slots=True)
class Way:
    """Where a search may go."""

    nodes: Mapping[str, Node]
    usable: Usable
    passable: Callable[[Node], bool]
    doubtful: Collection[str]  # the entities that may have a link that is not usable
    avoid: Collection[str]

    def onward(self, node_id: str, *, is_end: bool) -> Iterable[str]:
        node = self.nodes[node_id]
        if not is_end and not self.passable(node):
            return ()
        if node_id in self.doubtful:
            return [link.other(node_id) for link in node.links if self.usable(link)]
        if node.neighbours is None:
            node.neighbours = tuple([link.other(node_id) for link in node.links])
        return node.neighbours


class _Side:
    """The entities at each distance from one end."""

    def __init__(self, way: Way, end: str) -> None:
        self._way = way
        self._seen = set(way.avoid)
        self.levels = [{end}]

    def advance(self) -> None:
        is_end, onward = len(self.levels) == 1, self._way.onward
        reached = set[str]().union(*[onward(node, is_end=is_end) for node in self.levels[-1]])
        self._seen |= self.levels[-1]
        self.levels.append(reached - self._seen)

    def steps_back(self, level: list[str]) -> Iterator[tuple[str, Link, str]]:
        """Each link from where the sides met back to this end, with its nearer entity first."""
        way, nodes = self._way, self._way.nodes
        for depth in reversed(range(len(self.levels) - 1)):
            nearer: dict[str, None] = {}
            for far in level:
                for link in nodes[far].links:
                    near = link.other(far)
                    met = near in self.levels[depth] and (not depth or way.passable(nodes[near]))
                    if met and way.usable(link):
                        nearer[near] = None
                        yield near, link, far
            level = list(nearer)


def shortest_runs(way: Way, start: str, goal: str, max_hops: int) -> Runs | None:
    ahead, behind = _Side(way, start), _Side(way, goal)
    for _ in range(max_hops):
        side = ahead if len(ahead.levels[-1]) <= len(behind.levels[-1]) else behind
        side.advance()
        if not side.levels[-1]:
            return None
        shared = ahead.levels[-1] & behind.levels[-1]
        if met := sorted(n for n in shared if n in (start, goal) or way.passable(way.nodes[n])):
            runs: Runs = {}
            for near, link, _far in ahead.steps_back(met):
                runs.setdefault(near, []).append(link)
            for _near, link, far in behind.steps_back(met):
                runs.setdefault(far, []).append(link)
            return runs
    return None
