"""Sends the next batch of a dataset's queued texts, and records what became of each."""

import asyncio
from collections.abc import Sequence
from sqlite3 import Connection
from time import monotonic

import msgspec

from gateway.errors import Refusal
from gateway.ops.call import Call
from gateway.ops.directory import MEMORY_DATASET
from gateway.ops.ingest.batch import Batch
from gateway.ops.ingest.clearance import clear
from gateway.ops.ingest.listing import Part
from gateway.ops.ingest.outcome import Outcome
from gateway.ops.ingest.reading import Bodies, read_texts, save_readings
from gateway.ops.pruning import prune_items
from gateway.store import job_texts, jobs, sources, unfinished
from gateway.store.job_texts import Queued
from gateway.store.jobs import Job
from gateway.store.unfinished import Unfinished

# Sized so that a build, at about a second a text, stays well inside G6_BUILD_TIMEOUT.
BATCH_TEXTS = 32
BATCH_CHARACTERS = 200_000
# A text that has been through this many broken builds goes alone, in case it breaks them.
_ATTEMPTS_TOGETHER = 2
_MAX_ATTEMPTS = 5

Picked = Sequence[tuple[Job, Queued]]


async def pick(call: Call, candidates: Sequence[Job]) -> Picked:
    """The oldest texts that fit in a batch and that the gate permits. The call gets the permit."""
    picked: list[tuple[Job, Queued]] = []
    room = BATCH_CHARACTERS
    for job in candidates:
        texts: list[Queued] = []
        full = False
        queued = job_texts.queued(call.services.database.connection, job.seq, BATCH_TEXTS)
        for text in list(queued):
            size = BATCH_CHARACTERS if text.attempts >= _ATTEMPTS_TOGETHER else len(text.text)
            count = len(picked) + len(texts)
            if full := count > 0 and (count == BATCH_TEXTS or size > room):
                break
            texts.append(text)
            room -= size
        if texts and (permit := await clear(call, job, [text.text for text in texts])):
            call.permit = permit | call.permit if call.permit else permit
            picked += ((job, text) for text in texts)
        elif texts:
            room, full = BATCH_CHARACTERS - sum(len(text.text) for _, text in picked), False
        if full:
            break
    return picked


async def deliver(call: Call, dataset: str, picked: Picked) -> bool:
    """False if Cognee was out of reach, so that the rest should wait a little."""
    database = call.services.database

    def wanted(part: Part) -> bool:
        copies = (text for _, text in picked if text.sha256 == part.sha256)
        queued = any(job_texts.is_queued(database.connection, text) for text in copies)
        return queued and monotonic() < deadline

    batch = Batch(call, dataset, wanted)
    bodies: Bodies = {}
    try:
        await batch.look()
    except Refusal as refusal:
        outcome = Outcome.refused(refusal.after("The text was not sent.", "no"))
        outcomes = {text.sha256: outcome for _, text in picked}
        attempted = False
    else:
        picked = await database.write(lambda db: _begin(db, batch, picked))
        parts = {text.sha256: _part(job, text) for job, text in picked}
        # Halving can take many builds. What is left by then stays queued, so others get a turn.
        deadline = monotonic() + call.services.settings.build_timeout
        # Memories are in no graph, and a text that was there before has been read or will be.
        new = (t for _, t in picked if t.sha256 in batch.ours and dataset != MEMORY_DATASET)
        reading = asyncio.create_task(read_texts(new))
        try:
            outcomes = await batch.send(list(parts.values()))
            if any(outcome.added for outcome in outcomes.values()):
                bodies = await reading
        finally:
            reading.cancel()
        attempted = True

    def settle(db: Connection) -> None:
        for job, text in picked:
            if text.sha256 not in outcomes:
                continue
            outcome = msgspec.structs.replace(
                outcomes[text.sha256],
                sign_in=call.trace.sign_in,
                upstream_seconds=call.trace.seconds,
            )
            if outcome.added:
                _keep(db, batch, job, text, outcome)
            else:
                _fail(db, job, text, outcome, attempted)
        unfinished.clear(db, dataset, batch.absent)

    await database.write(settle)
    await save_readings(database, bodies, outcomes)
    if batch.dataset and attempted:
        added = (outcome.item_id or "" for outcome in outcomes.values())
        await prune_items(call, batch.dataset, {*batch.before.items, *added})
    return all(outcome.added or sha256 in batch.absent for sha256, outcome in outcomes.items())


def _part(job: Job, text: Queued) -> Part:
    return Part(text.sha256, job.node_set, text.text)


def _begin(db: Connection, batch: Batch, picked: Picked) -> Picked:
    """Puts the send on disk before it happens, so that a crash leaves a trail to follow."""
    live = [(job, text) for job, text in picked if job_texts.count_attempt(db, text)]
    batch.ours = {u.sha256 for u in unfinished.of(db, picked[0][0].dataset) if u.created}
    batch.ours |= {t.sha256 for job, t in live if batch.before.holding(_part(job, t)) is None}
    for job, text in live:
        created = text.sha256 in batch.ours
        jobs.start(db, job.seq)
        unfinished.record(
            db, [Unfinished(job.dataset, text.sha256, text.source, created, job.seq, job.client)]
        )
    return live


def _keep(db: Connection, batch: Batch, job: Job, text: Queued, outcome: Outcome) -> None:
    assert outcome.dataset_id and outcome.item_id
    item = dataset_id, item_id = outcome.dataset_id, outcome.item_id
    first = text.sha256 not in batch.kept
    if not first:  # the same text twice in one batch is one new item
        reason = "The dataset already held this text; it is built and listed."
        outcome = msgspec.structs.replace(outcome, new=False, applied="no", reason=reason)
    if text.source and text.source not in sources.holders(db, *item):
        outcome = msgspec.structs.replace(outcome, applied="yes")  # the item gains a source
    if not job_texts.settle(db, text, "added", outcome.dump()):
        return  # cancelled meanwhile; its row in `unfinished` has it taken back
    batch.kept.add(text.sha256)
    if first and outcome.item_id not in batch.before.items:
        # Older servers give a deleted text its old id again; its old sources are not its own.
        sources.drop_items(db, dataset_id, [item_id])
    elif first and not outcome.new and not sources.holders(db, *item):
        # Someone added it without the gateway, so no source's replacement may take it away.
        sources.hold(db, *item, "", text.sha256, job.seq)
    sources.hold(db, *item, text.source, text.sha256, job.seq)
    unfinished.clear(db, job.dataset, [text.sha256])


def _fail(db: Connection, job: Job, text: Queued, outcome: Outcome, attempted: bool) -> None:
    passing = outcome.retryable or outcome.details.get("upstream_status") in (401, 403)
    if job.kind == "wait":
        # Its caller is told now. If the text did reach Cognee, the mender sees it built.
        job_texts.settle(db, text, "failed", outcome.dump())
    elif not attempted or (passing and text.attempts + 1 < _MAX_ATTEMPTS):
        jobs.wait(db, job.seq, outcome.reason)
    else:
        job_texts.give_up(db, text, outcome.dump())
