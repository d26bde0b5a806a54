"""A mixed load at 32 connections on a real Cognee: errors, memory and file descriptors.

Usage: python -m benchmarks.soak [SECONDS]

Cognee is far slower than the gateway, so most connections ask what the gateway answers
itself. What is stored is forgotten again, so that growth would be a leak and not data.
"""

import socket
import statistics
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import psutil

from benchmarks import harness
from benchmarks.harness import Client, Row

DATASET = "soak"
SERVICES = 12
Work = Callable[[Client, int, int], None]


def _service(number: int) -> str:
    return f"part{number % SERVICES} service"


def _chain(client: Client, worker: int, turn: int) -> None:
    client.post("/v1/graph", dataset=DATASET, link_from=_service(turn), link_to=_service(turn + 3))


def _tools(client: Client, worker: int, turn: int) -> None:
    ends = {"from": _service(turn), "to": f"tool{worker}"}
    client.post("/v1/graph/relationships", dataset=DATASET, relationship="references", **ends)
    client.post("/v1/graph/query", dataset=DATASET, query=_service(turn))
    client.post("/v1/graph/visualize", dataset=DATASET)
    client.post("/v1/check", text=f"{ends['from']} uses {ends['to']}.", relation="uses", **ends)


def _talk(client: Client, worker: int, turn: int) -> None:
    user, asked = f"user{worker}", f"What does the {_service(turn)} need in week {turn}?"
    client.post("/v1/think", user=user, input=asked)
    client.post("/v1/respond", user=user, input=asked, output="It depends on the ledger service.")
    client.post("/v1/validate", user=user)
    if turn % 200 == 199:
        client.post("/v1/conversations/forget", user=user, reason="Soak.", dry_run=False)


def _search(client: Client, worker: int, turn: int) -> None:
    client.post("/v1/search", dataset=DATASET, query=_service(turn))
    client.get(f"/v1/datasets?dataset={DATASET}")


def _write(client: Client, worker: int, turn: int) -> None:
    text = f"The extra{turn} service calls the {_service(turn)}."
    client.post("/v1/add", dataset=DATASET, text=text, source="extra", replace=True, dry_run=False)


def _watch(client: Client, worker: int, turn: int) -> None:
    client.get("/healthz")
    client.send("GET", "/metrics")


def rows(seconds: float = 600) -> Iterator[Row]:
    with (
        harness.real_cognee() as cognee,
        harness.scratch() as home,
        harness.gateway(home, cognee.url, cognee.token) as gateway,
    ):

        def hang_up(client: Client, worker: int, turn: int) -> None:
            request = b"POST /v1/graph HTTP/1.1\r\nHost: localhost\r\nContent-Length: 18\r\n\r\n"
            with socket.create_connection(("127.0.0.1", gateway.port)) as leaver:
                leaver.sendall((request + b'{"dataset":"soak"}')[: 20 + turn % 70])
            time.sleep(0.1)

        notes = (f"The {_service(n)} depends on the {_service(n + 1)}." for n in range(SERVICES))
        gateway.client.post("/v1/add", dataset=DATASET, text=" ".join(notes), dry_run=False)
        shares: dict[Work, int] = {_chain: 14, _tools: 6, _talk: 7, _search: 2}
        works: list[Work] = [*Counter(shares).elements(), _write, _watch, hang_up]
        errors, samples = _load(gateway, works, seconds)
        metrics = gateway.client.send("GET", "/metrics").decode().splitlines()
    served = sum(
        float(line.split()[-1]) for line in metrics if line.startswith("g6_requests_total")
    )
    failed = errors.total()
    title = f"Mixed load, {len(works)} connections, {seconds / 60:g} min"
    kinds = f" {dict(errors)}" if errors else ""
    yield Row(title, "", f"{served:,.0f} requests, {failed} errors{kinds}", "no error", not failed)
    fifth = len(samples) // 5
    for column, unit in enumerate(("MB of memory", "file descriptors")):
        early, late = (
            statistics.median(sample[column] for sample in part)
            for part in (samples[fifth : 2 * fifth], samples[-fifth:])
        )
        work = f"…{unit}, last fifth of the run"
        yield Row(work, f"{early:.0f} in the second", f"{late:.0f}", "flat", late <= early * 1.05)


def _load(
    gateway: harness.Server, works: list[Work], seconds: float
) -> tuple[Counter[str], list[tuple[float, float]]]:
    errors: Counter[str] = Counter()
    done, process = threading.Event(), psutil.Process(gateway.pid)

    def run(worker: int, work: Work) -> None:
        with closing(Client(gateway.port)) as client:
            for turn in count():
                if done.is_set():
                    return
                try:
                    work(client, worker, turn)
                except Exception as error:
                    errors[str(error)[:160]] += 1
                    client.close()

    samples: list[tuple[float, float]] = []
    with ThreadPoolExecutor(len(works)) as pool:
        pool.map(run, count(), works)
        try:
            deadline = time.monotonic() + seconds
            while time.monotonic() < deadline:
                time.sleep(1)
                samples.append((process.memory_info().rss / 1e6, process.num_fds()))
        finally:
            done.set()
    return errors, samples


if __name__ == "__main__":
    harness.print_rows(rows(*map(float, sys.argv[1:2])))
