"""`sync_get`: a sync's progress, and its receipt."""

from gateway.datasets.extracted import LEFT_REMEDY, left_in_gateway
from gateway.envelope import Answer, Origin, Shape
from gateway.ingest.requests import EXAMPLE_JOB_ID, JobRef, explain_stall
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.sync.intake import find_sync
from gateway.sync.schemas import Sync, show_sync


class SyncStateResult(Shape):
    sync: Sync


async def get_sync(call: Call, request: JobRef) -> Answer[SyncStateResult]:
    """A sync's job, the texts that it waits for and, once it has ended, its receipt."""
    key = find_sync(call.services.database.connection, call.client, request.id).dataset
    sync = await call.services.database.read(
        lambda db: show_sync(db, find_sync(db, call.client, request.id))
    )
    job, receipt = sync.job, sync.receipt
    explain_stall(call.report, call.services.worker, key, job)
    reason = f"The sync is {job.state}."
    provenance: list[Origin] = ["declared", "retrieved"]
    if receipt:
        made = sum(change.problem is None for change in receipt.changes)
        reason = f"The sync is {job.state}: {made} of {len(receipt.changes)} changes were made."
        if any(remnant.why != "entity_survives" for remnant in receipt.graph_still_holds):
            call.report.warn("The graph keeps nodes of a deleted item; see `graph_still_holds`.")
        if receipt.orphaned_links:
            call.report.warn("Cognee kept links that no text is behind; see `orphaned_links`.")
        gone = (change.source for change in receipt.changes if change.change == "gone")
        if left := left_in_gateway(call.services.database.connection, key, gone):
            call.report.checked("gateway_still_holds", sources=[one.source for one in left])
            call.report.warn(LEFT_REMEDY)
        if receipt.graph_still_holds:
            provenance.append(call.services.drawn_by())
    return Answer(SyncStateResult(sync=sync), reason, provenance)


OPERATION = Operation(
    id="sync_get",
    method="GET",
    path="/v1/sync/{id}",
    summary="Follow a sync, and get its receipt",
    group="ingestion",
    effect="read",
    input=JobRef,
    result=SyncStateResult,
    run=get_sync,
    example={"id": EXAMPLE_JOB_ID},
)
