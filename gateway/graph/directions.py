"""Following only some kinds of link, and only one way."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from gateway.graph.elements import Link, Node
from gateway.graph.index import Index
from gateway.text import lexicon
from gateway.text.relation_kinds import OTHER, DirectedKind, Kind, meaning_of

Direction = Literal["out", "in", "both"]


def meaning(index: Index, link: Link) -> DirectedKind:
    usual, of_people = meaning_of(link.relation), meaning_of(link.relation, by_people=True)
    if of_people.kind != "ownership":
        return usual
    owner, owned = (link.end, link.start) if of_people.inverse else (link.start, link.end)
    if not _is_people(index.nodes[owner]):
        return usual
    # "Mei manages Tom" is a reporting line, though the rules store it as `owns`.
    return OTHER if index.nodes[owned].type == "person" else of_people


def _is_people(node: Node) -> bool:
    last_word = node.label.lower().replace("-", " ").rpartition(" ")[2]
    return node.type in ("person", "team") or lexicon.singular(last_word) in lexicon.GROUPS


@dataclass
class Selection:
    """Which links to follow. With no `kinds` or no `relations`, any will do."""

    index: Index
    direction: Direction = "both"
    kinds: Collection[Kind] = ()
    relations: Collection[str] = ()
    denied: set[Link] = field(default_factory=set)  # those that were left out for that

    @property
    def is_narrowed(self) -> bool:
        return self.direction != "both" or bool(self.kinds)

    def follows(self, node: Node, link: Link) -> bool:
        if self.relations and link.relation not in self.relations:
            return False
        if not self.is_narrowed:
            return True
        kind, inverse = meaning(self.index, link)
        tail, head = (link.end, link.start) if inverse else (link.start, link.end)
        near_end = {"out": tail, "in": head, "both": node.id}[self.direction]
        if near_end != node.id or (self.kinds and kind not in self.kinds):
            return False
        # What "no longer uses" a database does not break with it.
        if self.index.support(link).status == "negated":
            self.denied.add(link)
        return link not in self.denied
