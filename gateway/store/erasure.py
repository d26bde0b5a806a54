"""Removes what a delete leaves behind in the database's files."""

from gateway.report import Report
from gateway.store.database import Database

REWRITTEN = "the database file was rewritten without them, and its write-ahead log emptied"


async def erase_deleted(database: Database, report: Report) -> list[str]:
    """Gives what a receipt may say was done. What could not be done becomes a warning."""
    if not (rewritten := await database.rewrite()):
        report.warn(
            "The database could not be rewritten, so it may keep fragments; check the disk."
        )
    if not (emptied := await database.scrub()):
        report.warn("A reader keeps the old text in the database's files until it has finished.")
    return [REWRITTEN] if rewritten and emptied else []
