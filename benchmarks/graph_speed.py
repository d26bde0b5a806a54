"""A repeated chain on a real Cognee: from the gateway's index, and by fetching the graph."""

import time
from collections.abc import Iterator
from contextlib import closing

from benchmarks import harness
from benchmarks.graph_baseline import chain_by_networkx
from benchmarks.graph_upstream import label
from benchmarks.harness import Client, RealCognee, Row

ITEMS = 200
DATASET = "chains"
# Long enough for several checks of whether the graph has changed.
RUNS = 3000


def rows() -> Iterator[Row]:
    with harness.real_cognee() as cognee:
        yield repeated_chain(cognee)


def repeated_chain(cognee: RealCognee) -> Row:
    with (
        harness.scratch() as home,
        harness.gateway(home, cognee.url, cognee.token) as gateway,
        closing(Client(cognee.port, {"X-Api-Key": cognee.token})) as direct,
    ):
        _fill(gateway.client)
        dataset_id = next(d["id"] for d in direct.get("/api/v1/datasets") if d["name"] == DATASET)
        path = f"/api/v1/datasets/{dataset_id}/graph"
        start, end = _service(ITEMS), _service(ITEMS // 16)
        question = {"dataset": DATASET, "link_from": start, "link_to": end}
        chain = gateway.client.post("/v1/graph", **question)["result"]["chain"]
        if len(chain) != len(chain_by_networkx(direct, path, start, end)) - 1:
            raise RuntimeError("The gateway's chain is not a shortest one.")
        theirs = harness.p50_ms(lambda: chain_by_networkx(direct, path, start, end), 20)
        ours = harness.p50_ms(lambda: gateway.client.post("/v1/graph", **question), RUNS)
    return Row(
        f"A repeated chain of {len(chain)} links, real Cognee, {ITEMS} items (p50)",
        f"{theirs:.0f} ms (fetch + networkx)",
        f"{ours:.1f} ms ({theirs / ours:.0f}×)",
        "50× faster",
        theirs / ours >= 50,
    )


def _service(number: int) -> str:
    return label(2 * number + 1)


def _fill(gateway: Client) -> None:
    """The services form a tree, in which each depends on the one with half its number."""
    texts = [
        {"text": f"The {_service(n)} depends on the {_service(n // 2)}."}
        for n in range(1, ITEMS + 1)
    ]
    job = gateway.post("/v1/jobs", dataset=DATASET, texts=texts, dry_run=False)["result"]["job"]
    while job["state"] in ("queued", "running"):
        time.sleep(1)
        job = gateway.get(f"/v1/jobs/{job['id']}")["result"]["job"]
    if job["state"] != "done":
        raise RuntimeError(f"The texts were not added: the job is {job['state']}.")


if __name__ == "__main__":
    harness.print_rows(rows())
