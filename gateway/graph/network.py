"""Entities and their links, kept by key, with the keys that are one thing shown as one entity."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from gateway.computing import lightly_paced, paced
from gateway.documents.known_names import KnownNames
from gateway.graph.elements import Link, Node, is_declared
from gateway.text.names import name_key, normalise


class Network:
    """Change nodes and links, `touch` them, and then `settle` before reading."""

    def __init__(self, known: KnownNames) -> None:
        self._known = known
        self.clear()

    def clear(self) -> None:
        self.nodes: dict[str, Node] = {}  # the entities, by id
        self.by_key: dict[str, Node] = {}
        self._ids: set[str] = set()  # those that `free_id` gave, to a node that is joined or not
        self._idle: dict[str, Node] = {}  # what the bundled rules drew, while nothing else gives it
        self.own_link_count = 0  # a link that two joined keys each have counts twice
        self._link_count: int | None = None
        self._canonicals: dict[str, str] = {}  # for a node's key that stands for another, that one
        self._groups: dict[str, set[str]] = {}  # the same, the other way round
        self._heads: dict[str, str] = {}  # for a key that is joined to another, that other
        self._touched: set[str] = set()
        self._is_new = True  # until it first settles, every node counts as touched
        self._may_have_lost = False  # some link, the last thing that gave it

    @property
    def link_count(self) -> int:
        if self._link_count is None:
            heads = [self.by_key[key] for key in set(self._heads.values())]
            own = {link for head in heads for node in (head, *head.joined) for link in node.own}
            shown = {link for head in heads for link in head.links}
            self._link_count = self.own_link_count - len(own) + len(shown)
        return self._link_count

    def node(self, key: str, label: str, node_id: str | None = None) -> Node:
        """Made if it is new."""
        if (node := self.by_key.get(key)) is None:
            links: list[Link] = []
            if idle := self._idle.pop(key, None):
                node = Node(idle.id, key, links, links, idle.drawn_labels, idle.drawn_type, True)
            elif node_id:
                node = Node(node_id, key, links, links)
            else:
                node = Node(self.free_id(key, label), key, links, links)
                self._ids.add(node.id)
            self.by_key[key] = self.nodes[node.id] = node
        elif node_id and node.id.startswith("name:"):
            self.rename(node, node_id)
        if not self._is_new:
            self._touched.add(key)
        return node

    def free_id(self, key: str, label: str) -> str:
        """Two keys can have one label, as two pages called "Setup" have."""
        node_id = f"name:{normalise(label)}"
        is_its_own = node_id not in self._ids and key.partition("\0")[0] == name_key(label)
        return node_id if is_its_own else f"name:{key}:"

    def rename(self, node: Node, node_id: str) -> None:
        self._ids ^= {node.id, node_id}
        if self.nodes.pop(node.id, None):
            self.nodes[node_id] = node
        node.id = node_id
        for link in (link for member in (node, *node.joined) for link in member.own):
            self._follow(link)
            self._touched.update(link.keys)

    def _follow(self, link: Link) -> None:
        start, end = link.keys
        link.start = self.by_key[self._heads.get(start, start)].id
        link.end = self.by_key[self._heads.get(end, end)].id

    def link(self, start: Node, relation: str, end: Node) -> Link:
        """Made if it is new."""
        first, last = start.key, end.key
        for link in start.own if len(start.own) < len(end.own) else end.own:
            if link.relation == relation and link.start_key == first and link.end_key == last:
                return link
        link = Link(start.id, relation, end.id, start_key=first, end_key=last)
        if first in self._heads or last in self._heads:
            self._follow(link)
        start.own.append(link)
        if end is not start:
            end.own.append(link)
        self.own_link_count += 1
        return link

    def touch(self, keys: Iterable[str], *, may_have_lost: bool = False) -> None:
        self._touched.update(keys)
        self._may_have_lost |= may_have_lost

    def entity(self, node: Node) -> Node:
        head = self._heads.get(node.key)
        return node if head is None else self.by_key[head]

    def with_key(self, key: str) -> Node | None:
        """The entity that has this key, or that the key is known to stand for."""
        node = self.by_key.get(key)
        if node is None:
            node = next(filter(None, map(self.by_key.get, self._known.same_as(key))), None)
        return node and self.entity(node)

    def links(self) -> Iterator[Link]:
        for node in self.nodes.values():
            yield from (link for link in node.links if link.start == node.id)

    def settle(self) -> None:
        """Takes time for what was touched, not for the whole."""
        touched, self._touched, known = self._touched, set(), self._known
        if self._is_new:
            gone, in_doubt = self._prune(self.by_key.values()), set(known.short_keys)
        else:
            gone = self._prune([self.by_key[key] for key in touched])
            in_doubt = touched | known.leading_to(known.changed)
        self._is_new, self._link_count = False, None
        known.changed.clear()
        touched |= self._regroup(in_doubt, gone)
        for key in lightly_paced(gone):
            node = self.by_key.pop(key)
            self._ids.discard(node.id)
            self.nodes.pop(node.id, None)
            if node.by_rule:
                self._idle[key] = node
        regather = set[Node]()
        # Only a join can give an entity the same link twice.
        joined = (self.by_key[key] for key in self._heads.keys() & touched)
        beside = {key for node in joined for link in node.own for key in link.keys}
        for key in lightly_paced(touched - gone):
            node = self.by_key[key]
            node.changed()
            if node.joined or node.links is not node.own or key in beside or key in self._heads:
                regather.add(self.entity(node))
        for node in paced(regather):
            self._gather_links(node)

    def _prune(self, touched: Collection[Node]) -> set[str]:
        """Drops the links that nothing gives any more, and names the nodes that nothing does."""
        for node in lightly_paced(touched if self._may_have_lost else ()):
            lost = [link for link in node.own if not link.is_held]
            self.own_link_count -= sum(link.start_key == node.key for link in lost)
            if lost:
                node.own[:] = [link for link in node.own if link.is_held]
        self._may_have_lost = False
        return {node.key for node in lightly_paced(touched) if not node.is_held}

    def _regroup(self, in_doubt: set[str], gone: set[str]) -> set[str]:
        """Gives the keys whose links must be gathered again."""
        changed = self._groups.keys() & in_doubt
        for key in lightly_paced(in_doubt):
            if old := self._canonicals.pop(key, None):
                self._groups[old].remove(key)
                changed.add(old)
            canonical = self._known.canonical(key)
            if canonical != key and key in self.by_key and key not in gone:
                self._canonicals[key] = canonical
                self._groups.setdefault(canonical, set()).add(key)
                changed.add(canonical)
        heads: dict[str, str] = {}
        for canonical in changed:
            if keys := sorted(self._groups[canonical]):
                head = canonical if canonical in self.by_key and canonical not in gone else keys[0]
                heads |= {key: head for key in keys if key != head}
            else:
                del self._groups[canonical]
        regrouped = in_doubt.union(*(self._groups.get(canonical, ()) for canonical in changed))
        before = {key: self._heads.pop(key) for key in regrouped if key in self._heads}
        self._heads |= heads
        moved = {key for key, _ in before.items() ^ heads.items()}
        affected = moved | {table[key] for table in (before, heads) for key in moved & table.keys()}
        members: dict[str, list[Node]] = {}
        for key, head in heads.items() if moved else ():
            members.setdefault(head, []).append(self.by_key[key])
        for key in affected:
            self.by_key[key].joined = tuple(members.get(key, ()))
        for node in (self.by_key[key] for key in moved):
            if node.key in heads:
                self.nodes.pop(node.id, None)
            else:
                self.nodes[node.id] = node
            for link in node.own:
                self._follow(link)
                affected.update(link.keys)
        return affected

    def _gather_links(self, node: Node) -> None:
        """Two spellings may each have the same link, or a link to one another."""
        node.changed()
        kept: dict[tuple[str, str, str], Link] = {}
        for link in chain(node.own, *(member.own for member in node.joined)):
            if link.start != link.end or link.start_key == link.end_key:
                ends = link.start, link.relation, link.end
                if (first := kept.setdefault(ends, link)) is not link:
                    kept[ends] = min(first, link, key=_precedence)
        node.links = list(kept.values())


def _precedence(link: Link) -> tuple[bool, bool, tuple[str, str]]:
    return not is_declared(link), not link.drawn, link.keys
