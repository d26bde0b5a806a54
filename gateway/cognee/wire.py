"""HTTP to one local address: no redirect, no proxy, no cookie, no repeat, and bounded."""

import io
import socket
from collections.abc import Mapping
from dataclasses import dataclass

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from gateway.cognee.address import local_address
from gateway.cognee.failures import START_COGNEE, ConnectionLost
from gateway.errors import CogneeMissing, CogneeReply, CogneeTimeout
from gateway.settings import Settings

_CONNECTIONS = 64
# Cognee closes an idle connection after 5 s; leaving first means never writing to a closing one.
_KEEP_ALIVE_SECONDS = 2


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    path: str
    body: bytes | aiohttp.FormData | None = None
    seconds: float | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    body: bytes


class Wire:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._session: aiohttp.ClientSession | None = None
        self._url: str | None = None

    @property
    def url(self) -> str:
        """Raises `NotLocal`, so nothing can be sent to an address that is not this machine."""
        if self._url is None:
            self._url = local_address(self._settings.cognee_url).url
        return self._url

    async def send(self, request: Request, headers: Mapping[str, str]) -> Reply:
        url = URL(self.url + request.path, encoded=True)
        seconds = request.seconds or self._settings.cognee_timeout
        try:
            async with self._open().request(
                request.method,
                url,
                data=request.body,
                headers=headers,
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(total=seconds, ceil_threshold=seconds + 1),
                middlewares=(_once,),
            ) as response:
                return Reply(response.status, await self._read(response))
        except aiohttp.ClientConnectorError:
            raise CogneeMissing(f"Nothing answers at {self.url}. {START_COGNEE}") from None
        except TimeoutError:
            raise CogneeTimeout(f"Cognee did not finish its reply in {seconds:g} s.") from None
        except aiohttp.ClientResponseError:
            raise CogneeReply(f"What answers at {self.url} does not speak HTTP.") from None
        except (aiohttp.ClientError, OSError):
            raise ConnectionLost("The connection to Cognee broke before its reply ended.") from None

    async def close(self) -> None:
        if self._session is not None:
            await self._session.close()

    def _open(self) -> aiohttp.ClientSession:
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(
                    limit=_CONNECTIONS, keepalive_timeout=_KEEP_ALIVE_SECONDS, resolver=_Localhost()
                ),
                cookie_jar=aiohttp.DummyCookieJar(),
                trust_env=False,
                auto_decompress=False,
                skip_auto_headers=("Accept-Encoding",),
            )
        return self._session

    async def _read(self, response: aiohttp.ClientResponse) -> bytes:
        limit = self._settings.max_reply_mb * 1_000_000
        body = io.BytesIO()  # it grows in place and gives its buffer away, so there is one copy
        if (response.content_length or 0) <= limit:
            async for part in response.content.iter_any():
                body.write(part)
                if body.tell() > limit:
                    break
            else:
                return body.getvalue()
        response.close()
        raise CogneeReply(
            f"Cognee's reply is over the limit of {self._settings.max_reply_mb} MB "
            "(G6_MAX_REPLY_MB)."
        )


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
