"""Time and memory at ten times the text, the dataset and the history.

Each size gets a new gateway. Memory is the most that the process had grown by once the work was
done, as Linux reports it.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from benchmarks import harness
from benchmarks.conversation_speed import USER, Talk, load_history
from benchmarks.graph_upstream import DATASET, label
from benchmarks.harness import Client, Row, Server

# Ten times the work may cost this much more: sorting and cache misses are not quite linear.
ALLOWED = 15
_SMALLEST_MB = 5  # below this, growth is the allocator's noise

Work = Callable[[Client, int], object]
Scene = Callable[[int], AbstractContextManager[Server]]


@contextmanager
def _alone(size: int) -> Iterator[Server]:
    with (
        harness.scratch() as home,
        harness.gateway(home, f"http://127.0.0.1:{harness.free_port()}") as gateway,
    ):
        yield gateway


@contextmanager
def _with_graph(size: int) -> Iterator[Server]:
    with (
        harness.module_server("benchmarks.graph_upstream", str(size)) as upstream,
        harness.scratch() as home,
        harness.gateway(home, upstream.url) as gateway,
    ):
        yield gateway


@contextmanager
def _with_history(size: int) -> Iterator[Server]:
    with harness.scratch() as home:
        load_history(home / "gateway.db", Talk(), size)
        with harness.gateway(home, f"http://127.0.0.1:{harness.free_port()}", None) as gateway:
            yield gateway


def _prose(characters: int) -> str:
    sentences = (
        f"The {label(2 * n + 1)} calls {label(2 * n).title()}. " for n in range(characters // 30)
    )
    return "".join(sentences)[:characters]


def _job(client: Client, size: int) -> None:
    texts = [{"text": f"Note {n}. " * 50, "source": f"{n}.md"} for n in range(size)]
    job = client.post("/v1/jobs", dataset="notes", texts=texts, dry_run=False)["result"]["job"]
    client.get(f"/v1/jobs/{job['id']}")


def _graph_tools(client: Client, size: int) -> None:
    client.get(f"/v1/graph/stats?dataset={DATASET}")
    client.post("/v1/graph/query", dataset=DATASET, query=f"What uses {label(1)}?")
    client.post("/v1/graph/visualize", dataset=DATASET)


_CLAIM = {"from": label(1), "relation": "owns", "to": label(2)}
_CASES: list[tuple[str, int, Scene, Work]] = [
    (
        "Extract, characters",
        100_000,
        _alone,
        lambda c, n: c.post("/v1/graph/extract", text=_prose(n)),
    ),
    (
        "Extract with no full stop, characters",
        100_000,
        _alone,
        lambda c, n: c.post("/v1/graph/extract", text=_prose(n).replace(".", "")),
    ),
    (
        "Check, characters",
        100_000,
        _alone,
        lambda c, n: c.post("/v1/check", text=_prose(n), **_CLAIM),
    ),
    (
        "Gate a text, characters",
        900_000,
        _alone,
        lambda c, n: c.post("/v1/add", text=_prose(n), dataset="d"),
    ),
    (
        "Respond, characters",
        100_000,
        _alone,
        lambda c, n: c.post("/v1/respond", user=USER, input="Tell me.", output=_prose(n)),
    ),
    ("Queue and read a job, texts", 1000, _alone, _job),
    ("Load, stats, query and draw, entities", 10_000, _with_graph, _graph_tools),
    (
        "First think and export, interactions",
        10_000,
        _with_history,
        lambda c, n: (
            c.post("/v1/think", user=USER, input="What about the billing service?"),
            c.get(f"/v1/conversations/export?user={USER}"),
        ),
    ),
]


def rows() -> Iterator[Row]:
    for title, size, scene, work in _CASES:
        (time, memory), (time_10, memory_10) = (_measure(scene, work, n) for n in (size, size * 10))
        ratios = time_10 / time, memory_10 / max(memory, _SMALLEST_MB)
        yield Row(
            f"{title}: {size:,} → {size * 10:,}",
            f"{time:.2f} s, {memory:.0f} MB",
            f"{time_10:.2f} s ({ratios[0]:.1f}×), {memory_10:.0f} MB",
            f"at most {ALLOWED}×",
            max(ratios) <= ALLOWED,
        )


def _measure(scene: Scene, work: Work, size: int) -> tuple[float, float]:
    with scene(size) as gateway:
        before = harness.peak_mb(gateway)
        return harness.seconds(lambda: work(gateway.client, size)), harness.peak_mb(
            gateway
        ) - before


if __name__ == "__main__":
    harness.print_rows(rows())
