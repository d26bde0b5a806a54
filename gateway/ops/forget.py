"""`forget`: deletes an item, or a source's items, and says what is left."""

from collections.abc import Mapping
from sqlite3 import Connection

from pydantic import Field

from gateway.cognee import replies
from gateway.datasets.deletion import FORGET_CHECKS, NOT_CHECKED, remove_items, split_by_holders
from gateway.datasets.items import content_hash, find_item, item_name
from gateway.datasets.remnants import GraphRemnant, OrphanedLink
from gateway.datasets.schemas import Item, ItemRef, describe
from gateway.envelope import DRY_RUN, FORGOTTEN, Answer, Origin, Shape
from gateway.errors import Invalid, NoTarget, NotFound
from gateway.gate.action import Action
from gateway.gate.schemas import GateWould
from gateway.ingest.queue import unqueue, withdraw
from gateway.inputs import DryRun, InDataset, Label, Reason
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import job_texts, jobs, sources, unfinished
from gateway.store.job_texts import Queued
from gateway.text.names import nearest

Claims = list[tuple[str, str | None]]


class ForgetInput(InDataset):
    item_id: Label | None = Field(default=None, description="The item to delete.")
    source: Label | None = Field(default=None, description="Or every item of this source.")
    reason: Reason
    dry_run: DryRun = True


class WouldForget(Shape):
    where: str = Field(description="Cognee's address.")
    dataset: str
    item: Item | None = Field(description="The item, when `item_id` names it.")
    items: list[Item] = Field(description="Every item that would be deleted.")
    kept: list[str] = Field(description="Items that would stay, since another source holds them.")


class ForgetReceipt(Shape):
    """What was checked after a delete. It is no proof of erasure."""

    items: list[ItemRef] = Field(description="What was deleted.")
    kept: list[str] = Field(description="Items that stay, since another source holds them.")
    unqueued: int = Field(description="Queued texts cancelled, so that they do not bring it back.")
    checked: list[str]
    graph_still_holds: list[GraphRemnant]
    orphaned_links: list[OrphanedLink]
    not_checked: list[str]


class ForgetResult(Shape):
    receipt: ForgetReceipt | None = None
    would: WouldForget | None = None
    gate_would: GateWould = None


async def declare(call: Call, request: ForgetInput) -> list[Action]:
    if request.item_id is None and request.source is None:
        raise NoTarget("Name what to forget, as `item_id` or `source`.")
    if request.item_id and request.source:
        raise Invalid("Give `item_id` or `source`, not both.")
    target = f"item {request.item_id}" if request.item_id else f"source {request.source}"
    names = await call.datasets.names_for_gate(request)
    return [Action("forget", names, checks=FORGET_CHECKS, target=target, reason=request.reason)]


async def forget(call: Call, request: ForgetInput) -> Answer[ForgetResult]:
    """Deletes an item, or the items of a source, then checks the listing and the graph.

    It is a dry run unless `dry_run` is false. An item that another source also holds stays when
    a source is forgotten. A delete is not erasure: the receipt says what was not checked.
    """
    dataset = await call.datasets.resolve(request)
    if request.dry_run:
        return _preview(call, request, dataset, await call.cognee.items(dataset))

    async with call.services.locks.hold(dataset.key):
        listed = await call.cognee.items(dataset)
        claims = _claims(call, request, dataset, listed)
        unqueued = await _unqueue(call, request, dataset, listed, claims)
        removal = await remove_items(
            call.services.database, call.cognee, call.permit, dataset, listed, claims, call.report
        )
    receipt = ForgetReceipt(
        items=[ItemRef(id=item.id, name=item.name) for item in removal.deleted],
        kept=sorted(removal.kept),
        unqueued=unqueued,
        checked=list(FORGET_CHECKS) if removal.deleted else [],
        graph_still_holds=removal.remains.nodes,
        orphaned_links=removal.remains.links,
        not_checked=list(NOT_CHECKED),
    )
    if any(remnant.why != "entity_survives" for remnant in removal.remains.nodes):
        call.report.warn(
            "The graph still holds nodes of what was deleted; see `graph_still_holds`."
        )
    if removal.remains.links:
        call.report.warn(
            "Cognee kept a link that no remaining text is behind; see `orphaned_links`."
        )
    if any(
        left.why == "entity_survives" and not left.mentioned_by for left in removal.remains.nodes
    ):
        call.report.warn(
            "An entity survives that no item of this dataset mentions. If Cognee's dataset "
            "isolation is off, another dataset's item may."
        )
    reason = "Deleted, and no longer listed. That is not erasure; see the receipt."
    if not removal.deleted:
        reason = "The source was forgotten; no item of its own was there to delete."
    provenance: list[Origin] = ["retrieved"]
    if removal.remains.nodes:
        provenance.append(call.services.drawn_by())
    return Answer(ForgetResult(receipt=receipt), reason, provenance, FORGOTTEN, "yes")


def _claims(
    call: Call, request: ForgetInput, dataset: replies.Dataset, listed: Mapping[str, replies.Item]
) -> Claims:
    if request.source is None:
        return [(find_item(listed, request.item_id or "").id, None)]
    db = call.services.database.connection
    held = sources.items_of(db, dataset.id, request.source)
    if not held and request.source not in _sources_on_their_way(db, dataset.key):
        known = sources.all_sources(db, dataset.id)
        raise NotFound("No item has that source.", nearest=nearest(request.source, known))
    return [(item_id, request.source) for item_id in held]


def _sources_on_their_way(db: Connection, dataset: str) -> set[str]:
    queued = (t for job in jobs.open_jobs(db, dataset) for t in job_texts.queued(db, job.seq))
    return {text.source for text in queued} | {text.source for text in unfinished.of(db, dataset)}


def _preview(
    call: Call, request: ForgetInput, dataset: replies.Dataset, listed: Mapping[str, replies.Item]
) -> Answer[ForgetResult]:
    claims = _claims(call, request, dataset, listed)
    unwanted, kept = split_by_holders(call.services.database.connection, dataset, claims)
    items = describe(
        call.services.database.connection,
        dataset,
        [listed[item_id] for item_id in unwanted if item_id in listed],
    )
    would = WouldForget(
        where=call.cognee.url,
        dataset=dataset.name,
        item=items[0] if request.item_id else None,
        items=items,
        kept=sorted(kept),
    )
    result = ForgetResult(would=would, gate_would=call.gate_would)
    return Answer(
        result, "Nothing was deleted; set `dry_run` to false to delete.", ["retrieved"], DRY_RUN
    )


async def _unqueue(
    call: Call,
    request: ForgetInput,
    dataset: replies.Dataset,
    listed: Mapping[str, replies.Item],
    claims: Claims,
) -> int:
    database = call.services.database

    def cancel(db: Connection) -> int:
        if request.source:
            return withdraw(db, dataset.key, {request.source})
        item = listed[claims[0][0]]
        known = sources.text_hashes(db, dataset.id, [item.id])

        def brings_back(text: Queued) -> bool:
            return (
                item.name == item_name(text.sha256)
                or text.sha256 in known.values()
                or item.content_hash == content_hash(text.text)
            )

        return unqueue(db, dataset.key, brings_back)

    if count := await database.write(cancel):
        await call.services.database.scrub()
        call.services.worker.wake(dataset.key)
    return count


OPERATION = Operation(
    id="forget",
    method="POST",
    path="/v1/forget",
    summary="Delete an item, and check",
    group="ctx_cognee",
    effect="delete",
    input=ForgetInput,
    result=ForgetResult,
    run=forget,
    declare=declare,
    example={
        "dataset": "notes",
        "item_id": "1daa5f0e-6c1b-4a52-9d3e-0b8f2a7c4e19",
        "reason": "Ada has left the team.",
        "dry_run": False,
    },
)
