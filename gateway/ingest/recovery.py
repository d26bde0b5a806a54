"""Finishes what no job will: takes back failed and cancelled items, and rebuilds after a break."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection

from gateway.cognee.failures import is_rejection
from gateway.envelope import OK
from gateway.errors import ReadOnly, Refusal
from gateway.gate.action import Declaration
from gateway.gate.gate import Gate
from gateway.ingest.destination import Destination
from gateway.ingest.queue import add_actions, forget_action
from gateway.permit import Permit
from gateway.store import jobs, sources, unfinished
from gateway.store.database import Database
from gateway.store.unfinished import Unfinished


async def recover(
    database: Database, gate: Gate, destination: Destination, *, rebuild: bool
) -> None:
    """Hold the dataset's lock. Without `rebuild` it only takes items back."""
    left = unfinished.abandoned(database.connection, destination.key)
    if not left:
        return
    declared = _declaration(database.connection, left[0])
    # It completes an add that was allowed, so a rule that asks for review does not hold it again.
    verdict = await gate.renew(declared, approved=True)
    if not verdict.allows:  # adding is barred now, but deleting what was added may not be
        declared, rebuild = replace(declared, actions=(forget_action((destination.key,)),)), False
        verdict = await gate.renew(declared, approved=True)
    wanted = {text.sha256 for text in left if not text.discard}
    left = [text for text in left if rebuild or text.sha256 not in wanted]
    if not (left and verdict.allows):
        return
    before = await destination.listing()

    def record(db: Connection, kept: set[str]) -> None:
        for text in left:
            dataset, item = destination.dataset, before.named(text.sha256)
            if dataset and item and text.created and text.sha256 in kept and not text.discard:
                sources.hold(db, dataset.id, item.id, text.source, text.sha256, text.job_seq)
            unfinished.clear(db, text.dataset, [text.sha256])

    if not any(before.named(text.sha256) or not text.created for text in left):
        await database.write(lambda db: record(db, set()))
        return
    audit_id = await gate.note(declared, verdict)
    try:
        built = await _settle(destination, verdict.permit, left, wanted if rebuild else set())
    except Refusal as refusal:
        await gate.conclude(audit_id, refusal.code, "unknown")
        if isinstance(refusal, ReadOnly):  # trying again would change nothing
            await database.write(lambda db: record(db, {text.sha256 for text in left}))
        raise
    await database.write(lambda db: record(db, built))
    await gate.conclude(audit_id, OK, "yes")


def _declaration(db: Connection, text: Unfinished) -> Declaration:
    """As its job was declared, so that the same rule decides. A waiting add's job is gone."""
    job = jobs.by_seq(db, text.job_seq)
    operation, size = (job.operation, job.characters) if job else ("add", None)
    actions = tuple(add_actions((text.dataset,), (), replaces=False, size=size))
    return Declaration(operation, text.client, secrets.token_hex(8), actions, "recover")


async def _settle(
    destination: Destination, permit: Permit | None, left: Sequence[Unfinished], wanted: set[str]
) -> set[str]:
    """The hashes of the texts that are now built. The others that were ours are gone."""
    ours = {text.sha256 for text in left if text.created}
    await destination.remove(permit, ours - wanted)
    if not wanted or destination.dataset is None:
        return set()
    try:
        await destination.build(permit)
    except Refusal as refusal:
        if not is_rejection(refusal):
            raise
        await destination.remove(permit, ours & wanted)
        return set()
    return wanted
