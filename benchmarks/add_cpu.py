"""The CPU time that `g6-gateway add` costs every process, beside the released commit's.

    python -m benchmarks.add_cpu FOLDER...

Each folder becomes a dataset, under a new `up`. Starting is not counted. Today's figure includes a
first question to each dataset, since that makes any vectors that are still missing. The released
commit has no `ask`. It needs Linux, and git's history.
"""

import argparse
import io
import os
import resource
import subprocess
import sys
import tarfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks import harness
from benchmarks.harness import Row, Server

RELEASED = "4b90863"
_GATEWAY = [sys.executable, "-Pm", "gateway"]
_PROVIDER_MB = 500


@dataclass(frozen=True)
class Cost:
    cpu: Counter[str]  # milliseconds, by process
    seconds: float
    provider_mb: float


@dataclass(frozen=True)
class Up:
    gateway: Server
    variables: dict[str, str]

    def child(self, argument: str) -> psutil.Process:
        """The command itself, which comes after the tether that has the same arguments."""
        family = psutil.Process(self.gateway.pid).children(recursive=True)
        return next(one for one in family if argument in one.cmdline()[2])

    def cpu(self) -> Counter[str]:
        provider, cognee = self.child("gateway.local.provider"), self.child("cognee_server.py")
        models, server = _with_descendants(provider), sum(cognee.cpu_times()[:2])
        family = _with_descendants(cognee)
        seconds = {
            "the command": sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]),
            "the gateway": _with_descendants(psutil.Process(self.gateway.pid)) - models - family,
            "the provider": models,
            "Cognee": server,
            "Cognee's children": family - server,
        }
        return Counter({name: round(used * 1000) for name, used in seconds.items()})


def _with_descendants(process: psutil.Process) -> float:
    """CPU seconds, also of the descendants that have ended."""
    return sum(sum(one.cpu_times()[:4]) for one in (process, *process.children(recursive=True)))


@contextmanager
def up(checkout: Path, home: Path) -> Iterator[Up]:
    variables = harness.up_variables(home)
    variables |= {"PYTHONPATH": str(checkout), "PYTHONDONTWRITEBYTECODE": ""}
    with harness.up(variables) as gateway:
        yield Up(gateway, variables)


def add(running: Up, folders: Sequence[Path], *, has_ask: bool) -> Cost:
    datasets = {f"folder-{number}": folder for number, folder in enumerate(folders, 1)}
    before, started = running.cpu(), time.monotonic()
    for dataset, folder in datasets.items():
        command = [*_GATEWAY, "add", str(folder), "--dataset", dataset, "--send"]
        environment = os.environ | running.variables
        subprocess.run(command, env=environment, check=True, stdout=sys.stderr)
    # Vectors that `add` left for the first question to make are part of its cost.
    while has_ask and any(_vectors_missing(running.gateway, name) for name in datasets):
        time.sleep(2)
    after, ended = running.cpu(), time.monotonic()
    peak = harness.peak_mb(running.child("gateway.local.provider"))
    after.subtract(before)
    return Cost(after, ended - started, peak)


def _vectors_missing(gateway: Server, dataset: str) -> int:
    answer = gateway.client.post("/v1/ask", dataset=dataset, question="What is this about?")
    return sum(one["vectors_missing"] for one in answer["evidence"] if one["kind"] == "ranking")


def check_out(commit: str, folder: Path) -> Path:
    command = ["git", "archive", commit, "gateway"]
    archive = subprocess.run(command, cwd=harness.ROOT, check=True, stdout=subprocess.PIPE).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


def rows(folders: Sequence[Path]) -> Iterator[Row]:
    with harness.scratch() as scratch:
        with up(harness.ROOT, scratch / "home") as running:
            now = add(running, folders, has_ask=True)
        with up(check_out(RELEASED, scratch / "released"), scratch / "released-home") as running:
            then = add(running, folders, has_ask=False)
    for name in now.cpu:
        yield Row(f"CPU of {name}", _shown(then.cpu[name]), _shown(now.cpu[name]))
    share = now.cpu.total() / then.cpu.total()
    total = f"{_shown(now.cpu.total())} ({share:.2f}×)"
    yield Row("CPU of all", _shown(then.cpu.total()), total, "0.5×", share <= 0.5)
    yield Row("Time on the clock", f"{then.seconds:.0f} s", f"{now.seconds:.0f} s")
    yield Row(
        "The provider's peak memory",
        f"{then.provider_mb:.0f} MB",
        f"{now.provider_mb:.0f} MB",
        f"{_PROVIDER_MB} MB",
        now.provider_mb < _PROVIDER_MB,
    )


def _shown(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.1f} s"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.add_cpu", description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    harness.print_rows(rows([folder.resolve() for folder in parser.parse_args().folders]))
