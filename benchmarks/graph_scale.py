"""Cited chains in a graph of 100,000 entities and 300,000 links: the first load, and after it."""

import random
import statistics
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial

import psutil

from benchmarks import harness
from benchmarks.graph_baseline import chain_by_networkx
from benchmarks.graph_upstream import DATASET, GRAPH_PATH, label
from benchmarks.harness import Client, Row, Server

SMALL, LARGE = 10_000, 100_000
PAIRS, REPEATS = 200, 3
_POLL_SECONDS = 0.02


@dataclass
class Vitals:
    health_ms: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)


def rows() -> Iterator[Row]:
    with (
        harness.module_server("benchmarks.graph_upstream", str(SMALL)) as small_upstream,
        harness.module_server("benchmarks.graph_upstream", str(LARGE)) as large_upstream,
        harness.scratch() as small_home,
        harness.scratch() as large_home,
        harness.gateway(small_home, small_upstream.url) as small,
    ):
        with harness.gateway(large_home, large_upstream.url) as large:
            yield _first_load(large_upstream, large, "reading every text")
        with harness.gateway(large_home, large_upstream.url) as large:
            yield _first_load(large_upstream, large, "after a restart")
            _chain(small, label(0), label(1))
            yield from _warm_chains({SMALL: small, LARGE: large})


def _first_load(upstream: Server, gateway: Server, when: str) -> Row:
    ends = label(0), label(LARGE - 1)
    theirs = harness.seconds(lambda: chain_by_networkx(upstream.client, GRAPH_PATH, *ends))
    with _watched(gateway) as vitals:
        ours = harness.seconds(lambda: _chain(gateway, *ends))
    peak, slowest = max(vitals.megabytes), max(vitals.health_ms)
    return Row(
        f"First chain, with the load of {LARGE:,} entities, {when}",
        f"{theirs:.1f} s (json + networkx)",
        f"{ours:.1f} s; {peak:.0f} MB; slowest /healthz {slowest:.0f} ms",
        "no slower; under 600 MB; 250 ms",
        ours <= theirs and peak < 600 and slowest <= 250,
    )


def _warm_chains(gateways: dict[int, Server]) -> Iterator[Row]:
    """The two sizes take turns, so that a busy moment weighs on both."""
    chance = random.Random(2)
    asks = [
        (size, partial(_chain, gateway, *map(label, chance.sample(range(size), 2))))
        for _ in range(PAIRS)
        for size, gateway in gateways.items()
    ]

    def medians(repeats: int) -> tuple[float, float]:
        times = [(size, harness.seconds(ask) * 1000) for size, ask in asks * repeats]
        small, large = (statistics.median(t for s, t in times if s == size) for size in gateways)
        return small, large

    for work, repeats in (("links never checked before", 1), ("links checked before", REPEATS)):
        small, large = medians(repeats)
        yield Row(
            f"A cited chain among {LARGE:,} entities, {work} (p50)",
            f"{small:.1f} ms at {SMALL:,}",
            f"{large:.1f} ms ({large / small:.1f}×)",
            "under 5 ms; at most 2×",
            large < 5 and large <= 2 * small,
        )


def _chain(gateway: Server, start: str, end: str) -> None:
    reply = gateway.client.post("/v1/graph", dataset=DATASET, link_from=start, link_to=end)
    if not all(step["grounding"]["quote"] for step in reply["result"]["chain"]):
        raise RuntimeError(f"A step from {start} to {end} is not cited.")


@contextmanager
def _watched(gateway: Server) -> Iterator[Vitals]:
    vitals, done, process = Vitals(), threading.Event(), psutil.Process(gateway.pid)

    def watch() -> None:
        with closing(Client(gateway.port)) as client:
            while not done.wait(_POLL_SECONDS):
                vitals.health_ms.append(harness.seconds(lambda: client.get("/healthz")) * 1000)
                vitals.megabytes.append(process.memory_info().rss / 1e6)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield vitals
    finally:
        done.set()
        watcher.join()


if __name__ == "__main__":
    harness.print_rows(rows())
