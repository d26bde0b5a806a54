"""The shortest run of links between two entities, and the best grounded among equals.

Checking a link costs far more than following it, so a search first follows links unchecked and
then checks only those on the shortest runs.
"""

import time
from collections.abc import Collection, Iterator
from functools import partial
from itertools import count, pairwise

from gateway.errors import Busy
from gateway.graph.common_nouns import is_passable
from gateway.graph.grounding import STRENGTH
from gateway.graph.index import Index
from gateway.graph.parts import Link, Node
from gateway.graph.runs import Runs, Usable, Way, shortest_runs

SEARCH_SECONDS = 20
_STRONGEST = max(STRENGTH.values())
# After this many runs have failed their check, each link is checked before it is followed.
_HOPEFUL_ROUNDS = 4
# A page that lists this many others is an index.
_INDEX_ENTRIES = 3

Chain = list[Link]


class ChainSearch:
    def __init__(self, index: Index, min_grounding: str, max_hops: int | None = None) -> None:
        self._index = index
        self._floor = STRENGTH[min_grounding]
        self._max_hops = len(index.nodes) if max_hops is None else max_hops
        self._strengths: dict[Link, int] = {}
        self._weak: set[Link] = set()
        self._passable = partial(is_passable, index.library)
        self._indexes: set[str] = set()  # the pages whose listings are not followed, for now
        self._deadline = time.monotonic() + SEARCH_SECONDS

    @property
    def left_out(self) -> int:
        """How many links on the way were checked and found too weak."""
        return len(self._weak)

    def chains(self, start: Node, goal: Node) -> Iterator[Chain]:
        """Shortest first, and none that visits an entity twice (Yen's method)."""
        found: list[Chain] = []
        waiting: dict[tuple[Link, ...], tuple[int, int, int]] = {}
        chain = self._first(start.id, goal.id)
        while chain is not None:
            yield chain
            found.append(chain)
            stops = entities_on(chain, start.id)
            for at in range(len(chain)):
                taken = {other[at] for other in found if other[:at] == chain[:at]}
                rest = self._best(stops[at], goal.id, self._max_hops - at, stops[:at], taken)
                if rest is not None:
                    strengths = [self._strength(link) for link in chain[:at] + rest]
                    waiting[*chain[:at], *rest] = len(strengths), -min(strengths), -sum(strengths)
            if not waiting:
                return
            chain = list(min(waiting, key=waiting.__getitem__))
            del waiting[*chain]

    def parted_by_namesakes(self, start: Node, goal: Node) -> list[list[Node]]:
        """The entities of one name that, were they one, would give these two a chain."""
        index = self._index
        if not index.namesakes:
            return []
        came_from: dict[str, tuple[Node, bool] | None] = {start.id: None}
        queue = [start]
        for node in queue:
            if node is goal:
                break
            if node is start or self._passable(node):
                near = [
                    (index.nodes[link.other(node.id)], False)
                    for link in node.links
                    if self._hopeful(link)
                ]
                for other, jumped in near + [
                    (n, True) for n in index.namesakes.get(node.name_key, ())
                ]:
                    if other.id not in came_from:
                        came_from[other.id] = node, jumped
                        queue.append(other)
        keys, step = [], came_from.get(goal.id)
        while step:
            keys += [step[0].name_key] * step[1]
            step = came_from[step[0].id]
        return [index.namesakes[key] for key in reversed(keys)]

    def _first(self, start: str, goal: str) -> Chain | None:
        """A page that lists both of two things is a way between them only if there is no other."""
        shortest = chain = self._best(start, goal, self._max_hops, (), ())
        while chain and (pages := self._index_pages(chain) - {start, goal}):
            self._indexes |= pages
            chain = self._best(start, goal, self._max_hops, (), ())
        if chain is None:
            self._indexes.clear()
        return chain or shortest

    def _index_pages(self, chain: Chain) -> set[str]:
        pages = {link.start for link in chain if link.is_listing}
        return {page for page in pages if is_index_page(self._index.nodes[page])}

    def _best(
        self, start: str, goal: str, hops: int, avoid: Collection[str], taken: Collection[Link]
    ) -> Chain | None:
        if start == goal:
            return []
        rounds = count()
        while True:
            careful = next(rounds) >= _HOPEFUL_ROUNDS
            usable = _unless(taken, self._strong_enough if careful else self._hopeful)
            doubtful = {end for link in (*taken, *self._weak) for end in (link.start, link.end)}
            self._mind_the_time()
            nodes = self._index.nodes
            checked = nodes if careful or self._indexes else doubtful
            way = Way(nodes, usable, self._passable, checked, avoid)
            if (runs := shortest_runs(way, start, goal, hops)) is None:
                return None
            if chain := self._strongest(runs, start, goal):
                return chain

    def _strongest(self, runs: Runs, start: str, goal: str) -> Chain | None:
        """The run whose weakest link is strongest, and then whose links are, in sum."""
        # Among equals, a link to an entity that few others touch says more than one to a hub.
        for here, links in runs.items():
            links.sort(key=partial(self._crowd, here))
        first, here = [], start
        while here != goal:
            first.append(runs[here][0])
            here = first[-1].other(here)
        weakest = min(map(self._strength, first))
        if weakest == _STRONGEST or len(first) == sum(map(len, runs.values())):
            return first if weakest >= self._floor else None

        import networkx  # here, because importing it takes longer than the rest of start-up

        best = {
            (here, link.other(here)): link
            for here, links in runs.items()
            for link in sorted(links, key=self._strength)
        }
        strengths = {self._strength(link) for link in best.values()}
        graph: networkx.DiGraph[str] = networkx.DiGraph()
        graph.add_nodes_from((start, goal))
        for strength in sorted((s for s in strengths if s >= self._floor), reverse=True):
            pairs = [pair for pair, link in best.items() if self._strength(link) == strength]
            for here, there in pairs:
                crowd = self._crowd(here, best[here, there]) / (self._index.link_count + 1)
                graph.add_edge(here, there, weight=_STRONGEST - strength + crowd / 3)
            if networkx.has_path(graph, start, goal):
                return [best[pair] for pair in pairwise(networkx.dijkstra_path(graph, start, goal))]
        return None

    def _crowd(self, here: str, link: Link) -> int:
        return len(self._index.nodes[link.other(here)].links)

    def _hopeful(self, link: Link) -> bool:
        return link not in self._weak and not (link.start in self._indexes and link.is_listing)

    def _strong_enough(self, link: Link) -> bool:
        return self._hopeful(link) and self._strength(link) >= self._floor

    def _strength(self, link: Link) -> int:
        if (strength := self._strengths.get(link)) is None:
            self._mind_the_time()
            strength = self._strengths[link] = self._index.support(link).strength
            if strength < self._floor:
                self._weak.add(link)
        return strength

    def _mind_the_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise Busy(
                f"The search was stopped after {SEARCH_SECONDS} s. The links checked so far are "
                "remembered, so ask again, or lower `max_hops` or `alternatives`."
            )


def is_index_page(node: Node) -> bool:
    return sum(link.is_listing and link.start == node.id for link in node.links) >= _INDEX_ENTRIES


def entities_on(chain: Chain, start: str) -> list[str]:
    stops = [start]
    for link in chain:
        stops.append(link.other(stops[-1]))
    return stops


def _unless(taken: Collection[Link], passes: Usable) -> Usable:
    return (lambda link: link not in taken and passes(link)) if taken else passes
