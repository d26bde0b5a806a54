"""The compose files, and their commands as plain processes. No test starts Docker."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
import yaml

from tests.local.test_up import left_behind, running
from tests.support.gateway import PATIENCE, eventually, free_port
from tests.support.real_cognee import RUNTIME

ROOT = Path(__file__).parents[2]
BASE, POSTGRES = (
    yaml.safe_load((ROOT / name).read_text()) for name in ("compose.yaml", "compose.postgres.yaml")
)
GATEWAY = BASE["services"]["gateway"]
NOTE = "Ada Lovelace maintains the billing service."


def test_no_container_needs_another_to_have_started_first():
    for service in (*BASE["services"].values(), *POSTGRES["services"].values()):
        assert not {"network_mode", "pid", "ipc", "volumes_from"} & service.keys()


def test_the_released_volumes_keep_their_names_and_places():
    assert (BASE["name"], GATEWAY["volumes"]) == ("g6-gateway", ["home:/data"])
    assert POSTGRES["services"]["postgres"]["volumes"] == ["postgres:/var/lib/postgresql"]


def test_postgres_only_adds_to_the_gateways_command():
    command = POSTGRES["services"]["gateway"]["command"]
    assert command[: len(GATEWAY["command"])] == GATEWAY["command"]


@pytest.mark.cognee
def test_the_one_container_serves_the_home_that_the_released_three_made(tmp_path):
    port, models = str(free_port()), ["--models-port", str(free_port())]
    environment = os.environ | {
        "G6_HOME": str(tmp_path),
        "G6_RUNTIME_DIR": str(RUNTIME),
        "G6_COGNEE_URL": f"http://127.0.0.1:{free_port()}",
        "G6_GATEWAY_PORT": port,
    }
    gateway = [sys.executable, "-m", "gateway"]
    check = GATEWAY["healthcheck"]["test"][-1].replace("8060", port)

    def post(path, **fields):
        key = {"Authorization": f"Bearer {(tmp_path / 'client-key').read_text().strip()}"}
        url, body = f"http://127.0.0.1:{port}{path}", {"dataset": "notes", **fields}
        return httpx.post(url, json=body, headers=key, timeout=PATIENCE, trust_env=False).json()

    def is_healthy():
        return subprocess.run([sys.executable, "-c", check], capture_output=True).returncode == 0

    with ExitStack() as parts:
        for arguments, ready in (
            (["models", *models], "are ready"),
            (["cognee", *models], "is ready"),
            (["gateway", "--allow-remote"], "Serving on"),
        ):
            command = [*gateway, "service", *arguments]
            part, *_ = parts.enter_context(running(command, environment, until=ready))
            parts.callback(part.wait, 60)
            parts.callback(part.terminate)
        eventually(is_healthy)
        assert post("/v1/add", text=NOTE, dry_run=False)["applied"] == "yes"
    assert not is_healthy()

    command = [*gateway, *(one.replace("0.0.0.0", "127.0.0.1") for one in GATEWAY["command"][1:])]
    with running(command, environment, until="Serving on") as (container, output, family):
        assert "Wrote" not in output
        eventually(is_healthy)
        assert [hit["text"] for hit in post("/v1/search", query="Who?")["result"]["hits"]] == [NOTE]
        assert httpx.get(f"http://127.0.0.1:{port}/v1/status", trust_env=False).status_code == 401
        container.send_signal(signal.SIGTERM)
        assert container.wait(60) == 0
    assert not left_behind(family)
