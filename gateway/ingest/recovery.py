"""Finishes what no job will: takes back failed and cancelled items, and rebuilds after a break."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection

from gateway.clock import now_ms
from gateway.cognee.failures import is_rejection
from gateway.datasets.items import Listing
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
    left = [t for t in unfinished.abandoned(database.connection, destination.key) if not t.absent]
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
    if not any(before.named(text.sha256) or not text.created for text in left):
        await database.write(lambda db: _record(db, destination, before, left, set()))
        return
    audit_id = await gate.note(declared, verdict)
    try:
        kept = await _settle(database.connection, destination, verdict.permit, before, left)
    except Refusal as refusal:
        await gate.conclude(audit_id, refusal.code, "unknown")
        if isinstance(refusal, ReadOnly):  # trying again would change nothing
            await database.write(lambda db: _record(db, destination, before, left, wanted))
        raise
    await database.write(lambda db: _record(db, destination, before, left, kept))
    changed = kept or any(text.created for text in left)
    await gate.conclude(audit_id, OK, "yes" if changed else "no")


async def look_for_late_uploads(database: Database, destination: Destination) -> bool:
    """Whether any has landed, or is no longer expected. It needs no lock."""
    absent = [text for text in unfinished.of(database.connection, destination.key) if text.absent]
    if not absent:
        return False
    listing = await destination.listing()
    due = [t.sha256 for t in absent if listing.named(t.sha256) or t.expected_until <= now_ms()]
    if due:
        await database.write(lambda db: unfinished.mark_absent(db, destination.key, due, False))
    return bool(due)


def _record(
    db: Connection,
    destination: Destination,
    before: Listing,
    left: Sequence[Unfinished],
    kept: set[str],
) -> None:
    expected = {
        text.sha256
        for text in left
        if text.created and text.expected_until > now_ms() and not before.named(text.sha256)
    }
    unfinished.mark_absent(db, destination.key, expected, True)
    # As they are now: a forget does not wait for the lock to withdraw one.
    withdrawn = {_which(text) for text in unfinished.of(db, destination.key) if text.discard}
    again = {t.sha256 for t in left if not t.discard and _which(t) in withdrawn} & kept
    for text in left:
        dataset, item = destination.dataset, before.named(text.sha256)
        if dataset and item and text.sha256 in kept and _which(text) not in withdrawn:
            if not text.created and not sources.holders(db, dataset.id, item.id):
                sources.hold(db, dataset.id, item.id, "", text.sha256, text.job_seq)
            sources.hold(db, dataset.id, item.id, text.source, text.sha256, text.job_seq)
    unfinished.clear(db, destination.key, {text.sha256 for text in left} - expected - again)


def _which(text: Unfinished) -> tuple[str, int, str]:
    return text.sha256, text.job_seq, text.source


def _declaration(db: Connection, text: Unfinished) -> Declaration:
    """As its job was declared, so that the same rule decides. A waiting add's job is gone."""
    job = jobs.by_seq(db, text.job_seq)
    operation, size = (job.operation, job.characters) if job else ("add", None)
    actions = tuple(add_actions((text.dataset,), (), replaces=False, size=size))
    return Declaration(operation, text.client, secrets.token_hex(8), actions, "recover")


async def _settle(
    db: Connection,
    destination: Destination,
    permit: Permit | None,
    before: Listing,
    left: Sequence[Unfinished],
) -> set[str]:
    """The hashes of the texts that are now built. The others that were ours are gone."""

    def is_any_wanted() -> bool:
        return any(not (text.discard or text.absent) for text in unfinished.of(db, destination.key))

    ours = {text.sha256 for text in left if text.created}
    wanted = {text.sha256 for text in left if not text.discard}
    if destination.dataset and not is_any_wanted():
        # A build whose reply was given up on may still be running, and a delete would wait for it.
        await destination.cognee.stop_build(destination.dataset)
    await destination.remove(permit, ours - wanted)
    if not wanted or destination.dataset is None:
        return set()
    try:
        await destination.build(permit, before.size_of(wanted), is_any_wanted)
    except Refusal as refusal:
        if not is_rejection(refusal):
            raise
        await destination.remove(permit, ours & wanted)
        return set()
    return wanted
