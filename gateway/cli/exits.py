"""How a command ends."""

from enum import IntEnum

from gateway.errors import GatewayError


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    INVALID = 2
    NOT_FOUND = 3
    HELD = 4
    UNREACHABLE = 5
    DENIED = 6
    INTERRUPTED = 130
    CLOSED_PIPE = 141


class Failure(GatewayError):
    """Ends a command. `notes` are printed under the reason; `--json` prints `document`."""

    def __init__(self, reason: str, status: Exit = Exit.FAILED, *notes: str) -> None:
        super().__init__(reason)
        self.status = status
        self.notes = notes
        self.document: object = {"code": None, "reason": " ".join((reason, *notes))}
