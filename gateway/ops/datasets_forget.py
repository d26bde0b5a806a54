"""`datasets_forget`: deletes a whole dataset."""

from sqlite3 import Connection

from pydantic import Field

from gateway.cognee.replies import Dataset
from gateway.datasets.deletion import NOT_CHECKED, failed_delete, unchecked
from gateway.envelope import DRY_RUN, FORGOTTEN, Answer, Shape
from gateway.errors import ForgetNotDone, ForgetUnchecked, Refusal, UpstreamError
from gateway.gate.action import Action
from gateway.gate.schemas import GateWould
from gateway.inputs import DryRun, InDataset, Reason
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import graph, jobs, sources, unfinished

_CHECKS = ("the list of datasets afterwards lacks it",)


class DatasetForgetInput(InDataset):
    reason: Reason
    dry_run: DryRun = True


class WouldForgetDataset(Shape):
    where: str = Field(description="Cognee's address.")
    dataset: str
    items: int


class DatasetReceipt(Shape):
    dataset: str
    items: int = Field(description="How many items it held.")
    jobs_cancelled: int
    checked: list[str]
    not_checked: list[str]


class DatasetForgetResult(Shape):
    receipt: DatasetReceipt | None = None
    would: WouldForgetDataset | None = None
    gate_would: GateWould = None


async def declare(call: Call, request: DatasetForgetInput) -> list[Action]:
    names = await call.datasets.names_for_gate(request)
    return [Action("forget", names, checks=_CHECKS, sweeping=True, reason=request.reason)]


async def forget_dataset(call: Call, request: DatasetForgetInput) -> Answer[DatasetForgetResult]:
    """Deletes a dataset with its items, its queued jobs and the links declared in it.

    It is a dry run unless `dry_run` is false, and the gate holds it for review by default.
    """
    services = call.services
    dataset = await call.datasets.resolve(request, fresh=True)
    if request.dry_run:
        count = len(await call.cognee.items(dataset))
        would = WouldForgetDataset(where=call.cognee.url, dataset=dataset.name, items=count)
        result = DatasetForgetResult(would=would, gate_would=call.gate_would)
        reason = "Nothing was deleted; set `dry_run` to false to delete."
        return Answer(result, reason, ["retrieved"], DRY_RUN)

    async with services.locks.hold(dataset.key):
        count = len(await call.cognee.items(dataset))
        try:
            await _delete(call, dataset)
        except ForgetUnchecked as refusal:
            # It may well be gone, and a queued job would make it again.
            if await services.database.write(lambda db: _cancel_jobs(call, db, dataset)):
                await services.database.scrub()
                raise refusal.after("Its queued jobs were cancelled.", "unknown") from None
            raise
        try:
            cancelled = await services.database.write(lambda db: _drop_records(call, db, dataset))
        except Refusal as refusal:
            raise refusal.after("Cognee's dataset was deleted before that.", "yes") from None
    await services.database.scrub()
    receipt = DatasetReceipt(
        dataset=dataset.name,
        items=count,
        jobs_cancelled=cancelled,
        checked=list(_CHECKS),
        not_checked=list(NOT_CHECKED),
    )
    reason = "The dataset was deleted, and is no longer listed. That is not erasure."
    return Answer(DatasetForgetResult(receipt=receipt), reason, ["retrieved"], FORGOTTEN, "yes")


async def _delete(call: Call, dataset: Dataset) -> None:
    directory = call.services.directory
    try:
        await call.cognee.delete_dataset(call.permit, dataset)
    except UpstreamError as error:
        raise failed_delete(error) from None
    finally:
        directory.drop()
    try:
        remaining = await directory.all(call.cognee, fresh=True)
    except UpstreamError as error:
        raise unchecked("the listing afterwards failed", error) from None
    if any(other.id == dataset.id for other in remaining):
        raise ForgetNotDone("The delete was sent, but Cognee still lists it.", applied="unknown")


def _cancel_jobs(call: Call, db: Connection, dataset: Dataset) -> int:
    return sum(call.services.queue.cancel(db, job) for job in jobs.open_jobs(db, dataset.key))


def _drop_records(call: Call, db: Connection, dataset: Dataset) -> int:
    cancelled = _cancel_jobs(call, db, dataset)
    unfinished.clear(db, dataset.key, [text.sha256 for text in unfinished.of(db, dataset.key)])
    sources.drop_dataset(db, dataset.id)
    graph.delete_graph(db, graph.Owner("dataset", dataset.key))
    return cancelled


OPERATION = Operation(
    id="datasets_forget",
    method="POST",
    path="/v1/datasets/forget",
    summary="Delete a whole dataset",
    group="ingestion",
    effect="delete",
    input=DatasetForgetInput,
    result=DatasetForgetResult,
    run=forget_dataset,
    declare=declare,
    example={"dataset": "scratch", "reason": "The trial is over.", "dry_run": False},
)
