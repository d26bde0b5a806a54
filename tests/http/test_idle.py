import socket
import subprocess
import sys

import psutil
import pytest

from tests.support.gateway import eventually, free_port, write_key_file

pytestmark = pytest.mark.slow

IMPATIENT = """
from gateway.http import idle, server
from gateway.settings import Settings
idle.IDLE_SECONDS = 0.5
server.serve(Settings())
"""
SEARCH = b'POST /v1/search HTTP/1.1\r\nHost: localhost\r\nContent-Length: 13\r\n\r\n{"query":"a"}'


def test_slow_clients_and_those_that_hang_up_leave_no_socket_behind(fake, lone_gateway, home):
    write_key_file(home, fake.token)
    fake.dataset("notes").put("a " * 10_000_000)  # more than the socket's buffers hold
    port = free_port()
    variables = lone_gateway.environment | {"G6_GATEWAY_PORT": str(port), "G6_COGNEE_URL": fake.url}
    command = [sys.executable, "-c", IMPATIENT]
    with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE) as process:

        def accepted():
            connections = psutil.Process(process.pid).net_connections()
            return [c for c in connections if c.laddr.port == port and c.raddr]

        clients = []
        try:
            assert b"Serving on" in process.stderr.readline()
            for opening in (b"", b"GET /healthz HTTP/1.1\r\nHost: loc", SEARCH):
                clients.append(socket.create_connection(("127.0.0.1", port)))
                clients[-1].sendall(opening)
            for opening in (SEARCH[:-5], SEARCH):
                with socket.create_connection(("127.0.0.1", port)) as leaver:
                    leaver.sendall(opening)
            eventually(lambda: fake.calls("search"))
            eventually(lambda: not accepted())
        finally:
            process.terminate()
            for client in clients:
                client.close()
        assert b"Traceback" not in process.stderr.read()
