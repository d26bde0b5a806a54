"""From starting a server to its first answer from the upstream, and `--help`."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager

from benchmarks import harness
from benchmarks.harness import Row, Server

STARTS = 7


def rows() -> Iterator[Row]:
    bare, ours = [], []
    with harness.module_server("benchmarks.instant_upstream") as upstream:
        for _ in range(STARTS):
            pass_through = harness.module_server("benchmarks.pass_through", upstream.url)
            bare.append(_to_first_answer(pass_through, "/api/v1/search"))
            with harness.scratch() as home:
                ours.append(_to_first_answer(harness.gateway(home, upstream.url), "/v1/search"))
    median = statistics.median(ours)
    yield Row(
        "Start to first search answered, new home",
        f"{statistics.median(bare):.2f} s (bare pass-through)",
        f"{median:.2f} s",
        "1.5 s",
        median < 1.5,
    )

    command = [sys.executable, "-m", "gateway", "--help"]
    shown = harness.p50_ms(lambda: subprocess.run(command, capture_output=True, check=True), STARTS)
    yield Row("`g6-gateway --help`", "", f"{shown / 1000:.2f} s", "0.3 s", shown < 300)


def _to_first_answer(starting: AbstractContextManager[Server], path: str) -> float:
    started = time.perf_counter()
    with starting as server:
        server.client.post(path, query="billing", dataset="notes")
        return time.perf_counter() - started


if __name__ == "__main__":
    harness.print_rows(rows())
