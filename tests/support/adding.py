"""`g6-gateway add`, for the dataset `notes`."""

import signal
import subprocess
import sys
from contextlib import contextmanager


def add(g6, *arguments, **options):
    result = g6("add", "--dataset", "notes", "--json", *arguments, **options)
    result.files = {file["source"]: file for file in result.json.get("files", ())}
    result.states = {source: file["state"] for source, file in result.files.items()}
    return result


def stored(gateway):
    items = gateway.get("/v1/datasets", dataset="notes").result["items"]
    return sorted(source for item in items for source in item["sources"])


@contextmanager
def start_adding(gateway, *options):
    command = [sys.executable, "-m", "gateway", "add", "docs", "-d", "notes", "--send"]
    with subprocess.Popen(
        [*command, *options],
        env=gateway.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run started in the background ignores SIGINT, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()
