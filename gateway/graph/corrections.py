"""Applies a graph's aliases and retractions to its network.

What is retracted is taken out of the settled network, and put back before each change to it. So
no search has anything to skip.
"""

from collections.abc import Callable, Iterable, Mapping

from gateway.graph.aliases import AliasedNames, Pair
from gateway.graph.elements import MENTIONED_WITH, Link, Node
from gateway.graph.network import Network
from gateway.graph.spellings import Spellings
from gateway.store.graph import DISTINCT_FROM, SAME_AS, Fact
from gateway.text.names import name_key
from gateway.text.relations import is_mutual, sense

_ID = "name:"

# Of the links between an entity and one other, those that say a relation in any words.
Saying = Callable[[list[Link], Node, str], list[Link]]


def name_by_key(key: str) -> str:
    """For an entity that its label does not lead to, such as one of two pages called "Setup"."""
    return f"{_ID}{key}:"


def means(wording: str, relation: str, *, forwards: bool) -> bool:
    """Whether it says what `relation` does. It is `forwards` if it starts at the same end."""
    if wording == relation and forwards:
        return True
    ours, theirs = sense(wording), sense(relation)
    runs_alike = forwards == (ours.reverse == theirs.reverse)
    return bool(ours.key) and ours.key == theirs.key and (runs_alike or is_mutual(ours))


class Corrections:
    """`lift` them before the network changes, and `settle` in place of the network's own."""

    def __init__(self, network: Network, known: AliasedNames, spellings: Spellings) -> None:
        self.facts: dict[int, Fact] = {}
        self._network, self._known, self._spellings = network, known, spellings
        self._namesakes: Mapping[str, list[Node]] = {}
        self._has_aliases = False  # when it last settled
        self._reset()

    def _reset(self) -> None:
        self.in_effect: set[int] = set()
        self.hidden_nodes: dict[str, Node] = {}
        self.hidden_links: dict[Link, Fact] = {}
        # By an entity's id: the corrections that changed it, and where it would lead without them.
        self.touching: dict[str, list[Fact]] = {}
        self.detours: dict[str, dict[str, Fact]] = {}
        # By canonical keys, whether or not the graph has them now.
        self.retracted_names: dict[str, list[Fact]] = {}
        self.retracted_pairs: dict[frozenset[str], list[Fact]] = {}
        self.split_keys: set[str] = set()  # each has two spellings that are kept apart
        self._all_links: dict[Node, list[Link]] = {}
        self._renamed: list[Node] = []

    def count(self, fact: Fact, times: int) -> None:
        """With `times` of -1, it was undone."""
        if times > 0:
            self.facts[fact.id] = fact
        else:
            del self.facts[fact.id]
        if fact.kind == "alias" and fact.relation == SAME_AS:
            for name in fact.names:
                self._known.vouch(name_key(name), times)

    def keys_of(self, name: str) -> list[str]:
        """One, unless Cognee keeps several entities of that name."""
        is_a_key = name.startswith(_ID) and name.endswith(":")
        key = name[len(_ID) : -1] if is_a_key else self._spellings.key(name)
        return [node.key for node in self._namesakes.get(key, ())] or [key]

    def canonical(self, name: str) -> str:
        return self._known.canonical(self.keys_of(name)[0])

    def entities(self, name: str) -> list[Node]:
        """Even those that are retracted."""
        return list(dict.fromkeys(filter(None, map(self._network.with_key, self.keys_of(name)))))

    def links_of(self, node: Node) -> list[Link]:
        """Even those that are retracted."""
        return self._all_links.get(node, node.links)

    def links_between(self, start: Node, end: Node) -> list[Link]:
        """Either way round, and even those that are retracted."""
        links = min(self.links_of(start), self.links_of(end), key=len)
        return [link for link in links if {link.start, link.end} == {start.id, end.id}]

    def lift(self) -> None:
        self._network.nodes |= self.hidden_nodes
        for node, links in self._all_links.items():
            node.links = links
        for node in self._renamed:
            node.chosen_label = None
            node.changed()
        self._reset()

    def settle(self, namesakes: Mapping[str, list[Node]], saying: Saying) -> bool:
        """Whether any name may now stand for something else."""
        self._namesakes = namesakes
        aliases = [fact for fact in self.facts.values() if fact.kind == "alias"]
        parted = set[Pair]()
        if aliases or self._has_aliases:
            parted = self._known.settle_aliases(
                self._pairs(aliases, SAME_AS), self._pairs(aliases, DISTINCT_FROM)
            )
        has_changed = bool((aliases or self._has_aliases) and self._known.changed)
        self._has_aliases = bool(aliases)
        self._network.settle()
        for fact in self.facts.values():
            if fact.kind == "retraction":
                self._retract(fact, saying)
            elif fact.relation == SAME_AS:
                self._note_join(fact)
            else:
                self._note_parting(fact, parted)
        self._hide()
        return has_changed

    def _pairs(self, aliases: Iterable[Fact], relation: str) -> list[Pair]:
        names = (fact.names for fact in aliases if fact.relation == relation)
        return [
            (a, b) for one, other in names for a in self.keys_of(one) for b in self.keys_of(other)
        ]

    def _note_join(self, fact: Fact) -> None:
        chosen = fact.names[1]
        for node in self.entities(chosen):
            self._touch(node.id, fact)
            if self.canonical(chosen) in self.keys_of(chosen):
                own = self._network.by_key.get(self.canonical(chosen))
                node.chosen_label = own.own_label() if own else chosen
                node.changed()
                self._renamed.append(node)

    def _note_parting(self, fact: Fact, parted: set[Pair]) -> None:
        one, other = fact.names
        is_by_spelling = name_key(one) == name_key(other)
        if is_by_spelling:
            self.split_keys.add(name_key(one))
        if is_by_spelling or not parted.isdisjoint(self._pairs([fact], DISTINCT_FROM)):
            ones, others = self.entities(one), self.entities(other)
            for node in (*ones, *others):
                self._touch(node.id, fact)
            for start, end in zip(ones, others, strict=False):
                self._add_detour(start.id, end.id, fact)

    def _retract(self, fact: Fact, saying: Saying) -> None:
        first, last = fact.names
        if not fact.relation:
            self.retracted_names.setdefault(self.canonical(first), []).append(fact)
            for node in self.entities(first):
                self.hidden_nodes[node.id] = node
                self._touch(node.id, fact)
                self.hidden_links |= dict.fromkeys(node.links, fact)
            return
        pair = frozenset(map(self.canonical, fact.names))
        self.retracted_pairs.setdefault(pair, []).append(fact)
        for start in self.entities(first):
            for end in self.entities(last):
                if fact.relation == MENTIONED_WITH:
                    self._touch(start.id, fact)
                    self._touch(end.id, fact)
                between = self.links_between(start, end)
                # Only another wording needs the sentences, which take long to find.
                if not all(
                    means(link.relation, fact.relation, forwards=link.start == start.id)
                    for link in between
                ):
                    between = saying(between, start, fact.relation)
                for link in between:
                    self.hidden_links[link] = fact
                    self.in_effect.add(fact.id)

    def _hide(self) -> None:
        if not (self.hidden_nodes or self.hidden_links):
            return
        nodes = self._network.nodes
        _ = self._network.link_count  # it is counted on first use, and must count these too
        for link, fact in self.hidden_links.items():
            self._add_detour(link.start, link.end, fact)
            for end in (link.start, link.end):
                self._touch(end, fact)
                self._all_links[nodes[end]] = nodes[end].links
        for node in self._all_links:
            node.links = [link for link in node.links if link not in self.hidden_links]
        for node_id in self.hidden_nodes:
            del nodes[node_id]

    def _touch(self, node_id: str, fact: Fact) -> None:
        self.in_effect.add(fact.id)
        self.touching.setdefault(node_id, []).append(fact)

    def _add_detour(self, one: str, other: str, fact: Fact) -> None:
        self.detours.setdefault(one, {})[other] = fact
        self.detours.setdefault(other, {})[one] = fact
