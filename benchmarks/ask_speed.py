"""Questions to 1 MB and 10 MB of real prose.

    python -m benchmarks.ask_speed FOLDER

The folder is as for `prose_size`, and its files also have `"questions": [{"question"}, ...]`. The
passages are imported, so no Cognee runs. A stand-in for the embedding model gives random vectors
at once, so the time that the real one takes for a question is not in these figures.
"""

import argparse
import gzip
import json
import random
import socket
import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import uvicorn

from benchmarks import harness
from benchmarks.harness import Client, Row
from benchmarks.prose_size import MEGABYTES, articles
from gateway.launch_record import FILE_NAME, LaunchedEmbedder, LaunchedModels, LaunchRecord
from gateway.local.embeddings import Vectors
from gateway.local.provider import create_provider
from gateway.retrieval.embedder import DIMENSIONS

QUESTIONS, IMPORTED_AT_ONCE = 200, 500


@contextmanager
def stand_in_embedder() -> Iterator[LaunchedEmbedder]:
    def embed(texts: list[str]) -> Vectors:
        vectors = np.random.default_rng().standard_normal((len(texts), DIMENSIONS), np.float32)
        return vectors / np.float32(DIMENSIONS**0.5)

    server = uvicorn.Server(uvicorn.Config(create_provider("key", embed), log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield LaunchedEmbedder(model="random", port=listener.getsockname()[1], key="key")
        server.should_exit = True
        thread.join()


def measure(folder: Path, megabytes: int) -> dict[str, float]:
    pools = [json.loads(gzip.decompress(path.read_bytes())) for path in folder.glob("*.json.gz")]
    every = sorted(row["question"] for pool in pools for row in pool["questions"])
    questions = iter(random.Random(3).sample(every, 2 * QUESTIONS + 1))
    supply, texts, size = articles(folder), [], 0
    while size < megabytes * 1_000_000:
        texts.append({"text": next(supply).whole})
        size += len(texts[-1]["text"])

    def warm_ms(client: Client) -> float:
        runs = (partial(_missing, client, next(questions)) for _ in range(QUESTIONS))
        return statistics.median(map(harness.seconds, runs)) * 1000

    url = f"http://127.0.0.1:{harness.free_port()}"
    with harness.scratch() as home, stand_in_embedder() as embedder:
        with harness.gateway(home, url) as gateway:
            for at in range(0, len(texts), IMPORTED_AT_ONCE):
                gateway.client.post("/v1/graph/import", texts=texts[at : at + IMPORTED_AT_ONCE])
            figures = {"words": warm_ms(gateway.client)}
            models = LaunchedModels(
                extraction="", embeddings="", bundled_extractor=True, writes_answers=False
            )
            record = LaunchRecord(cognee_url=url, models=models, embedder=embedder)
            (home / FILE_NAME).write_text(record.model_dump_json())
            while _missing(gateway.client, "Is it done?"):
                threading.Event().wait(1)
        with harness.gateway(home, url) as gateway:
            figures["restart"] = harness.seconds(partial(_missing, gateway.client, next(questions)))
            return figures | {"vectors": warm_ms(gateway.client), "mb": harness.peak_mb(gateway)}


def _missing(client: Client, question: str) -> int:
    """Asks, and gives how many vectors were missing."""
    evidence = client.post("/v1/ask", dataset="main", question=question)["evidence"]
    return int(next(one for one in evidence if one["kind"] == "ranking")["vectors_missing"])


def rows(folder: Path) -> Iterator[Row]:
    small, large = (measure(folder, megabytes) for megabytes in MEGABYTES)
    for name, work in (("words", "by words"), ("vectors", "by words and vectors")):
        met = large[name] < min(50, 3 * small[name])
        figures = f"{small[name]:.0f} ms at 1 MB", f"{large[name]:.0f} ms at 10 MB"
        yield Row(f"A question, {work} (p50)", *figures, "50 ms; 3×", met)
    yield Row("The first after a restart", f"{small['restart']:.1f} s", f"{large['restart']:.1f} s")
    yield Row("Peak memory after it", f"{small['mb']:.0f} MB", f"{large['mb']:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measure questions to 1 MB and 10 MB of prose.")
    parser.add_argument("folder", type=Path)
    harness.print_rows(rows(parser.parse_args().folder))
