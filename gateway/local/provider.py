"""The bundled model provider: OpenAI's API for embeddings and graph extraction, and no more.

python -m gateway.local.provider LISTENING_SOCKET [MODELS_FOLDER]
"""

import asyncio
import base64
import hmac
import json
import os
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

import uvicorn
from fastapi import FastAPI
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, JsonValue
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from gateway.local.embedding_queue import Embed, EmbeddingQueue
from gateway.local.embeddings import Embedder, Vectors
from gateway.local.extraction import knowledge_graph

_CACHED_VECTORS = 10_000  # 17 MB
_USAGE = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
_NO_ANSWERS = (
    "The bundled models draw links and write no answers. "
    "Name a language model in $G6_HOME/cognee.env."
)


class EmbeddingRequest(BaseModel):
    model: str
    input: str | list[str] = Field(min_length=1)
    encoding_format: Literal["float", "base64"] | None = None
    input_type: str | None = None

    @property
    def texts(self) -> list[str]:
        return [self.input] if isinstance(self.input, str) else self.input

    @property
    def is_query(self) -> bool:
        return self.input_type == "query" if self.input_type else len(self.texts) == 1


class Message(BaseModel):
    role: str
    content: str


class ChatRequest(BaseModel):
    model: str
    messages: list[Message]
    response_format: JsonValue = None

    def wants_graph(self) -> bool:
        # Judged by the schema, never by the stored text, which may say anything.
        prompts = [message.content for message in self.messages if message.role == "system"]
        schema = json.dumps(self.response_format) + "".join(prompts)
        return self.response_format is not None and '"source_node_id"' in schema


class KeyRequired:
    """Lets in only the holder of the key, and never a web page."""

    def __init__(self, app: ASGIApp, key: str) -> None:
        self._app = app
        self._expected = f"Bearer {key}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        given = headers.get("authorization", "").encode("latin-1")
        answer = self._app
        if "origin" in headers or "sec-fetch-site" in headers:
            answer = _refusal(403, "The bundled models do not answer browsers.")
        elif scope["path"] != "/health" and not hmac.compare_digest(given, self._expected):
            answer = _refusal(401, "The bundled models answer only what was started with them.")
        await answer(scope, receive, send)


def create_provider(key: str, embed: Embed | None, cache_size: int = 0) -> ASGIApp:
    app = FastAPI(openapi_url=None)
    queue = EmbeddingQueue(embed, cache_size) if embed else None
    # The rules are pure Python. More threads would each load the dictionary, and then only take
    # turns, with a query waiting for all of them.
    extractor = ThreadPoolExecutor(1, "extractor")

    @app.get("/health")
    async def health() -> JSONResponse:
        return JSONResponse({"status": "ready"})

    @app.post("/v1/embeddings")
    async def embeddings(request: EmbeddingRequest) -> JSONResponse:
        if queue is None:
            return _refusal(404, "The bundled embedding model is not loaded.")
        vectors = await (queue.queries if request.is_query else queue.passages)(request.texts)
        packed = request.encoding_format == "base64"
        data = [
            {"object": "embedding", "index": index, "embedding": _wire(vector, packed)}
            for index, vector in enumerate(vectors)
        ]
        reply = {"object": "list", "model": request.model, "data": data, "usage": _USAGE}
        return JSONResponse(reply)

    @app.post("/v1/chat/completions")
    async def chat(request: ChatRequest) -> JSONResponse:
        if not request.wants_graph():
            # Cognee retries most other statuses for four minutes.
            return _refusal(401, _NO_ANSWERS)
        text = "\n".join(message.content for message in request.messages if message.role == "user")
        graph = await asyncio.get_running_loop().run_in_executor(extractor, knowledge_graph, text)
        message = {"role": "assistant", "content": graph.model_dump_json()}
        return JSONResponse(
            {
                "id": "g6-rules",
                "object": "chat.completion",
                "created": int(time.time()),
                "model": request.model,
                "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
                "usage": _USAGE,
            }
        )

    return KeyRequired(app, key)


def _wire(vector: Vectors, packed: bool) -> object:
    return base64.b64encode(vector.astype("<f4").tobytes()).decode() if packed else vector.tolist()


def _refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": {"message": message, "type": "invalid_request_error"}}, status)


def main(descriptor: str, models: str = "") -> None:
    embed = Embedder(Path(models)).embed if models else None
    app = create_provider(os.environ["MODELS_KEY"], embed, _CACHED_VECTORS)
    # Longer than the client keeps a connection, so that it never reuses one being closed.
    config = uvicorn.Config(app, lifespan="off", ws="none", access_log=False, timeout_keep_alive=75)
    uvicorn.Server(config).run([socket.socket(fileno=int(descriptor))])


if __name__ == "__main__":
    main(*sys.argv[1:])
