"""The baseline: bare FastAPI and one pooled httpx client, with no check and no log.

Usage: python -m benchmarks.pass_through PORT UPSTREAM_URL
"""

import sys

import httpx
import uvicorn
from fastapi import FastAPI, Request, Response


def create_app(upstream: str) -> FastAPI:
    app = FastAPI()
    client = httpx.AsyncClient(base_url=upstream, trust_env=False)

    @app.post("/api/v1/search")
    async def search(request: Request) -> Response:
        reply = await client.post("/api/v1/search", content=await request.body())
        return Response(reply.content, reply.status_code, media_type="application/json")

    return app


if __name__ == "__main__":
    uvicorn.run(create_app(sys.argv[2]), port=int(sys.argv[1]), log_level="warning")
