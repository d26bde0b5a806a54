"""From starting `g6-gateway serve` to its first answer from the upstream."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks import harness
from benchmarks.harness import Row

STARTS = 5


def rows() -> Iterator[Row]:
    times = []
    with harness.module_server("benchmarks.instant_upstream") as upstream:
        for _ in range(STARTS):
            with harness.scratch() as home:
                started = time.perf_counter()
                with harness.gateway(home, upstream.url) as gateway:
                    gateway.client.post("/v1/search", query="billing", dataset="notes")
                    times.append(time.perf_counter() - started)
    median = statistics.median(times)
    yield Row(
        "Start to first search answered, new home", "", f"{median:.2f} s", "1.5 s", median < 1.5
    )

    command = [sys.executable, "-m", "gateway", "--help"]
    shown = harness.p50_ms(lambda: subprocess.run(command, capture_output=True, check=True), STARTS)
    yield Row("`g6-gateway --help`", "", f"{shown / 1000:.2f} s", "0.3 s", shown < 300)


if __name__ == "__main__":
    harness.print_rows(rows())
