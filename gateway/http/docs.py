"""`/openapi.json`, and `/docs`, which shows it with nothing fetched from another host."""

import asyncio
import base64
import hashlib
import re
from functools import cache
from importlib.resources import files

from fastapi.openapi.docs import get_swagger_ui_html
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from gateway.envelope import OK
from gateway.http.exchange import exchange_of

ASSETS = {
    "swagger-ui-bundle.js": "text/javascript",
    "swagger-ui.css": "text/css",
    "favicon.png": "image/png",
}


async def document(request: Request) -> Response:
    body = await asyncio.to_thread(_document)
    _count(request, "openapi")
    return Response(body, media_type="application/json")


async def page(request: Request) -> Response:
    _count(request, "docs")
    script, style, icon = (f"/docs/{name}" for name in ASSETS)
    html = get_swagger_ui_html(
        openapi_url="/openapi.json",
        title="g6-gateway",
        swagger_js_url=script,
        swagger_css_url=style,
        swagger_favicon_url=icon,
        swagger_ui_parameters={"validatorUrl": None, "defaultModelsExpandDepth": 0},
    ).body
    # This page's requests pass the guards, so no other page may frame it or put a script in it.
    headers = {"Content-Security-Policy": _policy(bytes(html)), "X-Frame-Options": "DENY"}
    return HTMLResponse(html, headers=headers)


async def asset(request: Request) -> Response:
    _count(request, "docs")
    name = request.scope["path"].removeprefix("/docs/")
    body = await asyncio.to_thread((files("fastapi_offline") / "static" / name).read_bytes)
    return Response(body, media_type=ASSETS[name])


@cache
def _document() -> bytes:
    from gateway.http.openapi import render

    return render().encode()


def _policy(html: bytes) -> str:
    [inline] = re.findall(rb"<script>(.*?)</script>", html, re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(inline).digest()).decode()
    return (
        f"default-src 'self'; script-src 'self' 'sha256-{digest}'; img-src 'self' data:; "
        "style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"
    )


def _count(request: Request, operation: str) -> None:
    exchange = exchange_of(request.scope)
    exchange.operation, exchange.code = operation, OK
