"""The way in. The gateway lends a credential, so no web page may be able to use it."""

import asyncio
import re
from collections.abc import Mapping
from dataclasses import replace

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gateway.cognee.address import is_loopback
from gateway.errors import Forbidden, TooLarge, TooSlow
from gateway.gate.keys import authenticate
from gateway.http.exchange import HungUp, exchange_of
from gateway.inputs import MAX_BODY_BYTES, MAX_FILE_BYTES, Upload
from gateway.ops.catalog import OPERATIONS

BODY_SECONDS = 30

_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:]+)\]|(?P<name>[^:\[\]]+))(?::[0-9]{1,5})?")
_KEYED = ("/v1", "/mcp")
_UPLOADS = {one.path for one in OPERATIONS.values() if issubclass(one.input, Upload)}


class GuardMiddleware:
    def __init__(self, app: ASGIApp, *, check_host: bool = True) -> None:
        """No browser can reach a Unix socket, and its clients make up a Host."""
        self._app = app
        self._check_host = check_host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        exchange, headers = exchange_of(scope), _single_headers(scope)
        if self._check_host:
            check_host(headers.get(b"host", ""))
        is_upload = scope["path"] in _UPLOADS
        check_browser(scope["method"], headers, is_upload=is_upload)
        if scope["path"].startswith(_KEYED):
            scheme, _, key = headers.get(b"authorization", "").partition(" ")
            bearer = key.strip() if scheme.lower() == "bearer" else None
            client = authenticate(exchange.call.services.database.connection, bearer)
            exchange.call = replace(exchange.call, client=client)
        exchange.body = await _read_body(
            headers, receive, MAX_FILE_BYTES if is_upload else MAX_BODY_BYTES
        )
        unread = [{"type": "http.request", "body": exchange.body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def notice_leaving() -> None:
            await receive()  # after the body, only a disconnect can come
            exchange.presence.leave()

        watcher = asyncio.create_task(notice_leaving())
        try:
            return await self._app(scope, replay, send)
        finally:
            watcher.cancel()


def check_host(host: str) -> None:
    """A page whose own name has been rebound to 127.0.0.1 still sends that name as Host."""
    match = _HOST.fullmatch(host.lower())
    if not match or not is_loopback(match["v6"] or match["name"]):
        raise Forbidden("The Host header must be 127.0.0.1, [::1] or localhost.")


def check_browser(method: str, headers: Mapping[bytes, str], *, is_upload: bool = False) -> None:
    origin, site = headers.get(b"origin"), headers.get(b"sec-fetch-site")
    # Another port of this machine is another program's page, so only our own origin passes.
    if origin is not None and origin.lower() != f"http://{headers.get(b'host', '')}".lower():
        raise Forbidden("A web page of another origin may not use the gateway.")
    # Browsers send no Origin for an image or a link, but they do say whose request it is.
    if site not in (None, "same-origin", "none"):
        raise Forbidden("A request made by another site's page is refused.")
    # A form can post without asking first, but not as these. curl sends neither header.
    kind = "application/octet-stream" if is_upload else "application/json"
    is_expected = headers.get(b"content-type", kind).lower().startswith(kind)
    if method == "POST" and (origin or site) and not is_expected:
        raise Forbidden(f"A browser must send `Content-Type: {kind}`.")


def _single_headers(scope: Scope) -> dict[bytes, str]:
    """A repeated header is joined, so that a good value cannot hide a bad one."""
    headers: dict[bytes, str] = {}
    for name, raw in scope["headers"]:
        value = raw.decode("latin-1")
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers


async def _read_body(headers: Mapping[bytes, str], receive: Receive, limit: int) -> bytes:
    declared = headers.get(b"content-length", "")
    body = bytearray()
    if not declared.isdecimal() or int(declared) <= limit:
        try:
            async with asyncio.timeout(BODY_SECONDS):
                while len(body) <= limit:
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        raise HungUp
                    body += message.get("body", b"")
                    if not message.get("more_body") and len(body) <= limit:
                        return bytes(body)
        except TimeoutError:
            raise TooSlow(f"The body did not arrive within {BODY_SECONDS} s.") from None
    raise TooLarge(
        f"The body is over the limit of {limit >> 20} MB; split it into several requests."
    )
