"""`datasets_forget`: deletes a whole dataset."""

from sqlite3 import Connection

from pydantic import Field

from gateway.cognee.replies import Dataset
from gateway.dataset_keys import name_in
from gateway.datasets.deletion import NOT_CHECKED, failed_delete, unchecked
from gateway.envelope import DRY_RUN, FORGOTTEN, Answer, Shape
from gateway.errors import ForgetNotDone, Refusal, UpstreamError
from gateway.gate.action import Action
from gateway.gate.schemas import GateWould
from gateway.ingest.queue import after_unqueuing
from gateway.inputs import DryRun, InDataset, Reason
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import graph, job_texts, jobs, known_datasets, sources, unfinished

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
    services, db = call.services, call.services.database.connection
    # What is sent from now on is not this request's to delete.
    later, newest_fact = jobs.next_seq(db), graph.newest_fact(db)
    key = await call.datasets.key_to_delete(request)
    if request.dry_run:
        dataset = await _in_cognee(call, key)
        count = len(await call.cognee.items(dataset)) if dataset else 0
        would = WouldForgetDataset(where=call.cognee.url, dataset=name_in(key), items=count)
        result = DatasetForgetResult(would=would, gate_would=call.gate_would)
        reason = "Nothing was deleted; set `dry_run` to false to delete."
        return Answer(result, reason, ["retrieved"], DRY_RUN)

    if not known_datasets.is_in_use(db, key):
        await call.datasets.with_key(key, fresh=True)
    # At once, so that a long build stops, and nothing is stored if Cognee is down.
    cancelled, texts = await services.database.write(lambda db: _cancel_jobs(call, db, key, later))
    services.worker.wake(key)
    try:
        async with services.locks.hold(key):
            dataset = await services.directory.named(call.cognee, key, fresh=True)
            items = await call.cognee.items(dataset) if dataset else {}
            if dataset:
                await _delete(call, dataset, sum(item.data_size or 0 for item in items.values()))
            try:
                await services.database.write(lambda db: _drop(db, key, dataset, newest_fact))
            except Refusal as refusal:
                if dataset is None:
                    raise
                raise refusal.after("Cognee's dataset was deleted before that.", "yes") from None
    except Refusal as refusal:
        raise after_unqueuing(refusal, texts) from None
    finally:
        await services.database.scrub()
    receipt = DatasetReceipt(
        dataset=name_in(key),
        items=len(items),
        jobs_cancelled=cancelled,
        checked=list(_CHECKS),
        not_checked=list(NOT_CHECKED),
    )
    reason = "The dataset was deleted, and is no longer listed. That is not erasure."
    if dataset is None:
        reason = "Cognee does not list the dataset. Its jobs and declared links were deleted."
    return Answer(DatasetForgetResult(receipt=receipt), reason, ["retrieved"], FORGOTTEN, "yes")


async def _in_cognee(call: Call, key: str) -> Dataset | None:
    """None if only the gateway has it, as queued texts or declared links."""
    if known_datasets.is_in_use(call.services.database.connection, key):
        return await call.services.directory.named(call.cognee, key, fresh=True)
    return await call.datasets.with_key(key, fresh=True)


async def _delete(call: Call, dataset: Dataset, size: int) -> None:
    directory = call.services.directory
    try:
        await call.cognee.delete_dataset(call.permit, dataset, size)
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


def _cancel_jobs(call: Call, db: Connection, key: str, later: int) -> tuple[int, int]:
    """How many jobs that is, and how many queued texts."""
    earlier = [job for job in jobs.open_jobs(db, key) if job.seq < later]
    texts = sum(job_texts.counts(db, job.seq).get("queued", 0) for job in earlier)
    return sum(call.services.queue.cancel(db, job) for job in earlier), texts


def _drop(db: Connection, key: str, dataset: Dataset | None, newest_fact: int) -> None:
    if dataset:
        unfinished.clear(db, key, [text.sha256 for text in unfinished.of(db, key)])
        sources.drop_dataset(db, dataset.id)
    for text in unfinished.abandoned(db, key):  # an upload that makes the dataset may yet land
        unfinished.discard(db, text.job_seq, text.sha256)
    owner = graph.Owner("dataset", key)
    if graph.after(db, owner, newest_fact, 1):
        graph.delete(db, owner, [fact for fact in graph.after(db, owner) if fact.id <= newest_fact])
    else:
        graph.delete_graph(db, owner)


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
