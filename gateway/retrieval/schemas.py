"""An answer's passages and links, as responses give them."""

from pydantic import Field

from gateway.envelope import Shape
from gateway.graph.schemas import FactConflict, GraphEdge, conflicts_field


class AskPassage(Shape):
    quote: str = Field(description="Verbatim stored text.")
    source: str | None = Field(description="Where the text came from.")
    section: str | None = Field(description="The headings, table header or record it is under.")
    dataset: str
    item_id: str | None = Field(
        description="`GET /v1/items/{id}` gives its text. Null for an extracted or imported text."
    )
    via: str | None = Field(description="The name that led here from an earlier passage, or null.")
    conflicts: list[FactConflict] = conflicts_field()


class AskLink(GraphEdge):
    """A `stated` link of the graph, which one of the passages states."""

    passage: int = Field(description="That passage's place in `passages`, from 0.")
