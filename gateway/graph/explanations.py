"""The chain that best explains how two things are connected, by links and by shared passages.

Each step has a cost: least for a stated link, more for a shared sentence, and most for a name that
only stands under another's heading. Passing through a name costs more, the more texts have it. The
steps near both ends are gathered into a small graph, and networkx finds its cheapest paths.
"""

import heapq
import math
from collections.abc import Collection, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from gateway.documents.reading import NOTHING
from gateway.graph.chains import ChainSearch
from gateway.graph.common_nouns import is_generic, is_passable
from gateway.graph.grounding import STRENGTH, Support, quoting
from gateway.graph.index import Index
from gateway.graph.parts import Link, Node
from gateway.graph.passage_names import Mentions
from gateway.graph.word_index import has_phrase
from gateway.text.names import fold, name_key
from gateway.text.sentences import LONGEST_SENTENCE

MENTIONED_WITH = "mentioned_with"
PHRASE = "phrase"

# What a step costs.
_STATED, _SENTENCE, _PASSAGE, _LISTED, _SECTION, _UNSUPPORTED = 1.0, 1.4, 1.7, 2.0, 2.0, 2.2
_CODE = 0.4  # more, in a block of code
_CROWD, _UNCROWDED = 0.3, 4  # more, each time that a passage's names double beyond these
# What passing through a name costs, if every text has it; and more, if it is not known as a name.
_EVERYWHERE, _UNKNOWN = 1.5, 1.2
# How many passages are looked at for each end, for any other name, and for all other names.
_AT_AN_END, _AT_A_NAME, _BETWEEN = 150, 40, 200
_MOST_LINKS = 300
_MOST_PATHS = 50
# In the small graph, whose other nodes are names' keys.
_START, _GOAL = "\0start", "\0goal"


class End(NamedTuple):
    node: Node  # an entity, or one made for a phrase
    keys: frozenset[str]
    passages: list[int]


class Step(NamedTuple):
    cost: float
    link: Link | None = None
    # Else the passage to quote, and the sentences to quote of it and of what it stands under.
    passage: int = NOTHING
    sentences: int = 0
    above: int = NOTHING


class Explanation(NamedTuple):
    nodes: list[Node]
    links: list[Link]
    supports: dict[Link, Support]  # of the steps that are no links of the graph


def entity_end(index: Index, node: Node, typed: str) -> End:
    library = index.library
    keys = {*library.known.same_as(node.name_key)}
    keys |= set() if index.with_id(typed) else {name_key(typed)}
    passages = library.passages_with_any(keys) or index.checker.passages_naming(node.label)
    return End(node, frozenset(keys), passages)


def phrase_end(index: Index, phrase: str) -> End | None:
    """None if no text has it, even loosely."""
    key, library = name_key(phrase), index.library
    keys = frozenset(library.known.same_as(key))
    passages = library.passages_with_any(keys) or library.passages_with(key.removesuffix("s"))
    passages = passages or index.checker.passages_naming(phrase)
    return End(_phrase_node(key, phrase.strip()), keys, passages) if passages else None


def _phrase_node(key: str, label: str) -> Node:
    return Node(f"{PHRASE}:{key}", key, [], [], (label,), PHRASE)


class ExplanationSearch:
    def __init__(
        self, index: Index, start: End, goal: End, min_grounding: str, max_hops: int
    ) -> None:
        import networkx  # here, because importing it takes longer than the rest of start-up

        self._index, self._library = index, index.library
        self._floor, self._max_hops = STRENGTH[min_grounding], max_hops
        self._links = ChainSearch(index, min_grounding, max_hops)
        self._ends = {_START: start, _GOAL: goal}
        self._end_of = {key: name for name, end in self._ends.items() for key in end.keys}
        self._at_ends = {name: set(end.passages) for name, end in self._ends.items()}
        self._graph: networkx.Graph[str] = networkx.Graph()
        self._graph.add_nodes_from(self._ends)
        self._steps: dict[tuple[str, str], list[Step]] = {}
        self._tolls: dict[str, float | None] = dict.fromkeys(self._ends, 0.0)
        self._mentions: dict[int, Mentions] = {}

    def explanations(self) -> Iterator[Explanation]:
        """Best first."""
        import networkx

        self._gather()
        ends = [end.node for end in self._ends.values()]
        if all(node.id in self._index.nodes for node in ends):
            # A chain of links may reach further than the names that were gathered.
            for link in next(self._links.chains(*ends), []):
                self._add_link(link)
        given: set[tuple[str, ...]] = set()
        while len(given) < _MOST_PATHS and networkx.has_path(self._graph, *self._ends):
            paths: Iterator[list[str]]
            paths = networkx.shortest_simple_paths(self._graph, _START, _GOAL, weight="weight")
            if self._max_hops == 1:
                paths = iter([list(self._ends)] * self._graph.has_edge(*self._ends))
            for path in islice(paths, _MOST_PATHS):
                if not all([self._holds(*pair) for pair in pairwise(path)]):  # noqa: C419
                    break  # a link was weaker than it looked, so the order has changed
                if len(path) - 1 <= self._max_hops and tuple(path) not in given:
                    given.add(tuple(path))
                    yield self._explanation(path)
            else:
                return

    def _gather(self) -> None:
        """Looks around both ends, and then around the nearest names while that can still help."""
        near = {name: self._expand(name, _AT_AN_END)[0] for name in self._ends}
        start, goal = near.values()
        best = min(
            (cost + goal[key] - self._toll(key) for key, cost in start.items() if key in goal),
            default=math.inf,
        )
        best = min(best, start.get(_GOAL, math.inf))
        waiting = [
            (cost, key, side)
            for side, found in enumerate((start, goal))
            for key, cost in found.items()
        ]
        heapq.heapify(waiting)
        done, budget = set(self._ends), _BETWEEN
        while waiting and budget > 0 and self._max_hops > 1:
            cost, key, side = heapq.heappop(waiting)
            if cost + 2 * _STATED >= best + _STATED:
                break
            if key not in done:
                done.add(key)
                found, spent = self._expand(key, _AT_A_NAME)
                budget -= spent + 1
                other = (goal, start)[side]
                for onward, more in found.items():
                    if onward in other:
                        best = min(best, cost + more + other[onward] - self._toll(onward))
                    elif onward not in done:
                        heapq.heappush(waiting, (cost + more, onward, side))

    def _expand(self, key: str, most: int) -> tuple[dict[str, float], int]:
        """The cost of going on to each neighbour, and how many passages that took."""
        library, end = self._library, self._ends.get(key)
        node = end.node if end else self._index.entity(key)
        for link in node.links[:_MOST_LINKS] if node else ():
            self._add_link(link)
        spent = 0
        if self._floor <= STRENGTH["co_mentioned"]:
            keys = end.keys if end else library.known.same_as(key)
            numbers = end.passages if end else library.passages_with_any(keys)
            for number in self._likeliest(numbers, most):
                self._add_passage(key, number)
            under = [n for number in numbers[:most] for n in islice(library.below(number), most)]
            for number in self._likeliest([*under, *self._about(keys, most)], most):
                self._add_section(key, number)
            spent = min(len(numbers), most) + min(len(under), most)
        edges = self._graph.adj[key] if key in self._graph else {}
        tolls = self._toll
        return {o: e["weight"] + (tolls(o) - tolls(key)) / 2 for o, e in edges.items()}, spent

    def _likeliest(self, numbers: list[int], most: int) -> list[int]:
        """Of too many passages, those in texts that the search has already come to."""
        numbers = list(dict.fromkeys(numbers))
        if len(numbers) <= most:
            return numbers
        start, goal = self._at_ends.values()
        return sorted(numbers, key=lambda n: -(n in start) - (n in goal))[:most]

    def _about(self, keys: Collection[str], most: int) -> Iterator[int]:
        """The passages of the texts whose subject it is."""
        texts = (text for key in keys for text in self._library.texts_naming(key)[:_MOST_LINKS])
        for text in texts:
            reading = text.reading
            if reading.subject != NOTHING and reading.names[reading.subject].key in keys:
                yield from range(text.first, text.first + min(len(reading.passages), most))

    def _names(self, number: int) -> Mentions:
        if (mentions := self._mentions.get(number)) is None:
            mentions = self._mentions[number] = {}
            for key, bits in self._index.passage_names.of(number).items():
                key = self._end_of.get(key, key)
                mentions[key] = mentions.get(key, 0) | bits
            for name, end in self._ends.items():
                if number in self._at_ends[name]:
                    sentences = self._library.passage(number)[1].sentences
                    bits = sum(
                        any(has_phrase(one.words, key) for key in end.keys) << place
                        for place, one in enumerate(sentences)
                    )
                    mentions[name] = mentions.get(name, 0) | bits or (1 << len(sentences)) - 1
        return mentions

    def _add_passage(self, key: str, number: int) -> None:
        names = self._names(number)
        stored = self._library.passage(number)[0]
        ours = names.get(key) or self._bits(key, number)
        extra = self._extra(number)
        denied = self._denied(number)
        for other, theirs in names.items():
            if frozenset((key, other)) not in denied:
                shared = ours & theirs
                bits = shared & -shared or _nearest(ours, theirs)
                self._add(
                    key,
                    other,
                    Step((_SENTENCE if shared else _PASSAGE) + extra, None, number, bits),
                )
        for above in self._library.above(number):
            for other in self._names(above):
                self._add(key, other, self._under(above, number, ours))
        if (subject := stored.reading.subject) != NOTHING:
            other = self._library.known.canonical(stored.reading.names[subject].key)
            self._add(key, self._end_of.get(other, other), self._under(NOTHING, number, ours))

    def _add_section(self, key: str, number: int) -> None:
        above = next((n for n in self._library.above(number) if key in self._names(n)), NOTHING)
        for other, bits in self._names(number).items():
            self._add(key, other, self._under(above, number, bits))

    def _under(self, above: int, number: int, bits: int) -> Step:
        """A lead-in or a list item is quoted with what it introduces, and a heading is named."""
        passage = self._library.passage(number)[1]
        parent = self._library.passage(above)[1] if above != NOTHING else None
        quoted = (
            parent and parent.kind == "prose" and passage.end - parent.start <= LONGEST_SENTENCE
        )
        cost = (_PASSAGE if quoted else _SECTION) + self._extra(number)
        return Step(cost, None, number, bits & -bits, above if quoted else NOTHING)

    def _bits(self, key: str, number: int) -> int:
        """Where a name stands that a longer one has hidden."""
        sentences = self._library.passage(number)[1].sentences
        return sum(has_phrase(one.words, key) << place for place, one in enumerate(sentences)) or 1

    def _extra(self, number: int) -> float:
        crowd = math.log2(max(len(self._names(number)) / _UNCROWDED, 1))
        return _CROWD * crowd + _CODE * (self._library.passage(number)[1].kind == "code")

    def _denied(self, number: int) -> set[frozenset[str]]:
        """A passage that denies a link is no reason to join its ends."""
        stored, known = self._library.passage(number)[0], self._library.known
        return {
            frozenset(self._end_of.get(key, key) for key in map(known.canonical, keys))
            for keys in stored.denials_in(number)
            if self._floor > STRENGTH["negated"]
        }

    def _add_link(self, link: Link) -> None:
        ends = (self._index.nodes[link.start], self._index.nodes[link.end])
        keys = [self._key_of(node) for node in ends]
        cost = _LISTED if link.is_listing else _STATED
        steps = self._steps.get((min(keys), max(keys)), ())
        if not any(step.link is link for step in steps):
            self._add(keys[0], keys[1], Step(cost, link))

    def _key_of(self, node: Node) -> str:
        key = self._library.known.canonical(node.key)
        return next((name for name, end in self._ends.items() if end.node is node), key)

    def _add(self, one: str, other: str, step: Step) -> None:
        if one != other and self._is_open(one) and self._is_open(other):
            steps = self._steps.setdefault((one, other) if one < other else (other, one), [])
            if not steps or step.cost < steps[0].cost:
                steps.insert(0, step)
                self._weigh(one, other, step)
            elif step.link or steps[0].link:
                steps.append(step)

    def _weigh(self, one: str, other: str, step: Step) -> None:
        self._graph.add_edge(
            one, other, weight=step.cost + (self._toll(one) + self._toll(other)) / 2
        )

    def _toll(self, key: str) -> float:
        return self._tolls[key] or 0.0

    def _is_open(self, key: str) -> bool:
        if key not in self._tolls:
            self._tolls[key] = self._toll_for(key)
        return self._tolls[key] is not None

    def _toll_for(self, key: str) -> float | None:
        """None for what no chain passes through."""
        library, node = self._library, self._index.entity(key)
        # "AWS" is no step on the way from "AWS limits".
        if any(
            key in end.node.key and has_phrase(fold(end.node.label), key)
            for end in self._ends.values()
        ):
            return None
        if not (
            is_passable(library, node) if node else not is_generic(library, key, self._label(key))
        ):
            return None
        texts = max(len(library.texts_naming(key)), len(library.words.having(key)) // 3, 1)
        toll = _EVERYWHERE * math.log(texts) / math.log(len(library) + 2)
        return (
            toll if node or key in library.known else toll + _UNKNOWN / math.log2(max(len(key), 2))
        )

    def _holds(self, one: str, other: str) -> bool:
        """Checks the link behind a step. If it is weaker than was hoped, its cost is put right."""
        steps = self._steps[min(one, other), max(one, other)]
        step = steps[0]
        if step.link is None:
            return True
        support = self._index.support(step.link)
        cost = {"stated": step.cost, "co_mentioned": _PASSAGE + 0.1}.get(
            support.status, _UNSUPPORTED
        )
        if support.strength >= self._floor and step.cost >= cost:
            return True
        steps[:1] = [step._replace(cost=cost)] if support.strength >= self._floor else []
        steps.sort(key=lambda step: step.cost)
        if steps:
            self._weigh(one, other, steps[0])
        else:
            self._graph.remove_edge(one, other)
        return False

    def _label(self, key: str) -> str:
        texts = self._library.texts_naming(key)[:1]
        labels = (name.label for text in texts for name in text.reading.names if name.key == key)
        return next(labels, key)

    def _explanation(self, path: list[str]) -> Explanation:
        nodes = [
            self._ends[key].node
            if key in self._ends
            else self._index.entity(key) or _phrase_node(key, self._label(key))
            for key in path
        ]
        found = Explanation(nodes, [], {})
        for (one, other), (start, end) in zip(pairwise(path), pairwise(nodes), strict=True):
            step = self._steps[min(one, other), max(one, other)][0]
            found.links.append(step.link or Link(start.id, MENTIONED_WITH, end.id))
            if step.link is None:
                found.supports[found.links[-1]] = self._quoted(step)
        return found

    def _quoted(self, step: Step) -> Support:
        sentences = self._library.passage(step.passage)[1].sentences
        first = sentences[(step.sentences & -step.sentences).bit_length() - 1]
        if step.above != NOTHING:
            first = self._library.passage(step.above)[1].sentences[0]
        last = sentences[step.sentences.bit_length() - 1]
        return quoting(self._library, "co_mentioned", step.passage, first.start, last.end)


def _nearest(ours: int, theirs: int) -> int:
    """One sentence of each, as near together as can be."""
    places = [[at for at in range(bits.bit_length()) if bits >> at & 1] for bits in (ours, theirs)]
    _, one, other = min((abs(a - b), a, b) for a in places[0] for b in places[1])
    return 1 << one | 1 << other
