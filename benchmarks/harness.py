"""What every benchmark needs: processes on loopback, a light client, timing, and result rows."""

import http.client
import json
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from gateway.keyfile import read_key_file
from gateway.local.launcher import Launcher
from gateway.settings import Settings

ROOT = Path(__file__).parent.parent
RUNTIME = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "g6-gateway-tests"
_START_SECONDS = 600


@dataclass(frozen=True)
class Row:
    work: str
    baseline: str
    gateway: str
    reach: str = ""
    met: bool | None = None


def print_rows(rows: Iterable[Row]) -> None:
    """As a Markdown table, each row as soon as it has been measured."""
    print("| Work | Baseline | Gateway | Reach | Met |\n|---|---|---|---|---|")
    for row in rows:
        met = {True: "yes", False: "no", None: ""}[row.met]
        print(f"| {row.work} | {row.baseline} | {row.gateway} | {row.reach} | {met} |", flush=True)


class Client:
    """One kept-alive connection. It costs far less a call than httpx, so it hides less."""

    def __init__(self, port: int, headers: Mapping[str, str] | None = None) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=900)
        self._headers = {"Content-Type": "application/json", **(headers or {})}
        self._used = 0.0
        self.headers: Mapping[str, str] = {}  # of the last response

    def send(self, method: str, path: str, body: object = None) -> bytes:
        if time.monotonic() - self._used > 2:  # the server may have closed an idle connection
            self._connection.close()
        data = None if body is None else json.dumps(body).encode()
        self._connection.request(method, path, data, self._headers)
        response = self._connection.getresponse()
        reply, self.headers = response.read(), dict(response.headers)
        self._used = time.monotonic()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path} answered {response.status}: {reply[:500]!r}")
        return reply

    def get(self, path: str) -> Any:
        return json.loads(self.send("GET", path))

    def post(self, path: str, /, **fields: object) -> Any:
        return json.loads(self.send("POST", path, fields))

    def close(self) -> None:
        self._connection.close()


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    client: Client

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


@dataclass(frozen=True)
class RealCognee:
    port: int
    token: str

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="g6-bench-") as folder:
        yield Path(folder)


@contextmanager
def server(
    command: Sequence[str], port: int, variables: Mapping[str, str] | None = None
) -> Iterator[Server]:
    """Runs `command` until the block ends, once it listens on `port`."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("G6_")}
    environment |= variables or {}
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, env=environment, cwd=ROOT, stdout=log, stderr=log) as process,
        closing(Client(port)) as client,
    ):
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _listens(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"{command} did not start: {log.read().decode()}")
                time.sleep(0.005)
            yield Server(port, process.pid, client)
        finally:
            process.terminate()


@contextmanager
def module_server(module: str, *arguments: str) -> Iterator[Server]:
    """Runs `python -m MODULE PORT ARGUMENTS…`."""
    port = free_port()
    with server([sys.executable, "-m", module, str(port), *arguments], port) as running:
        yield running


@contextmanager
def gateway(
    home: Path, cognee_url: str, token: str | None = "0123456789abcdef", **variables: str
) -> Iterator[Server]:
    """`g6-gateway serve` as people run it: guards, gate, envelope and log all on."""
    if token:
        (home / ".env").touch(mode=0o600)
        (home / ".env").write_text(f"COGNEE_API_TOKEN={token}\n")
    port = free_port()
    variables |= {"G6_HOME": str(home), "G6_COGNEE_URL": cognee_url, "G6_GATEWAY_PORT": str(port)}
    with server([sys.executable, "-m", "gateway", "serve"], port, variables) as running:
        running.client.get("/healthz")
        yield running


def up_variables(home: Path) -> dict[str, str]:
    return {
        "G6_HOME": str(home),
        "G6_RUNTIME_DIR": str(RUNTIME),
        "G6_GATEWAY_PORT": str(free_port()),
        "G6_COGNEE_URL": f"http://127.0.0.1:{free_port()}",
    }


@contextmanager
def up(variables: Mapping[str, str]) -> Iterator[Server]:
    """`g6-gateway up`: the gateway, Cognee and the bundled models."""
    command = [sys.executable, "-Pm", "gateway", "up"]
    with server(command, int(variables["G6_GATEWAY_PORT"]), variables) as running:
        running.client.get("/healthz")
        yield running


@contextmanager
def real_cognee() -> Iterator[RealCognee]:
    """A new, empty Cognee with the bundled models, as `g6-gateway up` starts it."""
    port = free_port()
    with scratch() as home:
        settings = Settings(home=home, cognee_url=f"http://127.0.0.1:{port}", runtime_dir=RUNTIME)
        with Launcher(settings) as launcher:
            launcher.start()
            yield RealCognee(port, read_key_file(settings.key_file).token or "")


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def p50_ms(work: Callable[[], object], runs: int, warm_up: int = 3) -> float:
    times = [seconds(work) for _ in range(warm_up + runs)]
    return statistics.median(times[warm_up:]) * 1000


def peak_mb(process: Server | psutil.Process) -> float:
    peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    assert peak is not None
    return int(peak[1]) / 1000


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
