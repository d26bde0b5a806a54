import asyncio
import logging
import socket
from types import SimpleNamespace

import pytest

from gateway.cognee.client import Cognee
from gateway.cognee.replies import Dataset, Item
from gateway.cognee.upstream import Upstream
from gateway.errors import CogneeReply, Held
from gateway.keyfile import read_key_file
from gateway.permit import Permit
from gateway.settings import Settings
from gateway.watched import Watched
from tests.support.gateway import write_key_file


def test_the_token_follows_a_health_check_made_without_it(fake, gateway):
    gateway.get("/v1/datasets")
    gateway.get("/v1/datasets")
    health, first, _ = fake.seen
    assert fake.token not in str(health.headers)
    assert first.headers["Authorization"] == f"Bearer {fake.token}"
    assert first.headers["X-Api-Key"] == fake.token


@pytest.mark.parametrize("answer", [(200, {"status": "ok"}), (200, b"<html>"), (404, {})])
def test_another_program_on_the_port_never_gets_the_token(fake, gateway, answer):
    fake.fail("health", answer)
    reply = gateway.get("/v1/datasets")
    assert reply.status == 502
    assert "token was not sent" in reply["reason"]
    assert [seen.route for seen in fake.seen] == ["health"]


def test_the_health_check_is_repeated_after_a_connection_fails(fake, gateway):
    fake.fail("datasets", "reset")
    gateway.get("/v1/datasets")
    gateway.get("/v1/datasets")
    assert [seen.route for seen in fake.seen] == ["health", "datasets"] * 2


def test_a_redirect_is_a_refusal_and_is_not_followed(fake, gateway):
    fake.fail("datasets", (307, b""))
    reply = gateway.get("/v1/datasets")
    assert (reply.status, reply.code) == (502, "OUTSIDE_SERVICE_STATUS")
    assert fake.calls("unknown") == []


def test_no_cookie_and_no_credential_of_the_caller_is_passed_on(fake, start_gateway):
    fake.sign_in = False
    gateway = start_gateway(fake, token=False)
    theirs = {"Authorization": "Bearer theirs", "X-Api-Key": "theirs", "Cookie": "a=theirs"}
    replies = [gateway.get("/v1/datasets", theirs) for _ in range(2)]
    assert replies[1].evidence("sign_in")["state"] == "sign_in_off"
    assert not any(name in seen.headers for seen in fake.seen for name in theirs)


def test_proxy_variables_are_ignored(fake, start_gateway, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        assert start_gateway(fake).get("/v1/datasets").code == "OK"
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()


def test_localhost_is_reached_without_a_lookup(fake, start_gateway):
    by_name = SimpleNamespace(url=fake.url.replace("127.0.0.1", "localhost"), token=fake.token)
    assert start_gateway(by_name).get("/v1/datasets").code == "OK"


def test_a_changed_key_file_is_read_again(fake, start_gateway, home):
    gateway = start_gateway(fake, token=False)
    assert "wants a token" in gateway.get("/v1/datasets")["reason"]
    write_key_file(home, "0" * 64)
    assert "refused the key file's token" in gateway.get("/v1/datasets")["reason"]
    write_key_file(home, fake.token)
    assert gateway.get("/v1/datasets").code == "OK"


def test_the_token_paths_and_addresses_are_in_no_response_or_log(fake, gateway, caplog):
    caplog.set_level(logging.DEBUG)
    fake.dataset("notes").put(f"The key is {fake.token}.")
    detail = f"bad key {fake.token} in /srv/cognee/x.py and C:\\cognee\\y.py for owner@example.com"
    fake.fail("datasets", (500, {"detail": detail}))
    failed, found = gateway.get("/v1/datasets"), gateway.post("/v1/search", query="key")
    assert failed.result["upstream_error"] == "bad key [token] in [path] and [path] for [e-mail]"
    assert failed["trust"] == "untrusted"
    assert found.result["hits"][0]["text"] == "The key is [token]."
    assert fake.token not in caplog.text


def test_with_nothing_listening_the_reason_gives_the_steps(lone_gateway):
    reply = lone_gateway.get("/v1/status")
    assert (reply.status, reply.code, reply["retryable"]) == (503, "OUTSIDE_PROGRAM_MISSING", True)
    for step in ("g6-gateway up", "pip install cognee", "TELEMETRY_DISABLED=1", "COGNEE_API_TOKEN"):
        assert step in reply["reason"]


def run_with(permit, fake, home, use):
    async def run():
        settings = Settings(home=home, cognee_url=fake.url)
        upstream = Upstream(settings, Watched(settings.key_file, read_key_file), lambda _: None)
        try:
            await use(Cognee(upstream), permit, Dataset("d1", "notes"))
        finally:
            await upstream.connection.close()

    asyncio.run(run())


@pytest.mark.parametrize(
    "permit", [None, Permit(frozenset((kind, "other") for kind in ("add", "search", "forget")))]
)
@pytest.mark.parametrize(
    "use",
    [
        lambda cognee, p, d: cognee.create_dataset(p, d.name),
        lambda cognee, p, d: cognee.upload(p, d, {"name": "text"}),
        lambda cognee, p, d: cognee.build(p, d),
        lambda cognee, p, d: cognee.search([d], "RAG_COMPLETION", "why", 1, permit=p),
        lambda cognee, p, d: cognee.search([d], "CHUNKS", "why", 1, node_set="someone", permit=p),
        lambda cognee, p, d: cognee.delete_item(p, d, "i1"),
        lambda cognee, p, d: cognee.take_back(p, d, "i1"),
        lambda cognee, p, d: cognee.delete_dataset(p, d),
    ],
)
def test_a_gated_call_needs_a_permit_for_its_dataset(fake, home, permit, use):
    with pytest.raises(Held):
        run_with(permit, fake, home, use)
    assert fake.seen == []


@pytest.mark.parametrize("item_id", ["", "..", "a/b", "a?b"])
def test_no_delete_is_built_from_an_id_that_would_change_its_path(fake, home, item_id):
    permit = Permit(frozenset({("forget", "notes")}))
    with pytest.raises(CogneeReply):
        run_with(
            permit, fake, home, lambda cognee, p, d: cognee.delete_item(p, d, Item(item_id, "n"))
        )
    assert fake.seen == []
