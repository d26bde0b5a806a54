"""Entities, links and their grounding, as replies give them."""

from typing import Annotated, Any

from pydantic import Field

from gateway.envelope import Provenance, Shape, added_later, one_of
from gateway.graph.grounding import STRENGTH
from gateway.text.relation_kinds import KINDS

KIND_VALUES = one_of(*KINDS).description
Status = Annotated[str, one_of(*STRENGTH, about="What the text says, not what is true.")]


class DeclaredQuote(Shape):
    """The stored words that the caller who declared a link gave for it."""

    quote: str
    item_id: str | None
    source: str | None


class Grounding(Shape):
    status: Status
    quote: str | None = Field(default=None, description="Verbatim stored text.")
    item_id: str | None = Field(default=None, description="`GET /v1/items/{id}` gives its text.")
    chunk_id: str | None = None
    source: str | None = Field(default=None, description="Where the quoted text came from.")
    section: str | None = added_later(
        None, "The headings, table header or record that the quote is under."
    )
    declared_quote: DeclaredQuote | None = added_later(None, "Null once no stored text has it.")


class JoinedNames(Shape):
    """Names that were taken to be one thing."""

    entity: str = Field(description="Its label in this reply.")
    names: list[str] = Field(description="Its other names, in the texts or in the request.")


class FactConflict(Shape):
    """A fact that Cognee's review found to be out of date, or contradicted. A model worded it."""

    status: Annotated[str, one_of("superseded", "conflicting")]
    fact: str
    rivals: list[str] = Field(description="What holds in its place, or contradicts it.")


def conflicts_field() -> Any:
    return added_later([], "What Cognee has marked in it as superseded or conflicting.")


class GraphNode(Shape):
    id: str
    label: str
    type: str
    provenance: Provenance


class GraphEdge(Shape):
    from_: str = Field(alias="from")
    relation: str
    to: str
    from_id: str
    to_id: str
    provenance: Provenance
    conflicts: list[FactConflict] = conflicts_field()


class GroundedEdge(GraphEdge):
    grounding: Grounding


class ChainStep(GroundedEdge):
    """`from` and `to` are the link as it is held, whichever way the chain follows it."""

    followed: Annotated[str, one_of("as written", "the other way")]


class EntityCandidate(GraphNode):
    """One of several entities of one name."""

    neighbours: list[str] = Field(description="Some of the entities that it is linked to.")


class GraphEntity(Shape):
    id: str
    name: str
    entity_type: str
    properties: dict[str, Any]
    source: str | None = Field(description="The first source that gave it.")
    provenance: Provenance


class GraphRelationship(Shape):
    from_: str = Field(alias="from")
    to: str
    relationship: str
    weight: float
    from_id: str
    to_id: str
    source: str | None = Field(description="The first source that declared it or was extracted.")
    provenance: Provenance
    grounding: Grounding
    kind: str = added_later("other", KIND_VALUES)
    inverse: bool = added_later(
        False, "Whether it is worded against its kind's direction, as `used_by` and `hosts` are."
    )
    conflicts: list[FactConflict] = conflicts_field()
