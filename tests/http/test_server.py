import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil

from tests.support.gateway import eventually, gateway_process, write_key_file


def test_serve_listens_on_loopback_and_lets_a_request_finish_when_stopped(fake, home):
    write_key_file(home, fake.token)
    arrived, go_on = fake.pause("cognify")
    with gateway_process(home, fake.url) as gateway, ThreadPoolExecutor() as pool:

        def listening():
            connections = psutil.Process(gateway.process.pid).net_connections()
            return [c.laddr.ip for c in connections if c.status == psutil.CONN_LISTEN]

        assert listening() == ["127.0.0.1"]
        add = pool.submit(gateway.add, "Ada owns the ledger.")
        assert arrived.wait(60)
        gateway.process.send_signal(signal.SIGINT)
        eventually(lambda: not listening())
        go_on.set()
        assert add.result().code == "MEMORY_COGNEE_ADDED"
        assert gateway.process.wait(60) == 0
    assert "Traceback" not in gateway.log.read_text()


def test_a_busy_port_is_explained(lone_gateway):
    done = lone_gateway.command("serve")
    assert done.returncode != 0
    assert f"Port {lone_gateway.port} is in use" in done.stderr


def test_an_address_beyond_loopback_needs_the_flag(lone_gateway):
    assert "--allow-remote" in lone_gateway.command("serve", "--host", "0.0.0.0").stderr


def test_an_address_beyond_loopback_needs_a_client_key(lone_gateway):
    done = lone_gateway.command("serve", "--host", "0.0.0.0", "--allow-remote")
    assert "keys add" in done.stderr


def test_a_unix_socket_is_private_and_is_removed_afterwards(lone_gateway, tmp_path_factory):
    path = tmp_path_factory.mktemp("s") / "g6.sock"
    command = [sys.executable, "-m", "gateway", "serve", "--uds", path]
    with (
        subprocess.Popen(command, env=lone_gateway.environment, stderr=subprocess.PIPE) as process,
        httpx.Client(transport=httpx.HTTPTransport(uds=str(path))) as client,
    ):
        try:
            assert b"Serving on" in process.stderr.readline()
            assert path.stat().st_mode & 0o777 == 0o600
            assert client.get("http://anything/healthz").json()["code"] == "G6_OK"
        finally:
            process.terminate()
    assert not path.exists()


def test_serve_imports_neither_cognee_nor_the_launcher():
    program = "import sys, gateway.http.server; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert {"cognee", "gateway.local", "onnxruntime"}.isdisjoint(done.stdout.split())
