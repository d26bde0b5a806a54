"""Puts the entities and links that Cognee drew into a network."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct

from gateway.documents.known_names import KnownNames
from gateway.graph.network import Network
from gateway.graph.parts import Node
from gateway.graph.spellings import Spellings
from gateway.text.english import lexicon
from gateway.text.extractor import UNTYPED, named
from gateway.text.names import name_key, normalise


class DrawnEntity(Struct, frozen=True, gc=False):
    id: str
    label: str
    type: str | None = None
    item_id: str | None = None
    by_rule: bool = False  # it counts only if the reading of a whole item names it too


class DrawnLink(Struct, frozen=True, order=True, gc=False):
    start: str
    relation: str
    end: str


class CogneePart:
    """It can only grow. For any other change, `withdraw` it and draw a new one from the start."""

    def __init__(self, network: Network, known: KnownNames, spellings: Spellings) -> None:
        self.entities: dict[str, DrawnEntity] = {}
        self.links: dict[DrawnLink, None] = {}
        self.keys: dict[str, str] = {}  # of each entity, by its id
        # Cognee may hold several entities of one name. All else joins the best connected.
        self.namesakes: dict[str, list[Node]] = {}
        self._network, self._known, self._spellings = network, known, spellings
        self._rivals: dict[str, list[str]] = {}  # for each namesake's id, all of theirs in order
        self._degrees: Counter[str] = Counter()  # of the namesakes
        self._linked_spellings: list[str] = []

    def draw(self, entities: Collection[DrawnEntity], links: Iterable[DrawnLink]) -> None:
        """The first drawing, which comes before all else in its network."""
        self.entities = {entity.id: entity for entity in entities}
        self.links = dict.fromkeys(links)
        usual = {entity.id: name_key(entity.label) for entity in entities}
        self._count_spellings(link for link in self.links if usual[link.start] == usual[link.end])
        self._spellings.settle()
        self._draw_entities(entities, usual)
        self._draw_links(self.links)

    def is_within(self, entities: Iterable[DrawnEntity], links: Iterable[DrawnLink]) -> bool:
        held = sum(entity.id in self.entities for entity in entities)
        return held == len(self.entities) and self.links.keys() <= set(links)

    def grow(self, entities: Iterable[DrawnEntity], links: Iterable[DrawnLink]) -> bool:
        """Adds those that are new. False if that would move what the network already has.

        Then it only notes them in `entities` and `links`, from which to draw it all again.
        """
        new_links = dict.fromkeys(link for link in links if link not in self.links)
        new, retyped, fits = [], [], True
        for entity in entities:
            old = self.entities.get(entity.id)
            if old is None:
                new.append(entity)
            elif (old.label, old.type, old.by_rule) == (entity.label, entity.type, entity.by_rule):
                continue  # the nodes share their strings with the old copy
            else:
                fits &= (old.label, old.by_rule) == (entity.label, entity.by_rule)
                retyped.append(entity)
                self._know(old, -1)
                self._know(entity, 1)
            self.entities[entity.id] = entity
        self.links |= new_links
        self._count_spellings(filter(self._joins_two_spellings, new_links))
        fits = fits and not self._spellings.changed and self._keeps_its_namesakes(new, new_links)
        if not (fits and all(map(self._retype, retyped))):
            return False
        self._draw_entities(new, {})
        self._draw_links(new_links)
        return True

    def withdraw(self) -> None:
        """Takes back what it told the names and the spellings, which outlast its nodes."""
        self._spellings.count(self._linked_spellings, -1)
        for entity_id in self.keys:
            self._know(self.entities[entity_id], -1)

    def _joins_two_spellings(self, link: DrawnLink) -> bool:
        return name_key(self.entities[link.start].label) == name_key(self.entities[link.end].label)

    def _count_spellings(self, links: Iterable[DrawnLink]) -> None:
        labels = [self.entities[end].label for link in links for end in (link.start, link.end)]
        self._linked_spellings += labels
        self._spellings.count(labels, 1)

    def _keeps_its_namesakes(self, new: list[DrawnEntity], links: Iterable[DrawnLink]) -> bool:
        """Whether no name gains a second entity, and the best connected of each stays so."""
        labels = [normalise(entity.label) for entity in new if not entity.by_rule]
        for label in labels:
            node = self._network.by_key.get(self._spellings.key(label))
            if node and label in map(normalise, node.drawn_labels):
                return False
        groups = [self._rivals[end] for end in self._count_degrees(links)]
        in_order = all(group == sorted(group, key=self._rank) for group in groups)
        return in_order and len(set(labels)) == len(labels)

    def _count_degrees(self, links: Iterable[DrawnLink]) -> list[str]:
        """Gives the namesakes at their ends."""
        ends = (end for link in links for end in (link.start, link.end)) if self._rivals else ()
        self._degrees.update(counted := [end for end in ends if end in self._rivals])
        return counted

    def _rank(self, entity_id: str) -> tuple[int, str]:
        return -self._degrees[entity_id], entity_id

    def _retype(self, entity: DrawnEntity) -> bool:
        """False if its node may have its type from another entity."""
        node = self._network.node(self.keys[entity.id], entity.label)
        node.drawn_type = entity.type
        return len(node.drawn_labels) == 1

    def _draw_entities(self, entities: Iterable[DrawnEntity], usual: Mapping[str, str]) -> None:
        alike: dict[str, list[str]] = {}
        for entity in entities:
            if entity.by_rule:
                self._draw_entity(entity, self._spellings.key(entity.label, usual.get(entity.id)))
            else:
                alike.setdefault(normalise(entity.label), []).append(entity.id)
        if rivals := {one: group for group in alike.values() if len(group) > 1 for one in group}:
            self._rivals = rivals
            self._count_degrees(self.links)
        for group in alike.values():
            if len(group) > 1:
                group.sort(key=self._rank)
            first = self.entities[group[0]]
            key = self._spellings.key(first.label, usual.get(first.id))
            node = self._draw_entity(first, key)
            if len(group) > 1:
                others = (self._draw_entity(self.entities[n], f"{key}\0{n}") for n in group[1:])
                self.namesakes[key] = [node, *others]

    def _draw_entity(self, entity: DrawnEntity, key: str) -> Node:
        node = self._network.node(key, entity.label, entity.id)
        node.by_rule = entity.by_rule and (node.by_rule or not node.drawn_labels)
        node.drawn_labels += (entity.label,)
        node.drawn_type = node.drawn_type or entity.type
        self.keys[entity.id] = node.key
        if not entity.by_rule:
            node.item_id = node.item_id or entity.item_id
            self._know(entity, 1)
        return node

    def _draw_links(self, links: Iterable[DrawnLink]) -> None:
        node, keys = self._network.node, self.keys
        for link in links:
            start, end = node(keys[link.start], ""), node(keys[link.end], "")
            self._network.link(start, link.relation, end).drawn = True

    def _know(self, entity: DrawnEntity, times: int) -> None:
        """Cognee's labels have no capitals, so a common word there may be anything."""
        if not (entity.by_rule or lexicon.is_ordinary(entity.label)):
            self._known.add_name(named(entity.label, type=entity.type or UNTYPED), times)
