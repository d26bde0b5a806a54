"""The time that a job still needs, at the speed of the latest batches."""

from math import ceil
from sqlite3 import Connection

from gateway.clock import now_ms
from gateway.ingest.limits import BATCH_TEXTS
from gateway.store import build_times, job_texts
from gateway.store.jobs import Job

# Work is counted in characters. A text and a batch each cost something however short they are.
_TEXT_WORK = 1500
_BATCH_WORK = 4000


def seconds_left(db: Connection, job: Job) -> int | None:
    """None before any batch has been timed, and once the estimate has been overrun."""
    timed, left = build_times.latest(db), job_texts.backlog(db, job.dataset, job.seq)
    if not (timed and left.texts):
        return None
    done = sum(_work(batch.texts, batch.characters) for batch in timed)
    ms = _work(left.texts, left.characters) * sum(batch.ms for batch in timed) / done
    if left.sent_at is not None:
        ms -= now_ms() - left.sent_at
    return ceil(ms / 1000) if ms > 0 else None


def _work(texts: int, characters: int) -> int:
    return characters + texts * _TEXT_WORK + ceil(texts / BATCH_TEXTS) * _BATCH_WORK
