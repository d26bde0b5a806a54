"""What a graph still holds of items that have been deleted."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from gateway.cognee.graph import Graph, RawGraph, sort_graph
from gateway.envelope import Shape, one_of


class GraphRemnant(Shape):
    """A node that the graph still holds after a delete."""

    id: str
    label: str
    type: str
    why: Annotated[str, one_of("carries_item_id", "linked_to_item", "entity_survives")]
    mentioned_by: list[str] = Field(description="The other items that mention it.")


class OrphanedLink(Shape):
    """A link between a deleted item's entities, whose ends no remaining passage holds together."""

    source: str = Field(serialization_alias="from")
    relation: str
    target: str = Field(serialization_alias="to")


@dataclass
class Remains:
    nodes: list[GraphRemnant] = field(default_factory=list)
    links: list[OrphanedLink] = field(default_factory=list)


def find_remains(
    before: RawGraph, after: RawGraph, deleted: set[str], remaining: Collection[str]
) -> Remains:
    new = sort_graph(after)
    chunks = [chunk for chunk in sort_graph(before).chunks.values() if chunk.item_id in deleted]
    entities = {entity_id for chunk in chunks for entity_id in chunk.entity_ids}
    carriers = deleted | {chunk.id for chunk in chunks}
    carriers |= after.nodes_of_items(deleted)
    why = dict.fromkeys(entities, "entity_survives")
    for edge in after.edges:
        if edge.source in carriers or edge.target in carriers:
            why[edge.source] = why[edge.target] = "linked_to_item"
    why |= dict.fromkeys(carriers, "carries_item_id")

    passages: dict[str, set[str]] = {node_id: set() for node_id in why}
    for chunk in new.chunks.values():
        for entity_id in why.keys() & chunk.entity_ids:
            passages[entity_id].add(chunk.id)
    nodes = []
    for node in (node for node in after.nodes if node.id in why):
        items = {new.chunks[chunk_id].item_id or "" for chunk_id in passages[node.id]}
        # Without isolation the graph has other datasets' items too.
        ours = sorted(item_id for item_id in items if item_id in remaining)
        nodes.append(
            GraphRemnant(
                id=node.id, label=node.label, type=node.type, why=why[node.id], mentioned_by=ours
            )
        )
    return Remains(nodes, _orphaned(new, entities, passages))


def _orphaned(
    graph: Graph, entities: set[str], passages: dict[str, set[str]]
) -> list[OrphanedLink]:
    """Older servers keep a link for as long as both of its ends survive."""
    return [
        OrphanedLink(
            source=graph.entities[link.source].label,
            relation=link.label,
            target=graph.entities[link.target].label,
        )
        for link in graph.links
        if link.source in entities
        and link.target in entities
        and passages[link.source].isdisjoint(passages[link.target])
    ]
