"""Chains through 1 MB and 10 MB of real prose: reading it, adding to it, and starting again.

    python -m benchmarks.prose_size FOLDER

The folder holds `*.json.gz` files, each `{"passages": [{"title", "text"}, ...]}`. If they come to
less than 10 MB they are used again, with an ending added to each capitalised word so that every
copy has names of its own. A stand-in for Cognee serves each passage as an item, with the entities
and links that the bundled rules give it, as under `g6-gateway up`.
"""

import argparse
import gzip
import random
import re
import statistics
import threading
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec

from benchmarks import graph_upstream, harness
from benchmarks.graph_upstream import DATASET
from benchmarks.harness import Client, Row
from benchmarks.prose_upstream import StandIn
from gateway.launch_record import FILE_NAME, LaunchedModels, LaunchRecord

MEGABYTES = (1, 10)
PAIRS, ADDED = 200, 11
LONG_TEXT = 700_000
_INNER_CAPITAL = re.compile(r"\b(?!The|She|His|Her|They|This|After)[A-Z][a-z]{2,}\b")


class Article(msgspec.Struct):
    title: str
    text: str

    @property
    def whole(self) -> str:
        return f"{self.title}\n\n{self.text}"


class Pool(msgspec.Struct):
    passages: list[Article]


class Figures(NamedTuple):
    first_ever: float
    after_restart: float
    warm_ms: float
    slow_ms: float
    found: float
    item_alone_ms: float
    one_more_item_ms: float
    one_more_text_ms: float
    one_item_less: float
    megabytes: float


def articles(folder: Path) -> Iterator[Article]:
    files = sorted(folder.glob("*.json.gz"))
    pools = (msgspec.json.decode(gzip.decompress(path.read_bytes()), type=Pool) for path in files)
    if not (originals := [article for pool in pools for article in pool.passages]):
        raise SystemExit(f"{folder} holds no passages in *.json.gz files.")
    random.Random(1).shuffle(originals)
    yield from originals
    for copy in count():
        rename = partial(_INNER_CAPITAL.sub, rf"\g<0>{'aoiu'[copy % 4]}{'x' * (copy // 4)}")
        yield from (Article(rename(one.title), rename(one.text)) for one in originals)


def measure(folder: Path, megabytes: int) -> Figures:
    supply, cognee, titles, size = articles(folder), StandIn(), [], 0
    while size < megabytes * 1_000_000:
        article = next(supply)
        cognee.add(article.whole)
        titles.append(article.title)
        size += len(article.whole)
    cognee.publish()
    chance = random.Random(2)
    pairs = [chance.sample(titles, 2) for _ in range(PAIRS + 3 + 2 * ADDED)]
    with graph_upstream.server(0, cognee.replies) as upstream, harness.scratch() as home:
        threading.Thread(target=upstream.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{upstream.server_port}"
        models = LaunchedModels(
            extraction="", embeddings="", bundled_extractor=True, writes_answers=False
        )
        (home / FILE_NAME).write_text(LaunchRecord(cognee_url=url, models=models).model_dump_json())
        with harness.gateway(home, url) as gateway:
            first_ever = harness.seconds(partial(_chain, gateway.client, pairs.pop()))
            peak = harness.peak_mb(gateway)
        with harness.gateway(home, url) as gateway:
            client = gateway.client
            after_restart = harness.seconds(partial(_chain, client, pairs.pop()))
            found: list[bool] = []
            warm = [
                harness.seconds(lambda: found.append(_chain(client, pairs.pop())))
                for _ in range(PAIRS)
            ]
            alone, items, texts = [], [], []
            for _ in range(ADDED):
                cognee.add(next(supply).whole)
                cognee.publish()
                # A chain from a thing to itself is found at once.
                alone.append(harness.seconds(partial(_chain, client, [titles[0]] * 2, fresh=True)))
                cognee.add(next(supply).whole)
                cognee.publish()
                items.append(harness.seconds(partial(_chain, client, pairs.pop(), fresh=True)))
                add = partial(
                    client.post, "/v1/graph/extract", dataset=DATASET, content=next(supply).whole
                )
                texts.append(
                    harness.seconds(add) + harness.seconds(partial(_chain, client, pairs.pop()))
                )
            cognee.delete_newest()
            cognee.publish()
            one_less = harness.seconds(partial(_chain, client, pairs.pop(), fresh=True))
            peak = max(peak, harness.peak_mb(gateway))
        upstream.shutdown()
    p50 = (statistics.median(times) * 1000 for times in (warm, alone, items, texts))
    slow = statistics.quantiles(warm, n=20)[-1] * 1000
    return Figures(
        first_ever,
        after_restart,
        next(p50),
        slow,
        statistics.mean(found),
        next(p50),
        next(p50),
        next(p50),
        one_less,
        peak,
    )


def _chain(client: Client, ends: list[str], *, fresh: bool = False) -> bool:
    """Whether there is one. An end that is refused as ambiguous is timed like any other."""
    question = {"dataset": DATASET, "link_from": ends[0], "link_to": ends[1], "fresh": fresh}
    try:
        return bool(client.post("/v1/graph/chain", **question, mentions=True)["result"]["chain"])
    except RuntimeError as error:
        if "MEMORY_AMBIGUOUS" not in str(error) and "MEMORY_NOT_FOUND" not in str(error):
            raise
        return False


def _long_texts(folder: Path) -> Row:
    supply = articles(folder)
    with (
        harness.scratch() as home,
        harness.gateway(home, f"http://127.0.0.1:{harness.free_port()}") as gateway,
    ):
        client, titles = gateway.client, []
        for number in range(3):
            text = ""
            while len(text) < LONG_TEXT:
                titles.append((article := next(supply)).title)
                text += f"## {article.whole}\n\n"
            client.post("/v1/graph/extract", content=text, source=f"{number}.md")
        claims = iter({"from": one, "relation": "owns", "to": "United States"} for one in titles)
        check = harness.p50_ms(lambda: client.post("/v1/check", **next(claims)), PAIRS)
        draw = harness.seconds(lambda: client.post("/v1/graph/visualize"))
    work = f"Three texts of {LONG_TEXT:,} characters: a new `check` (p50); the first `visualize`"
    return Row(work, "", f"{check:.0f} ms; {draw:.2f} s")


def rows(folder: Path) -> Iterator[Row]:
    small, large = (measure(folder, megabytes) for megabytes in MEGABYTES)

    def row(work: str, form: str, reach: str = "", met: bool | None = None) -> Row:
        return Row(
            work, f"{form.format(small)} at 1 MB", f"{form.format(large)} at 10 MB", reach, met
        )

    yield row(
        "The first chain on texts that were added directly to Cognee, and are all unread",
        "{0.first_ever:.1f} s",
    )
    yield row(
        "The first chain after a restart",
        "{0.after_restart:.1f} s",
        "10 s",
        large.after_restart < 10,
    )
    yield row(
        "A chain with mentions, p50 and p95",
        "{0.warm_ms:.0f} and {0.slow_ms:.0f} ms",
        "50 ms",
        large.warm_ms < 50,
    )
    yield row("Random pairs that got a chain", "{0.found:.0%}")
    yield row("One more text extracted, and a chain (p50)", "{0.one_more_text_ms:.0f} ms")
    yield row("One more item in Cognee, fetched and read (p50)", "{0.item_alone_ms:.0f} ms")
    yield row("One more item in Cognee, and a chain (p50)", "{0.one_more_item_ms:.0f} ms")
    yield row("One item deleted in Cognee, and a chain", "{0.one_item_less:.1f} s")
    yield row("Peak memory", "{0.megabytes:.0f} MB", "1 GB", large.megabytes < 1000)
    yield _long_texts(folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measure chains through 1 MB and 10 MB of prose.")
    parser.add_argument("folder", type=Path)
    harness.print_rows(rows(parser.parse_args().folder))
