"""The gateway's two ways of steering networkx, each beside the calls of networkx alone.

    python -m benchmarks.graph_paths [FOLDER] [--megabytes N]

Times are CPU time for the search alone; the targets are for a whole request. FOLDER is as for
`prose_size`, and adds the row for chains with mentions.
"""

import argparse
import math
import random
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import TypeVar

import networkx

from benchmarks import graph_upstream, harness, prose_size
from benchmarks.harness import Row
from gateway.documents.formats import read_text
from gateway.garbage_collection import loading_to_keep
from gateway.graph import explanations, lookup, mentions, paths
from gateway.graph.chains import ChainSearch, entities_on
from gateway.graph.cognee_part import DrawnEntity, DrawnLink
from gateway.graph.corpus import StoredText
from gateway.graph.elements import Link
from gateway.graph.explanations import ExplanationSearch
from gateway.graph.grounding import Support
from gateway.graph.index import Index
from gateway.store.graph import Owner

T = TypeVar("T")
Found = TypeVar("Found")

ENTITIES, PAIRS = 100_000, 100
_OWNER = Owner("dataset", "benchmark")
_UNSTATED = "owns"  # a quarter of the links


class _Checked(Index):
    """As if every link had been checked before."""

    def support(self, link: Link) -> Support:
        return Support("co_mentioned" if link.relation == _UNSTATED else "stated")


class _ByDijkstra(ExplanationSearch):
    """Reads the passages of each name that networkx reaches, with no limit on how many names."""

    def _gather(self, *, has_a_chain: bool) -> None:
        def neighbours(key: str) -> dict[str, float]:
            if key in self._ends:
                return self._expand(key, explanations._AT_AN_END)
            is_common = len(self._corpus.texts_naming(key)) >= explanations._COUNTED
            return {} if is_common else self._expand(key, explanations._AT_A_NAME)

        def weight(one: str, other: str, _: object) -> float:
            through = self._node_costs[one] + self._node_costs[other]
            return self._edges[one][other].cost + through / 2

        start, goal = self._ends
        with suppress(networkx.NetworkXNoPath):
            networkx.bidirectional_dijkstra(
                paths.view(self._edges, neighbours), start, goal, weight
            )


def link_rows() -> Iterator[Row]:
    """networkx alone is given its best case: a copy of the graph, with the weights filled in."""
    index = _Checked(_OWNER)
    graph: networkx.Graph[str] = networkx.Graph()
    with loading_to_keep():
        labels = list(map(graph_upstream.label, range(ENTITIES)))
        made_up = graph_upstream.random_links(ENTITIES)
        links = [DrawnLink(labels[start], verb, labels[end]) for start, verb, end in made_up]
        index.draw([DrawnEntity(label, label) for label in labels], links)
        for link in sorted(links, key=lambda link: link.relation != _UNSTATED):
            graph.add_edge(link.start, link.end, weight=1.001 if link.relation == _UNSTATED else 1)
    chance = random.Random(2)
    pairs = [chance.sample(labels, 2) for _ in range(PAIRS)]

    def ours(start: str, goal: str) -> list[str]:
        search = ChainSearch(index, "not_found")
        return entities_on(next(search.chains(index.nodes[start], index.nodes[goal])), start)

    def cost(path: list[str]) -> float:
        return round(math.fsum(graph.edges[pair]["weight"] for pair in pairwise(path)), 3)

    searches: dict[str, Callable[[str, str], list[str]]] = {
        "all_shortest_paths": lambda *ends: min(
            networkx.all_shortest_paths(graph, *ends), key=cost
        ),
        "bidirectional_dijkstra": lambda *ends: networkx.bidirectional_dijkstra(graph, *ends)[1],
        "bidirectional_shortest_path": partial(networkx.bidirectional_shortest_path, graph),
    }
    _timed(ours, pairs)
    our_ms, best = _timed(ours, pairs)
    for name, search in searches.items():
        asked = pairs[: PAIRS // 10] if name == "all_shortest_paths" else pairs
        their_ms, found = _timed(search, asked)
        worse = statistics.mean(cost(a) > cost(b) for a, b in zip(found, best, strict=False))
        yield Row(
            f"The best grounded shortest chain among {ENTITIES:,} entities (p50)",
            f"`{name}`: {their_ms:.1f} ms; worse grounded for {worse:.0%}",
            f"{our_ms:.1f} ms",
            "5 ms",
            our_ms < 5,
        )


def mention_rows(folder: Path, megabytes: int) -> Iterator[Row]:
    supply, titles, texts, size = prose_size.articles(folder), [], list[StoredText](), 0
    index = Index(_OWNER)
    with loading_to_keep():
        while size < megabytes * 1_000_000:
            article = next(supply)
            titles.append(article.title)
            texts.append(StoredText(article.whole, read_text(article.whole), None, str(size)))
            size += len(article.whole)
        index.hold_items(texts)
        index.draw([], [])
    random.Random(2).shuffle(titles)
    named = ((title, lookup.find(index, title)) for title in titles[: 4 * PAIRS])
    ends = [mentions.entity_end(index, nodes[0], title) for title, nodes in named if nodes]
    pairs = [ends[at : at + 2] for at in range(0, 2 * PAIRS, 2)]

    def measured(search: type[ExplanationSearch]) -> tuple[float, str]:
        def is_found(start: mentions.End, goal: mentions.End) -> bool:
            return any(search(index, start, goal, "not_found", len(titles)).explanations())

        index.corpus.changed()  # so that neither gains from the passages that the other read
        ms, found = _timed(is_found, pairs)
        return ms, f"{ms:.0f} ms; a chain for {statistics.mean(found):.0%}"

    our_ms, ours = measured(ExplanationSearch)
    theirs = f"`bidirectional_dijkstra`: {measured(_ByDijkstra)[1]}"
    yield Row(f"A chain with mentions, {megabytes} MB (p50)", theirs, ours, "50 ms", our_ms < 50)


def _timed(
    search: Callable[[T, T], Found], pairs: Sequence[Sequence[T]]
) -> tuple[float, list[Found]]:
    times, found = [], []
    for start, goal in pairs:
        began = time.process_time()
        found.append(search(start, goal))
        times.append(time.process_time() - began)
    return statistics.median(times) * 1000, found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Compare the gateway's searches with networkx's.")
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--megabytes", type=int, default=10)
    given = parser.parse_args()
    with_mentions = mention_rows(given.folder, given.megabytes) if given.folder else ()
    harness.print_rows(chain(link_rows(), with_mentions))
