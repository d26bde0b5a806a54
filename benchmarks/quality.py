"""Measures extraction, chains and grounding on evaluation sets, through the gateway's routes.

    python benchmarks/quality.py DATA_FOLDER

The folder holds two files, one JSON object a line:

- `links.jsonl`: `{"text", "triples": [[subject, relation, object], ...]}`
- `chains.jsonl`: `{"texts": [{"title", "text"}, ...], "from", "to", "chain", "support"}`, where
  `chain` is two triples and `support` the sentence behind each.

The rules were developed on the even rows (counting from 0), so the odd rows are held out.
"""

import argparse
import random
import re
import socket
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

import msgspec
from starlette.testclient import TestClient as Client

from gateway.http.app import create_app
from gateway.settings import Settings

Triple = tuple[str, str, str]
Row = TypeVar("Row")


class LinksRow(msgspec.Struct):
    text: str
    triples: list[Triple]


class Article(msgspec.Struct):
    title: str
    text: str


class ChainRow(msgspec.Struct):
    texts: list[Article]
    start: str = msgspec.field(name="from")
    end: str = msgspec.field(name="to")
    chain: list[Triple]
    support: list[str]


class Share(NamedTuple):
    """One row's part of a measure; a measure is the sum of `part` over the sum of `whole`."""

    part: int
    whole: int


class Step(NamedTuple):
    source: str
    target: str
    quote: str


@cache
def comparable(name: str) -> str:
    """A name without case, accents, punctuation, "the" or a bracketed suffix."""
    name = unicodedata.normalize("NFKD", re.sub(r"\s*\([^()]*\)\Z", "", name).lower())
    letters = "".join(character for character in name if not unicodedata.combining(character))
    return "".join(word for word in re.findall(r"[^\W_]+", letters) if word != "the")


def store_row(client: Client, row: ChainRow, user: str) -> None:
    """Each row gets a graph of its own."""
    for article in row.texts:
        content = f"{article.title}\n\n{article.text}"
        post(client, "/v1/graph/extract", content=content, source=article.title, user=user)


def find_chain(client: Client, row: ChainRow, user: str, *, mentions: bool) -> list[Step]:
    """An end that the gateway cannot resolve is a miss."""
    ends = {"link_from": row.start, "link_to": row.end}
    reply = client.post("/v1/graph/chain", json={**ends, "user": user, "mentions": mentions})
    if reply.status_code in (404, 409):
        return []
    return [
        Step(step["from"], step["to"], step["grounding"]["quote"] or "")
        for step in reply.raise_for_status().json()["result"]["chain"] or []
    ]


def score_chain(steps: list[Step], row: ChainRow) -> tuple[Share, Share, Share]:
    middle = comparable(row.chain[0][2])
    ends = [comparable(name) for step in steps for name in (step.source, step.target)]
    through = ends.count(middle) > 1
    direct = through and len(steps) == 2
    # The sets cut some sentences short, so either may hold the other.
    quoted = direct and all(
        step.quote and (sentence in step.quote or step.quote in sentence)
        for step, sentence in zip(steps, row.support, strict=True)
    )
    return Share(through, 1), Share(direct, 1), Share(quoted, 1)


def score_pairs(client: Client, row: LinksRow) -> Share:
    """F1 is twice the pairs in common over all found and all expected."""
    result = post(client, "/v1/graph/extract", content=row.text, user="pairs", dry_run=True)
    found = {pair(link["from"], link["to"]) for link in result["relationships"]}
    expected = {pair(one, other) for one, _, other in row.triples}
    return Share(2 * len(found & expected), len(found) + len(expected))


def pair(one: str, other: str) -> frozenset[str]:
    return frozenset((comparable(one), comparable(other)))


def status(client: Client, triple: Triple, text: str) -> str:
    claim = dict(zip(("from", "relation", "to"), triple, strict=True))
    return str(post(client, "/v1/check", text=text, **claim)["grounding"]["status"])


def score_true(client: Client, row: LinksRow) -> Share:
    statuses = [status(client, triple, row.text) for triple in row.triples]
    return Share(sum(one in ("stated", "co_mentioned") for one in statuses), len(statuses))


def score_swapped(client: Client, row: LinksRow, objects: Sequence[str]) -> Share:
    """An object that is also one of this row's own entities would make no false claim."""
    own = {comparable(name) for one, _, other in row.triples for name in (one, other)}
    foreign = [name for name in objects if comparable(name) not in own]
    chance = random.Random(row.text)
    statuses = [
        status(client, (subject, relation, chance.choice(foreign)), row.text)
        for subject, relation, _ in (row.triples if foreign else [])
    ]
    return Share(statuses.count("not_found"), len(statuses))


def ratio(shares: Sequence[Share]) -> str:
    whole = sum(share.whole for share in shares)
    return f"{sum(share.part for share in shares) / whole:.3f}" if whole else "-"


def load(path: Path, kind: type[Row]) -> list[Row]:
    try:
        return msgspec.json.Decoder(kind).decode_lines(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        raise SystemExit(f"Cannot read {path}: {error}") from error


@contextmanager
def scratch_gateway() -> Iterator[Client]:
    """A gateway with an empty home. No Cognee is needed, so its address is a port held shut."""
    with TemporaryDirectory() as home, socket.socket() as shut:
        shut.bind(("127.0.0.1", 0))
        settings = Settings(home=Path(home), cognee_url=f"http://127.0.0.1:{shut.getsockname()[1]}")
        with Client(create_app(settings), base_url="http://127.0.0.1") as client:
            yield client


def post(client: Client, path: str, **body: object) -> dict[str, Any]:
    return dict(client.post(path, json=body).raise_for_status().json()["result"])


def measure(client: Client, rows: list[LinksRow], chains: list[ChainRow]) -> dict[str, list[Share]]:
    scores, explained = [], []
    for number, row in enumerate(chains):
        store_row(client, row, user := f"row-{number}")
        scores.append(score_chain(find_chain(client, row, user, mentions=False), row))
        explained.append(score_chain(find_chain(client, row, user, mentions=True), row)[0])
    objects = [name for row in rows for _, _, name in row.triples]
    return {
        "The chain goes through the right middle entity": [score[0] for score in scores],
        "...in exactly two steps": [score[1] for score in scores],
        "...and both steps quote the supporting sentence": [score[2] for score in scores],
        "With `mentions`, it goes through the right middle entity": explained,
        "F1 of extracted entity pairs": [score_pairs(client, row) for row in rows],
        "A true triple is stated or co_mentioned": [score_true(client, row) for row in rows],
        "With another row's object it is not_found": [
            score_swapped(client, row, objects) for row in rows
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure extraction, chains and grounding.")
    parser.add_argument("data", type=Path, help="the folder with links.jsonl and chains.jsonl")
    folder = parser.parse_args().data
    rows, chains = load(folder / "links.jsonl", LinksRow), load(folder / "chains.jsonl", ChainRow)
    with scratch_gateway() as client:
        measures = measure(client, rows, chains)
    print("| Measure | Rows | All | Even rows | Odd rows (held out) |\n|---|---|---|---|---|")
    for name, shares in measures.items():
        figures = " | ".join(map(ratio, (shares, shares[::2], shares[1::2])))
        print(f"| {name} | {len(shares)} | {figures} |")


if __name__ == "__main__":
    main()
