"""Items, as responses give them."""

from collections.abc import Sequence
from sqlite3 import Connection

from pydantic import Field

from gateway.cognee import replies
from gateway.envelope import Shape, Timestamp
from gateway.store import sources


class ItemRef(Shape):
    id: str
    name: str


class Item(ItemRef):
    created_at: Timestamp | None
    size: int | None = Field(description="In bytes, where Cognee says.")
    sources: list[str] = Field(description="Every source under which the gateway added it.")
    sha256: str | None = Field(description="Of its text, if the gateway added and verified it.")


def describe(db: Connection, dataset: replies.Dataset, items: Sequence[replies.Item]) -> list[Item]:
    ids = [item.id for item in items]
    named = sources.named_sources(db, dataset.id, ids)
    hashes = sources.text_hashes(db, dataset.id, ids)
    return [
        Item(
            id=item.id,
            name=item.name,
            created_at=replies.to_ms(item.created_at),
            size=item.data_size,
            sources=named.get(item.id, []),
            sha256=hashes.get(item.id),
        )
        for item in items
    ]
