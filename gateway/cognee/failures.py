"""What Cognee's error replies mean."""

import json
import re
from collections.abc import Mapping

from gateway.cognee.model_failures import REASONS, Cause, cause_in
from gateway.cognee.replies import RUN_FAILED
from gateway.errors import CogneeReply, CogneeStatus, NotFound, Refusal
from gateway.keyfile import TOKEN_LINE

START_COGNEE = (
    "Run `g6-gateway up`, or start your own: `pip install cognee` in its own environment, set its "
    "model provider, run `python -m cognee.api.client` with HTTP_API_HOST=127.0.0.1, "
    f"TELEMETRY_DISABLED=1 and sign-in on, then add the line {TOKEN_LINE} to $G6_HOME/.env."
)

_UNKNOWN_ID = re.compile("UnauthorizedDataAccessError|PermissionDeniedError|DatasetNotFoundError")
_PATH = re.compile(r"(?:file://|\b[A-Za-z]:(?=\\)|(?<![\w/])~?)[/\\][^\s'\"/\\]+[/\\][^\s'\"]*")
_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_SHOWN_CHARACTERS = 500
# Statuses by which Cognee may be objecting to a text, and not to the caller or the moment.
_REJECTIONS = (400, 409, 413, 415, 422, 500)


class ConnectionLost(CogneeReply):
    retryable = True


class TokenRefused(CogneeStatus):
    pass


class UnknownId(CogneeStatus):
    """Cognee reports an unknown dataset id as a lack of permission."""

    code, status = NotFound.code, NotFound.status


class NothingBuilt(CogneeStatus):
    """Cognee reports a dataset with nothing to search as an error."""


class ModelUnavailable(CogneeStatus):
    """Cognee's model provider fails whatever it is sent, so no text is at fault."""

    retryable = True


class ModelFailed(CogneeStatus):
    """The provider may be down, or a text may have broken it."""


def status_refusal(status: int, body: bytes, token: str | None) -> Refusal:
    if 300 <= status < 400:
        return CogneeStatus(
            f"Cognee's address answered with a redirect ({status}), which is never followed; "
            "check G6_COGNEE_URL.",
            upstream_status=status,
        )
    said = _error_text(body)
    kind, reason = _meaning(status, said, token)
    refusal = kind(reason, upstream_status=status, upstream_error=scrub(said, token))
    refusal.retryable |= status in (429, 502, 503, 504)
    return refusal


def as_outage(error: Refusal) -> ModelUnavailable:
    return ModelUnavailable(_model_reason("outage"), applied="no", **error.result)


def is_rejection(refusal: Refusal) -> bool:
    """Whether a text that was sent may be the cause."""
    if isinstance(refusal, ModelUnavailable):
        return False
    status = refusal.result.get("upstream_status")
    return status in _REJECTIONS or refusal.result.get("run_status") == RUN_FAILED


def is_unauthorized(details: Mapping[str, object]) -> bool:
    """Whether a refusal with this `result` may pass with another token."""
    return details.get("upstream_status") in (401, 403)


def is_missing_route(error: CogneeStatus) -> bool:
    return not isinstance(error, UnknownId) and error.result["upstream_status"] == 404


def scrub(text: str, token: str | None) -> str:
    """Cognee's words without the token, the server's paths or its owner's address."""
    if token:
        text = text.replace(token, "[token]")
    text = _EMAIL.sub("[e-mail]", text[: _SHOWN_CHARACTERS * 2])
    return _PATH.sub("[path]", text)[:_SHOWN_CHARACTERS]


def _meaning(status: int, said: str, token: str | None) -> tuple[type[CogneeStatus], str]:
    if status in (401, 403, 404) and _UNKNOWN_ID.search(said):
        return UnknownId, "Cognee has no such dataset for this account."
    if status == 404 and "NoDataError" in said:
        return NothingBuilt, "Cognee has nothing built in this dataset."
    if status in (401, 403) and token:
        return TokenRefused, (
            f"Cognee refused the key file's token ({status}). A login token lasts an hour; "
            "`g6-gateway login` makes a lasting API key."
        )
    if status in (401, 403):
        return TokenRefused, (
            f"Cognee wants a token ({status}): run `g6-gateway login`, or add the line "
            f"{TOKEN_LINE} to $G6_HOME/.env."
        )
    cause = "quota" if status == 402 else cause_in(said) if status in (409, 422, 500) else None
    if cause in REASONS:
        return ModelUnavailable, _model_reason(cause)
    kind = ModelFailed if cause == "unclear" else CogneeStatus
    return kind, f"Cognee answered with status {status}; see result.upstream_error."


def _model_reason(cause: Cause) -> str:
    return f"{REASONS[cause]} No text is at fault; check the provider and Cognee's settings for it."


def _error_text(body: bytes) -> str:
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        return body.decode(errors="replace")
    if not isinstance(parsed, dict):
        return ""
    parts = [parsed.get(key) for key in ("error", "message", "detail", "reason")]
    # A validation error also echoes the request, so only its messages are kept.
    if isinstance(problems := parsed.get("detail"), list):
        parts += [problem.get("msg") for problem in problems if isinstance(problem, dict)]
    text = ": ".join(part for part in parts if isinstance(part, str))
    return text.encode(errors="replace").decode()
