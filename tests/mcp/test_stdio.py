import json
import signal
import subprocess
import sys

import pytest

from tests.support.gateway import PATIENCE, free_port

HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "t", "version": "1"},
}


def start(gateway, command, offer):
    return subprocess.Popen(
        [sys.executable, "-m", "gateway", command],
        env=gateway.environment | {"G6_MCP_SENSITIVE": offer, "G6_GATEWAY_PORT": str(free_port())},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def test_stdout_holds_only_protocol_and_closing_stdin_ends_it(lone_gateway):
    with start(lone_gateway, "mcp", "search") as server:

        def ask(number, method, params):
            message = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(message), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"]

        ask(1, "initialize", HELLO)
        print('{"jsonrpc": "2.0", "method": "notifications/initialized"}', file=server.stdin)
        down = ask(2, "tools/call", {"name": "search", "arguments": {"query": "private words"}})
        huge = ask(3, "tools/call", {"name": "search", "arguments": {"query": "x" * 11_000_000}})
        rest, log = server.communicate(timeout=PATIENCE)

    assert down["structuredContent"]["code"] == "G6_E_OUTSIDE_PROGRAM_MISSING"
    assert huge["structuredContent"]["code"] == "G6_E_GATEWAY_TOO_LARGE"
    assert (server.returncode, rest) == (0, "")
    assert "operation=search" in log
    assert "private words" not in log


def test_ctrl_c_ends_it_while_stdin_is_open(lone_gateway):
    with start(lone_gateway, "mcp", "status") as server:
        print('{"jsonrpc": "2.0", "id": 1, "method": "ping"}', file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["id"] == 1
        server.send_signal(signal.SIGINT)
        assert server.wait(PATIENCE) == -signal.SIGINT


@pytest.mark.parametrize("command", ["mcp", "serve"])
def test_a_misspelt_offer_stops_the_start(lone_gateway, command):
    with start(lone_gateway, command, "ctx_cogne") as server:
        out, log = server.communicate(timeout=PATIENCE)

    assert server.returncode != 0
    assert out == ""
    assert "Did you mean ctx_cognee?" in log
    assert "Traceback" not in log
