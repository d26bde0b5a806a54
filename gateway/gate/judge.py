"""The gate's decision, as a pure function of the request, the policy and the key file."""

import glob
import json
from collections.abc import Iterator

from gateway.gate.action import DECISIONS, Action, Declaration, Verdict
from gateway.gate.credentials import credential_in
from gateway.gate.policy import BrokenPolicy, Policy
from gateway.keyfile import TOKEN_LINE

KEY_FILE_APPROVED = "G6_E_KEY_FILE_APPROVED"
NO_TOKEN = "G6_E_GATE_NO_TOKEN"
LOCAL_WRITE = "G6_E_GATE_LOCAL_WRITE"
RULE = "G6_E_GATE_RULE"
SWEEPING = "G6_E_GATE_SWEEPING"
CREDENTIAL = "G6_E_GATE_CREDENTIAL"
POLICY_BROKEN = "G6_E_GATE_POLICY_BROKEN"
PERSON_APPROVED = "G6_E_GATE_PERSON_APPROVED"

NO_TOKEN_WHY = f"Nothing is sent to Cognee until you add the line {TOKEN_LINE} to $G6_HOME/.env."


def judge(declaration: Declaration, policy: Policy | BrokenPolicy, token: str | None) -> Verdict:
    if isinstance(policy, BrokenPolicy):
        why = f"$G6_HOME/gate.toml does not parse: {policy.problem}. Fix that line."
        return Verdict("review", POLICY_BROKEN, why)
    verdicts = [
        verdict
        for action in declaration.actions
        for verdict in _verdicts(declaration, action, policy, token)
    ]
    # Among holds, one that no approval can lift counts as the stricter.
    return max(verdicts, key=lambda v: (DECISIONS.index(v.decision), not v.approvable))


def allowing_rule(declaration: Declaration) -> str:
    """The lines that a person puts first in gate.toml to let such requests through."""
    names = json.dumps([glob.escape(n) for n in declaration.datasets] or ["*"], ensure_ascii=False)
    ids = sorted({action.operation or declaration.operation for action in declaration.actions})
    operation = json.dumps(ids if len(ids) > 1 else ids[0])
    return f'[[rule]]\noperation = {operation}\ndataset = {names}\ndecision = "allow"'


def _verdicts(
    declaration: Declaration, action: Action, policy: Policy, token: str | None
) -> Iterator[Verdict]:
    if action.sends and not token:
        yield Verdict("review", NO_TOKEN, NO_TOKEN_WHY)
    if policy.credentials != "allow" and (verdict := _by_content(action, policy, token)):
        yield verdict
    for dataset in action.names or ("",):
        yield _by_rule(declaration, action, dataset, policy)


def _by_content(action: Action, policy: Policy, token: str | None) -> Verdict | None:
    found = {n: kind for n, text in enumerate(action.texts) if (kind := credential_in(text, token))}
    if not found:
        return None
    return Verdict(
        policy.credentials,
        CREDENTIAL,
        f"The text looks as if it holds {next(iter(found.values()))}.",
        approvable=policy.credentials == "review",
        flagged=tuple(found),
    )


def _by_rule(declaration: Declaration, action: Action, dataset: str, policy: Policy) -> Verdict:
    operation = action.operation or declaration.operation
    for number, rule in enumerate(policy.rule, 1):
        if rule.matches(operation, declaration.client, action, dataset):
            why = f"Rule {number} of $G6_HOME/gate.toml says {rule.decision}."
            verdict = Verdict(rule.decision, RULE, why, number, rule.decision == "review")
            if not (action.sweeping and verdict.allows) or operation in rule.operation:
                return verdict
    if action.sweeping:
        return Verdict("review", SWEEPING, "This deletes a whole dataset.", approvable=True)
    if not action.sends:
        return Verdict("allow", LOCAL_WRITE, "Only the gateway's own database changes.")
    if action.kind == "forget":
        return Verdict("allow_with_notice", KEY_FILE_APPROVED, "A delete cannot be undone.")
    return Verdict("allow", KEY_FILE_APPROVED, "The token in the key file approves it.")
