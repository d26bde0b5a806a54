"""Starts the bundled models and Cognee, signs in, and stops them again."""

import errno
import os
import socket
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import httpx

from gateway.cognee.accounts import Accounts
from gateway.cognee.address import Address, local_address
from gateway.errors import SetupError, UpstreamError
from gateway.launch_record import LaunchedEmbedder, LaunchRecord, read_launch_record
from gateway.local import inherited, model_files
from gateway.local.children import Child
from gateway.local.cognee_environment import check_overrides, cognee_environment
from gateway.local.credentials import load_credentials
from gateway.local.files import Layout, locked
from gateway.local.model_choice import read_model_choice
from gateway.local.private_file import write_private
from gateway.local.relocation import relocate
from gateway.local.runtime import COGNEE_VERSION, Runtime
from gateway.local.sign_in import ensure_key
from gateway.settings import Settings

_COGNEE_SERVER = Path(__file__).with_name("cognee_server.py")
_START_SECONDS = 600


class Launcher:
    """Whatever is started inside its `with` block is stopped on leaving it, last first."""

    def __init__(
        self,
        settings: Settings,
        say: Callable[[str], None] = lambda _: None,
        passed: Mapping[str, str] | None = None,
    ) -> None:
        """`passed` holds settings for Cognee that count as lines of `cognee.env`."""
        self.address = _own_address(settings.cognee_url)
        self.layout = Layout(settings.home)
        self.runtime = Runtime(settings.runtime)
        self.choice = read_model_choice(self.layout.cognee_env, passed)
        check_overrides(self.choice, self.layout)
        self.children: list[Child] = []
        self._settings = settings
        self._say = say
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._settings.create_home()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def start(
        self,
        before_install: Callable[[], None] = lambda: None,
        while_waiting: Callable[[], object] = lambda: None,
    ) -> None:
        """Returns when Cognee answers and the key file holds a key that it accepts."""
        lock = self._claim_home()
        with self._cognee_listener() as listener:
            before_install()
            self.runtime.install(self._say, cognee=True, model=not self.choice.own_embeddings)
            port = self._spawn_models(0) if self.choice.needs_provider else 0
            self._spawn_cognee(listener, lock, port)
        while_waiting()
        if port:
            self._await_models(port)
        self._await_cognee()
        self.sign_in()

    def start_models(self, port: int) -> None:
        self.runtime.install(self._say, cognee=False, model=not self.choice.own_embeddings)
        self._await_models(self._spawn_models(port))

    def start_cognee(self, models_port: int) -> None:
        lock = self._claim_home()
        with self._cognee_listener() as listener:
            self.runtime.install(self._say, cognee=True, model=not self.choice.own_embeddings)
            self._spawn_cognee(listener, lock, models_port)
        self._await_cognee()

    def sign_in(self) -> None:
        with Accounts(self.address) as accounts:
            if ensure_key(accounts, self._settings.key_file, self.layout.secrets):
                self._say(f"Wrote a Cognee API key to {self._settings.key_file}")

    def dead_child(self, within: float = 0) -> Child | None:
        return next((child for child in self.children if child.ended(within)), None)

    def _claim_home(self) -> int:
        busy = (
            f"Another `g6-gateway up` is running on {self.layout.home}, or is still stopping. "
            "Use that one, or set another G6_HOME."
        )
        self.layout.cognee.mkdir(mode=0o700, exist_ok=True)
        lock = self._stack.enter_context(locked(self.layout.cognee / "lock", patience=3, busy=busy))
        if move := relocate(self.layout, self.choice):
            self._say(f"Cognee's data came from {move.places}. Its records now point here")
            if move.was_used_here:
                self._say(
                    "Warning: an older release ran here and kept its vectors there. If a search "
                    "misses a text that was added since the move, forget it and add it again"
                )
        return lock

    def _cognee_listener(self) -> socket.socket:
        remedy = (
            "If that is your own Cognee, run `g6-gateway login` and `g6-gateway serve`. Otherwise "
            "choose a free port, as in G6_COGNEE_URL=http://127.0.0.1:8010."
        )
        return listen(self.address.host, self.address.port, "Cognee", remedy)

    def _spawn_models(self, port: int) -> int:
        key = load_credentials(self.layout.secrets).models_key
        models = "" if self.choice.own_embeddings else self.runtime.models
        with listen("127.0.0.1", port, "The model provider", "Change --models-port.") as listener:
            child = Child(
                "The model provider",
                [sys.executable, "-Pm", "gateway.local.provider", str(listener.fileno()), models],
                environment=inherited.for_own_modules() | {"MODELS_KEY": key},
                log=self.layout.log("models"),
                inherit=[listener.fileno()],
                grace_seconds=3,
            )
            self.children.append(self._stack.enter_context(child))
            return int(listener.getsockname()[1])

    def _spawn_cognee(self, listener: socket.socket, lock: int, models_port: int) -> None:
        credentials = load_credentials(self.layout.secrets)
        self._announce_models(models_port, credentials.models_key)
        self._say(f"Starting Cognee {COGNEE_VERSION} at {self.address.url}")
        bundled = ["bundled-extractor"] if self.choice.describe().bundled_extractor else []
        bundled += [] if self.choice.own_embeddings else ["bundled-embeddings"]
        child = Child(
            "Cognee",
            [self.runtime.python, "-I", _COGNEE_SERVER, str(listener.fileno()), *bundled],
            environment=cognee_environment(
                self.choice, self.layout, self.runtime, credentials, models_port
            ),
            log=self.layout.log("cognee"),
            inherit=[listener.fileno(), lock],
            removes=self.layout.record,
        )
        self.children.append(self._stack.enter_context(child))

    def _announce_models(self, port: int, key: str) -> None:
        models = self.choice.describe()
        self._say(f"Links: {models.extraction}. Embeddings: {models.embeddings}")
        last_run = self.layout.cognee / "last-launch.json"
        before = read_launch_record(last_run)
        if before and before.models.embeddings != models.embeddings:
            self._say(
                f"Warning: the last run embedded with {before.models.embeddings}. Datasets built "
                "then cannot be searched with another model: forget them and add their texts again"
            )
        record = LaunchRecord(cognee_url=self._settings.cognee_url, models=models)
        self._stack.callback(self.layout.record.unlink, missing_ok=True)
        write_private(last_run, record.model_dump_json().encode())
        if not self.choice.own_embeddings:
            model = f"{model_files.REPOSITORY}@{model_files.REVISION}"
            record.embedder = LaunchedEmbedder(model=model, port=port, key=key)
        write_private(self.layout.record, record.model_dump_json().encode())

    # A request waits in the listening socket's queue until the child serves it or dies.

    def _await_models(self, port: int) -> None:
        try:
            httpx.get(f"http://127.0.0.1:{port}/health", timeout=_START_SECONDS, trust_env=False)
        except httpx.TransportError as error:
            raise self._failure(f"The model provider did not start ({error}).", "models") from None

    def _await_cognee(self) -> None:
        try:
            with Accounts(self.address, timeout=_START_SECONDS) as accounts:
                accounts.version()
        except UpstreamError as error:
            raise self._failure(error.reason, "cognee") from None

    def _failure(self, symptom: str, log: str) -> SetupError:
        dead = self.dead_child(within=1)
        return SetupError(dead.explain() if dead else f"{symptom} See {self.layout.log(log)}.")


def listen(host: str, port: int, name: str, remedy: str) -> socket.socket:
    """Held from before a child starts, so that no stranger can answer in its place."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        if error.errno == errno.EADDRINUSE:
            cause = "the port is in use"
        raise SetupError(f"{name} cannot listen on {host}:{port}: {cause}. {remedy}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener


def _own_address(url: str) -> Address:
    address = local_address(url)
    if address.scheme != "http" or address.path:
        raise SetupError("`up` starts Cognee on plain http with no path; change G6_COGNEE_URL.")
    return address
