"""Sends every operation its example request. Run as a module, it records the answers for the
OpenAPI document."""

import json
import tempfile
from base64 import b64decode
from contextlib import closing
from pathlib import Path

from gateway.http.openapi import EXAMPLES
from gateway.ops.catalog import OPERATIONS
from tests.support.fake_cognee import FakeCognee
from tests.support.gateway import gateway_thread, write_key_file

EFFECTS = ["write", "read", "delete"]
# These show the operation's other status.
VARIANTS = {"add": {"wait": False}, "jobs_create": {"dry_run": True}}
VARIANTS["sync"] = {"dry_run": True}
VARIANTS["files"] = {"wait": False}
# An example's id is made up. The real one is in an earlier answer: (operation, status, keys).
ITEM, JOB = ("add", "200", "item", "id"), ("jobs_create", "202", "job", "id")
SYNC = ("sync", "202", "sync", "job", "id")
REAL_IDS = {
    "item_id": ITEM,
    "interaction_id": ("respond", "200", "interaction_id"),
    "memory_id": ("memories_create", "200", "memory_id"),
    "items_get.id": ITEM,
    "jobs_get.id": JOB,
    "jobs_cancel.id": JOB,
    "sync_texts.id": SYNC,
    "sync_get.id": SYNC,
}


def tour(gateway):
    """Each operation's answers, by status, with the ids that its example made up."""
    gateway.add("The trial uses the sandbox.", "scratch")  # for `datasets_forget`
    answers = {"healthz": {"200": gateway.get("/healthz")}}
    made_up = {gateway.cognee_url: "http://127.0.0.1:8000"}
    for operation in sorted(OPERATIONS.values(), key=_turn):
        method, path = operation.method, operation.path
        fields = dict(operation.example)
        for name, shown in operation.example.items():
            if place := REAL_IDS.get(name) or REAL_IDS.get(f"{operation.id}.{name}"):
                fields[name] = _found(answers, *place)
                made_up[fields[name]] = shown
        answers[operation.id] = {}
        for change in [{}, VARIANTS[operation.id]] if operation.id in VARIANTS else [{}]:
            reply = _send(gateway, method, path, fields | change)
            assert reply.status < 300, f"The example of {operation.id} was refused: {reply.text}"
            answers[operation.id][str(reply.status)] = reply
            if reply.status == 202:
                gateway.finished(reply.result.get("sync", reply.result)["job"]["id"])
    written = json.dumps(answers)
    for real, shown in made_up.items():
        written = written.replace(real, shown)
    return json.loads(written)


def _turn(operation):
    """A sync deletes, and can be read only after that."""
    return EFFECTS.index("delete" if operation.id == "sync_get" else operation.effect)


def _found(answers, operation, status, *keys):
    value = answers[operation][status].result
    for key in keys:
        value = value[key]
    return value


def _send(gateway, method, path, fields):
    if "file" in fields:
        return gateway.upload(b64decode(fields.pop("file")), **fields)
    send = gateway.post if method == "POST" else gateway.get
    rest = {name: value for name, value in fields.items() if f"{{{name}}}" not in path}
    reply = send(path.format(**fields), **rest)
    if reply.code == "MEMORY_COGNEE_HELD":
        gateway.approve(reply)
        reply = send(path.format(**fields), **rest)
    return reply


def record():
    with tempfile.TemporaryDirectory() as home, closing(FakeCognee()) as fake:
        write_key_file(Path(home), fake.token)
        with gateway_thread(Path(home), fake.url) as gateway:
            answers = tour(gateway)
    EXAMPLES.write_text(json.dumps(answers, indent=2) + "\n")


if __name__ == "__main__":
    record()
