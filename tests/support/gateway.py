"""A real gateway on a free loopback port, in a thread or as a process of its own."""

import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, contextmanager

import httpx
import pytest
import uvicorn

from gateway.envelope import Envelope
from gateway.gate.keys import add_key
from gateway.http.app import create_app
from gateway.http.protocol import Protocol
from gateway.settings import Settings
from gateway.store import approvals
from gateway.store.database import Database

PATIENCE = 180


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=PATIENCE):
    """The first true value of `check()`. The deadline only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.03)
    return value


def write_key_file(home, token):
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    (home / ".env").write_text(f"COGNEE_API_TOKEN={token}\n")
    (home / ".env").chmod(0o600)


class Reply(dict):
    """An envelope, checked against its schema and its headers."""

    def __init__(self, response):
        super().__init__(response.json())
        Envelope.model_validate(self)
        assert response.headers["G6-Trust"] == self["trust"]
        assert response.headers["G6-Request-Id"] == self["request_id"]
        self.status, self.headers, self.text = response.status_code, response.headers, response.text
        self.code = self["code"].removeprefix("G6_E_").removeprefix("G6_")
        self.result = self["result"]

    def evidence(self, kind):
        return next(entry for entry in self["evidence"] if entry["kind"] == kind)

    def warns(self, words):
        return any(words in warning for warning in self["warnings"])


class Gateway:
    def __init__(self, home, cognee_url, port):
        self.home, self.cognee_url, self.port = home, cognee_url, port
        self.url = f"http://127.0.0.1:{port}"
        self.http = httpx.Client(base_url=self.url, timeout=PATIENCE, trust_env=False, verify=False)

    @property
    def environment(self):
        """For running the command line against this gateway."""
        return {name: value for name, value in os.environ.items() if not name.startswith("G6_")} | {
            "G6_HOME": str(self.home),
            "G6_COGNEE_URL": self.cognee_url,
            "G6_GATEWAY_PORT": str(self.port),
        }

    def get(self, path, /, headers=None, **params):
        return Reply(self.http.get(path, params=params, headers=headers))

    def post(self, path, /, headers=None, **fields):
        return Reply(self.http.post(path, json=fields, headers=headers))

    def upload(self, data, headers=None, **query):
        return Reply(self.http.post("/v1/files", content=data, params=query, headers=headers))

    def add(self, text, dataset="notes", **fields):
        return self.post("/v1/add", text=text, dataset=dataset, dry_run=False, **fields)

    def finished(self, job_id, seconds=PATIENCE):
        def closed():
            job = self.get(f"/v1/jobs/{job_id}").result["job"]
            return job if job["closed_at"] else None

        return eventually(closed, seconds)

    def approve(self, held, seconds=600):
        with closing(Database(self.home / "gateway.db")) as database, database.transaction() as db:
            assert approvals.approve(db, held.result["approval_id"], seconds)

    def add_key(self, name, **scope):
        """The headers that carry the new key."""
        with closing(Database(self.home / "gateway.db")) as database, database.transaction() as db:
            return {"Authorization": f"Bearer {add_key(db, name, **scope)}"}

    def write_policy(self, text):
        (self.home / "gate.toml").write_text(text)

    def command(self, *arguments, **options):
        return subprocess.run(
            [sys.executable, "-m", "gateway", *map(str, arguments)],
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            **options,
        )


@contextmanager
def gateway_thread(home, cognee_url, **settings):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        gateway = Gateway(home, cognee_url, listener.getsockname()[1])
        app = create_app(
            Settings(home=home, cognee_url=cognee_url, gateway_port=gateway.port, **settings)
        )
        gateway.services = app.state.services
        config = uvicorn.Config(
            app, log_config=None, http=Protocol, ws="none", timeout_graceful_shutdown=1
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with gateway.http:
                eventually(lambda: server.started or not thread.is_alive())
                yield gateway
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def gateway_process(home, cognee_url, **variables):
    """`g6-gateway serve`, for tests that kill it. Its log is `gateway.log`."""
    gateway = Gateway(home, cognee_url, free_port())
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    gateway.log = home / f"serve-{gateway.port}.log"
    command = [sys.executable, "-m", "gateway", "serve"]
    with (
        gateway.http,
        gateway.log.open("w") as log,
        subprocess.Popen(command, env=gateway.environment | variables, stderr=log) as process,
    ):
        gateway.process = process
        try:
            eventually(
                lambda: "Serving on" in gateway.log.read_text() or process.poll() is not None
            )
            assert process.poll() is None, gateway.log.read_text()
            yield gateway
        finally:
            process.terminate()


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def start_gateway(home):
    """`start_gateway(cognee, **settings)`, for anything with a `url` and a `token`."""
    with ExitStack() as stack:

        def start(cognee, *, token=True, **settings):
            if token:
                write_key_file(home, cognee.token)
            return stack.enter_context(gateway_thread(home, cognee.url, **settings))

        yield start


@pytest.fixture
def gateway(fake, start_gateway):
    """A gateway with a token, in front of the fake."""
    return start_gateway(fake)


@pytest.fixture
def real_gateway(real_cognee, start_gateway):
    return start_gateway(real_cognee)


@pytest.fixture
def lone_gateway(home):
    """A gateway with no token, and nothing at Cognee's address."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with gateway_thread(home, f"http://127.0.0.1:{reserved.getsockname()[1]}") as gateway:
            yield gateway
