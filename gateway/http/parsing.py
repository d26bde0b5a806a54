"""Reads an operation's input from the path, the query and the body."""

import codecs
from collections.abc import Mapping
from urllib.parse import parse_qsl

from pydantic_core import from_json
from starlette.datastructures import Headers
from starlette.types import Scope

from gateway.computing import compute
from gateway.errors import Invalid
from gateway.inputs import MAX_NESTING, Input, Upload, check_nesting, parse_input, too_deep

_INLINE_BYTES = 20_000


async def read_input(
    model: type[Input], scope: Scope, body: bytes, path: Mapping[str, str]
) -> Input:
    if len(body) <= _INLINE_BYTES:
        return _read(model, scope, body, path)
    return await compute(_read, model, scope, body, path)


def _read(model: type[Input], scope: Scope, body: bytes, path: Mapping[str, str]) -> Input:
    query = _query(scope["query_string"])
    if issubclass(model, Upload):
        fields = _upload(query, Headers(scope=scope).get("content-type", ""), body)
    elif scope["method"] != "POST":
        fields = query
    elif query:
        # Ignoring it would let `?dry_run=true` pass unseen.
        raise Invalid("This route takes its fields as a JSON body, not in the query string.")
    else:
        fields = _json_object(body)
    if "idempotency_key" in model.model_fields:
        key = Headers(scope=scope).get("idempotency-key")
        if key is not None and fields.setdefault("idempotency_key", key) != key:
            raise Invalid("The Idempotency-Key header and `idempotency_key` differ.")
    return parse_input(model, {**fields, **path} if path else fields)


def _query(raw: bytes) -> dict[str, object]:
    if not raw:
        return {}
    try:
        pairs = parse_qsl(raw.decode(), keep_blank_values=True, errors="strict")
    except ValueError:
        raise Invalid("The query string is not UTF-8.") from None
    if len(fields := dict[str, object](pairs)) < len(pairs):
        raise Invalid("The query string gives a field twice.")
    return fields


def _upload(query: dict[str, object], content_type: str, body: bytes) -> dict[str, object]:
    """Any content type will do, since curl calls a file's bytes a form."""
    if "file" in query or content_type.lower().startswith("multipart/form-data"):
        raise Invalid(
            "Send the file's bytes as the whole body, as `curl --data-binary @FILE` does."
        )
    return {"content_type": content_type.strip()[:100] or None, **query, "file": body}


def _json_object(body: bytes) -> dict[str, object]:
    """The content type is not consulted, so that plain `curl -d` works."""
    if not body or body.isspace():
        return {}
    try:
        if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            body = body.decode("utf-16").encode()
        parsed = from_json(body.removeprefix(codecs.BOM_UTF8), allow_inf_nan=False)
    except ValueError as error:
        if "recursion limit" in str(error):
            raise too_deep() from None
        raise Invalid(f"The body is not JSON in UTF-8: {error}.") from None
    if body.count(b"[") + body.count(b"{") > MAX_NESTING:
        check_nesting(parsed)
    if not isinstance(parsed, dict):
        raise Invalid("The body must be a JSON object.")
    return parsed
