"""One graph in memory: what Cognee drew, what its items say, and the gateway's part."""

from collections.abc import Iterable, Iterator, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from gateway.graph.grounding import Checker, Support
from gateway.graph.library import Library, StoredText
from gateway.graph.network import Network
from gateway.graph.parts import Link, Node
from gateway.graph.passage_names import PassageNames
from gateway.graph.readings import reading_of
from gateway.graph.spellings import spellings_apart
from gateway.store import graph as store
from gateway.store import readings
from gateway.store.graph import Fact, Mark, Owner
from gateway.text.english import lexicon
from gateway.text.extractor import UNTYPED, VALUE_TYPES, Name, Standing, named
from gateway.text.names import name_key, normalise

_PAGE = 5000
# Rough, and measured with tracemalloc.
_BYTES_EMPTY, _BYTES_A_NODE, _BYTES_A_LINK, _BYTES_A_FACT = 10_000, 700, 200, 800


class DrawnEntity(NamedTuple):
    id: str
    label: str
    type: str | None = None
    item_id: str | None = None
    by_rule: bool = False  # it counts only if the reading of a whole item names it too

    def is_like(self, other: "DrawnEntity | None") -> bool:
        """Which item mentions it first changes with the order of Cognee's reply."""
        return other is not None and self[:3] == other[:3] and self.by_rule == other.by_rule


class DrawnLink(NamedTuple):
    start: str
    relation: str
    end: str


class Index:
    """Not safe for two threads at once."""

    def __init__(self, owner: Owner) -> None:
        self.owner = owner
        self.mark = Mark()
        self.dangling = 0
        self.library = Library()
        self.checker = Checker(self.library)
        self.passage_names = PassageNames(self.library)
        # Cognee may hold several entities of one name. All else joins the best connected.
        self.namesakes: dict[str, list[Node]] = {}
        self.items: dict[str, StoredText] = {}
        self.unsaved: dict[int, bytes] = {}  # new readings of the gateway's texts, by fact
        self._network = Network(self.library.known)
        self._drawn_ids: dict[str, str] = {}  # the key of each of Cognee's entities
        self._drawn: dict[str, DrawnEntity] = {}
        self._drawn_links: set[DrawnLink] = set()
        self._drawn_names: list[Name] = []
        self._by_rule: dict[str, DrawnEntity] = {}  # by key, since such a node may come and go
        self._apart: set[str] = set()  # spellings that are another thing than their key's
        self._has_a_clash = False  # whether those may have changed
        self._facts: dict[int, Fact] = {}
        self._texts: dict[int, StoredText] = {}
        self._newest_fact = 0
        # What each item has put in, and the items in which a key's meaning decides a link.
        self._given: dict[StoredText, tuple[list[Name], list[tuple[Link, bool]]]] = {}
        self._waiting: dict[str, list[StoredText]] = {}

    @property
    def nodes(self) -> dict[str, Node]:
        return self._network.nodes

    @property
    def link_count(self) -> int:
        return self._network.link_count

    @property
    def size(self) -> int:
        """About how many bytes it takes."""
        parts = len(self.nodes) * _BYTES_A_NODE + self.link_count * _BYTES_A_LINK
        held = len(self._facts) * _BYTES_A_FACT + self.library.size + self.checker.size
        return _BYTES_EMPTY + parts + held

    def entity(self, key: str) -> Node | None:
        """The entity that has this key, or that the texts show it to stand for."""
        by_key = self._network.by_key
        node = by_key.get(key)
        if node is None:
            node = next(filter(None, map(by_key.get, self.library.known.same_as(key))), None)
        return node and self._network.entity(node)

    def with_id(self, node_id: str) -> Node | None:
        if node := self.nodes.get(node_id):
            return node
        kind, _, label = node_id.partition(":")
        key = name_key(label) if kind == "name" else self._drawn_ids.get(node_id)
        return self.entity(key) if key else None

    def named(self, label: str) -> list[Node]:
        """One entity, unless Cognee keeps several of that name."""
        node = self.entity(key := self._key(label))
        if node is None or key not in self.namesakes:
            return [node] if node else []
        return [self._network.entity(one) for one in self.namesakes[key]]

    def spelt(self) -> Iterable[Node]:
        """A node for each key, whether or not it is joined to another."""
        return self._network.by_key.values()

    def links(self) -> Iterator[Link]:
        return self._network.links()

    def link(self, start: Node, relation: str, end: Node) -> Link | None:
        for link in min(start.links, end.links, key=len):
            if link.relation == relation and link.start == start.id and link.end == end.id:
                return link
        return None

    def holds(self, fact: Fact) -> bool:
        return fact.id in self._facts

    def support(self, link: Link) -> Support:
        start, end = self.nodes[link.start], self.nodes[link.end]
        keys = start.name_key, end.name_key
        return self.checker.check(start.label, link.relation, end.label, keys)

    def hold_items(self, items: Sequence[StoredText]) -> None:
        """These are now all of Cognee's texts. Follow it with `draw`."""
        kept = set(items)
        self.library.remove([text for text in self.items.values() if text not in kept])
        for text in items:
            if self.items.get(text.item_id or "") is not text:
                self.library.add(text)
        self.items = {text.item_id or "": text for text in items}

    def draw(self, entities: Sequence[DrawnEntity], links: Sequence[DrawnLink]) -> None:
        """This is now all that Cognee has drawn. If it has only grown, only the new is put in."""
        drawn, linked = {entity.id: entity for entity in entities}, set(links)
        apart = spellings_apart(self._facts.values(), _ends(drawn, links))
        new = [entity for entity in entities if entity.id not in self._drawn]
        has_grown = (
            apart == self._apart
            and self._drawn_links <= linked
            and all(self.items.get(text.item_id or "") is text for text in self._given)
            and all(old.is_like(drawn.get(old.id)) for old in self._drawn.values())
            and not (self.namesakes or (self._drawn and any(map(self._has_a_namesake, new))))
        )
        if not has_grown:
            self._start_again(apart)
        self._draw_entities(new if has_grown else entities, links)
        for link in (link for link in links if link not in self._drawn_links):
            start, end = (self._node(self._drawn_ids[at], "") for at in (link.start, link.end))
            self._network.link(start, link.relation, end).drawn = True
        # The nodes share their strings with what was drawn before, so that is the copy to keep.
        self._drawn |= {entity.id: entity for entity in (new if has_grown else entities)}
        self._drawn_links |= linked
        self._put_waiting_items_again()
        for text in self.items.values():
            if text not in self._given:
                self._put_item(text)
        for fact in () if has_grown else self._facts.values():
            self._put_fact(fact)
        self.library.changed()
        self._network.settle()

    def catch_up(self, db: Connection) -> None:
        """Applies what any process has changed in the gateway's part. Call on one snapshot."""
        now = store.mark(db, self.owner)
        removed = store.removed_between(db, self.mark, now)
        if removed is None:
            self._remove(list(self._facts))
            self._newest_fact = 0
        while facts := store.after(db, self.owner, self._newest_fact, _PAGE):
            for fact in facts:
                self._add(db, fact)
                self._newest_fact = fact.id
        # After the additions, so that what was only replaced keeps its place.
        self._remove(removed or ())
        self._put_waiting_items_again()
        if self.library.known.changed:
            self.library.changed()
        self._network.settle()
        if self._has_a_clash:
            self._has_a_clash = False
            self.draw(list(self._drawn.values()), sorted(self._drawn_links))
        self.mark = now

    def _key(self, label: str) -> str:
        key = name_key(label)
        if self._apart and (spelling := normalise(label)) in self._apart:
            return f"{key}\0{spelling}"
        return key

    def _node(self, key: str, label: str) -> Node:
        if key not in self._network.by_key and (entity := self._by_rule.get(key)):
            return self._draw_entity(entity, key)
        return self._network.node(key, label)

    def _start_again(self, apart: set[str]) -> None:
        """With the texts as they were read."""
        self._apart, self._by_rule, self._drawn = apart, {}, {}
        known = self.library.known
        for name in self._drawn_names:
            known.add_name(name, -1)
        self._network, self._drawn_ids, self._drawn_names = Network(known), {}, []
        self._drawn_links, self._given, self._waiting, self.namesakes = set(), {}, {}, {}

    def _has_a_namesake(self, entity: DrawnEntity) -> bool:
        node = self._network.by_key.get(self._key(entity.label))
        node = None if entity.by_rule else node
        return node is not None and normalise(entity.label) in map(normalise, node.drawn_labels)

    def _put_waiting_items_again(self) -> None:
        changed = self.library.known.changed & self._waiting.keys()
        again = {text for key in changed for text in self._waiting.pop(key)}
        for text in sorted(again, key=lambda text: text.first):
            self._take_item_out(text)
            self._put_item(text)

    def _draw_entities(self, entities: Iterable[DrawnEntity], links: Sequence[DrawnLink]) -> None:
        alike: dict[str, list[DrawnEntity]] = {}
        for entity in entities:
            if entity.by_rule:
                self._draw_entity(entity, self._key(entity.label))
            else:
                alike.setdefault(normalise(entity.label), []).append(entity)
        if twins := {one.id: 0 for group in alike.values() if len(group) > 1 for one in group}:
            for end in (end for link in links for end in (link.start, link.end) if end in twins):
                twins[end] += 1
        for group in alike.values():
            group.sort(key=lambda entity: (-twins.get(entity.id, 0), entity.id))
            key = self._key(group[0].label)
            nodes = [
                self._draw_entity(entity, f"{key}\0{entity.id}" if place else key)
                for place, entity in enumerate(group)
            ]
            if len(nodes) > 1:
                self.namesakes[key] = nodes

    def _draw_entity(self, entity: DrawnEntity, key: str) -> Node:
        node = self._network.node(key, entity.label, entity.id)
        node.by_rule = entity.by_rule and (node.by_rule or not node.drawn_labels)
        node.drawn_labels += (entity.label,)
        node.drawn_type = node.drawn_type or entity.type
        self._drawn_ids[entity.id] = key
        if entity.by_rule:
            self._by_rule.setdefault(key, entity)
        else:
            node.item_id = node.item_id or entity.item_id
            if name := _as_a_name(entity.label, entity.type):
                self._drawn_names.append(name)
                self.library.known.add_name(name)
        return node

    def _put_item(self, text: StoredText) -> None:
        reading, network = text.reading, self._network
        sentences = (sentence for passage in reading.passages for sentence in passage.sentences)
        mentioned = {at for sentence in sentences for at in sentence.names}
        candidate, sure = Standing.CANDIDATE, Standing.NAME
        linked = {
            at for one in reading.statements if one.relation for at in (one.subject, one.target)
        }
        meant = {
            at: self._meant(text, name) if name.refs or name.standing <= candidate else name.key
            for at in mentioned | linked
            if (name := reading.names[at])
        }
        put = {
            at
            for at in mentioned
            if (name := reading.names[at]).standing >= sure and name.type not in VALUE_TYPES
        }
        links: list[tuple[Link, bool]] = []
        nodes: dict[int, Node] = {}
        for statement in reading.statements:
            start, end = statement.subject, statement.target
            if statement.relation and meant[start] and meant[end] and meant[start] != meant[end]:
                for at in (start, end):
                    if at not in nodes:
                        nodes[at] = self._node_for(meant[at], reading.names[at])
                link = network.link(nodes[start], statement.relation, nodes[end])
                link.read += 1
                link.listed += statement.listed
                links.append((link, statement.listed))
        names = []
        for at in sorted(put | nodes.keys()):
            if meant[at] == (name := reading.names[at]).key:
                node = nodes.get(at) or self._node(name.key, name.label)
                node.item_id = node.item_id or text.item_id
                node.names = node.names or []
                node.names.append(name)
                names.append(name)
        self._given[text] = names, links

    def _meant(self, text: StoredText, name: Name) -> str:
        """For a name whose meaning depends on the other texts, and may change with them."""
        for key in (name.key, *name.refs):
            self._waiting.setdefault(key, []).append(text)
        return self.library.known.meant(name)

    def _node_for(self, key: str, name: Name) -> Node:
        """A link may lead to a page that names its subject nowhere but in its file's name."""
        if key == name.key:
            return self._node(key, name.label)
        node = self._node(key, label := self.library.label(key))
        node.fallback_label = label
        return node

    def _take_item_out(self, text: StoredText) -> None:
        names, links = self._given.pop(text)
        for name in names:
            (self._network.node(name.key, name.label).names or []).remove(name)
        for link, listed in links:
            link.read -= 1
            link.listed -= listed
            self._network.touch(link.keys, may_have_lost=True)

    def _add(self, db: Connection, fact: Fact) -> None:
        if fact.kind == "text":
            text, source = fact.text or "", fact.source or None
            reading, unsaved = reading_of(text, source, readings.of_text(db, fact.id))
            self._texts[fact.id] = StoredText(text, reading, source)
            self.library.add(self._texts[fact.id])
            self.unsaved |= {fact.id: unsaved} if unsaved else {}
        fact.text = None  # a sentence is quoted from its text, so need not be held
        self._facts[fact.id] = fact
        self._know(fact, 1)
        self._put_fact(fact)
        if fact.kind != "text" and fact.provenance == "declared":
            node = self._network.by_key[self._key(fact.key)]
            if fact.kind == "entity":
                self._has_a_clash |= bool(fact.entity_type) and any(
                    other.key != fact.key and other.entity_type
                    for other in (node.own_facts or {}).values()
                )
            else:
                self._has_a_clash |= self._key(fact.target) == node.key and fact.key != fact.target

    def _know(self, fact: Fact, times: int) -> None:
        """An extracted name is known from the reading of its text."""
        if fact.kind == "entity" and fact.provenance == "declared":
            label, kind = fact.name or fact.key, fact.entity_type
            self.library.known.declare(named(label, type=kind or UNTYPED), times)

    def _put_fact(self, fact: Fact) -> None:
        if fact.kind != "text":
            self._facts_of(fact)[fact.id] = fact

    def _facts_of(self, fact: Fact) -> dict[int, Fact]:
        """Those of the entity or the link that it is about."""
        node = self._node(self._key(fact.key), fact.key)
        if fact.kind == "entity":
            node.own_facts = node.own_facts or {}
            return node.own_facts
        end = self._node(self._key(fact.target), fact.target)
        link = self._network.link(node, fact.relation, end)
        link.facts = link.facts or {}
        return link.facts

    def _remove(self, fact_ids: Iterable[int]) -> None:
        facts = [self._facts.pop(one) for one in fact_ids if one in self._facts]
        self.library.remove([self._texts.pop(one.id) for one in facts if one.kind == "text"])
        for fact in (one for one in facts if one.kind != "text"):
            self._know(fact, -1)
            del self._facts_of(fact)[fact.id]
            self._network.touch((), may_have_lost=True)
            self._has_a_clash |= bool(self._apart)
        for spelling in {fact.key for fact in facts if fact.kind == "entity"}:
            self._drop_from_id(spelling)

    def _drop_from_id(self, spelling: str) -> None:
        """A forgotten spelling must not live on in the id of what remains."""
        node = self._network.by_key[self._key(spelling)]
        if node.id == f"name:{spelling}":
            left = [fact.key for fact in (node.own_facts or {}).values()]
            left += (normalise(name.label) for name in node.names or ())
            if left and spelling not in left:
                self._network.rename(node, self._network.free_id(node.key, left[0]))


def _ends(drawn: dict[str, DrawnEntity], links: Sequence[DrawnLink]) -> Iterator[tuple[str, str]]:
    """Of the links that run between two spellings of one key."""
    keys = {at: name_key(drawn[at].label) for at in {at for link in links for at in link[::2]}}
    for link in (link for link in links if keys[link.start] == keys[link.end]):
        yield drawn[link.start].label, drawn[link.end].label


def _as_a_name(label: str, kind: str | None) -> Name | None:
    """Cognee's labels have no capitals, so a common word there may be anything."""
    return None if lexicon.is_ordinary(label) else named(label, type=kind or UNTYPED)
