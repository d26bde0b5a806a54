"""Asks the gate again before each of a job's sends: the rules may have changed, or the process."""

from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection

from gateway.gate.action import Declaration, Verdict
from gateway.gate.gate import Gate, held
from gateway.gate.judge import PERSON_APPROVED
from gateway.ingest.outcome import Outcome, Replaced, dump_replaced
from gateway.ingest.queue import add_actions
from gateway.permit import Permit
from gateway.store import approvals, job_texts, jobs
from gateway.store.database import Database
from gateway.store.jobs import Job


class JobPermits:
    def __init__(self, gate: Gate, database: Database, process_id: str) -> None:
        self._gate = gate
        self._database = database
        self._process_id = process_id

    async def ask(
        self, job: Job, texts: Sequence[str], stale: Sequence[tuple[str, str]] = ()
    ) -> Permit | None:
        """The permit to send these texts, or to forget these stale (item, source) pairs.

        Without one, a held job stays queued and a blocked one has failed.
        """
        actions = add_actions((job.dataset,), texts, replaces=job.replaces, size=job.characters)
        declared = Declaration(job.operation, job.client, job.id, tuple(actions), job.id)
        verdict = await self._gate.renew(declared, approved=job.approved)
        if verdict.allows:
            if job.runner == self._process_id and not job.hold:
                return verdict.permit
            verdict = replace(verdict, audit_id=await self._gate.note(declared, verdict))
        elif self._is_new_hold(job, declared, verdict):
            verdict = await self._gate.ask(declared)
        else:
            if not verdict.approvable and job.waiting != verdict.why:  # it may name another line
                hold = verdict.why, verdict.code, verdict.rule
                await self._database.write(lambda db: jobs.wait(db, job.seq, *hold))
            return None

        def record(db: Connection) -> None:
            approved = job.approved or verdict.code == PERSON_APPROVED
            jobs.readmit(db, job.seq, self._process_id, verdict.audit_id, approved)
            if verdict.allows:
                jobs.start(db, job.seq)
            elif verdict.decision == "block" or job.kind == "wait":
                _fail(db, job, declared, verdict, stale)
            else:
                jobs.wait(db, job.seq, verdict.explained, verdict.code, verdict.rule)

        await self._database.write(record)
        return verdict.permit

    def _is_new_hold(self, job: Job, declared: Declaration, verdict: Verdict) -> bool:
        """Whether it differs from the one on record. Else each poll would add an audit entry."""
        if (job.hold, job.hold_rule) != (verdict.code, verdict.rule) or verdict.decision == "block":
            return True
        if not verdict.approvable:
            return False
        approval = approvals.find(self._database.connection, self._gate.digest(declared))
        return approval is None or approval.approved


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
