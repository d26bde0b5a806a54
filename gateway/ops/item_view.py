"""How an item is found and shown."""

from collections.abc import Mapping, Sequence

from pydantic import Field

from gateway.cognee import replies
from gateway.envelope import Shape, Timestamp
from gateway.errors import NotFound
from gateway.ops.call import Call
from gateway.store import sources
from gateway.text.names import nearest


class ItemRef(Shape):
    id: str
    name: str


class Item(ItemRef):
    created_at: Timestamp | None
    size: int | None = Field(description="In bytes, where Cognee says.")
    sources: list[str] = Field(description="Every source under which the gateway added it.")
    sha256: str | None = Field(description="Of its text, if the gateway added and verified it.")


def describe(call: Call, dataset: replies.Dataset, items: Sequence[replies.Item]) -> list[Item]:
    db, ids = call.services.database.connection, [item.id for item in items]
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


def find_item(items: Mapping[str, replies.Item], item_id: str) -> replies.Item:
    if item := items.get(item_id) or items.get(item_id.lower()):
        return item
    named = [item.id for item in items.values() if item.name == item_id]
    raise NotFound(
        "The dataset lists no item of that id.", nearest=named or nearest(item_id, items)
    )
