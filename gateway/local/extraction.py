"""The rule-based extractor's findings, in the shape that Cognee asks of a language model."""

from pydantic import BaseModel

from gateway.documents.extraction import extract


class ExtractedNode(BaseModel):
    id: str
    name: str
    type: str
    description: str


class ExtractedEdge(BaseModel):
    source_node_id: str
    target_node_id: str
    relationship_name: str
    description: str


class KnowledgeGraph(BaseModel):
    nodes: list[ExtractedNode]
    edges: list[ExtractedEdge]


def knowledge_graph(text: str) -> KnowledgeGraph:
    """Descriptions quote nothing: Cognee keeps a shared node's after its text is deleted."""
    found = extract(text)
    nodes: dict[str, ExtractedNode] = {}

    def node(name: str, kind: str = "Thing") -> ExtractedNode:
        key = _identity(name)
        return nodes.setdefault(key, ExtractedNode(id=key, name=name, type=kind, description=name))

    for entity in found.entities:
        node(entity.name, entity.entity_type)
    edges: dict[tuple[str, str, str], ExtractedEdge] = {}
    for link in found.links:
        source, target = node(link.source), node(link.target)
        if source is not target:
            edges[source.id, link.relation, target.id] = ExtractedEdge(
                source_node_id=source.id,
                target_node_id=target.id,
                relationship_name=link.relation,
                description=f"{source.name} {link.relation.replace('_', ' ')} {target.name}.",
            )
    return KnowledgeGraph(nodes=list(nodes.values()), edges=list(edges.values()))


def _identity(name: str) -> str:
    """Cognee's own rule. It cuts two nodes of one name in a chunk off from every other text."""
    return name.lower().replace(" ", "_").replace("'", "")
