"""The sockets under httpx. They are aiohttp's, whose pool costs several times less than httpx's."""

import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager

import aiohttp
import httpx
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

_CONNECTIONS = 64
# Cognee closes an idle connection after 5 s; leaving first means never writing to a closing one.
_KEEP_ALIVE_SECONDS = 2


class LoopbackTransport(httpx.AsyncBaseTransport):
    """Sends each request once, and looks up no name. The caller sets the deadline.

    `httpx.ConnectError` means that nothing was sent. Of a reply's headers only Content-Length is
    passed on: httpx would fail on a malformed Location, though it follows no redirect.
    """

    def __init__(self) -> None:
        self._session: aiohttp.ClientSession | None = None

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        in_memory = isinstance(request.stream, httpx.ByteStream)
        with _httpx_errors():
            response = await self._open().request(
                request.method,
                URL(str(request.url), encoded=True),
                data=(request.read() or None) if in_memory else request.stream,
                headers=[(name.decode(), value.decode()) for name, value in request.headers.raw],
                allow_redirects=False,
            )
        length = response.content_length
        return httpx.Response(
            response.status,
            headers=None if length is None else [("Content-Length", str(length))],
            stream=_Body(response),
        )

    async def aclose(self) -> None:
        if self._session is not None:
            await self._session.close()

    def _open(self) -> aiohttp.ClientSession:
        """A session needs a running event loop, so it is made on first use."""
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(
                    limit=_CONNECTIONS, keepalive_timeout=_KEEP_ALIVE_SECONDS, resolver=_Localhost()
                ),
                cookie_jar=aiohttp.DummyCookieJar(),
                trust_env=False,
                auto_decompress=False,
                skip_auto_headers=("Accept-Encoding",),
                timeout=aiohttp.ClientTimeout(),
                middlewares=(_once,),
            )
        return self._session


class _Body(httpx.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with _httpx_errors():
            while part := await self._response.content.readany():
                yield part

    async def aclose(self) -> None:
        """A connection whose reply was read to its end is kept, and any other is closed."""
        self._response.release()
        await self._response.wait_for_close()


@contextmanager
def _httpx_errors() -> Iterator[None]:
    try:
        yield
    except aiohttp.ClientConnectorError as error:
        raise httpx.ConnectError(str(error)) from error
    except aiohttp.ClientResponseError as error:
        raise httpx.RemoteProtocolError(error.message) from error
    except (aiohttp.ClientError, OSError) as error:
        raise httpx.ReadError(str(error)) from error


async def _once(
    request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """After these two errors aiohttp would send a GET or a DELETE again, so it must not see them.

    A delete must go once, and the token must not go to whatever has the port by then.
    """
    try:
        return await handler(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise aiohttp.ClientPayloadError from error


class _Localhost(AbstractResolver):
    """`localhost` is the only name that passes the address check, and DNS has no say in it."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host, host=ip, port=port, family=kind, proto=0, flags=socket.AI_NUMERICHOST
            )
            for ip, kind in (("127.0.0.1", socket.AF_INET), ("::1", socket.AF_INET6))
        ]

    async def close(self) -> None:
        return None
