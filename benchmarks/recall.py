"""How much of each question's evidence `think` brings back.

Usage: python -m benchmarks.recall FILE

FILE has one conversation a line, in the shape of LoCoMo (https://github.com/snap-research/locomo):
`{"turns": [{"id", "speaker", "text", "date"}], "questions": [{"question", "evidence"}]}`. Each two
consecutive turns are stored as one interaction. The baseline is SQLite's FTS5 with plain BM25.
"""

import json
import re
import sqlite3
import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from benchmarks.embedder import bundled_embedder, wait_for_vectors
from benchmarks.harness import Client, Row, free_port, gateway, print_rows, scratch

REACH = 0.83

Pair = Sequence[dict[str, str]]
Finder = Callable[[str], list[int]]  # a question's best pairs, by their places


def rows(path: Path) -> Iterator[Row]:
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    conversations = [json.loads(line) for line in lines if line.strip()]
    baseline = [_by_plain_bm25(conversation) for conversation in conversations]
    nowhere = f"http://127.0.0.1:{free_port()}"
    for how, model in (("words alone", False), ("with meaning", True)):
        with (
            scratch() as home,
            bundled_embedder(home, nowhere) if model else nullcontext(),
            gateway(home, nowhere, None) as server,
        ):
            for dated in (False, True):
                ours = measure(server.client, conversations, dated)
                work = f"Recall at 10, {how}, {'with' if dated else 'without'} timestamps"
                yield Row(work, _shown(baseline), _shown(ours), str(REACH), _mean(ours) >= REACH)


def measure(client: Client, conversations: Sequence[Any], dated: bool) -> list[list[float]]:
    return [
        _shares(one, _store(client, f"reader-{number}-{dated}", _pairs(one), dated))
        for number, one in enumerate(conversations)
    ]


def _pairs(conversation: Any) -> list[Pair]:
    turns = conversation["turns"]
    return [turns[start : start + 2] for start in range(0, len(turns), 2)]


def _said(turn: dict[str, str]) -> str:
    return f"{turn['speaker']}: {turn['text']}"


def _store(client: Client, user: str, pairs: list[Pair], dated: bool) -> Finder:
    places = {}
    for place, pair in enumerate(pairs):
        fields: dict[str, object] = {"input": _said(pair[0]), "output": "…"}
        if pair[1:]:
            fields["output"] = _said(pair[1])
        if dated:
            when = datetime.strptime(pair[0]["date"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
            fields["timestamp"] = int(when.timestamp() * 1000)
        places[client.post("/v1/respond", user=user, **fields)["result"]["interaction_id"]] = place
    wait_for_vectors(client, user)

    def find(question: str) -> list[int]:
        context = client.post("/v1/think", user=user, input=question)["result"]["context"]
        return [places[turn["id"]] for turn in context["related_interactions"]]

    return find


def _by_plain_bm25(conversation: Any) -> list[float]:
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE pairs USING fts5(text)")
        texts = (" ".join(map(_said, pair)) for pair in _pairs(conversation))
        db.executemany("INSERT INTO pairs (rowid, text) VALUES (?, ?)", enumerate(texts))

        def find(question: str) -> list[int]:
            query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question))
            found = db.execute("SELECT rowid FROM pairs(?) ORDER BY rank LIMIT 10", (query,))
            return [place for (place,) in found]

        return _shares(conversation, find)


def _shares(conversation: Any, find: Finder) -> list[float]:
    pairs, shares = _pairs(conversation), []
    for question in conversation["questions"]:
        found = {turn["id"] for place in find(question["question"]) for turn in pairs[place]}
        shares.append(statistics.mean(turn in found for turn in question["evidence"]))
    return shares


def _mean(shares: list[list[float]]) -> float:
    return statistics.mean(share for conversation in shares for share in conversation)


def _shown(shares: list[list[float]]) -> str:
    """Over all questions, and then for each conversation."""
    return f"{_mean(shares):.3f} ({', '.join(f'{_mean([one]):.3f}' for one in shares)})"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print_rows(rows(Path(sys.argv[1])))
