"""Measures extraction, chains and grounding on public evaluation sets.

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
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import networkx as nx

from gateway.text.dates import is_date, is_number
from gateway.text.extract import extract
from gateway.text.grounding import STRENGTH, Passage, ground
from gateway.text.names import normalise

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


def find_chain(row: ChainRow) -> list[Step]:
    graph: nx.Graph[str] = nx.Graph()
    start, end = normalise(row.start), normalise(row.end)
    for article in row.texts:
        passage = Passage(f"{article.title}\n\n{article.text}")
        for link in extract(passage.text).links:
            ends = normalise(link.source), normalise(link.target)
            if any((is_date(one) or is_number(one)) and one not in (start, end) for one in ends):
                continue
            finding = ground(link.source, link.relation, link.target, [passage])
            # Far dearer to take a step than to take a weaker one.
            cost = 100 - STRENGTH[finding.status]
            if not graph.has_edge(*ends) or cost < graph.edges[ends]["cost"]:
                graph.add_edge(*ends, cost=cost, quote=finding.quote or "")
    try:
        path = nx.shortest_path(graph, start, end, weight="cost")
    except (nx.NodeNotFound, nx.NetworkXNoPath):
        return []
    return [Step(*ends, graph.edges[ends]["quote"]) for ends in pairwise(path)]


def score_chain(row: ChainRow) -> tuple[Share, Share]:
    steps = find_chain(row)
    middle = comparable(row.chain[0][2])
    right = len(steps) == 2 and all(
        middle in (comparable(step.source), comparable(step.target)) for step in steps
    )
    # The sets cut some sentences short, so either may hold the other.
    quoted = right and all(
        step.quote and (sentence in step.quote or step.quote in sentence)
        for step, sentence in zip(steps, row.support, strict=True)
    )
    return Share(right, 1), Share(quoted, 1)


def score_pairs(row: LinksRow) -> Share:
    """F1 is twice the pairs in common over all found and all expected."""
    links = extract(row.text).links
    found = {frozenset((comparable(link.source), comparable(link.target))) for link in links}
    expected = {frozenset((comparable(one), comparable(other))) for one, _, other in row.triples}
    return Share(2 * len(found & expected), len(found) + len(expected))


def status(triple: Triple, text: str) -> str:
    return ground(*triple, [Passage(text)]).status


def score_true(row: LinksRow) -> Share:
    statuses = [status(triple, row.text) for triple in row.triples]
    return Share(sum(one in ("stated", "co_mentioned") for one in statuses), len(statuses))


def score_swapped(row: LinksRow, objects: Sequence[str], chance: random.Random) -> Share:
    """An object that is also one of this row's own entities would make no false claim."""
    own = {comparable(name) for one, _, other in row.triples for name in (one, other)}
    foreign = [name for name in objects if comparable(name) not in own]
    statuses = [
        status((subject, relation, chance.choice(foreign)), row.text)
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


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure extraction, chains and grounding.")
    parser.add_argument("data", type=Path, help="the folder with links.jsonl and chains.jsonl")
    folder = parser.parse_args().data
    rows = load(folder / "links.jsonl", LinksRow)
    chains = [score_chain(row) for row in load(folder / "chains.jsonl", ChainRow)]
    objects = [name for row in rows for _, _, name in row.triples]
    chance = random.Random(0)
    measures = {
        "The chain goes through the right middle entity": [right for right, _ in chains],
        "...and both steps quote the supporting sentence": [quoted for _, quoted in chains],
        "F1 of extracted entity pairs": [score_pairs(row) for row in rows],
        "A true triple is stated or co_mentioned": [score_true(row) for row in rows],
        "With another row's object it is not_found": [
            score_swapped(row, objects, chance) for row in rows
        ],
    }
    print("| Measure | Rows | All | Even rows | Odd rows (held out) |\n|---|---|---|---|---|")
    for name, shares in measures.items():
        figures = " | ".join(map(ratio, (shares, shares[::2], shares[1::2])))
        print(f"| {name} | {len(shares)} | {figures} |")


if __name__ == "__main__":
    main()
