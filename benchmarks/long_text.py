"""One long text under `g6-gateway up`, while another dataset is searched.

    python -m benchmarks.long_text FILE

FILE is UTF-8 prose, such as a book. It is added and cancelled, then added, read and forgotten.
"""

import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

import httpx

from benchmarks import harness
from benchmarks.harness import Row

CANCEL_AFTER_SECONDS = 20
LAST_LINE = "Zora Quill maintains the Epilogue Service."
_BOOK = {"dataset": "book", "source": "book.txt", "dry_run": False}


def rows(path: Path) -> Iterator[Row]:
    text = f"{path.read_text(encoding='utf-8').rstrip()}\n\n{LAST_LINE}"
    with (
        harness.scratch() as home,
        harness.up(harness.up_variables(home)) as gateway,
        httpx.Client(base_url=f"{gateway.url}/v1", timeout=3600, trust_env=False) as http,
    ):
        yield from _measure(http, text)


def _measure(http: httpx.Client, text: str) -> Iterator[Row]:
    def post(path: str, **fields: object) -> Any:
        return http.post(path, json=fields).raise_for_status().json()["result"]

    def get(path: str) -> Any:
        return http.get(path, params={"dataset": "book"}).json()

    def job(job_id: str) -> Any:
        return http.get(f"jobs/{job_id}").raise_for_status().json()["result"]["job"]

    def search() -> float:
        """Seconds, which are infinite if it failed."""
        began = time.perf_counter()
        reply = http.post("search", json={"dataset": "other", "query": "Who owns the ledger?"})
        return time.perf_counter() - began if reply.is_success else float("inf")

    post("add", dataset="other", text="Ada Lovelace owns the ledger.", dry_run=False)
    idle = [search() for _ in range(6)][1:]

    job_id = post("add", text=text, wait=False, **_BOOK)["job"]["id"]
    time.sleep(CANCEL_AFTER_SECONDS)
    if post(f"jobs/{job_id}/cancel")["job"]["state"] == "cancelled":
        took = harness.seconds(lambda: _wait(lambda: not get("datasets")["warnings"]))
        nodes = get("graph/stats")["result"]["total_nodes"] + get("datasets")["result"]["total"]
        met = took < 30 and not nodes
        yield Row("From a cancel until it is rolled back", "", f"{took:.0f} s", "30 s", met)

    began, searches = time.perf_counter(), []
    accepted = post("add", text=text, wait=False, **_BOOK)["job"]
    job_id, estimate = accepted["id"], accepted["seconds_left"]
    while not job(job_id)["closed_at"]:
        searches.append(search())
        time.sleep(1)
    took, (outcome,) = time.perf_counter() - began, job(job_id)["texts"]
    added = outcome["state"] == "added"
    yield Row(f"Adding {len(text):,} characters", "", f"{took:.0f} s", "it is added", added)
    yield Row("The estimate of that, from one short add", "", f"{estimate} s")
    yield Row(
        f"The median and slowest of {len(searches)} searches of another dataset meanwhile",
        f"{median(idle):.1f} s, {max(idle):.1f} s",
        f"{median(searches):.1f} s, {max(searches):.1f} s",
        "none fails",
        max(searches) < float("inf"),
    )

    whole = get(f"items/{outcome['item']['id']}")["result"]["item"]["text"] == text
    began = time.perf_counter()
    (step,) = post(
        "graph/chain", dataset="book", link_from="Zora Quill", link_to="Epilogue Service"
    )["chain"]
    took, cited = time.perf_counter() - began, step["grounding"]["quote"] == LAST_LINE
    yield Row("Citing its last line", "", f"{took:.1f} s", "it is whole", whole and cited)
    began = time.perf_counter()
    answer = post("ask", dataset="book", question="Who maintains the Epilogue Service?")
    took, found = time.perf_counter() - began, LAST_LINE in answer["passages"][0]["quote"]
    yield Row("Asking about its last line", "", f"{took:.1f} s", "it comes first", found)
    took = harness.seconds(lambda: post("forget", reason="Measured.", **_BOOK))
    gone = get("datasets")["result"]["total"] == 0
    yield Row("Forgetting it", "", f"{took:.0f} s", "it is gone", gone)


def _wait(check: Callable[[], bool]) -> None:
    while not check():
        time.sleep(0.5)


if __name__ == "__main__":
    harness.print_rows(rows(Path(sys.argv[1])))
