"""`datasets`: the datasets, or one dataset's items."""

from pydantic import Field

from gateway.cognee.replies import to_ms
from gateway.datasets.schemas import Item, describe
from gateway.envelope import Answer, Shape, Timestamp, added_later
from gateway.inputs import InDataset, Limit, Offset
from gateway.ops.call import Call
from gateway.ops.operation import Operation


class DatasetsInput(InDataset):
    limit: Limit = 100
    offset: Offset = 0


class Dataset(Shape):
    id: str
    name: str
    created_at: Timestamp | None
    shared: bool = added_later(False, "Whether another Cognee user owns it.")


class DatasetsResult(Shape):
    datasets: list[Dataset] | None = Field(default=None, description="If no dataset was named.")
    items: list[Item] | None = Field(default=None, description="The named one's, newest first.")
    total: int = Field(description="How many there are on all pages.")


async def list_datasets(call: Call, request: DatasetsInput) -> Answer[DatasetsResult]:
    """The datasets that Cognee holds or, given a dataset, its items."""
    page = slice(request.offset, request.offset + request.limit)
    if request.names_a_dataset:
        dataset = await call.datasets.resolve(request)
        items = list((await call.cognee.items(dataset)).values())
        result = DatasetsResult(
            items=describe(call.services.database.connection, dataset, items[page]),
            total=len(items),
        )
        return Answer(result, _count("item", len(items[page]), len(items)), ["retrieved"])
    datasets = sorted(await call.datasets.visible(fresh=True), key=lambda d: d.name)
    shown = [
        Dataset(id=d.id, name=d.name, created_at=to_ms(d.created_at), shared=d.shared)
        for d in datasets[page]
    ]
    for listed in datasets[page]:
        call.datasets.warn_if_partial(listed.key)
    result = DatasetsResult(datasets=shown, total=len(datasets))
    return Answer(result, _count("dataset", len(shown), len(datasets)), ["retrieved"])


def _count(noun: str, shown: int, total: int) -> str:
    rest = "" if shown == total else f"; this page has {shown}, and `offset` gives the others"
    return f"Cognee lists {total} {noun}{'' if total == 1 else 's'}{rest}."


OPERATION = Operation(
    id="datasets",
    method="GET",
    path="/v1/datasets",
    summary="List datasets, or a dataset's items",
    group="ctx_cognee",
    effect="read",
    input=DatasetsInput,
    result=DatasetsResult,
    run=list_datasets,
)
