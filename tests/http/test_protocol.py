import http.client
import json
import socket

import pytest

OFFER = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABk"}
BODY = b'{"dataset": "notes", "text": "Ada owns the ledger."}'


def answer_to(gateway, request):
    with socket.create_connection(("127.0.0.1", gateway.port), timeout=60) as connection:
        connection.sendall(request)
        with http.client.HTTPResponse(connection) as response:
            response.begin()
            return response.headers, json.loads(response.read())


@pytest.mark.parametrize("chunked", [False, True])
def test_a_client_that_offers_http2_has_its_bodies_read(lone_gateway, chunked):
    for _ in range(2):  # the second request reuses the connection
        content = iter([BODY[:9], BODY[9:]]) if chunked else BODY
        reply = lone_gateway.http.post("/v1/add", content=content, headers=OFFER)
        assert reply.json()["result"]["would"]["characters"] == 20


def test_a_body_that_arrives_with_the_offer_is_read(lone_gateway):
    head = b"POST /v1/add HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n"
    _, envelope = answer_to(
        lone_gateway, b"%sContent-Length: %d\r\n\r\n%s" % (head, len(BODY), BODY)
    )
    assert envelope["result"]["would"]["characters"] == 20


def test_an_offer_to_upgrade_does_not_pass_the_guards(lone_gateway):
    headers = {"Connection": "Upgrade", "Upgrade": "websocket", "Origin": "http://example.test"}
    assert lone_gateway.get("/healthz", headers).code == "GATEWAY_FORBIDDEN"


@pytest.mark.parametrize(
    "line",
    ["GET /v1/datasets?dataset=données", "GET /v1/datasets?dataset=a b", "CONNECT localhost:1"],
)
def test_a_request_that_is_not_http_gets_an_envelope(lone_gateway, line):
    request = f"{line} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    headers, envelope = answer_to(lone_gateway, request)
    assert envelope["code"] == "G6_E_GATEWAY_INVALID" and "Percent-encode" in envelope["reason"]
    assert (headers["G6-Trust"], headers["G6-Request-Id"]) == ("gateway", envelope["request_id"])
