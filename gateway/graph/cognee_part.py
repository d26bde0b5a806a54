"""Puts the entities and links that Cognee drew into a network."""

from collections import Counter
from collections.abc import Collection, Iterable

from msgspec import Struct

from gateway.computing import lightly_paced, paced
from gateway.documents.known_names import KnownNames
from gateway.graph.elements import Node
from gateway.graph.network import Network
from gateway.graph.spellings import Spellings
from gateway.text import lexicon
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
        keys = [name_key(entity.label) for entity in lightly_paced(entities)]
        shared = {key for key, count in Counter(keys).items() if count > 1} if self.links else ()
        alike = {entity.id for entity, key in zip(entities, keys, strict=True) if key in shared}
        self._count_spellings(x for x in self.links if x.start in alike and x.end in alike)
        self._spellings.settle()
        self._draw_entities(zip(entities, keys, strict=True))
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
        self._count_spellings(new_links)
        fits = fits and not self._spellings.changed and self._keeps_its_namesakes(new, new_links)
        if not (fits and all(map(self._retype, retyped))):
            return False
        self._draw_entities((entity, name_key(entity.label)) for entity in new)
        self._draw_links(new_links)
        return True

    def withdraw(self) -> None:
        """Takes back what it told the names and the spellings, which outlast its nodes."""
        self._spellings.count(self._linked_spellings, -1)
        for entity_id in self.keys:
            self._know(self.entities[entity_id], -1)

    def _count_spellings(self, links: Iterable[DrawnLink]) -> None:
        for link in links:
            labels = self.entities[link.start].label, self.entities[link.end].label
            if link.start != link.end and name_key(labels[0]) == name_key(labels[1]):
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

    def _draw_entities(self, entities: Iterable[tuple[DrawnEntity, str]]) -> None:
        """Each comes with the `name_key` of its label."""
        described: dict[str, tuple[DrawnEntity, str]] = {}
        groups: dict[str, list[str]] = {}
        for entity, usual in paced(entities):
            key = self._spellings.key(entity.label, usual)
            if entity.by_rule:
                self._draw_entity(entity, key)
            elif (label := normalise(entity.label)) in described:
                groups.setdefault(label, [described[label][0].id]).append(entity.id)
            else:
                described[label] = entity, key
        if groups:
            self._rivals = {entity_id: group for group in groups.values() for entity_id in group}
            self._count_degrees(self.links)
        for label, (entity, key) in paced(described.items()):
            if group := groups.get(label):
                group.sort(key=self._rank)
                self.namesakes[key] = [
                    self._draw_entity(self.entities[one], f"{key}\0{one}" if place else key)
                    for place, one in enumerate(group)
                ]
            else:
                self._draw_entity(entity, key)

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
        nodes: dict[str, Node] = {}

        def node(entity_id: str) -> Node:
            return nodes.setdefault(entity_id, self._network.node(self.keys[entity_id], ""))

        for link in lightly_paced(links):
            start = nodes.get(link.start) or node(link.start)
            end = nodes.get(link.end) or node(link.end)
            self._network.link(start, link.relation, end).drawn = True

    def _know(self, entity: DrawnEntity, times: int) -> None:
        """Cognee's labels have no capitals, so a common word there may be anything."""
        if not (entity.by_rule or lexicon.is_ordinary(entity.label)):
            self._known.add_name(named(entity.label, type=entity.type or UNTYPED), times)
