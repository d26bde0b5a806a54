"""Every error the gateway raises on purpose.

GatewayError
├── SetupError                 a command cannot start or go on; printed, never served
└── Refusal                    knows its code, HTTP status and remedy; becomes an envelope
    ├── Invalid                NoText, NoQuery, NoTarget, NoReason, SearchTypeRefused,
    │                          UnreadableFile
    ├── NotFound, Ambiguous, Held
    ├── NotBuilt, ForgetNotDone, ForgetUnchecked
    ├── UpstreamError          CogneeMissing, CogneeStatus, CogneeReply, CogneeTimeout, NotLocal,
    │                          ReadOnly
    └── Forbidden, Unauthorized, TooLarge, TooSlow, Busy, Conflict, NoRoute, WrongMethod,
        TimedOut, NoModel, StorageFailed, Internal

The first paragraph of a refusal's docstring is its description in the OpenAPI document.
"""

from typing import ClassVar, Literal, Self

Applied = Literal["yes", "no", "unknown"]


class GatewayError(Exception):
    pass


class SetupError(GatewayError):
    pass


class Refusal(GatewayError):
    """`reason` is our own words. Stored labels and Cognee's text go in `result`."""

    code: ClassVar[str]
    status: ClassVar[int]
    retryable: bool = False

    def __init__(self, reason: str, *, applied: Applied = "no", **result: object) -> None:
        super().__init__(reason)
        self.reason = reason
        self.applied = applied
        self.result = result

    def after(self, sent: str, applied: Applied) -> Self:
        """This refusal, amended to say what had been sent before it."""
        amended = type(self)(f"{self.reason} {sent}", applied=applied, **self.result)
        amended.retryable = self.retryable
        return amended


class Invalid(Refusal):
    """The request is malformed. `result.problems` names each field at fault."""

    code, status = "G6_E_GATEWAY_INVALID", 422


class NoText(Invalid):
    """The text is missing or blank."""

    code = "G6_E_MEMORY_NO_TEXT"


class NoQuery(Invalid):
    """The query is missing or blank."""

    code = "G6_E_MEMORY_NO_QUERY"


class NoTarget(Invalid):
    """The dataset, item, user or an end of the chain is missing or blank."""

    code = "G6_E_MEMORY_NO_TARGET"


class NoReason(Invalid):
    """A delete needs a reason."""

    code = "G6_E_MEMORY_NO_REASON"


class SearchTypeRefused(Invalid):
    """The search type is not on the allow-list."""

    code = "G6_E_GATEWAY_SEARCH_TYPE"


class UnreadableFile(Invalid):
    """The file is damaged, locked, a scan, or in a format that has no reader."""

    code = "G6_E_GATEWAY_UNREADABLE_FILE"


class NotFound(Refusal):
    """No such dataset, item, entity or record. `result.nearest` has the closest names."""

    code, status = "G6_E_MEMORY_NOT_FOUND", 404


class Ambiguous(Refusal):
    """A label names several things. Repeat with an id from `result.candidates`."""

    code, status = "G6_E_MEMORY_COGNEE_AMBIGUOUS", 409


class Held(Refusal):
    """The gate held or blocked the action and nothing was sent. The reason says what allows it."""

    code, status = "G6_E_MEMORY_COGNEE_HELD", 403


class NotBuilt(Refusal):
    """The text was sent, but the evidence does not show it stored and built."""

    code, status = "G6_E_MEMORY_COGNEE_NOT_BUILT", 502


class ForgetNotDone(Refusal):
    """The delete was sent, but Cognee still lists what it should have removed."""

    code, status = "G6_E_MEMORY_COGNEE_FORGET_NOT_DONE", 502


class ForgetUnchecked(Refusal):
    """The delete was sent, but its effect could not be checked."""

    code, status = "G6_E_MEMORY_COGNEE_FORGET_UNCHECKED", 502


class UpstreamError(Refusal):
    """A call to Cognee failed. `delivered` is false only when the request surely never left."""

    delivered: bool = True


class CogneeMissing(UpstreamError):
    """Nothing answers at Cognee's address. Run `g6-gateway up`, or start your own Cognee."""

    code, status, retryable = "G6_E_OUTSIDE_PROGRAM_MISSING", 503, True
    delivered = False


class CogneeStatus(UpstreamError):
    """Cognee answered with an error status or a redirect, or refused the token."""

    code, status = "G6_E_OUTSIDE_SERVICE_STATUS", 502


class CogneeReply(UpstreamError):
    """The reply is not what Cognee's API returns: cut short, too large or of another shape."""

    code, status = "G6_E_MEMORY_COGNEE_REPLY", 502


class CogneeTimeout(UpstreamError):
    """Cognee did not finish its reply in time. `applied` says whether anything may have changed."""

    code, status, retryable = "G6_E_OUTSIDE_SERVICE_TIMEOUT", 504, True


class NotLocal(UpstreamError):
    """`G6_COGNEE_URL` is not this machine. Nothing was resolved or contacted."""

    code, status = "G6_E_OUTSIDE_SERVICE_NOT_LOCAL", 503
    delivered = False


class ReadOnly(UpstreamError):
    """Another Cognee user shares this dataset, without the permission that this change needs."""

    code, status = "G6_E_MEMORY_COGNEE_READ_ONLY", 403


class Forbidden(Refusal):
    """The request looks like a web page's, or is outside the client key's scope."""

    code, status = "G6_E_GATEWAY_FORBIDDEN", 403


class Unauthorized(Refusal):
    """Client keys are on. Send a valid one as `Authorization: Bearer KEY`."""

    code, status = "G6_E_GATEWAY_UNAUTHORIZED", 401


class TooLarge(Refusal):
    """The request is over a stated limit."""

    code, status = "G6_E_GATEWAY_TOO_LARGE", 413


class TooSlow(Refusal):
    """The request's body did not arrive in time."""

    code, status, retryable = "G6_E_GATEWAY_TOO_SLOW", 408, True


class TimedOut(Refusal):
    """The gateway's own work, or its wait for other work, took too long and was stopped."""

    code, status, retryable = "G6_E_GATEWAY_TIMEOUT", 504, True


class Busy(Refusal):
    """The queue is full. Try again after `Retry-After` seconds."""

    code, status, retryable = "G6_E_GATEWAY_BUSY", 429, True


class Conflict(Refusal):
    """The request clashes with what is stored, as an `Idempotency-Key` used for another does."""

    code, status = "G6_E_GATEWAY_CONFLICT", 409


class NoRoute(Refusal):
    """No route has this path."""

    code, status = "G6_E_GATEWAY_NO_ROUTE", 404


class WrongMethod(Refusal):
    """The route does not take this method."""

    code, status = "G6_E_GATEWAY_METHOD", 405
    allowed = ""


class NoModel(Refusal):
    """The bundled models write no answers. Name a language model in `$G6_HOME/cognee.env`."""

    code, status = "G6_E_GATEWAY_NO_MODEL", 409


class StorageFailed(Refusal):
    """The gateway's database cannot be read or written, as on a full disk."""

    code, status, retryable = "G6_E_GATEWAY_STORAGE", 507, True


class Internal(Refusal):
    """A fault in the gateway. Its log has the trace under the request's id."""

    code, status = "G6_E_GATEWAY_INTERNAL", 500


def refusals(root: type[Refusal] = Refusal) -> list[type[Refusal]]:
    """One class for each refusal code."""
    below = [kind for child in root.__subclasses__() for kind in refusals(child)]
    return [root, *below] if "code" in vars(root) and root.__module__ == __name__ else below
