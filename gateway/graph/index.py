"""One graph in memory: what Cognee drew, what its items say, and the gateway's part."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from sqlite3 import Connection

from gateway.cognee.conflicts import DisputedFact
from gateway.graph import twins
from gateway.graph.cognee_part import CogneePart, DrawnEntity, DrawnLink
from gateway.graph.common_nouns import is_passable
from gateway.graph.corpus import Corpus, StoredText
from gateway.graph.corrections import Corrections
from gateway.graph.elements import Link, Node
from gateway.graph.gateway_part import GatewayPart
from gateway.graph.grounding import Checker, Support
from gateway.graph.item_part import ItemPart
from gateway.graph.network import Network
from gateway.graph.passage_names import PassageNames
from gateway.graph.quotes import Quotes
from gateway.graph.spellings import Spellings
from gateway.store import graph as store
from gateway.store.graph import Fact, Mark, Owner
from gateway.text.names import name_key

# Rough, and measured with tracemalloc.
_BYTES_EMPTY, _BYTES_A_NODE, _BYTES_A_LINK, _BYTES_A_FACT = 10_000, 700, 200, 800


class Index:
    """Not safe for two threads at once."""

    def __init__(self, owner: Owner) -> None:
        self.owner = owner
        self.mark = Mark()
        self.dangling = 0
        self.disputed: list[DisputedFact] | None = []  # None if Cognee would not list them
        self.bytes_beside = 0  # what others keep for as long as this lives
        self.corpus = Corpus()
        self.checker = Checker(self.corpus)
        self.passage_names = PassageNames(self.corpus)
        self.quotes = Quotes(self.corpus)
        self.items: dict[str, StoredText] = {}
        self._network = Network(self.corpus.known)
        self._spellings = Spellings()
        self._drawn = CogneePart(self._network, self.corpus.known, self._spellings)
        self._read = ItemPart(self._network, self.corpus, self._spellings)
        self.corrections = Corrections(self._network, self.corpus.known, self._spellings)
        self._own = GatewayPart(
            owner, self._network, self.corpus, self._spellings, self.corrections
        )
        self._new_items: list[StoredText] = []  # in the corpus, and not yet in the network
        self._has_lost_items = False
        # By an entity's id, until the next change.
        self._passable: dict[str, bool] = {}
        self._onward: dict[str, tuple[str, ...]] = {}
        self._disputed: dict[frozenset[str], list[DisputedFact]] | None = None

    @property
    def namesakes(self) -> dict[str, list[Node]]:
        return self._drawn.namesakes

    @property
    def drawn_entities(self) -> dict[str, DrawnEntity]:
        return self._drawn.entities

    @property
    def nodes(self) -> dict[str, Node]:
        return self._network.nodes

    @property
    def link_count(self) -> int:
        return self._network.link_count - len(self.corrections.hidden_links)

    @property
    def size(self) -> int:
        """About how many bytes it takes."""
        parts = len(self.nodes) * _BYTES_A_NODE + self._network.own_link_count * _BYTES_A_LINK
        held = len(self._own.facts) * _BYTES_A_FACT + self.corpus.size + self.checker.size
        return _BYTES_EMPTY + parts + held + self.bytes_beside

    def entity(self, key: str) -> Node | None:
        """The entity that has this key, or that it stands for. None if that is retracted."""
        node = self._network.with_key(key)
        return None if node is None or node.id in self.corrections.hidden_nodes else node

    def spelt(self, key: str) -> Node:
        """The node of one spelling, whether or not it is joined to another."""
        return self._network.by_key[key]

    def ends_of(self, link: Link) -> tuple[Node, Node]:
        """Even of a retracted link."""
        nodes, hidden = self.nodes, self.corrections.hidden_nodes
        return nodes.get(link.start) or hidden[link.start], nodes.get(link.end) or hidden[link.end]

    def with_id(self, node_id: str) -> Node | None:
        if node := self.nodes.get(node_id):
            return node
        kind, _, label = node_id.partition(":")
        key = name_key(label) if kind == "name" else self._drawn.keys.get(node_id)
        return self.entity(key) if key else None

    def named(self, label: str) -> list[Node]:
        """One entity, unless Cognee keeps several of that name."""
        node = self.entity(key := self._spellings.key(label))
        if node is None or key not in self.namesakes:
            return [node] if node else []
        return list(dict.fromkeys(map(self._network.entity, self.namesakes[key])))

    def every_node(self) -> Iterable[Node]:
        """A node for each key, whether or not it is joined to another."""
        return self._network.by_key.values()

    def links(self) -> Iterator[Link]:
        return self._network.links()

    def link(self, start: Node, relation: str, end: Node) -> Link | None:
        for link in min(start.links, end.links, key=len):
            if link.relation == relation and link.start == start.id and link.end == end.id:
                return link
        return None

    def is_passable(self, node_id: str) -> bool:
        """Whether a chain may go on from an entity."""
        if (passable := self._passable.get(node_id)) is None:
            passable = self._passable[node_id] = is_passable(self.corpus, self.nodes[node_id])
        return passable

    def onward(self, node_id: str) -> tuple[str, ...]:
        """Where a chain that has come to an entity may go next."""
        if (near := self._onward.get(node_id)) is None:
            node = self.nodes[node_id]
            links = node.links if is_passable(self.corpus, node) else ()
            near = self._onward[node_id] = tuple([link.other(node_id) for link in links])
        return near

    def disputed_between(self, one: str, other: str) -> list[DisputedFact]:
        """The links between two entities that Cognee has marked as superseded or conflicting."""
        if self._disputed is None:
            by_ends: dict[frozenset[str], list[DisputedFact]] = {}
            for fact in self.disputed or ():
                ends = filter(None, map(self.with_id, fact.link[::2] if fact.link else ()))
                by_ends.setdefault(frozenset(end.id for end in ends), []).append(fact)
            self._disputed = by_ends
        return self._disputed.get(frozenset((one, other)), [])

    def holds(self, fact: Fact) -> bool:
        return fact.id in self._own.facts

    def support(self, link: Link) -> Support:
        start, end = self.nodes[link.start], self.nodes[link.end]
        keys = start.name_key, end.name_key
        return self.checker.check(start.label, link.relation, end.label, keys)

    def hold_items(self, items: Sequence[StoredText]) -> None:
        """These are now all of Cognee's texts. Follow it with `draw`."""
        kept = set(items)
        gone = [text for text in self.items.values() if text not in kept]
        self._has_lost_items |= bool(gone)
        self.corpus.remove(gone)
        self.add_items([text for text in items if self.items.get(text.item_id or "") is not text])
        self.items = {text.item_id or "": text for text in items}

    def add_items(self, items: Sequence[StoredText]) -> None:
        """Follow it with `draw` or `draw_more`."""
        self.corpus.add(*items)
        for text in items:
            self.items[text.item_id or ""] = text
        self._new_items += items

    def draw(self, entities: Sequence[DrawnEntity], links: Sequence[DrawnLink]) -> None:
        """This is now all that Cognee has drawn. If it has only grown, only the new is put in."""
        may_have_grown = not self._has_lost_items and (self._drawn.entities or not entities)
        if may_have_grown and self._drawn.is_within(entities, links):
            self.draw_more(entities, links)
        else:
            self._rebuild(entities, links)

    def draw_more(self, entities: Iterable[DrawnEntity], links: Iterable[DrawnLink]) -> None:
        """Cognee has these too, and all that it had before."""
        self.corrections.lift()
        if not self._drawn.grow(entities, links):
            self._rebuild(self._drawn.entities.values(), self._drawn.links)
            return
        self._read.follow_names()
        self._put_items(self._new_items)
        self._settle()

    def catch_up(self, db: Connection) -> dict[int, bytes]:
        """Applies what any process has changed in the gateway's part. Call on one snapshot.

        Gives the readings to save, by fact.
        """
        now = store.mark(db, self.owner)
        self.corrections.lift()
        unsaved = self._own.catch_up(db, self.mark, now)
        if self._spellings.changed:
            self._rebuild(self._drawn.entities.values(), self._drawn.links)
        else:
            self._read.follow_names()
            if self.corpus.known.changed:
                self.corpus.changed()
            self._settle()
        self.mark = now
        return unsaved

    def _rebuild(self, entities: Collection[DrawnEntity], links: Iterable[DrawnLink]) -> None:
        """With the texts as they were read."""
        self.corrections.lift()
        self._drawn.withdraw()
        self._network.clear()
        self._read = ItemPart(self._network, self.corpus, self._spellings)
        self._drawn = CogneePart(self._network, self.corpus.known, self._spellings)
        self._drawn.draw(entities, links)
        self._put_items(self.items.values())
        self._own.put_again()
        self._settle()

    def _put_items(self, items: Iterable[StoredText]) -> None:
        for text in items:
            self._read.put(text)
        self._new_items, self._has_lost_items = [], False
        self.corpus.changed()

    def _settle(self) -> None:
        if self.corrections.settle(self.namesakes, partial(twins.saying, self)):
            self.corpus.changed()
        self._passable, self._onward, self._disputed = {}, {}, None
