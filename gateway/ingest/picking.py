"""Chooses the texts of a dataset's next batch."""

from collections.abc import Sequence
from sqlite3 import Connection

from gateway.ingest.limits import BATCH_CHARACTERS, BATCH_TEXTS
from gateway.ingest.permits import JobPermits
from gateway.permit import Permit
from gateway.store import job_texts
from gateway.store.job_texts import Queued
from gateway.store.jobs import Job

# A text that has been through this many broken builds goes alone, in case it breaks them.
_ATTEMPTS_TOGETHER = 2

Picked = Sequence[tuple[Job, Queued]]


async def pick(
    db: Connection, permits: JobPermits, candidates: Sequence[Job], *, long: bool
) -> tuple[Picked, Permit | None]:
    """The oldest texts that fit in a batch and that the gate permits, and the permit for them.

    A text that is longer than a batch goes alone, and only if `long` allows it.
    """
    picked: list[tuple[Job, Queued]] = []
    room, permit = BATCH_CHARACTERS, None
    for job in candidates:
        texts: list[Queued] = []
        full = False
        for text in list(job_texts.queued(db, job.seq, BATCH_TEXTS)):
            if len(text.text) > BATCH_CHARACTERS and not long:
                break
            size = BATCH_CHARACTERS if text.attempts >= _ATTEMPTS_TOGETHER else len(text.text)
            count = len(picked) + len(texts)
            if full := count > 0 and (count == BATCH_TEXTS or size > room):
                break
            texts.append(text)
            room -= size
        if texts and (granted := await permits.ask(job, [text.text for text in texts])):
            permit = granted | permit if permit else granted
            picked += ((job, text) for text in texts)
        elif texts:
            room, full = BATCH_CHARACTERS - sum(len(text.text) for _, text in picked), False
        if full:
            break
    return picked, permit
