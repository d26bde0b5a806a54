from itertools import islice

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gateway.errors import Busy
from gateway.graph import chains
from gateway.graph.chains import ChainSearch, entities_on
from gateway.graph.cognee_part import DrawnEntity, DrawnLink
from gateway.graph.grounding import STRENGTH, Support
from gateway.graph.index import Index
from gateway.store.graph import Owner

NAMES = ["a", "b", "c", "d", "e", "f", "g", "2019", "3 may 2020"]
names, statuses = st.sampled_from(NAMES), st.sampled_from(list(STRENGTH))
graphs = st.lists(st.tuples(names, statuses, names), max_size=22, unique=True)


class Rigged(Index):
    """Each link's relation is the status that checking it gives."""

    def __init__(self, links, labels=NAMES):
        super().__init__(Owner("dataset", "test"))
        self.draw([DrawnEntity(n, n) for n in labels], [DrawnLink(*link) for link in links])
        self.checked = 0

    def support(self, link):
        self.checked += 1
        return Support(link.relation)


def found(index, start, goal, floor="not_found", max_hops=None, count=1):
    search = ChainSearch(index, floor, max_hops)
    return list(islice(search.chains(index.nodes[start], index.nodes[goal]), count))


def plain_graph(links, start, goal, floor):
    graph = networkx.MultiGraph()
    graph.add_nodes_from(NAMES)
    for one, status, other in links:
        if STRENGTH[status] >= STRENGTH[floor]:
            graph.add_edge(one, other, (one, status))
    graph.remove_nodes_from({"2019", "3 may 2020"} - {start, goal})
    return graph


def rank(statuses):
    strengths = [STRENGTH[status] for status in statuses]
    return len(strengths), -min(strengths, default=0), -sum(strengths)


@settings(deadline=None, max_examples=300, derandomize=True)
@given(graphs, names, names, statuses)
def test_a_chain_agrees_with_a_plain_breadth_first_search(links, start, goal, floor):
    graph = plain_graph(links, start, goal, floor)
    ours = found(Rigged(links), start, goal, floor)
    if not networkx.has_path(graph, start, goal):
        assert ours == []
        return
    shortest = networkx.shortest_path_length(graph, start, goal)
    runs = networkx.all_simple_edge_paths(graph, start, goal, cutoff=shortest)
    best = min(rank(key[1] for _, _, key in run) for run in runs)
    assert rank(link.relation for link in ours[0]) == best
    assert networkx.is_path(graph, entities_on(ours[0], start))
    assert entities_on(ours[0], start)[-1] == goal


@settings(deadline=None, derandomize=True)
@given(graphs, names, names, statuses, st.integers(1, 4))
def test_alternatives_are_the_next_shortest_and_all_differ(links, start, goal, floor, max_hops):
    graph = plain_graph(links, start, goal, floor)
    ours = found(Rigged(links), start, goal, floor, max_hops, count=6)
    runs = networkx.all_simple_edge_paths(graph, start, goal, cutoff=max_hops)
    assert [len(chain) for chain in ours] == sorted(map(len, runs))[:6]
    assert len({tuple(chain) for chain in ours}) == len(ours)


def test_only_the_links_of_a_fully_stated_chain_are_checked():
    middles = [f"m{n}" for n in range(50)]
    links = [link for m in middles for link in (("a", "stated", m), (m, "stated", "b"))]
    index = Rigged(links, ["a", "b", *middles])
    assert len(found(index, "a", "b")[0]) == index.checked == 2


def test_many_denied_short_cuts_still_leave_the_long_way():
    way = [f"n{n}" for n in range(30)]
    links = [(way[n], "stated", way[n + 1]) for n in range(29)]
    links += [(way[n], "negated", way[-1]) for n in range(28)]
    assert entities_on(found(Rigged(links, way), "n0", "n29")[0], "n0") == way


def test_a_search_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(chains, "SEARCH_SECONDS", -1)
    with pytest.raises(Busy, match="ask again"):
        found(Rigged([("a", "stated", "b")]), "a", "b")


def test_of_equally_long_alternatives_the_better_grounded_come_first():
    statuses = {"m0": "not_found", "m1": "co_mentioned", "m2": "stated", "m3": "stated"}
    links = [link for m, one in statuses.items() for link in (("a", one, m), (m, "stated", "b"))]
    ours = found(Rigged(links, ["a", "b", *statuses]), "a", "b", count=4)
    assert [chain[0].relation for chain in ours] == [*reversed(statuses.values())]


def test_alternatives_get_past_a_hub_with_many_weak_links():
    middles = [f"m{n}" for n in range(2000)]
    links = [link for m in middles for link in (("a", "negated", m), (m, "stated", "b"))]
    links += [("a", "stated", "b"), ("a", "stated", "x"), ("x", "stated", "m0")]
    ours = found(Rigged(links, ["a", "b", "x", *middles]), "a", "b", count=3)
    assert [entities_on(chain, "a") for chain in ours] == [["a", "b"], ["a", "x", "m0", "b"]]


def test_a_search_follows_links_that_were_drawn_after_an_earlier_one():
    index = Rigged([("a", "stated", "b"), ("b", "stated", "c"), ("d", "stated", "e")])
    assert found(index, "a", "e") == found(index, "e", "a") == []
    index.draw_more([], [DrawnLink("b", "stated", "d")])
    assert entities_on(found(index, "a", "e")[0], "a") == ["a", "b", "d", "e"]


def test_max_hops_bounds_the_search_for_alternatives(monkeypatch):
    def line(side):
        return [(f"{side}{n}x", "stated", f"{side}{n + 1}x") for n in range(500)]

    links = [*line("a"), *line("b"), ("a0x", "stated", "b0x")]
    index, expanded = Rigged(links, sorted({end for link in links for end in link[::2]})), set()
    real = ChainSearch._likeliest_first
    monkeypatch.setattr(
        ChainSearch, "_likeliest_first", lambda *given: expanded.add(given[-1]) or real(*given)
    )
    assert len(found(index, "a0x", "b0x", max_hops=3, count=2)) == 1
    assert 0 < len(expanded) < 10
