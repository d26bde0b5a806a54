import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from gateway.cognee.accounts import Accounts
from gateway.cognee.address import local_address
from gateway.errors import CogneeMissing, CogneeReply, CogneeStatus
from tests.support.gateway import free_port

HEALTHY = (200, {"status": "ready", "health": "healthy", "version": "1.6.6"})


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.server.seen.append((self.path, self.headers, body))
            status, reply = self.server.replies[self.path]
            self.send_response(status)
            self.send_header("Set-Cookie", "auth_token=cookie; Path=/")
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.replies = [], {"/health": HEALTHY}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with Accounts(local_address(f"http://localhost:{server.server_port}")) as server.accounts:
            yield server
        server.shutdown()


def test_no_credential_goes_to_something_that_is_not_cognee(server):
    server.replies["/health"] = (200, {"status": "ok"})
    with pytest.raises(CogneeReply, match="not Cognee"):
        server.accounts.make_api_key("me@example.com", "hunter2")
    with pytest.raises(CogneeReply):
        server.accounts.accepts("token")
    assert {path for path, _, _ in server.seen} == {"/health"}


def test_a_redirect_is_not_followed_and_an_echoed_password_is_not_repeated(server):
    server.replies["/api/v1/auth/login"] = (307, {"body": "hunter2"})
    with pytest.raises(CogneeStatus, match="307") as failure:
        server.accounts.make_api_key("me@example.com", "hunter2")
    assert len(server.seen) == 2 and "hunter2" not in str(failure.value)


def test_the_login_cookie_cannot_make_a_bad_token_look_good(server):
    server.replies["/api/v1/auth/login"] = (200, {"access_token": "jwt"})
    server.replies["/api/v1/auth/api-keys"] = (200, {"key": "lasting"})
    server.replies["/api/v1/datasets"] = (401, {})
    assert server.accounts.make_api_key("me@example.com", "hunter2") == "lasting"
    assert not server.accounts.accepts("bad")
    assert not any("Cookie" in headers for _, headers, _ in server.seen)


def test_proxy_variables_are_ignored(server, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"http://127.0.0.1:{server.server_port}")
    address = local_address(f"http://127.0.0.1:{free_port()}")
    with Accounts(address) as accounts, pytest.raises(CogneeMissing):
        accounts.version()
    assert not server.seen
