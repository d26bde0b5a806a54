"""The chain that best explains how two things are connected, by links and by shared passages.

Each step has a cost (see `mentions.py`), and so has passing through a name: the more texts have it,
the less it explains. The steps near both ends are gathered into a small graph, and networkx finds
its cheapest paths.
"""

import heapq
import math
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from gateway.computing import checkpoint
from gateway.documents.reading import NOTHING
from gateway.graph import mentions, paths
from gateway.graph.chains import ChainSearch
from gateway.graph.common_nouns import is_generic
from gateway.graph.corpus import Corpus
from gateway.graph.elements import MENTIONED_WITH, Link, Node
from gateway.graph.grounding import STRENGTH, Support
from gateway.graph.index import Index
from gateway.graph.mentions import End, MentionSteps, Step
from gateway.graph.word_index import has_phrase
from gateway.text import lexicon
from gateway.text.extractor import DOCUMENT
from gateway.text.names import fold

if TYPE_CHECKING:
    import networkx

# What passing through a name costs if every text has it, and how much more if it is seldom used
# as a name, or is only a run of words that two passages share.
_EVERYWHERE, _COMMON_WORDS, _UNKNOWN = 1.0, 0.5, 1.2
# How much more if it is the title of a text that has both ends, which says only that much.
_ONE_PAGE = 0.8
# How many passages are looked at for each end, for any other name, and for all other names.
_AT_AN_END, _AT_A_NAME, _BETWEEN = 60, 20, 50
_WITH_NO_PATH = 200  # in place of the last, while no path at all is known
# A name in this many texts is common, and neither searched for nor gone on from.
_COUNTED = 60
_MOST_LINKS, _MOST_PATHS = 200, 50
# In the small graph, whose other nodes are names' keys.
_START, _GOAL = "\0start", "\0goal"


class Explanation(NamedTuple):
    nodes: list[Node]
    links: list[Link]
    supports: dict[Link, Support]  # of the steps that are no links of the graph


class _Edge(Struct, gc=False):
    """The links and the cheapest shared passage between two names."""

    links: dict[Link, float]
    mention: Step | None = None

    @property
    def best(self) -> Step | None:
        linked = (Step(cost, link) for link, cost in self.links.items())
        every = [*linked, self.mention] if self.mention else linked
        return min(every, key=lambda step: step.cost, default=None)

    @property
    def cost(self) -> float:
        cost = self.mention.cost if self.mention else math.inf
        return min(cost, *self.links.values()) if self.links else cost


class ExplanationSearch:
    def __init__(
        self, index: Index, start: End, goal: End, min_grounding: str, max_hops: int
    ) -> None:
        self._index, self._corpus = index, index.corpus
        self._floor, self._max_hops = STRENGTH[min_grounding], max_hops
        self._chains = ChainSearch(index, min_grounding, max_hops)
        self._ends = {_START: start, _GOAL: goal}
        self._steps = MentionSteps(index, self._ends, heed_denials=min_grounding != "negated")
        self._edges: dict[str, dict[str, _Edge]] = {_START: {}, _GOAL: {}}
        self._node_costs = dict.fromkeys(self._ends, 0.0)
        self._settled = set(self._ends)
        self._keys = {goal.node.id: _GOAL, start.node.id: _START}  # by each entity's id
        self._log_of_texts = math.log(len(index.corpus) + 2)
        self._shared_pages = _subjects_of_texts_with_both(index.corpus, start, goal)

    def explanations(self) -> Iterator[Explanation]:
        """Best first."""
        ends = [end.node for end in self._ends.values()]
        are_entities = all(node.id in self._index.nodes for node in ends)
        chain = next(self._chains.chains(*ends), []) if are_entities else []
        self._gather(has_a_chain=bool(chain))
        self._add_chain(chain)
        graph, given = self._small_graph(), set[tuple[str, ...]]()
        while True:
            for path in islice(self._paths(graph), _MOST_PATHS):
                if not self._is_confirmed(path, graph):
                    break  # it cost more than it seemed to, so the order has changed
                if tuple(path) not in given:
                    given.add(tuple(path))
                    yield self._explanation(path)
            else:
                return

    def _paths(self, graph: "networkx.Graph[str]") -> Iterator[list[str]]:
        import networkx  # here, because importing it takes longer than the rest of start-up

        longest = self._max_hops + 1
        cheapest = paths.simple_paths(graph, _START, _GOAL, weight="weight")
        if (first := next(cheapest, None)) is None:
            return
        if len(first) <= longest:
            yield first
        yield from (path for path in islice(cheapest, _MOST_PATHS) if len(path) <= longest)
        if len(first) > longest >= len(fewest := networkx.shortest_path(graph, _START, _GOAL)):
            yield fewest

    def _gather(self, *, has_a_chain: bool) -> None:
        """Looks around both ends, and then around the nearest names while that may still help.

        Left to look where it likes, networkx reads too many passages: `benchmarks/graph_paths.py`.
        """
        waiting = [
            (cost, key, far)
            for near, far in ((_START, _GOAL), (_GOAL, _START))
            for key, cost in self._expand(near, _AT_AN_END).items()
        ]
        heapq.heapify(waiting)
        best, done = math.inf, set[str]()
        at_the_ends = self._steps.looked_at
        while waiting:
            checkpoint()
            budget = _BETWEEN if has_a_chain or best < math.inf else _WITH_NO_PATH
            if self._steps.looked_at - at_the_ends + len(done) >= budget:
                break
            cost, key, far = heapq.heappop(waiting)
            guess = self._node_costs[key]
            if cost + mentions.STATED >= best or cost == math.inf:
                break
            if self._settle_cost(key):
                heapq.heappush(waiting, (cost - guess + self._node_costs[key], key, far))
                continue
            if key == far or key in self._edges[far]:
                best = min(best, cost + (0 if key == far else self._edges[far][key].cost))
            is_common = len(self._corpus.texts_naming(key)) >= _COUNTED
            if not (key in done or key in self._ends or is_common or self._max_hops < 3):
                done.add(key)
                for onward, more in self._expand(key, _AT_A_NAME).items():
                    heapq.heappush(waiting, (cost + more, onward, far))

    def _expand(self, key: str, most: int) -> dict[str, float]:
        """What it costs to go on to each neighbour, and through it."""
        node = self._ends[key].node if key in self._ends else self._index.entity(key)
        for link in node.links[:_MOST_LINKS] if node else ():
            self._add_link(link)
        if self._floor <= STRENGTH["co_mentioned"]:
            is_corrected = bool(self._index.corrections.facts)
            for other, step in self._steps.steps_from(key, most):
                if is_corrected and self._is_ruled_out(key, other):
                    continue
                edge = self._between(key, other)
                if edge and (edge.mention is None or step.cost < edge.mention.cost):
                    edge.mention = step
        return {
            other: edge.cost + self._node_costs[other] for other, edge in self._edges[key].items()
        }

    def _add_chain(self, chain: list[Link]) -> None:
        """The shortest chain of links may reach further than the names that were gathered."""
        for link in chain:
            self._add_link(link)
        # "A calls B. B needs C." is better told as two links than as a passage with A and C.
        direct = self._edges[_START].get(_GOAL)
        stated = (self._index.support(link).status == "stated" for link in chain)
        if len(chain) == 2 and direct and direct.mention and all(stated):
            cost = 2 * mentions.STATED + _EVERYWHERE / 2
            direct.mention = direct.mention._replace(cost=max(direct.mention.cost, cost))

    def _add_link(self, link: Link) -> None:
        if edge := self._between(self._key_of(link.start), self._key_of(link.end)):
            hoped = (
                mentions.PASSAGE if link.relation == "related_to" and link.read else mentions.STATED
            )
            edge.links.setdefault(link, mentions.LISTED if link.is_listing else hoped)

    def _key_of(self, node_id: str) -> str:
        if (key := self._keys.get(node_id)) is None:
            key = self._keys[node_id] = self._corpus.known.canonical(self._index.nodes[node_id].key)
        return key

    def _is_ruled_out(self, *pair: str) -> bool:
        """Whether a correction forbids a step between two names that share a passage."""
        corrections, canonical = self._index.corrections, self._corpus.known.canonical
        keys = (canonical(self._ends[key].node.key) if key in self._ends else key for key in pair)
        # The passage behind a retracted link must not join its ends in its place. Nor can the
        # words of a passage tell two spellings apart.
        is_retracted = frozenset(keys) in corrections.retracted_pairs
        return is_retracted or not corrections.split_keys.isdisjoint(pair)

    def _between(self, one: str, other: str) -> _Edge | None:
        edges = self._edges_of(one)
        if (edge := edges.get(other)) is None and one != other:
            edge = edges[other] = self._edges_of(other)[one] = _Edge({})
        return edge

    def _edges_of(self, key: str) -> dict[str, _Edge]:
        if (edges := self._edges.get(key)) is None:
            edges = self._edges[key] = {}
            # A guess that is quick, and never too high. Few names need more than that.
            self._node_costs[key] = self._spread(len(self._corpus.texts_naming(key)))
        return edges

    def _spread(self, texts: int) -> float:
        return _EVERYWHERE * math.log(texts or 1) / self._log_of_texts

    def _settle_cost(self, key: str) -> bool:
        """Puts the guess right, and tells whether it was too low."""
        if key in self._settled:
            return False
        self._settled.add(key)
        guess, self._node_costs[key] = (
            self._node_costs[key],
            max(self._node_costs[key], self._node_cost(key)),
        )
        return self._node_costs[key] > guess

    def _node_cost(self, key: str) -> float:
        """Infinite for what no chain passes through."""
        corpus, known, node = self._corpus, self._corpus.known, self._index.entity(key)
        if key in self._index.corrections.retracted_names:
            return math.inf
        # "AWS" is no step on the way from "AWS limits".
        ends = (end.node for end in self._ends.values() if end.node.type != DOCUMENT)
        if any(key in end.key and has_phrase(fold(end.label), key) for end in ends):
            return math.inf
        label = corpus.label(key)
        if not (self._index.is_passable(node.id) if node else not is_generic(corpus, key, label)):
            return math.inf
        # The rules seldom miss a name with a capital.
        is_plain = corpus.is_large and label[0].isupper() and not lexicon.is_ordinary(label)
        if (texts := len(corpus.texts_naming(key))) < _COUNTED and not is_plain:
            texts = corpus.count_texts_with(key)
        if node is None and key not in known.keys:
            return self._spread(texts) + _UNKNOWN / math.log2(max(len(key), 2))
        # Words that are often used as no name tell less: "admin", "the Terraform script".
        last = label.rpartition(" ")[2]
        as_a_name = 0 if last.islower() and lexicon.is_ordinary(last) else known.uses_as_a_name(key)
        as_a_name = texts if known.is_subject(key) and not lexicon.is_ordinary(key) else as_a_name
        as_a_word = max(1 - as_a_name / max(texts, 1), 0) * (1 + lexicon.is_ordinary(label))
        is_a_title = node and any(name.type == DOCUMENT for name in node.names or ())
        if is_a_title and any(map(lexicon.is_ordinary, known.same_as(key))):
            as_a_word = 2  # few texts that say "logging" mean the record "23. Logging"
        cost = self._spread(texts) + _COMMON_WORDS * as_a_word
        return cost + _ONE_PAGE * (key in self._shared_pages)

    def _small_graph(self) -> "networkx.Graph[str]":
        import networkx

        graph: networkx.Graph[str] = networkx.Graph()
        useful = {
            key: None for key, edge in self._edges.items() if len(edge) > 1 or key in self._ends
        }
        graph.add_nodes_from(useful)
        for key in useful:
            self._weigh(graph, key, [other for other in self._edges[key] if key < other in useful])
        return graph

    def _weigh(self, graph: "networkx.Graph[str]", key: str, others: list[str]) -> None:
        for other in others:
            weight = (
                self._edges[key][other].cost + (self._node_costs[key] + self._node_costs[other]) / 2
            )
            if weight < math.inf:
                graph.add_edge(key, other, weight=weight)
            else:
                graph.remove_edges_from([(key, other)])

    def _is_confirmed(self, path: list[str], graph: "networkx.Graph[str]") -> bool:
        """Counts the texts with each name and checks each link, and puts the costs right."""
        changed = set(filter(self._settle_cost, path))
        changed.update(one for one, other in pairwise(path) if self._falls_short(one, other))
        for key in changed:
            self._weigh(graph, key, list(graph[key]))
        return not changed

    def _falls_short(self, one: str, other: str) -> bool:
        edge = self._edges[one][other]
        if (step := edge.best) is None or step.link is None:
            return False
        support = self._index.support(step.link)
        costs = {"stated": step.cost, "co_mentioned": mentions.SECTION + 0.1}
        if support.strength < self._floor:
            edge.links[step.link] = math.inf
        else:
            edge.links[step.link] = max(step.cost, costs.get(support.status, mentions.UNSUPPORTED))
        return edge.links[step.link] > step.cost

    def _phrase(self, key: str) -> Node:
        label = self._corpus.label(key)
        written = self._index.passage_names.phrases.get(key, key) if label == key else label
        return mentions.phrase_node(key, written)

    def _explanation(self, path: list[str]) -> Explanation:
        inner = (self._index.entity(k) or self._phrase(k) for k in path[1:-1])
        found = Explanation([self._ends[_START].node, *inner, self._ends[_GOAL].node], [], {})
        for (one, other), (start, end) in zip(pairwise(path), pairwise(found.nodes), strict=True):
            step = self._edges[one][other].best
            assert step is not None
            found.links.append(step.link or Link(start.id, MENTIONED_WITH, end.id))
            if step.link is None:
                found.supports[found.links[-1]] = self._steps.quoted(step)
        return found


def _subjects_of_texts_with_both(corpus: Corpus, start: End, goal: End) -> set[str]:
    texts = set(map(corpus.text_of, start.passages)).intersection(
        map(corpus.text_of, goal.passages)
    )
    readings = (text.reading for text in texts if text and text.reading.subject != NOTHING)
    return {corpus.known.canonical(one.names[one.subject].key) for one in readings}
