"""Finishes what no job will: takes back failed and cancelled items, and rebuilds after a break."""

from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection

from gateway.envelope import OK
from gateway.errors import Refusal
from gateway.gate.action import Declaration
from gateway.ops.call import Call
from gateway.ops.ingest.batch import Batch, is_rejection
from gateway.ops.ingest.submit import add_actions, forget_action
from gateway.store import jobs, sources, unfinished
from gateway.store.unfinished import Unfinished


async def mend(call: Call, dataset: str, *, rebuild: bool) -> None:
    """Use it inside the dataset's turn. Without `rebuild` it only takes items back."""
    services = call.services
    left = unfinished.abandoned(services.database.connection, dataset)
    if not left:
        return
    declared = _declaration(call, left[0])
    # It completes an add that was allowed, so a rule that asks for review does not hold it again.
    verdict = await services.gate.renew(declared, approved=True)
    if not verdict.allows:  # adding is barred now, but deleting what was added may not be
        declared, rebuild = replace(declared, actions=(forget_action((dataset,)),)), False
        verdict = await services.gate.renew(declared, approved=True)
    wanted = {text.sha256 for text in left if not text.discard}
    left = [text for text in left if rebuild or text.sha256 not in wanted]
    if not (left and verdict.allows):
        return
    batch = Batch(call, dataset)
    await batch.look()
    if not any(batch.before.named(text.sha256) or not text.created for text in left):
        await services.database.write(lambda db: _record(db, batch, left, set()))
        return
    audit_id = await services.gate.note(declared, verdict)
    call.permit = verdict.permit
    try:
        built = await _settle_with_cognee(batch, left, wanted if rebuild else set())
    except Refusal as refusal:
        await services.gate.conclude(audit_id, refusal.code, "unknown")
        raise
    await services.database.write(lambda db: _record(db, batch, left, built))
    await services.gate.conclude(audit_id, OK, "yes")


def _declaration(call: Call, text: Unfinished) -> Declaration:
    """As its job was declared, so that the same rule decides. A waiting add's job is gone."""
    job = jobs.by_seq(call.services.database.connection, text.job_seq)
    operation, size = (job.operation, job.characters) if job else ("add", None)
    actions = tuple(add_actions((text.dataset,), (), replaces=False, size=size))
    return Declaration(operation, text.client, call.request_id, actions, "mend")


async def _settle_with_cognee(
    batch: Batch, left: Sequence[Unfinished], wanted: set[str]
) -> set[str]:
    """The hashes of the texts that are now built. The others that were ours are gone."""
    ours = {text.sha256 for text in left if text.created}
    await batch.remove(ours - wanted)
    if not wanted or batch.dataset is None:
        return set()
    try:
        await batch.build()
    except Refusal as refusal:
        if not is_rejection(refusal):
            raise
        await batch.remove(ours & wanted)
        return set()
    return wanted


def _record(db: Connection, batch: Batch, left: Sequence[Unfinished], built: set[str]) -> None:
    for text in left:
        item = batch.before.named(text.sha256)
        if batch.dataset and item and text.created and text.sha256 in built and not text.discard:
            sources.hold(db, batch.dataset.id, item.id, text.source, text.sha256, text.job_seq)
        unfinished.clear(db, text.dataset, [text.sha256])
