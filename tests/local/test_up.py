"""`g6-gateway up` and the demo, run as a person runs them."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
import pytest

from tests.support.gateway import free_port
from tests.support.real_cognee import RUNTIME

UP = [sys.executable, "-m", "gateway", "up"]
DEMO = [sys.executable, Path(__file__).parents[2] / "scripts" / "demo_tour.py"]


@pytest.fixture
def environment(tmp_path):
    return os.environ | {
        "G6_HOME": str(tmp_path / "a home"),
        "G6_RUNTIME_DIR": str(RUNTIME),
        "G6_COGNEE_URL": f"http://localhost:{free_port()}/",
        "G6_GATEWAY_PORT": str(free_port()),
        "LLM_API_KEY": "stray",
    }


@contextmanager
def running(command, environment, *, until):
    """Gives the process, what it has printed, and all that it has started."""
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            output = ""
            while until not in output:
                line = process.stdout.readline()
                assert line, output
                output += line
            yield process, output, psutil.Process(process.pid).children(recursive=True)
        finally:
            process.kill()


def left_behind(family):
    _, alive = psutil.wait_procs(family, timeout=5)
    return [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.cognee
def test_the_demo_cites_a_chain_stops_cleanly_and_finds_its_data_again(environment):
    home, port = Path(environment["G6_HOME"]), environment["G6_GATEWAY_PORT"]
    home.mkdir()
    # Cognee searches the folders above it for a .env; it could build nothing if it read this one.
    (home / ".env").write_text("LLM_API_KEY=stray\n")

    with running(DEMO, environment, until="Ctrl-C") as (demo, output, family):
        assert output.count("Added ") == 4 and output.count("(stated in ") == 4
        assert "(stated in infrastructure/ledger.md, under ledger-db)" in output
        status = httpx.get(f"http://127.0.0.1:{port}/v1/status", trust_env=False).json()
        assert status["result"]["models"]["bundled_extractor"]
        assert not any("stray" in child.environ().values() for child in family)
        demo.send_signal(signal.SIGINT)
        assert demo.wait(60) == 0
    assert not left_behind(family) and not (home / "launch.json").exists()
    ours = [home / ".env", home / "secrets.json", *home.glob("logs/*"), *home.glob("cognee/**/*")]
    assert not [path for path in ours if path.stat().st_mode & 0o077]

    with running(DEMO, environment, until="Ctrl-C") as (demo, output, family):
        assert output.count("Already there") == 4 and output.count("(stated in ") == 4
        assert "Wrote a Cognee API key" not in output
        next(c for c in family if c.cmdline()[2].endswith("cognee_server.py")).kill()
        assert demo.wait(60) == 1
        assert "Cognee was killed" in demo.stdout.read()
    assert not left_behind(family)


def test_a_busy_gateway_port_is_explained_before_cognee_starts(environment):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        command = [*UP, "--port", str(busy.getsockname()[1])]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and "in use" in done.stderr and "--port" in done.stderr
    assert not Path(environment["G6_HOME"], "logs").exists()


def test_a_misspelt_mcp_tool_is_explained_before_cognee_starts(environment):
    environment["G6_MCP_SENSITIVE"] = "serch"
    done = subprocess.run(UP, env=environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and "Did you mean search?" in done.stderr
    assert not Path(environment["G6_HOME"], "logs").exists()


def test_no_commands_summary_is_cut_short():
    for group in ([], ["service"]):
        command = [sys.executable, "-m", "gateway", *group, "--help"]
        shown = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        assert "..." not in shown.partition("Commands:")[2]


@pytest.mark.cognee
def test_ctrl_c_while_cognee_starts_is_quiet_and_leaves_nothing(environment):
    with running(UP, environment, until="Starting Cognee") as (up, _, family):
        up.send_signal(signal.SIGINT)
        assert up.wait(60) == 0 and "Traceback" not in up.stdout.read()
    assert not left_behind(family)
    assert not Path(environment["G6_HOME"], "launch.json").exists()
