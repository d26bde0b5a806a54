"""Turns an exception that the gateway did not raise on purpose into a refusal."""

import logging
import sqlite3
import traceback

from gateway.errors import Internal, Refusal, StorageFailed

log = logging.getLogger("gateway")


def as_refusal(error: Exception, request_id: str) -> Refusal:
    if isinstance(error, Refusal):
        return error
    # An exception's message may quote a user's text, so the log gets its type and place alone.
    trace = "".join(traceback.format_tb(error.__traceback__))
    log.error("request=%s failed with %s\n%s", request_id, type(error).__name__, trace)
    if isinstance(error, sqlite3.OperationalError) or type(error) is sqlite3.DatabaseError:
        return storage_failed(error)
    return Internal(
        "The gateway failed; its log has the place, under this request's id.", applied="unknown"
    )


def storage_failed(error: sqlite3.Error) -> StorageFailed:
    return StorageFailed(
        f"The gateway's database failed ({error}); check the free space and permissions of "
        "G6_HOME. What was acknowledged before is kept."
    )
