"""What a request to retract, or to undo a retraction, comes to in one graph."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product

from gateway.errors import NotFound
from gateway.graph import lookup, twins
from gateway.graph.correction_records import records_of, retraction_fact
from gateway.graph.corrections import means, name_by_key
from gateway.graph.elements import MENTIONED_WITH, Link, Node
from gateway.graph.index import Index
from gateway.graph.presenter import Presenter
from gateway.store.graph import Fact

_SHOWN_LINKS = 5

LinkNames = tuple[str, str, str]


@dataclass
class Retraction:
    facts: list[Fact]  # to store, or else to delete
    nodes: list[Node] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    beside: list[Link] = field(default_factory=list)  # the other links between a link's ends


def stored_name(index: Index, node: Node) -> str:
    """A name that finds the node again after the graph is rebuilt, as its id may not."""
    label = node.own_label()
    return label if node.key in index.corrections.keys_of(label) else name_by_key(node.name_key)


def of_entity(presenter: Presenter, name: str, reason: str) -> Retraction:
    """Each of its names is retracted, since the texts that join them may go."""
    index, nodes = presenter.index, _named(presenter, name, "name")
    names = (stored_name(index, one) for node in nodes for one in (node, *node.joined))
    facts = [retraction_fact(reason, one) for one in dict.fromkeys(names)]
    return Retraction(facts, nodes, _links_at(index, nodes))


def of_link(presenter: Presenter, names: LinkNames, reason: str) -> Retraction:
    """Each spelling of the link is retracted, as it is held."""
    index, relation, found = presenter.index, names[1], Retraction([])
    starts, ends = (
        _named(presenter, names[0], "from_entity"),
        _named(presenter, names[2], "to_entity"),
    )
    held: dict[LinkNames, None] = {}
    for start, end in product(starts, ends):
        between = index.corrections.links_between(start, end)
        links = twins.saying(index, between, start, relation)
        found.links += links
        found.beside += (link for link in between if link not in links)
        held |= dict.fromkeys(spelt for link in links for spelt in _spellings(index, link, start))
        # The rules' name for it may be wider, and once the text has gone nothing ties the two.
        is_reworded = links and not any(
            means(link.relation, relation, forwards=link.start == start.id) for link in links
        )
        if relation == MENTIONED_WITH or is_reworded:
            held[stored_name(index, start), relation, stored_name(index, end)] = None
    if not held:
        raise NotFound(
            "This graph has no such link; `nearest` has those between its ends.",
            nearest=[_described(index, link) for link in found.beside[:_SHOWN_LINKS]],
        )
    found.facts = [retraction_fact(reason, *link) for link in held]
    found.beside = [link for link in found.beside if link not in index.corrections.hidden_links]
    return found


def undoing_entity(index: Index, name: str) -> Retraction:
    """The graph need not have it any more."""
    name = _by_name(index, name)
    if not (facts := index.corrections.retracted_names.get(index.corrections.canonical(name))):
        raise _not_retracted(index)
    nodes = index.corrections.entities(name)
    return Retraction(facts, nodes, _links_at(index, nodes))


def undoing_link(index: Index, names: LinkNames) -> Retraction:
    corrections, relation = index.corrections, names[1]
    first, last = _by_name(index, names[0]), _by_name(index, names[2])
    found, wordings = Retraction([]), [(relation, True)]
    for start, end in product(corrections.entities(first), corrections.entities(last)):
        links = twins.saying(index, corrections.links_between(start, end), start, relation)
        found.links += (link for link in links if link in corrections.hidden_links)
        for link in links:
            said = link.relation, *twins.wordings(index, link)
            wordings += ((one, link.start == start.id) for one in said)
    ends = corrections.canonical(first), corrections.canonical(last)
    for fact in corrections.retracted_pairs.get(frozenset(ends), ()):
        is_forwards = corrections.canonical(fact.names[0]) == ends[0]
        if fact.relation == relation == MENTIONED_WITH or any(
            means(fact.relation, one, forwards=is_forwards == way) for one, way in wordings
        ):
            found.facts.append(fact)
    if not found.facts:
        raise _not_retracted(index)
    return found


def _named(presenter: Presenter, name: str, field: str) -> list[Node]:
    """Even if it is retracted. Some of a name's words are not enough to retract by."""
    index = presenter.index
    if nodes := index.corrections.entities(_by_name(index, name)):
        return nodes
    nodes, partial = lookup.match(index, name)
    if partial or not nodes:
        raise NotFound(f"`{field}` names no entity of this graph.", nearest=presenter.nearest(name))
    return [presenter.only(nodes, name, field)]


def _by_name(index: Index, name_or_id: str) -> str:
    """A name for what the caller gave, if that is an id or only leads to an entity."""
    node = index.with_id(name_or_id) or index.corrections.hidden_nodes.get(name_or_id)
    if node is None and not index.corrections.entities(name_or_id):
        nodes, partial = lookup.match(index, name_or_id)
        node = nodes[0] if len(nodes) == 1 and not partial else None
    return stored_name(index, node) if node else name_or_id


def _links_at(index: Index, nodes: list[Node]) -> list[Link]:
    return list(dict.fromkeys(link for node in nodes for link in index.corrections.links_of(node)))


def _spellings(index: Index, link: Link, end: Node) -> Iterator[LinkNames]:
    ends = link.start, link.relation, link.end
    for own in (own for node in (end, *end.joined) for own in node.own):
        if (own.start, own.relation, own.end) == ends:
            first, last = (stored_name(index, index.spelt(key)) for key in own.keys)
            yield first, link.relation, last


def _described(index: Index, link: Link) -> str:
    start, end = index.ends_of(link)
    return f"{start.label} {link.relation} {end.label}"


def _not_retracted(index: Index) -> NotFound:
    facts = (fact for fact in index.corrections.facts.values() if fact.kind == "retraction")
    return NotFound(
        "That is not retracted. `/v1/graph/corrections` lists all that is.",
        nearest=[],
        corrections=records_of(facts),
    )
