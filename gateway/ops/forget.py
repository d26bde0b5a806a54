"""`forget`: deletes an item, or a source's items, and says what is left."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from sqlite3 import Connection

from pydantic import Field

from gateway.cognee import replies
from gateway.dataset_keys import name_in
from gateway.datasets.deletion import (
    FORGET_CHECKS,
    NOT_CHECKED,
    Removal,
    remove_items,
    split_by_holders,
)
from gateway.datasets.extracted import LEFT_REMEDY, GatewayRemnant, left_in_gateway
from gateway.datasets.items import Listing, content_hash, find_item, item_name
from gateway.datasets.remnants import GraphRemnant, OrphanedLink
from gateway.datasets.schemas import Item, ItemRef, describe
from gateway.envelope import DRY_RUN, FORGOTTEN, Answer, Origin, Shape, added_later
from gateway.errors import Conflict, Invalid, NoTarget, NotFound, Refusal
from gateway.gate.action import Action
from gateway.gate.schemas import GateWould
from gateway.ingest.queue import after_unqueuing, unqueue, withdraw
from gateway.inputs import DryRun, InDataset, Label, Reason
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import job_texts, jobs, known_datasets, sources, unfinished
from gateway.store.job_texts import Queued
from gateway.text.names import nearest

Claims = list[tuple[str, str | None]]

_LEFT = "What stays in the gateway's own part of the graph under the same source."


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
    unqueued: int = added_later(0, "The source's queued texts, which would be cancelled.")
    gateway_still_holds: list[GatewayRemnant] = added_later([], _LEFT)


class ForgetReceipt(Shape):
    """What was checked after a delete. It is no proof of erasure."""

    items: list[ItemRef] = Field(description="What was deleted.")
    kept: list[str] = Field(description="Items that stay, since another source holds them.")
    unqueued: int = Field(description="Queued texts cancelled, so that they do not bring it back.")
    checked: list[str]
    graph_still_holds: list[GraphRemnant]
    orphaned_links: list[OrphanedLink]
    not_checked: list[str]
    gateway_still_holds: list[GatewayRemnant] = added_later([], _LEFT)


class ForgetResult(Shape):
    receipt: ForgetReceipt | None = None
    would: WouldForget | None = None
    gate_would: GateWould = None


@dataclass
class _Progress:
    """What a forget has done so far."""

    left: list[GatewayRemnant]
    unqueued: int = 0
    removal: Removal = field(default_factory=Removal)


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
    db, source = call.services.database.connection, request.source
    later = jobs.next_seq(db)  # the texts of this job and later ones were sent after this request
    key = await call.datasets.key_to_delete(request)
    if request.dry_run:
        return await _preview(call, request, key, later)

    progress = _Progress(left=_left(call, key, [source or ""]))
    if source:  # at once, so that they are not stored while this waits, or if Cognee is down
        progress.unqueued = await _unqueue(call, key, lambda db: withdraw(db, key, {source}, later))
        if progress.unqueued and _is_only_queued(db, key, source):
            return _answer(call, progress)
    # The upload of a text that was just cancelled may still be making the dataset.
    found = None if progress.unqueued else await call.datasets.with_key(key)
    try:
        async with call.services.locks.hold(key):
            if dataset := found or await call.services.directory.named(call.cognee, key):
                await _delete(call, request, dataset, later, progress)
    except Refusal as refusal:
        raise after_unqueuing(refusal, progress.unqueued) from None
    return _answer(call, progress)


async def _delete(
    call: Call, request: ForgetInput, dataset: replies.Dataset, later: int, progress: _Progress
) -> None:
    database = call.services.database
    listed = await call.cognee.items(dataset)
    claims = _claims(call, request, dataset, listed, later, was_queued=progress.unqueued > 0)
    if request.source is None:
        item = listed[claims[0][0]]
        held_by = sources.holders(database.connection, dataset.id, item.id)
        progress.left = _left(call, dataset.key, held_by)
        progress.unqueued = await _unqueue(
            call, dataset.key, lambda db: _unqueue_copies(db, dataset, item, later)
        )
    progress.removal = await remove_items(
        database, call.cognee, call.permit, dataset, listed, claims, call.report
    )


def _answer(call: Call, progress: _Progress) -> Answer[ForgetResult]:
    removal = progress.removal
    receipt = ForgetReceipt(
        items=[ItemRef(id=item.id, name=item.name) for item in removal.deleted],
        kept=sorted(removal.kept),
        unqueued=progress.unqueued,
        checked=list(FORGET_CHECKS) if removal.deleted else [],
        graph_still_holds=removal.remains.nodes,
        orphaned_links=removal.remains.links,
        not_checked=list(NOT_CHECKED),
        gateway_still_holds=progress.left,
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


def _is_only_queued(db: Connection, key: str, source: str) -> bool:
    """Whether nothing of the source can be in Cognee, so that it need not be asked."""
    if any(text.source == source for text in unfinished.of(db, key)):
        return False
    known = [one for one in known_datasets.named(db, name_in(key)) if one.key == key]
    if known:
        return not sources.items_of(db, known[0].id, source)
    return not sources.is_held_in_an_unknown_dataset(db, source)


def _claims(
    call: Call,
    request: ForgetInput,
    dataset: replies.Dataset,
    listed: Mapping[str, replies.Item],
    later: int,
    *,
    was_queued: bool,
) -> Claims:
    db, source = call.services.database.connection, request.source
    if source is None:
        item = find_item(listed, request.item_id or "")
        if sources.last_jobs(db, dataset.id).get(item.id, 0) >= later:
            raise Conflict("The item was added again while this waited, so it was not deleted.")
        return [(item.id, None)]
    added = sources.items_of(db, dataset.id, source)
    held = [item_id for item_id, seq in added.items() if seq < later]
    sent = unfinished.of(db, dataset.key)
    if not (held or was_queued or any(text.source == source for text in sent)):
        if added:
            raise Conflict("The source was added again while this waited, so it was not deleted.")
        known = sources.all_sources(db, dataset.id)
        raise NotFound("No item has that source.", nearest=nearest(source, known))
    # Those whose send was cut short have no source on record.
    ours = {text.sha256 for text in sent if text.source == source and text.created}
    unwanted = ours - {text.sha256 for text in sent if not text.discard}
    held += (item.id for item in map(Listing(listed).named, unwanted) if item)
    return [(item_id, source) for item_id in dict.fromkeys(held)]


def _left(call: Call, key: str, held_by: list[str]) -> list[GatewayRemnant]:
    left = left_in_gateway(call.services.database.connection, key, filter(None, held_by))
    if left:
        call.report.warn(LEFT_REMEDY)
    return left


async def _preview(call: Call, request: ForgetInput, key: str, later: int) -> Answer[ForgetResult]:
    db, source = call.services.database.connection, request.source
    queued = job_texts.count_of_source(db, key, source) if source else 0
    left = _left(call, key, [source or ""])
    items: list[Item] = []
    kept: set[str] = set()
    dataset = None if queued else await call.datasets.with_key(key)
    if source and queued and not _is_only_queued(db, key, source):
        dataset = await call.services.directory.named(call.cognee, key)
    if dataset:
        listed = await call.cognee.items(dataset)
        claims = _claims(call, request, dataset, listed, later, was_queued=queued > 0)
        unwanted, kept = split_by_holders(db, dataset, claims)
        items = describe(db, dataset, [listed[one] for one in unwanted if one in listed])
    would = WouldForget(
        where=call.cognee.url,
        dataset=name_in(key),
        item=items[0] if request.item_id else None,
        items=items,
        kept=sorted(kept),
        unqueued=queued,
        gateway_still_holds=left if source else _left(call, key, items[0].sources),
    )
    result = ForgetResult(would=would, gate_would=call.gate_would)
    return Answer(
        result, "Nothing was deleted; set `dry_run` to false to delete.", ["retrieved"], DRY_RUN
    )


def _unqueue_copies(
    db: Connection, dataset: replies.Dataset, item: replies.Item, later: int
) -> int:
    known = sources.text_hashes(db, dataset.id, [item.id])

    def brings_back(text: Queued) -> bool:
        return text.job_seq < later and (
            item.name == item_name(text.sha256)
            or text.sha256 in known.values()
            or item.content_hash == content_hash(text.text)
        )

    return unqueue(db, dataset.key, brings_back)


async def _unqueue(call: Call, key: str, cancel: Callable[[Connection], int]) -> int:
    if count := await call.services.database.write(cancel):
        await call.services.database.scrub()
        call.services.worker.wake(key)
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
