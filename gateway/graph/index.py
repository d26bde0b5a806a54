"""One graph in memory: what Cognee drew, joined by name with the gateway's part."""

from collections.abc import Iterable, Iterator
from sqlite3 import Connection

from gateway.graph.library import Library, StoredText, Support
from gateway.graph.parts import Link, Node
from gateway.store import graph as store
from gateway.store.graph import Fact, Mark, Owner
from gateway.text.names import normalise

_PAGE = 5000
# Rough, and measured with tracemalloc.
_BYTES_EMPTY, _BYTES_A_NODE, _BYTES_A_LINK, _BYTES_A_FACT = 10_000, 500, 100, 800


class Index:
    """Not safe for two threads at once. Cognee's part is drawn first, and then never changes."""

    def __init__(self, owner: Owner) -> None:
        self.owner = owner
        self.mark = Mark()
        self.nodes: dict[str, Node] = {}
        self.link_count = 0
        self.dangling = 0
        self.library = Library()
        # Cognee may hold several entities of one name. The gateway's part joins the best connected.
        self.namesakes: dict[str, list[Node]] = {}
        self._by_key: dict[str, Node] = {}
        self._facts: dict[int, Node | Link | int] = {}
        self._newest_fact = 0

    @property
    def size(self) -> int:
        """About how many bytes it takes."""
        parts = len(self.nodes) * _BYTES_A_NODE + self.link_count * _BYTES_A_LINK
        return _BYTES_EMPTY + parts + len(self._facts) * _BYTES_A_FACT + self.library.size

    def draw(self, nodes: Iterable[Node], links: Iterable[Link]) -> None:
        by_id, by_key = self.nodes, self._by_key
        for node in nodes:
            by_id[node.id] = node
            if (first := by_key.setdefault(node.key, node)) is not node:
                self.namesakes.setdefault(node.key, [first]).append(node)
        for link in links:
            by_id[link.start].links.append(link)
            if link.end != link.start:
                by_id[link.end].links.append(link)
            self.link_count += 1
        for key, namesakes in self.namesakes.items():
            namesakes.sort(key=lambda node: (-len(node.links), node.id))
            by_key[key] = namesakes[0]

    def find(self, label_or_id: str) -> list[Node]:
        node = self.nodes.get(label_or_id)
        return [node] if node else self.named(normalise(label_or_id))

    def named(self, key: str) -> list[Node]:
        node = self._by_key.get(key)
        return self.namesakes.get(key, [node]) if node else []

    def links(self) -> Iterator[Link]:
        for node in self.nodes.values():
            yield from (link for link in node.links if link.start == node.id)

    def link(self, start: Node, relation: str, end: Node) -> Link | None:
        for link in min(start.links, end.links, key=len):
            if link.relation == relation and link.start == start.id and link.end == end.id:
                return link
        return None

    def holds(self, fact: Fact) -> bool:
        return fact.id in self._facts

    def support(self, link: Link) -> Support:
        start, end = self.nodes[link.start], self.nodes[link.end]
        return self.library.check(start.label, link.relation, end.label)

    def catch_up(self, db: Connection) -> None:
        """Applies what any process has changed in the gateway's part. Call on one snapshot."""
        now = store.mark(db, self.owner)
        removed = store.removed_between(db, self.mark, now)
        if removed is None:
            self._remove(list(self._facts))
            self._newest_fact = 0
        while facts := store.after(db, self.owner, self._newest_fact, _PAGE):
            for fact in facts:
                self._facts[fact.id] = self._add(fact)
                self._newest_fact = fact.id
        # After the additions, so that what was only replaced keeps its place.
        self._remove(removed or ())
        self.mark = now

    def _add(self, fact: Fact) -> Node | Link | int:
        if fact.kind == "text":
            return self.library.add(StoredText(fact.text or "", source=fact.source or None))
        node = self._node(fact.key)
        part = node if fact.kind == "entity" else self._link(node, fact)
        if part.facts is None:
            part.facts = {}
        part.facts[fact.id] = fact
        node.changed()
        fact.text = None  # a sentence is quoted from its text, so need not be held
        return part

    def _node(self, key: str) -> Node:
        if (node := self._by_key.get(key)) is None:
            node = self._by_key[key] = Node(f"name:{key}", key, [])
            self.nodes[node.id] = node
        return node

    def _link(self, start: Node, fact: Fact) -> Link:
        end = self._node(fact.target)
        if (link := self.link(start, fact.relation, end)) is None:
            link = Link(start.id, fact.relation, end.id)
            for node in {start, end}:
                node.links.append(link)
                node.changed()
            self.link_count += 1
        return link

    def _remove(self, fact_ids: Iterable[int]) -> None:
        gone: set[Link] = set()
        touched: set[str] = set()
        for fact_id in fact_ids:
            part = self._facts.pop(fact_id, None)
            if isinstance(part, int):
                self.library.remove(part)
            elif part is not None and part.facts:
                del part.facts[fact_id]
                if isinstance(part, Node):
                    touched.add(part.id)
                elif not (part.facts or part.drawn):
                    gone.add(part)
                    touched.update((part.start, part.end))
        self.link_count -= len(gone)
        for node in [self.nodes[node_id] for node_id in touched]:
            node.changed()
            if gone:
                node.links = [link for link in node.links if link not in gone]
            if not (node.facts or node.drawn or node.links):
                del self.nodes[node.id], self._by_key[node.key]
