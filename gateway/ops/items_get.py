"""`items_get`: the stored text behind a citation."""

from pydantic import Field

from gateway.datasets.items import find_item
from gateway.datasets.schemas import Item, describe
from gateway.envelope import Answer, Shape
from gateway.inputs import InDataset, Label
from gateway.ops.call import Call
from gateway.ops.operation import Operation


class ItemWithText(Item):
    text: str


class ItemInput(InDataset):
    id: Label = Field(description="The item's id.")


class ItemResult(Shape):
    item: ItemWithText


async def get_item(call: Call, request: ItemInput) -> Answer[ItemResult]:
    """An item with its stored text. Use it to open a citation."""
    dataset = await call.datasets.resolve(request)
    item = find_item(await call.cognee.items(dataset), request.id)
    text = await call.cognee.item_text(dataset, item)
    shown = ItemWithText(
        **dict(describe(call.services.database.connection, dataset, [item])[0]), text=text
    )
    return Answer(ItemResult(item=shown), "This is the text as Cognee stores it.", ["retrieved"])


OPERATION = Operation(
    id="items_get",
    method="GET",
    path="/v1/items/{id}",
    summary="Read an item's text",
    group="ingestion",
    effect="read",
    input=ItemInput,
    result=ItemResult,
    run=get_item,
    example={"id": "1daa5f0e-6c1b-4a52-9d3e-0b8f2a7c4e19", "dataset": "notes"},
)
