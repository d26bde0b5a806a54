"""`items_get`: the stored text behind a citation. Also how an item is shown everywhere."""

from collections.abc import Mapping, Sequence

from pydantic import Field

from gateway.cognee import replies
from gateway.envelope import Shape, Timestamp
from gateway.errors import NotFound
from gateway.ops.call import Call
from gateway.ops.directory import resolve
from gateway.ops.inputs import InDataset, Label
from gateway.ops.operation import Answer, Operation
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


class ItemWithText(Item):
    text: str


class ItemInput(InDataset):
    id: Label = Field(description="The item's id.")


class ItemResult(Shape):
    item: ItemWithText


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


async def get_item(call: Call, request: ItemInput) -> Answer[ItemResult]:
    """An item with its stored text. Use it to open a citation."""
    dataset = await resolve(call, request)
    item = find_item(await call.cognee.items(dataset), request.id)
    text = await call.cognee.item_text(dataset, item)
    shown = ItemWithText(**dict(describe(call, dataset, [item])[0]), text=text)
    return Answer(ItemResult(item=shown), "This is the text as Cognee stores it.", ["retrieved"])


ITEMS_GET = Operation(
    "items_get",
    "Read an item's text",
    "ingestion",
    "read",
    ItemInput,
    ItemResult,
    get_item,
    example={"id": "1daa5f0e-6c1b-4a52-9d3e-0b8f2a7c4e19", "dataset": "notes"},
)
