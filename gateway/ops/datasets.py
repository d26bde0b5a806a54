"""`datasets`: the datasets, or one dataset's items."""

from pydantic import Field

from gateway.cognee.replies import to_ms
from gateway.envelope import Shape, Timestamp
from gateway.ops.call import Call
from gateway.ops.directory import resolve, visible_datasets, warn_if_partial
from gateway.ops.inputs import InDataset, Limit, Offset
from gateway.ops.item_view import Item, describe
from gateway.ops.operation import Answer, Operation


class DatasetsInput(InDataset):
    limit: Limit = 100
    offset: Offset = 0


class Dataset(Shape):
    id: str
    name: str
    created_at: Timestamp | None


class DatasetsResult(Shape):
    datasets: list[Dataset] | None = Field(default=None, description="If no dataset was named.")
    items: list[Item] | None = Field(default=None, description="The named one's, newest first.")
    total: int = Field(description="How many there are on all pages.")


async def list_datasets(call: Call, request: DatasetsInput) -> Answer[DatasetsResult]:
    """The datasets that Cognee holds or, given a dataset, its items."""
    page = slice(request.offset, request.offset + request.limit)
    if request.names_a_dataset:
        dataset = await resolve(call, request)
        items = list((await call.cognee.items(dataset)).values())
        result = DatasetsResult(items=describe(call, dataset, items[page]), total=len(items))
        return Answer(result, _count("item", len(items[page]), len(items)), ["retrieved"])
    datasets = sorted(await visible_datasets(call, fresh=True), key=lambda d: d.name)
    shown = [Dataset(id=d.id, name=d.name, created_at=to_ms(d.created_at)) for d in datasets[page]]
    for listed in shown:
        warn_if_partial(call, listed.name)
    result = DatasetsResult(datasets=shown, total=len(datasets))
    return Answer(result, _count("dataset", len(shown), len(datasets)), ["retrieved"])


def _count(noun: str, shown: int, total: int) -> str:
    rest = "" if shown == total else f"; this page has {shown}, and `offset` gives the others"
    return f"Cognee lists {total} {noun}{'' if total == 1 else 's'}{rest}."


DATASETS = Operation(
    "datasets",
    "List datasets, or a dataset's items",
    "ctx_cognee",
    "read",
    DatasetsInput,
    DatasetsResult,
    list_datasets,
)
