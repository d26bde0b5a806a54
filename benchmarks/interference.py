"""How much one caller's heaviest requests slow another's think, chain and search, under `up`.

Usage: python -m benchmarks.interference [WORDS_OF_A_TITLE…]

Each heavy request is sent again and again for some seconds, and its caller then hangs up. The other
caller sends each of its three requests over a connection of its own, with a pause between two.
"""

import http.client
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial

from benchmarks import harness
from benchmarks.conversation_speed import USER, Talk, load_history
from benchmarks.graph_upstream import label
from benchmarks.harness import Client, Row
from benchmarks.heavy_requests import HEAVY, Heavy, prose

_SECONDS = 15
_PAUSE_SECONDS = 0.1
_TIMES, _LEAST_MS = 5, 250
_TURNS = 2000
_BOOK = 3_900_000

_PROBES: dict[str, tuple[str, dict[str, object]]] = {
    "think": ("/v1/think", {"user": USER, "input": "What does the billing service depend on?"}),
    "chain": ("/v1/graph/chain", {"dataset": "notes", "link_from": label(1), "link_to": label(5)}),
    "search": ("/v1/search", {"dataset": "notes", "query": f"What calls the {label(3)}?"}),
}


def rows(wanted: Sequence[str] = ()) -> Iterator[Row]:
    with harness.scratch() as home:
        load_history(home / "gateway.db", Talk(), _TURNS)
        with harness.up(harness.up_variables(home)) as gateway:
            notes = " ".join(f"The {label(n)} calls the {label(n + 2)}." for n in range(1, 40, 2))
            gateway.client.post("/v1/add", dataset="notes", text=notes, dry_run=False)
            beside = partial(_p99_beside, gateway.port)
            beside(lambda: time.sleep(_SECONDS))  # models load, and turns get their vectors
            idle = beside(lambda: time.sleep(2 * _SECONDS))
            most = [max(_TIMES * ms, _LEAST_MS) for ms in idle]
            # Bodies are made beforehand, since making one would hold up this process's own timing.
            loads = {one.title: partial(_repeat, gateway.port, one, one.body()) for one in HEAVY}
            loads["Add a text of 3.9 MB"] = partial(_add_a_book, gateway.client, prose(_BOOK))
            for title, load in loads.items():
                if not wanted or any(words in title for words in wanted):
                    busy = beside(load)
                    met = all(ms <= limit for ms, limit in zip(busy, most, strict=True))
                    yield Row(title, _shown(idle), _shown(busy), _shown(most), met)


def _shown(times: list[float]) -> str:
    return "; ".join(f"{name} {ms:.0f} ms" for name, ms in zip(_PROBES, times, strict=True))


def _p99_beside(port: int, load: Callable[[], None]) -> list[float]:
    done = threading.Event()

    def probe(path: str, fields: dict[str, object]) -> float:
        times = list[float]()
        with closing(Client(port)) as client:
            while not done.wait(_PAUSE_SECONDS) or not times:
                times.append(harness.seconds(lambda: client.send("POST", path, fields)))
        return sorted(times)[int(0.99 * len(times))] * 1000

    with ThreadPoolExecutor(len(_PROBES)) as pool:
        probes = [pool.submit(probe, *request) for request in _PROBES.values()]
        try:
            load()
        finally:
            done.set()
        return [one.result() for one in probes]


def _repeat(port: int, heavy: Heavy, body: bytes) -> None:
    until = time.monotonic() + _SECONDS

    def send() -> None:
        while (left := until - time.monotonic()) > 0:
            patience = None if heavy.once else left
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=patience)
            with closing(connection), suppress(TimeoutError):
                if body == b"null":
                    connection.request("GET", heavy.path)
                else:
                    connection.request("POST", heavy.path, body)
                response = connection.getresponse()
                reply = response.read()
                assert response.status == heavy.status, (heavy.title, reply[:500])
            if heavy.once:
                break

    with ThreadPoolExecutor(heavy.at_once) as pool:
        for sending in [pool.submit(send) for _ in range(heavy.at_once)]:
            sending.result()


def _add_a_book(client: Client, text: str) -> None:
    texts = [{"text": text, "source": "book.md"}]
    job = client.post("/v1/jobs", dataset="books", texts=texts, dry_run=False)["result"]["job"]
    time.sleep(4 * _SECONDS)
    client.post(f"/v1/jobs/{job['id']}/cancel")


if __name__ == "__main__":
    harness.print_rows(rows(sys.argv[1:]))
