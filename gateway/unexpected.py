"""Turns an exception that the gateway did not raise on purpose into a refusal."""

import logging
import sqlite3
import traceback

from gateway.errors import Internal, Refusal
from gateway.storage_faults import UNKNOWN, fault_of, is_storage_fault, storage_failed

log = logging.getLogger("gateway")


def as_refusal(error: Exception, request_id: str) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if not (isinstance(error, sqlite3.Error) and is_storage_fault(error)):
        _log_place(error, request_id)
        return Internal(
            "The gateway failed; its log has the place, under this request's id.", applied="unknown"
        )
    if (fault := fault_of(error)) is UNKNOWN:
        _log_place(error, request_id)
    else:
        log.error("request=%s failed because the database %s.", request_id, fault.cause)
    return storage_failed(error)


def _log_place(error: Exception, request_id: str) -> None:
    """An exception's message may quote a user's text, so the log gets its type and place alone."""
    trace = "".join(traceback.format_tb(error.__traceback__))
    log.error("request=%s failed with %s\n%s", request_id, type(error).__name__, trace)
