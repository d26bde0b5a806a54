"""The bundled models, plus filler for the summaries and answers that older Cognees ask for.

It refuses any text with the word "Unbuildable", as a provider's content filter might.
Usage: python -m benchmarks.stand_in_model PORT MODELS_FOLDER
"""

import json
import sys
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI
from fastapi.responses import JSONResponse

from gateway.local.embeddings import Embedder
from gateway.local.extraction import knowledge_graph
from gateway.local.provider import ChatRequest, create_provider

KEY = "stand-in"
_WORDS = "Filler from the stand-in model."
_BLANKS: dict[str, object] = {
    "string": _WORDS,
    "array": [],
    "boolean": False,
    "integer": 0,
    "number": 0,
}


def create_app(models: Path) -> FastAPI:
    app = FastAPI()

    @app.post("/v1/chat/completions")
    def chat(request: ChatRequest) -> JSONResponse:
        text = next(message.content for message in request.messages if message.role == "user")
        if "Unbuildable" in text:
            return JSONResponse({"error": {"message": "Refused."}}, 401)
        message = {"role": "assistant", "content": _content(request, text)}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        usage = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
        head = {"id": KEY, "object": "chat.completion", "created": 0, "model": request.model}
        return JSONResponse({**head, "choices": [choice], "usage": usage})

    app.mount("/", create_provider(KEY, Embedder(models).embed))
    return app


def _content(request: ChatRequest, text: str) -> str:
    if request.wants_graph():
        return knowledge_graph(text).model_dump_json()
    form: Any = request.response_format
    if not form:
        return _WORDS
    if schema := form.get("json_schema", {}).get("schema"):
        fields = schema.get("properties", {}).items()
        return json.dumps({k: v.get("enum", [_BLANKS.get(v.get("type"))])[0] for k, v in fields})
    return json.dumps(dict.fromkeys(("summary", "description", "content"), _WORDS))


if __name__ == "__main__":
    uvicorn.run(create_app(Path(sys.argv[2])), port=int(sys.argv[1]), log_level="warning")
