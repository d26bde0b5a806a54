"""Asks the gate again before each of a job's sends: the rules may have changed, or the process."""

from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection

from gateway.gate.action import Declaration, Verdict
from gateway.gate.gate import held
from gateway.gate.judge import PERSON_APPROVED
from gateway.ops.call import Call
from gateway.ops.ingest.outcome import Outcome, Replaced, dump_replaced
from gateway.ops.ingest.submit import add_actions
from gateway.permit import Permit
from gateway.store import approvals, job_texts, jobs
from gateway.store.jobs import Job

_HELD = "The gate holds this job. "


async def clear(
    call: Call, job: Job, texts: Sequence[str], stale: Sequence[tuple[str, str]] = ()
) -> Permit | None:
    """The permit to send these texts, or to forget these stale (item, source) pairs.

    Without one, a held job stays queued and a blocked one has failed.
    """
    services, gate = call.services, call.services.gate
    actions = add_actions((job.dataset,), texts, replaces=job.replaces, size=job.characters)
    declared = Declaration(job.operation, job.client, job.id, tuple(actions), job.id)
    verdict = await gate.renew(declared, approved=job.approved)
    if verdict.allows:
        if job.runner == services.runner.id and not (job.waiting or "").startswith(_HELD):
            return verdict.permit
        verdict = replace(verdict, audit_id=await gate.note(declared, verdict))
    elif _has_news(call, job, declared, verdict):
        verdict = await gate.ask(declared)
    else:
        return None

    def record(db: Connection) -> None:
        approved = job.approved or verdict.code == PERSON_APPROVED
        jobs.readmit(db, job.seq, services.runner.id, verdict.audit_id, approved)
        if verdict.allows:
            jobs.start(db, job.seq)
        elif verdict.decision == "block" or job.kind == "wait":
            _fail(db, job, declared, verdict, stale)
        else:
            record_hold(db, job, verdict)

    await services.database.write(record)
    return verdict.permit


def record_hold(db: Connection, job: Job, verdict: Verdict) -> None:
    jobs.wait(db, job.seq, f"{_HELD}{verdict.explained}")


def hold_on(job: Job) -> str | None:
    """Why the gate holds the job, if it does."""
    return (
        job.waiting.removeprefix(_HELD) if job.waiting and job.waiting.startswith(_HELD) else None
    )


def why_waiting(db: Connection, job: Job) -> str | None:
    """Its own reason, or that of a job ahead. One that the gate holds keeps no other back."""
    if job.waiting or job.closed_at is not None:
        return job.waiting
    return next((why for why in jobs.waits_ahead(db, job) if not why.startswith(_HELD)), None)


def _fail(
    db: Connection,
    job: Job,
    declared: Declaration,
    verdict: Verdict,
    stale: Sequence[tuple[str, str]],
) -> None:
    unsent = Outcome.refused(held(declared, verdict)).dump()
    sent = Outcome.refused(
        held(declared, verdict, "An earlier send of this text was not confirmed.")
    )
    sent.applied = "unknown"
    for text in list(job_texts.queued(db, job.seq)):
        job_texts.give_up(db, text, sent.dump() if text.attempts else unsent)
    kept = Outcome.refused(held(declared, verdict, "No older item was forgotten."))
    jobs.close(db, job.seq, "failed", dump_replaced([Replaced(*s, "failed", kept) for s in stale]))


def _has_news(call: Call, job: Job, declared: Declaration, verdict: Verdict) -> bool:
    """Whether a hold differs from the one on record. Else each poll would add an audit entry."""
    if not (job.waiting or "").startswith(_HELD + verdict.why) or verdict.decision == "block":
        return True
    if not verdict.approvable:
        return False
    approval = approvals.find(
        call.services.database.connection, call.services.gate.digest(declared)
    )
    return approval is None or approval.approved
