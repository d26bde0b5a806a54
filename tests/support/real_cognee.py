"""A real Cognee, started by the project's own launcher. A pytest plugin.

Set G6_TEST_COGNEE_URL and G6_TEST_COGNEE_KEY_FILE to test against one that is already running.
"""

import os
import shutil
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import psutil
import pytest

from gateway.keyfile import read_key_file
from gateway.local.launcher import Launcher
from gateway.settings import Settings
from tests.support.gateway import free_port

# Cognee's environment and the embedding model, kept between runs.
RUNTIME = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "g6-gateway-tests"


@dataclass
class RealCognee:
    """`home` is a G6_HOME with the key file and, if the launcher started Cognee, launch.json."""

    url: str
    home: Path
    _stack: ExitStack = field(default_factory=ExitStack, repr=False)
    _launcher: Launcher | None = field(default=None, repr=False)

    @property
    def token(self):
        return read_key_file(self.home / ".env").token

    def start(self):
        """Starts Cognee, or starts it again at the same address on the same data."""
        self.stop()
        settings = Settings(home=self.home, cognee_url=self.url, runtime_dir=RUNTIME)
        self._launcher = self._stack.enter_context(Launcher(settings))
        self._launcher.start()

    def kill(self):
        """`kill -9` of Cognee. Returns when it is gone."""
        cognee = self._launcher.children[-1]
        (server,) = psutil.Process(cognee.group).children()
        server.kill()
        assert cognee.ended(within=30)

    def stop(self):
        self._stack.close()


@contextmanager
def own_cognee(home):
    """A Cognee for one test alone, which may `kill()` it and `start()` it again."""
    cognee = RealCognee(f"http://127.0.0.1:{free_port()}", home)
    try:
        cognee.start()
        yield cognee
    finally:
        cognee.stop()


@pytest.fixture(scope="session")
def real_cognee(tmp_path_factory):
    home = tmp_path_factory.mktemp("real-cognee")
    if url := os.environ.get("G6_TEST_COGNEE_URL"):
        shutil.copy(os.environ["G6_TEST_COGNEE_KEY_FILE"], home / ".env")
        yield RealCognee(url, home)
    else:
        with own_cognee(home) as cognee:
            yield cognee
