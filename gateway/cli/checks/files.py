"""Checks the key file, the policy and the database."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import get_args

from gateway.cli.checks.finding import Finding
from gateway.cli.terminal import count
from gateway.gate.audit import KEY_FILE_NAME, verify_log
from gateway.gate.policy import BrokenPolicy, read_policy
from gateway.keyfile import TOKEN_LINE, TOKEN_NAME, read_key_file
from gateway.ops.catalog import OPERATIONS
from gateway.permit import Kind
from gateway.settings import Settings
from gateway.store.migrations import STEPS, schema_version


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


def check_database(settings: Settings) -> Finding:
    path = settings.database_file
    there = [place for place in (path, *path.parents) if os.path.lexists(place)]
    folder = there[1] if there[0] == path else there[0]
    if not folder.is_dir():
        return Finding("database", "failed", f"{folder} is not a folder.", "Set G6_HOME to one.")
    if locked := next((p for p in (there[0], folder) if not os.access(p, os.W_OK)), None):
        fix = "Make it yours and writable, or set G6_HOME to a folder that is."
        return Finding("database", "failed", f"You cannot write to {locked}.", fix)
    if there[0] != path:
        return Finding("database", "ok", f"{path} will be made at the first start.")
    try:
        with closing(_open_untouched(path)) as db:
            return _examine(db, settings)
    except sqlite3.Error as error:
        return _damaged(path, str(error))


def _is_the_cause(warnings: tuple[str, ...]) -> bool:
    return bool(warnings) and "chmod" not in warnings[0]


def _open_untouched(path: Path) -> sqlite3.Connection:
    # Even a read-only connection creates the log's files, unless it is told that nobody writes.
    in_use = path.with_name(f"{path.name}-wal").exists()
    db = sqlite3.connect(f"{path.as_uri()}?{'mode=ro' if in_use else 'immutable=1'}", uri=True)
    db.row_factory = sqlite3.Row
    return db


def _examine(db: sqlite3.Connection, settings: Settings) -> Finding:
    path = settings.database_file
    db.execute("BEGIN")
    if (version := schema_version(db)) > len(STEPS):
        detail = f"A newer release wrote {path} (schema {version}; this one knows {len(STEPS)})."
        return Finding("database", "failed", detail, "Upgrade g6-gateway.")
    if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        return _damaged(path, verdict)
    if version and (problem := verify_log(db, settings.home)[1]):
        fix = f"Find out who changed it. Restore {path.name} and {KEY_FILE_NAME} from a backup."
        return Finding("database", "failed", f"The audit log is broken. {problem}", fix)
    pending = "" if version == len(STEPS) else f"; the next start brings it to {len(STEPS)}"
    return Finding("database", "ok", f"{path} is sound, at schema {version}{pending}.")


def _damaged(path: Path, cause: str) -> Finding:
    fix = (
        "Restore it from a backup, or move it aside to start afresh. A new one has no client keys, "
        "sources, declared links or conversations; Cognee's texts stay."
    )
    return Finding("database", "failed", f"{path} cannot be read: {cause}.", fix)
