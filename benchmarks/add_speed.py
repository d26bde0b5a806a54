"""Twenty adds at once to one dataset on a real Cognee: through the gateway, and directly."""

import statistics
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx

from benchmarks import harness
from benchmarks.harness import Row

ADDS = 20
ROUNDS = 2


def rows() -> Iterator[Row]:
    with (
        harness.real_cognee() as cognee,
        harness.scratch() as home,
        harness.gateway(home, cognee.url, cognee.token) as gateway,
        httpx.Client(timeout=900, trust_env=False) as http,
    ):

        def direct(dataset: str, number: int) -> None:
            api, key = f"{cognee.url}/api/v1", {"X-Api-Key": cognee.token}
            files = {"data": (f"note-{number}.txt", _note(number))}
            added = http.post(f"{api}/add", headers=key, files=files, data={"datasetName": dataset})
            ids = [added.raise_for_status().json()["dataset_id"]]
            http.post(f"{api}/cognify", headers=key, json={"dataset_ids": ids}).raise_for_status()

        def through(dataset: str, number: int) -> None:
            body = {"text": _note(number), "dataset": dataset, "dry_run": False}
            http.post(f"{gateway.url}/v1/add", json=body).raise_for_status()

        rounds = [
            (_burst(partial(direct, f"direct-{n}")), _burst(partial(through, f"gateway-{n}")))
            for n in range(ROUNDS)
        ]
    theirs, ours = (statistics.mean(times) for times in zip(*rounds, strict=True))
    yield Row(
        f"{ADDS} concurrent adds to one dataset, real Cognee",
        f"{theirs:.1f} s",
        f"{ours:.1f} s ({theirs / ours:.1f}×)",
        "1.3× faster",
        theirs / ours >= 1.3,
    )


def _note(number: int) -> str:
    return f"The cart{number} service depends on the stock{number} service. Ada Lovelace owns it."


def _burst(add: Callable[[int], None]) -> float:
    add(ADDS)  # makes the dataset and warms its stores, for both sides alike
    with ThreadPoolExecutor(ADDS) as pool:
        return harness.seconds(lambda: list(pool.map(add, range(ADDS))))


if __name__ == "__main__":
    harness.print_rows(rows())
