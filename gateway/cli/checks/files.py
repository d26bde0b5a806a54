"""Checks the key file and the policy."""

import os
from typing import get_args

from gateway.cli.checks.finding import Finding
from gateway.cli.terminal import count
from gateway.gate.policy import BrokenPolicy, read_policy
from gateway.keyfile import TOKEN_LINE, TOKEN_NAME, read_key_file
from gateway.ops.catalog import OPERATIONS
from gateway.permit import Kind
from gateway.settings import Settings


def check_key_file(settings: Settings) -> Finding:
    path = settings.key_file
    found = read_key_file(path)
    if found.token and found.warnings:
        return Finding("key file", "warning", "Other users can read it.", f"chmod 600 {path}")
    if found.token:
        return Finding("key file", "ok", f"{path} holds a token.")
    detail = f"{path} has no {TOKEN_NAME}." if os.path.lexists(path) else f"There is no {path}."
    detail = " ".join(found.warnings[:1]) if _is_the_cause(found.warnings) else detail
    if os.environ.get(TOKEN_NAME):
        detail += f" The {TOKEN_NAME} in the environment is never used."
    fix = (
        "Run `g6-gateway up`, or `g6-gateway login` for a Cognee of your own, or put the line "
        f"{TOKEN_LINE} in {path}."
    )
    return Finding("key file", "failed", detail, fix)


def check_policy(settings: Settings) -> Finding:
    path = settings.gate_file
    policy = read_policy(path, {*OPERATIONS, *get_args(Kind)})
    if isinstance(policy, BrokenPolicy):
        fix = f"Fix {path}, or remove it for the defaults. Until then every gated action is held."
        return Finding("policy", "failed", f"gate.toml does not parse: {policy.problem}.", fix)
    if not path.exists():
        return Finding("policy", "ok", "There is no gate.toml, so the defaults apply.")
    return Finding("policy", "ok", f"{path} has {count(len(policy.rule), 'rule')}.")


def _is_the_cause(warnings: tuple[str, ...]) -> bool:
    return bool(warnings) and "chmod" not in warnings[0]
