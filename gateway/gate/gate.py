"""The action gate: judges a request, applies approvals, records, and only then permits."""

import logging
import secrets
from collections.abc import Collection
from dataclasses import replace
from sqlite3 import Connection
from typing import get_args

from gateway.clock import now_ms
from gateway.computing import compute
from gateway.errors import Held, StorageFailed
from gateway.gate import judge
from gateway.gate.action import Declaration, Verdict
from gateway.gate.audit import Audit, Decided
from gateway.gate.credentials import is_unfit_to_log
from gateway.gate.policy import read_policy
from gateway.keyfile import TOKEN_LINE, KeyFile
from gateway.metrics import Metrics
from gateway.permit import Kind, Permit
from gateway.report import Report
from gateway.settings import Settings
from gateway.store import approvals
from gateway.store.database import Database
from gateway.watched import Watched

log = logging.getLogger("gateway")

_HELD_MS = 24 * 3600 * 1000
_INLINE_CHARACTERS = 20_000


class Gate:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        key_file: Watched[KeyFile],
        metrics: Metrics,
        operations: Collection[str],
    ) -> None:
        names = {*operations, *get_args(Kind)}
        self.policy = Watched(settings.gate_file, lambda path: read_policy(path, names))
        self.audit = Audit(settings.home)
        self._database = database
        self._key_file = key_file
        self._metrics = metrics

    async def preview(self, declaration: Declaration) -> Verdict:
        """What `ask` would answer now. Nothing is recorded, spent or permitted."""
        verdict = await self._judge(declaration)
        if verdict.approvable:
            approval = approvals.find(self._database.connection, self.digest(declaration))
            if approval and approval.approved:
                return _approved(approval.id)
        return verdict

    async def ask(self, declaration: Declaration) -> Verdict:
        """The verdict, with a permit if it allows. Raises if the record cannot be written."""
        judged, digest = await self._judge(declaration), self.digest(declaration)

        def record(db: Connection) -> Verdict:
            verdict = judged
            if judged.approvable:
                keys = [self._screened(key) for key in declaration.dataset_keys]
                verdict = _review(db, declaration, judged, digest, self._target(declaration), keys)
            audit_id = self.audit.decided(db, self._decided(declaration, verdict, digest))
            if not verdict.allows:
                self.audit.ended(db, audit_id, Held.code, "no")
            return replace(verdict, audit_id=audit_id)

        try:
            verdict = await self._database.write(record)
        except StorageFailed as error:
            raise error.after("With no audit record, nothing was sent.", "no") from error
        self._metrics.gate_decisions.labels(declaration.operation, verdict.decision).inc()
        return _permitted(declaration, verdict) if verdict.allows else verdict

    async def renew(self, declaration: Declaration, *, approved: bool) -> Verdict:
        """Judges more of a request that is already on record. A person's approval of it stands."""
        verdict = await self._judge(declaration)
        if verdict.approvable and approved:
            verdict = _approved(None)
        return _permitted(declaration, verdict) if verdict.allows else verdict

    async def note(self, declaration: Declaration, verdict: Verdict) -> int:
        """Puts a renewed verdict on record."""
        decided = self._decided(declaration, verdict, self.digest(declaration))
        self._metrics.gate_decisions.labels(declaration.operation, verdict.decision).inc()
        return await self._database.write(lambda db: self.audit.decided(db, decided))

    async def conclude(self, audit_id: int, code: str, applied: str) -> bool:
        """Records how a permitted request ended. Failing to must not hide what it did."""
        try:
            await self._database.write(lambda db: self.audit.ended(db, audit_id, code, applied))
        except StorageFailed as error:
            log.error("The outcome of audit entry %d was not recorded. %s", audit_id, error)
            return False
        return True

    def digest(self, declaration: Declaration) -> str:
        kinds = (f"{a.kind}:{a.sends}" for a in declaration.actions)
        client, datasets = declaration.client or "", declaration.dataset_keys
        return self.audit.digest(declaration.operation, client, declaration.body, *kinds, *datasets)

    async def _judge(self, declaration: Declaration) -> Verdict:
        inputs = declaration, self.policy.current(), self._key_file.current().token
        if declaration.characters > _INLINE_CHARACTERS:
            return await compute(judge.judge, *inputs)
        return judge.judge(*inputs)

    def _decided(self, declaration: Declaration, verdict: Verdict, digest: str) -> Decided:
        reason = next((a.reason for a in declaration.actions if a.reason), None)
        return Decided(
            timestamp=now_ms(),
            request_id=declaration.request_id,
            operation=declaration.operation,
            kinds=[action.kind for action in declaration.actions],
            client=declaration.client,
            datasets=[self._screened(name) for name in declaration.datasets],
            characters=declaration.characters,
            digest=digest,
            target=self._target(declaration),
            reason=reason and self._screened(reason),
            decision=verdict.decision,
            gate_code=verdict.code,
            rule=verdict.rule,
            approval_id=verdict.approval_id,
        )

    def _target(self, declaration: Declaration) -> str | None:
        return next((self._screened(a.target) for a in declaration.actions if a.target), None)

    def _screened(self, words: str) -> str:
        if is_unfit_to_log(words, self._key_file.current().token):
            return "[withheld: it looks like a credential]"
        return words


def report_verdict(
    report: Report, declaration: Declaration, verdict: Verdict, *, dry_run: bool = False
) -> None:
    report.checked(
        "action_gate",
        decision=verdict.decision,
        code=verdict.code,
        why=verdict.why,
        rule=verdict.rule,
        dry_run=dry_run,
        audit_id=verdict.audit_id,
        verification=[check for action in declaration.actions for check in action.checks],
    )
    if verdict.decision == "allow_with_notice" and not dry_run:
        report.warn(f"The gate allowed this with a notice: {verdict.why}")


def held(declaration: Declaration, verdict: Verdict, sent: str = "Nothing was sent.") -> Held:
    """The refusal for a verdict that does not allow, with what a person can do about it."""
    remedy = ""
    lines = {judge.NO_TOKEN: TOKEN_LINE, judge.CREDENTIAL: 'credentials = "allow"'}
    line = lines.get(verdict.code)
    if verdict.code in (judge.RULE, judge.SWEEPING):
        line = judge.allowing_rule(declaration)
    if verdict.approval_id:
        remedy = f" Run `g6-gateway approve {verdict.approval_id}`, then send the request again."
    elif verdict.decision == "block":
        remedy = " A block cannot be approved; result.allow_with has what gate.toml would need."
    return Held(
        f"{verdict.why}{remedy} {sent}",
        decision=verdict.decision,
        approval_id=verdict.approval_id,
        allow_with=line,
        flagged=list(verdict.flagged),
    )


def _review(
    db: Connection,
    declaration: Declaration,
    verdict: Verdict,
    digest: str,
    target: str | None,
    datasets: list[str],
) -> Verdict:
    approval = approvals.find(db, digest)
    if approval and approval.approved:
        approvals.spend(db, approval.id)
        return _approved(approval.id)
    if approval is None:
        approval = approvals.Approval(
            id=secrets.token_hex(5),
            digest=digest,
            operation=declaration.operation,
            client=declaration.client,
            datasets=datasets,
            characters=declaration.characters,
            target=target,
            cause=verdict.why,
            approved=False,
            held_at=now_ms(),
            expires_at=now_ms() + _HELD_MS,
        )
        approvals.hold(db, approval)
    return replace(verdict, approval_id=approval.id)


def _approved(approval_id: str | None) -> Verdict:
    why = "A person approved this request."
    return Verdict("allow", judge.PERSON_APPROVED, why, approval_id=approval_id)


def _permitted(declaration: Declaration, verdict: Verdict) -> Verdict:
    grants = ((a.kind, name) for a in declaration.actions if a.sends for name in a.names)
    return replace(verdict, permit=Permit(frozenset(grants)))
