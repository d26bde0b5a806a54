"""Calls the embedding model that `up` started on this machine."""

import asyncio
import base64
from collections.abc import Callable, Sequence

import httpx
import msgspec

from gateway.cognee.transport import LoopbackTransport
from gateway.errors import GatewayError
from gateway.launch_record import DIMENSIONS as DIMENSIONS
from gateway.launch_record import LaunchedEmbedder

_SECONDS = 60


class EmbedderFailed(GatewayError):
    pass


class _Embedding(msgspec.Struct):
    embedding: str


class _Reply(msgspec.Struct):
    data: list[_Embedding]


class EmbedderClient:
    def __init__(self, launched: Callable[[], LaunchedEmbedder | None]) -> None:
        self._launched = launched
        self._http = httpx.AsyncClient(transport=LoopbackTransport(), trust_env=False)

    @property
    def model(self) -> str | None:
        """None if `up` has started none."""
        launched = self._launched()
        return launched.model if launched else None

    async def embed(self, texts: Sequence[str], *, background: bool = False) -> list[bytes]:
        """A unit vector for each text, as little-endian 32-bit floats.

        One text is a query, which is embedded at once. Several, or any in the `background`, wait
        their turn with Cognee's builds.
        """
        if (launched := self._launched()) is None:
            raise EmbedderFailed
        body = {"model": launched.model, "input": texts, "encoding_format": "base64"}
        try:
            async with asyncio.timeout(_SECONDS):
                response = await self._http.post(
                    f"http://127.0.0.1:{launched.port}/v1/embeddings",
                    json=body | ({"input_type": "passage"} if background else {}),
                    headers={"Authorization": f"Bearer {launched.key}"},
                )
            reply = msgspec.json.decode(response.raise_for_status().content, type=_Reply)
            vectors = [base64.b64decode(one.embedding) for one in reply.data]
        except (httpx.HTTPError, TimeoutError, ValueError, msgspec.DecodeError) as error:
            raise EmbedderFailed from error
        if len(vectors) != len(texts) or any(len(one) != 4 * DIMENSIONS for one in vectors):
            raise EmbedderFailed
        return vectors

    async def close(self) -> None:
        await self._http.aclose()
