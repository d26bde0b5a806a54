"""The commands that read and forget, and the connection that they share."""

import subprocess
import sys
import tempfile
from pathlib import Path

ADA = "Ada maintains the billing service."


def test_status_fails_when_cognee_refuses_the_token(g6, fake):
    assert "accepted" in g6("status").stdout
    fake.token = "another"
    result = g6("status")
    assert (result.exit_code, "refused" in result.stdout) == (1, True)


def test_a_missing_cognee_gives_its_envelope_to_a_script(command_for, lone_gateway):
    result = command_for(lone_gateway)("status", "--json")
    assert (result.exit_code, result.json["code"]) == (5, "G6_E_OUTSIDE_PROGRAM_MISSING")


def test_a_missing_gateway_says_how_to_start_one(command_for, lone_gateway):
    unused = lone_gateway.cognee_url.rpartition(":")[2]
    result = command_for(lone_gateway)("status", G6_GATEWAY_PORT=unused)
    assert (result.exit_code, "g6-gateway up" in result.stderr) == (5, True)


def test_another_program_on_the_port_gets_no_key_and_no_redirect_is_followed(g6, gateway, fake):
    def redirect(handler):
        handler.send_response(307)
        handler.send_header("Location", f"{gateway.url}/healthz")
        handler.send_header("Content-Length", "0")
        handler.end_headers()
        return "hang up"

    fake.fail("unknown", redirect)
    port = fake.url.rpartition(":")[2]
    result = g6("search", "secret", G6_GATEWAY_PORT=port, G6_CLIENT_KEY="g6k_key")
    assert (result.exit_code, "not a g6-gateway" in result.stderr) == (5, True)
    (seen,) = fake.seen
    assert (seen.body, seen.headers["Authorization"]) == (b"", None)


def test_a_proxy_is_never_used(g6, fake):
    assert g6("datasets", HTTP_PROXY=fake.url, ALL_PROXY=fake.url, NO_PROXY="").exit_code == 0
    assert not fake.calls("unknown")


def test_a_unix_socket_is_used_in_place_of_the_port(g6, gateway):
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        socket = Path(folder, "g6.sock")
        command = [sys.executable, "-m", "gateway", "serve", "--uds", socket]
        with subprocess.Popen(command, env=gateway.environment, stderr=subprocess.PIPE) as server:
            try:
                assert any(b"Serving on" in line for line in server.stderr)
                assert f"at {socket}" in g6("status", G6_GATEWAY_UDS=str(socket)).stdout
            finally:
                server.terminate()
                server.communicate()


def test_datasets_lists_items_and_suggests_a_name(g6, gateway):
    item = gateway.add(ADA, source="team.md").result["item"]["id"]
    assert g6("datasets").stdout.splitlines()[1].startswith("notes")
    row = g6("datasets", "notes").stdout.splitlines()[1].split()
    assert (row[0], row[-1]) == (item, "team.md")
    missing = g6("datasets", "ntoes")
    assert (missing.exit_code, "Nearest: notes" in missing.stderr) == (3, True)


def test_datasets_marks_one_that_another_user_shares(g6, fake):
    ours, theirs = fake.dataset("notes"), fake.share("notes")
    endings = {tuple(line.split()[-2:]) for line in g6("datasets").stdout.splitlines()}
    assert (theirs.id, "yes") in endings and (ours.id, "no") in endings


def test_search_cites_each_hit_and_a_completion_needs_send(g6, gateway, fake):
    assert g6("search", "billing").exit_code == 3
    item = gateway.add(ADA, source="team.md").result["item"]["id"]
    shown = g6("search", "billing", "service").stdout
    assert all(part in shown for part in ("1. team.md", f"| {ADA}", item))
    searches = len(fake.calls("search"))
    assert "Add --send" in g6("search", "who?", "--type", "graph_completion").stderr
    assert len(fake.calls("search")) == searches
    assert "model generated" in g6("search", "who?", "--type", "GRAPH_COMPLETION", "--send").stdout
    assert g6("search", "x", "--type", "CYPHER").exit_code == 2


def test_forget_deletes_only_with_send(g6, gateway, fake):
    item = gateway.add(ADA, source="team.md").result["item"]["id"]
    common = ("forget", "-d", "notes", "--reason", "stale")
    assert item in g6(*common, "--source", "team.md").stdout
    assert g6(*common).exit_code == g6(*common, item, "--source", "team.md").exit_code == 2
    assert not fake.calls("delete")
    receipt = g6(*common, item, "--send").stdout
    assert "Deleted 1 item" in receipt
    assert "not erasure" in receipt
    assert g6(*common, item, "--send").exit_code == 3
