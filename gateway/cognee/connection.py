"""HTTP to one local address: no redirect, no proxy, no cookie, no repeat, and bounded."""

import asyncio
import io
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import httpx

from gateway.cognee.address import local_address
from gateway.cognee.failures import START_COGNEE, ConnectionLost
from gateway.cognee.transport import LoopbackTransport
from gateway.errors import CogneeMissing, CogneeReply, CogneeTimeout
from gateway.settings import Settings

# At INFO, httpx logs every URL, with the ids of datasets and items in it.
logging.getLogger("httpx").setLevel(logging.WARNING)

# Parsing a URL is the dearest part of making a request, and most requests go to a few.
_parse_url = lru_cache(maxsize=64)(httpx.URL)


@dataclass(frozen=True, slots=True)
class Form:
    """A multipart body. Each file is its field's name, then its own name, content and type."""

    fields: Mapping[str, str]
    files: list[tuple[str, tuple[str, bytes, str]]]


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    path: str
    body: bytes | Form | None = None
    seconds: float | None = None
    setting: str = "G6_COGNEE_TIMEOUT"  # the one that `seconds` comes from


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    body: bytes


class _NoCookies(httpx.Cookies):
    def extract_cookies(self, response: httpx.Response) -> None:
        """Even on a reply with no cookie, httpx would spend a fifth of the call's time here."""


class _Client(httpx.AsyncClient):
    # Given as an argument, it would be copied into an ordinary jar.
    cookies = _NoCookies()  # type: ignore[override]


class Connection:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._client = _Client(
            transport=LoopbackTransport(), follow_redirects=False, trust_env=False
        )

    @cached_property
    def url(self) -> str:
        """Raises `NotLocal`, so nothing can be sent to an address that is not this machine."""
        return local_address(self._settings.cognee_url).url

    async def send(self, request: Request, headers: Mapping[str, str]) -> Reply:
        seconds = request.seconds or self._settings.cognee_timeout
        try:
            # httpx's own timeouts are for each read, so a reply that drips would never end.
            async with asyncio.timeout(seconds):
                response = await self._client.send(self._build(request, headers), stream=True)
                try:
                    return Reply(response.status_code, await self._read(response))
                finally:
                    await response.aclose()
                    # The two refer to each other, which would keep an upload in memory.
                    del response.stream
        except TimeoutError:
            raise CogneeTimeout(
                f"Cognee did not finish its reply in {seconds:g} s. If it or its model is just "
                f"slow, raise {request.setting}."
            ) from None
        except httpx.ConnectError:
            raise CogneeMissing(f"Nothing answers at {self.url}. {START_COGNEE}") from None
        except httpx.RemoteProtocolError:
            raise CogneeReply(f"What answers at {self.url} does not speak HTTP.") from None
        except httpx.TransportError:
            raise ConnectionLost("The connection to Cognee broke before its reply ended.") from None

    async def close(self) -> None:
        await self._client.aclose()

    def _build(self, request: Request, headers: Mapping[str, str]) -> httpx.Request:
        """Not with the client's `build_request`, which is slower and asks for compression."""
        url, body = _parse_url(self.url + request.path), request.body
        if isinstance(body, Form):
            return httpx.Request(
                request.method, url, headers=headers, data=body.fields, files=body.files
            )
        # Given a stream, httpx leaves Host and Content-Length to the transport, which is quicker.
        stream = httpx.ByteStream(body or b"")
        return httpx.Request(request.method, url, headers=headers, stream=stream)

    async def _read(self, response: httpx.Response) -> bytes:
        """The body as it was sent: a small compressed one could unpack to any size."""
        limit = self._settings.max_reply_mb * 1_000_000
        body = io.BytesIO()  # it grows in place and gives its buffer away, so there is one copy
        if int(response.headers.get("Content-Length", 0)) <= limit:
            async for part in response.aiter_raw():
                body.write(part)
                if body.tell() > limit:
                    break
            else:
                return body.getvalue()
        raise CogneeReply(
            f"Cognee's reply is over the limit of {self._settings.max_reply_mb} MB "
            "(G6_MAX_REPLY_MB)."
        )
