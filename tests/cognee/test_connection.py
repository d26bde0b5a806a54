"""What goes over the socket, and what is made of replies that no Cognee would give."""

import asyncio
import gc
import gzip
import logging
import socket
import ssl
import tracemalloc
import weakref

import httpx
import pytest

from gateway.cognee.connection import Connection, Form, Reply, Request
from gateway.cognee.failures import ConnectionLost
from gateway.errors import CogneeReply, CogneeTimeout, Refusal
from gateway.settings import Settings

DATASETS = Request("GET", "/api/v1/datasets")


def send(url, *requests, **settings):
    """The reply or the refusal for each request, sent in turn through one `Connection`."""
    outcomes = []

    async def run():
        connection = Connection(Settings(cognee_url=url, **settings))
        for request in requests:
            try:
                outcomes.append(await connection.send(request, {}))
            except Refusal as refusal:
                outcomes.append(refusal)
        await connection.close()

    asyncio.run(run())
    return outcomes


def raw(*parts):
    """A fault: these bytes are the whole reply."""

    def write(handler):
        for part in parts:
            handler.wfile.write(part)
        return "hang up"

    return write


def test_no_cookie_netrc_login_or_offer_of_compression_is_sent(fake, tmp_path, monkeypatch):
    (tmp_path / ".netrc").write_text("default login someone password secret\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("NETRC", str(tmp_path / ".netrc"))
    send(fake.url, DATASETS, DATASETS)  # each reply of the fake sets a cookie
    assert [set(seen.headers) for seen in fake.seen] == [{"Host", "Accept", "User-Agent"}] * 2


def test_proxy_variables_that_httpx_cannot_use_do_no_harm(fake, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", fake.url.replace("http", "socks4"))
    monkeypatch.setenv("NO_PROXY", "[::1")
    assert send(fake.url, Request("GET", "/health"))[0].status == 200


def test_no_certificates_are_loaded_for_plain_http(fake, monkeypatch):
    loaded = []
    for loader in ("load_verify_locations", "load_default_certs"):
        monkeypatch.setattr(ssl.SSLContext, loader, lambda *call, **_: loaded.append(call))
    send(fake.url, DATASETS)
    assert loaded == []


def test_localhost_is_never_looked_up(fake, monkeypatch):
    asked = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *name, **_: asked.append(name))
    [reply] = send(fake.url.replace("127.0.0.1", "localhost"), Request("GET", "/health"))
    assert (reply.status, asked) == (200, [])


def test_no_url_is_logged(fake, caplog):
    caplog.set_level(logging.DEBUG)
    send(fake.url, DATASETS)
    assert DATASETS.path not in caplog.text


def test_a_path_is_sent_as_it_was_encoded(fake):
    path, sent = "/api/v1/datasets/a%2Fb%41%7e/data?q=%2f+%20&q=2", []
    fake.fail("items", lambda handler: sent.append(handler.path))
    send(fake.url, Request("GET", path))
    assert sent == [path]


def test_one_connection_serves_request_after_request(fake):
    clients = set()
    fake.fail("datasets", lambda handler: clients.add(handler.client_address), times=3)
    send(fake.url, DATASETS, DATASETS, DATASETS)
    assert len(clients) == 1


@pytest.mark.parametrize(
    ("method", "path", "route"),
    [("GET", "/api/v1/datasets", "datasets"), ("DELETE", "/api/v1/datasets/d1", "delete_dataset")],
)
def test_a_request_on_a_kept_connection_that_breaks_is_not_repeated(fake, method, path, route):
    fake.fail(route, "hang up")
    _, lost = send(fake.url, Request("GET", "/health"), Request(method, path))
    assert type(lost) is ConnectionLost
    assert len(fake.calls(route)) == 1


@pytest.mark.parametrize("location", [b"/next", b"http://127.0.0.1:port/", b"http:next"])
def test_a_redirect_is_only_a_status_whatever_its_location(fake, location):
    head = b"HTTP/1.1 307 Moved\r\nLocation: %s\r\nContent-Length: 0\r\n\r\n" % location
    fake.fail("datasets", raw(head))
    assert send(fake.url, DATASETS) == [Reply(307, b"")]
    assert len(fake.seen) == 1


def test_a_compressed_reply_is_not_unpacked(fake):
    bomb = gzip.compress(bytes(5_000_000))
    fake.fail("datasets", raw(b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n", bomb))
    assert send(fake.url, DATASETS, max_reply_mb=1) == [Reply(200, bomb)]


@pytest.mark.parametrize(
    "answer", [b"Content-Length: 1000001\r\n\r\n", b"\r\n" + bytes(1_000_001)], ids=["said", "sent"]
)
def test_a_reply_over_the_limit_is_refused_and_spoils_no_other(fake, answer):
    fake.fail("datasets", raw(b"HTTP/1.1 200 OK\r\n", answer))
    refusal, after = send(fake.url, DATASETS, Request("GET", "/health"), max_reply_mb=1)
    assert "G6_MAX_REPLY_MB" in str(refusal)
    assert after.status == 200


def test_a_large_reply_is_in_memory_once(fake):
    body = bytes(20_000_000)
    fake.fail("datasets", (200, body))
    tracemalloc.start()
    try:
        [reply] = send(fake.url, DATASETS)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert reply.body == body
    assert peak < 1.5 * len(body)


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        ("stall", CogneeTimeout),
        ("drip", CogneeTimeout),
        ("reset", ConnectionLost),
        (raw(b"SSH-2.0-OpenSSH\r\n\r\n"), CogneeReply),
    ],
)
def test_each_way_to_fail_has_its_own_refusal(fake, fault, kind):
    fake.fail("datasets", fault)
    seconds = 0.2 if kind is CogneeTimeout else None
    [refusal] = send(fake.url, Request("GET", DATASETS.path, seconds=seconds))
    assert type(refusal) is kind


def test_a_large_upload_arrives_whole_with_its_length(fake):
    text = "Größe\r\n--\r\n".encode() * 200_000
    form = Form({"datasetName": "notes"}, [("data", ("a.txt", text, "text/plain"))])
    send(fake.url, Request("POST", "/api/v1/add", form))
    [seen] = fake.seen
    assert "Transfer-Encoding" not in seen.headers
    assert b'filename="a.txt"\r\nContent-Type: text/plain\r\n\r\n' + text + b"\r\n--" in seen.body


def test_a_sent_request_is_freed_without_the_collector(fake, monkeypatch):
    sent, original = [], httpx.AsyncClient.send

    def note(client, request, **options):
        sent.append(weakref.ref(request))
        return original(client, request, **options)

    monkeypatch.setattr(httpx.AsyncClient, "send", note)
    gc.disable()
    try:
        send(fake.url, Request("POST", "/api/v1/search", b"{}"))
        assert [request() for request in sent] == [None]
    finally:
        gc.enable()
