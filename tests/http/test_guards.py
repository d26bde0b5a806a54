import json
import socket

import pytest

from tests.support.gateway import Reply

ADD = {"text": "A note.", "dataset": "notes"}


@pytest.mark.parametrize(
    "host", ["localhost", "LOCALHOST:1", "127.0.0.1:8060", "[::1]", "[::1]:80"]
)
def test_a_loopback_host_passes(lone_gateway, host):
    assert lone_gateway.get("/healthz", {"Host": host}).code == "OK"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example:8060"},
        {"Host": "127.0.0.1.example"},
        {"Host": "[::1].example"},
        {"Host": "localhost:80@example"},
        {"Origin": "https://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_what_a_foreign_page_would_send_is_refused(fake, gateway, headers):
    for method in ("GET", "OPTIONS"):
        reply = Reply(gateway.http.request(method, "/v1/datasets", headers=headers))
        assert (reply.status, reply.code) == (403, "GATEWAY_FORBIDDEN")
        assert not any(name.startswith("access-control") for name in reply.headers)
    assert fake.seen == []


def test_a_form_content_type_works_for_curl_but_not_for_a_browser(lone_gateway):
    def post(**headers):
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        return Reply(lone_gateway.http.post("/v1/add", content=json.dumps(ADD), headers=headers))

    assert post().code == "MEMORY_DRY_RUN"
    assert post(Origin=lone_gateway.url).code == "GATEWAY_FORBIDDEN"
    assert (
        lone_gateway.post("/v1/add", {"Origin": lone_gateway.url}, **ADD).code == "MEMORY_DRY_RUN"
    )


def test_a_declared_length_over_the_limit_is_refused_before_the_body_is_sent(lone_gateway):
    with socket.create_connection(("127.0.0.1", lone_gateway.port), timeout=60) as client:
        client.sendall(
            b"POST /v1/add HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99000000\r\n\r\n"
        )
        assert client.recv(100).startswith(b"HTTP/1.1 413")


def test_a_chunked_body_over_the_limit_is_refused(lone_gateway):
    reply = Reply(lone_gateway.http.post("/v1/add", content=(b" " * 2**20 for _ in range(11))))
    assert (reply.status, reply.code) == (413, "GATEWAY_TOO_LARGE")


def test_a_body_that_never_arrives_is_refused_and_its_connection_closed(lone_gateway, monkeypatch):
    monkeypatch.setattr("gateway.http.guards.BODY_SECONDS", 0.1)
    with socket.create_connection(("127.0.0.1", lone_gateway.port), timeout=60) as client:
        client.sendall(b"POST /v1/add HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
        with client.makefile("rb") as stream:
            assert b"G6_E_GATEWAY_TOO_SLOW" in stream.read()
