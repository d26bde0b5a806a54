"""`items_get`: the stored text behind a citation."""

from pydantic import Field

from gateway.envelope import Shape
from gateway.ops.call import Call
from gateway.ops.directory import resolve
from gateway.ops.inputs import InDataset, Label
from gateway.ops.item_view import Item, describe, find_item
from gateway.ops.operation import Answer, Operation


class ItemWithText(Item):
    text: str


class ItemInput(InDataset):
    id: Label = Field(description="The item's id.")


class ItemResult(Shape):
    item: ItemWithText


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
