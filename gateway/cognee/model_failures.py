"""Tells from Cognee's words whether its model provider failed, or a text did."""

import re
from typing import Literal

import msgspec
from msgspec import Struct

# "unclear" is an error that a provider gives both when it is down and when one text breaks it.
Cause = Literal["quota", "access", "outage", "unclear", "text"]

_SIGNS: dict[Cause, str] = {
    "quota": "LLMQuotaExceededError|LLMPaymentRequiredError|insufficient_quota|RateLimitError"
    "|BudgetExceededError|credit balance is too low",
    "access": r"\bAuthenticationError|litellm\.(?:NotFound|PermissionDenied)Error"
    "|LLMAPIKeyNotSetError|EmbeddingCredentialsError",
    "outage": "ServiceUnavailableError|APIConnectionError|BadGatewayError|Connection error"
    "|connection test timed out|Cannot connect to embedding",
    "unclear": r"InternalServerError|litellm\.(?:Timeout|APIError)|APITimeoutError"
    "|EmbeddingException",
    "text": "BadRequestError|ContentPolicy|ContextWindow|ValidationError|validation error",
}
_SIGN = re.compile("|".join(f"(?P<{cause}>{signs})" for cause, signs in _SIGNS.items()))

REASONS: dict[Cause, str] = {
    "quota": "Cognee's model provider refuses work, because a quota or a rate limit is spent.",
    "access": "Cognee's model provider refuses its key, or does not know the model.",
    "outage": "Cognee's model provider is not answering.",
}


def cause_in(said: str) -> Cause | None:
    """The first clear sign decides, since an error may go on to quote the text."""
    named = [sign.lastgroup for sign in _SIGN.finditer(said)]
    first = next((name for name in named if name != "unclear"), "unclear" if named else None)
    return next((cause for cause in _SIGNS if cause == first), None)


class _Component(Struct):
    status: str
    details: str = ""


class _DetailedHealth(Struct):
    components: dict[str, _Component]


def shows_an_outage(detailed_health: bytes) -> bool:
    """A refusal is no outage: the bundled models refuse the question that Cognee tests with."""
    try:
        components = msgspec.json.decode(detailed_health, type=_DetailedHealth).components
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return False
    models = (components.get(name) for name in ("llm_provider", "embedding_service"))
    return any(
        model.status != "healthy" and cause_in(model.details) in ("quota", "outage", "unclear")
        for model in models
        if model
    )
