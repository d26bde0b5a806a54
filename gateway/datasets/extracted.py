"""What the gateway's own part of a graph holds under a source. Deleting items leaves it."""

from collections import Counter
from collections.abc import Iterable
from sqlite3 import Connection

from gateway.envelope import Shape
from gateway.store import graph

LEFT_REMEDY = (
    "Text or links that were extracted or declared under the same source stay in the gateway; "
    "`POST /v1/graph/forget` with that `source` deletes them."
)


class GatewayRemnant(Shape):
    """What was extracted or declared under a source. `graph/forget` deletes it."""

    source: str
    texts: int
    entities: int
    relationships: int


def left_in_gateway(db: Connection, key: str, sources: Iterable[str]) -> list[GatewayRemnant]:
    owner = graph.Owner("dataset", key)
    return [
        GatewayRemnant(
            source=source, texts=held["text"], entities=held["entity"], relationships=held["link"]
        )
        for source in dict.fromkeys(sources)
        if (held := Counter(fact.kind for fact in graph.of_source(db, owner, source)))
    ]
