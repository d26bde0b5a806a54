"""A real Cognee, started by the project's own launcher. A pytest plugin.

Set G6_TEST_COGNEE_URL and G6_TEST_COGNEE_KEY_FILE to test against one that is already running.
"""

import os
import shutil
import uuid
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import psutil
import pytest

from gateway.keyfile import read_key_file
from gateway.local.launcher import Launcher
from gateway.settings import Settings
from tests.support.gateway import PATIENCE, free_port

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


class DirectDataset:
    """Changes a dataset in Cognee behind the gateway's back. Made if it is new."""

    def __init__(self, http, name):
        self.http = http
        self.id = self._call("POST", "datasets", json={"name": name})["id"]

    def add(self, *texts):
        """The id of one of the new items, if the server gives ids."""
        files = [("data", (f"{uuid.uuid4().hex}.txt", text.encode())) for text in texts]
        run = self._call("POST", "add", data={"datasetId": self.id}, files=files)
        return next(iter(run.get("data_ids") or ()), None)

    def build(self, **options):
        self._call("POST", "cognify", json={"dataset_ids": [self.id], **options})

    def review(self):
        """Has the language model look for conflicts among its facts."""
        self._call(
            "POST", "improve", json={"dataset_id": self.id, "build_global_context_index": False}
        )

    def choose(self, text):
        """Settles a conflict in favour of the fact with this text."""
        for conflict in self._call("GET", "conflicts", params={"dataset_id": self.id}):
            for fact in (one for one in conflict["facts"] if one["text"] == text):
                choice = {"dataset_id": self.id, "selected_fact_id": fact["id"]}
                self._call("POST", f"conflicts/{conflict['id']}/resolve", json=choice)

    def update(self, item_id, text):
        item, files = (
            {"data_id": item_id, "dataset_id": self.id},
            {"data": ("x.txt", text.encode())},
        )
        self._call("PATCH", "update", params=item, files=files)

    def unbuild(self, item_id):
        item = {"data_id": item_id, "dataset_id": self.id}
        self._call("POST", "forget", json=item | {"memory_only": True})

    def delete(self, item_id):
        self._call("DELETE", f"datasets/{self.id}/data/{item_id}")

    def delete_all(self):
        self._call("DELETE", f"datasets/{self.id}")

    def _call(self, method, path, **request):
        return self.http.request(method, f"/api/v1/{path}", **request).raise_for_status().json()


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


@pytest.fixture
def direct(real_cognee):
    """`direct(name)` is that dataset of the real Cognee."""
    key = {"X-Api-Key": real_cognee.token}
    with httpx.Client(
        base_url=real_cognee.url, headers=key, timeout=PATIENCE, trust_env=False
    ) as http:
        yield lambda name: DirectDataset(http, name)
