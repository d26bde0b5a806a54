"""Checks the disk and the gateway's database."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from gateway.cli.checks.finding import Finding
from gateway.gate.audit import KEY_FILE_NAME, verify_log
from gateway.settings import Settings
from gateway.sqlite_files import open_untouched
from gateway.storage_faults import DAMAGED, UNKNOWN, Fault, fault_of
from gateway.store.migrations import STEPS, migrate, schema_version

# One request may bring 10 MB, which is written to the log and then to the database.
_FULL_MB, _LOW_MB = 25, 250
_FEWEST_FILES = 1000  # Cognee makes dozens for each text


def check_disk(settings: Settings) -> Finding:
    home = settings.home
    folder = next(place for place in (home, *home.parents) if os.access(place, os.F_OK))
    free_mb = shutil.disk_usage(folder).free // 1_000_000
    detail = f"{free_mb:,} MB are free for {home}."
    fix = "Free some space there, or move G6_HOME to another disk."
    if free_mb < _FULL_MB:
        return Finding("disk", "failed", f"The disk is full: {detail}", fix)
    if _is_out_of_inodes(folder):
        detail = f"The disk of {home} has room for almost no more files (inodes)."
        return Finding("disk", "failed", detail, "Delete some files there.")
    # Forgetting a conversation writes the database anew, which takes twice its size.
    database = settings.database_file
    size_mb = database.stat().st_size // 1_000_000 if os.access(database, os.F_OK) else 0
    if free_mb < _LOW_MB + 2 * size_mb:
        return Finding("disk", "warning", f"Only {detail}", fix)
    return Finding("disk", "ok", detail)


def _is_out_of_inodes(folder: Path) -> bool:
    if not hasattr(os, "statvfs"):
        return False
    disk = os.statvfs(folder)
    return disk.f_files > 0 and disk.f_favail < _FEWEST_FILES  # some file systems count none


def check_database(settings: Settings) -> Finding:
    path = settings.database_file
    there = [place for place in (path, *path.parents) if os.path.lexists(place)]
    folder = there[1] if there[0] == path else there[0]
    if not folder.is_dir():
        return Finding("database", "failed", f"{folder} is not a folder.", "Set G6_HOME to one.")
    used = (there[0], folder, *path.parent.glob(f"{path.name}-*"))
    if locked := next((place for place in used if not os.access(place, os.W_OK)), None):
        fix = "Make it yours and writable, or set G6_HOME to a folder that is."
        return Finding("database", "failed", f"You cannot write to {locked}.", fix)
    if there[0] != path:
        return Finding("database", "ok", f"{path} will be made at the first start.")
    try:
        with closing(open_untouched(path)) as db:
            db.row_factory = sqlite3.Row
            return _examine(db, settings)
    except sqlite3.Error as error:
        fault = fault_of(error)
        return _failed(path, DAMAGED if fault is UNKNOWN else fault, str(error))


def _examine(db: sqlite3.Connection, settings: Settings) -> Finding:
    path = settings.database_file
    db.execute("BEGIN")
    if (version := schema_version(db)) > len(STEPS):
        detail = f"A newer release wrote {path} (schema {version}; this one knows {len(STEPS)})."
        return Finding("database", "failed", detail, "Upgrade g6-gateway.")
    # Unlike quick_check, this compares each index with its table.
    if (verdict := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        return _failed(path, DAMAGED, " ".join(verdict.split()))
    if version == len(STEPS) and (lost := _lost_tables(db)):
        return _failed(path, DAMAGED, f"no such table: {min(lost)}")
    if version and (problem := verify_log(db, settings.home)[1]):
        fix = f"Find out who changed it. Restore {path.name} and {KEY_FILE_NAME} from a backup."
        return Finding("database", "failed", f"The audit log is broken. {problem}", fix)
    pending = "" if version == len(STEPS) else f"; the next start brings it to {len(STEPS)}"
    return Finding("database", "ok", f"{path} is sound, at schema {version}{pending}.")


def _lost_tables(db: sqlite3.Connection) -> set[str]:
    tables = "SELECT name FROM sqlite_schema WHERE type = 'table'"
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as new:
        migrate(new)
        return {row[0] for row in new.execute(tables)} - {row[0] for row in db.execute(tables)}


def _failed(path: Path, fault: Fault, said: str) -> Finding:
    return Finding("database", "failed", f"{path} {fault.cause} ({said}).", fault.remedy)
