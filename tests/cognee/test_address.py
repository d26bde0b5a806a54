import socket
from types import SimpleNamespace

import pytest

from gateway.cognee.address import local_address, same_server
from gateway.cognee.transport import LoopbackTransport
from gateway.errors import NotLocal

NOT_LOCAL = [
    "http://example.com:8000",
    "http://127.0.0.1.example.com",
    "http://localhost.example.com",
    "http://localhost@example.com",
    "http://user:hunter2@127.0.0.1:8000",
    "http://127.0.0.1\\@example.com",
    "http://127.0.0.1#@example.com",
    "http://0.0.0.0:8000",
    "http://192.0.2.1",
    "http://127.1",
    "http://0177.0.0.1",
    "http://2130706433",
    "http://[::ffff:192.0.2.1]",
    "http://[::]",
    "http://127.0.0.1:99999",
    "http://ⓛocalhost",
    "ftp://127.0.0.1",
    "file:///etc/hosts",
    "127.0.0.1:8000",
]


@pytest.mark.parametrize(
    ("given", "url"),
    [
        ("http://127.0.0.1:8000/", "http://127.0.0.1:8000"),
        ("http://127.8.9.10", "http://127.8.9.10:80"),
        ("HTTP://LocalHost:8000", "http://localhost:8000"),
        ("https://[::1]:8443/cognee", "https://[::1]:8443/cognee"),
    ],
)
def test_this_machine_is_accepted(given, url):
    assert local_address(given).url == url


@pytest.mark.parametrize("url", NOT_LOCAL)
def test_anything_else_is_refused_without_echoing_it(url):
    with pytest.raises(NotLocal) as refused:
        local_address(url)
    assert "hunter2" not in str(refused.value)


def test_a_refused_address_is_never_resolved_or_contacted(start_gateway, monkeypatch):
    opened = []
    monkeypatch.setattr(
        LoopbackTransport, "handle_async_request", lambda *call: opened.append(call)
    )
    gateway = start_gateway(SimpleNamespace(url="http://cognee.invalid:8000", token="t0ken-t0ken"))
    gateway.get("/healthz")  # so that the test's own connection is open
    monkeypatch.setattr(socket, "getaddrinfo", lambda *name, **_: opened.append(name))
    replies = [
        gateway.get("/v1/status"),
        gateway.add("A note."),
        gateway.post("/v1/search", query="a"),
    ]
    assert {(r.status, r.code) for r in replies} == {(503, "OUTSIDE_SERVICE_NOT_LOCAL")}
    assert opened == []


def test_two_spellings_of_one_address_are_the_same_server():
    assert same_server("http://localhost:8000/", "http://127.0.0.1:8000")
    assert not same_server("http://127.0.0.1:8001", "http://127.0.0.1:8000")
    assert not same_server("http://cognee.invalid:8000", "http://127.0.0.1:8000")
