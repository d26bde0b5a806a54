"""Short ways to hold a conversation with a gateway."""

import subprocess
import sys

from tests.support.gateway import eventually

MEMORIES = "g6-memories"


def respond(gateway, said="Hello there.", answer="Hello.", user="ada", **fields):
    return gateway.post("/v1/respond", user=user, input=said, output=answer, **fields)


def turn(gateway, *texts, **fields):
    """The new interaction's id."""
    return respond(gateway, *texts, **fields).result["interaction_id"]


def remember(gateway, content, user="ada", **fields):
    return gateway.post("/v1/memories", user=user, content=content, **fields)


def think(gateway, said, user="ada", **fields):
    return gateway.post("/v1/think", user=user, input=said, **fields)


def recalled(reply, part="related_interactions"):
    return [entry["id"] for entry in reply.result["context"][part]]


def forget(gateway, user="ada", **fields):
    fields = {"reason": "Asked to.", "dry_run": False} | fields
    return gateway.post("/v1/conversations/forget", user=user, **fields)


def states(gateway, user="ada"):
    listed = gateway.get("/v1/memories", user=user).result["memories"]
    return [memory["status"]["state"] for memory in listed]


def settled(gateway, user="ada", state="built"):
    eventually(lambda: set(states(gateway, user)) == {state})


def on_disk(home):
    """Read by another process, since closing the file here would drop SQLite's locks on it."""
    script = "import sys; [sys.stdout.buffer.write(open(p, 'rb').read()) for p in sys.argv[1:]]"
    command = [sys.executable, "-c", script, *home.glob("gateway.db*")]
    return subprocess.run(command, capture_output=True, check=True).stdout.lower()
