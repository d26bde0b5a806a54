"""The heaviest requests that the gateway accepts, and the most costly that it refuses."""

import json
import random
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.graph_upstream import label
from gateway.conversation.inputs import MAX_CHARACTERS as MAX_TURN
from gateway.graph.inputs import MAX_TEXT

_CLAIM = {"from": label(1), "relation": "owns", "to": label(2)}


class Heavy(NamedTuple):
    title: str
    path: str
    fields: Callable[[], object]
    at_once: int = 1
    status: int = 200
    once: bool = False  # it changes what is stored, so it is sent once and awaited

    def body(self) -> bytes:
        """`null` stands for a GET."""
        if isinstance(fields := self.fields(), bytes):
            return fields
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode()


def prose(characters: int) -> str:
    sentences = (
        f"The {label(2 * n + 1)} calls {label(2 * n).title()}." + (" " if n % 8 else "\n\n")
        for n in range(characters // 20)
    )
    return "".join(sentences)[:characters]


def _chinese(characters: int) -> str:
    return "".join(random.Random(0).choices([chr(0x4E00 + n) for n in range(3000)], k=characters))


def _table(characters: int) -> str:
    rows = (f"| {label(n)} | {label(n + 1)} |\n" for n in range(characters // 20))
    return ("| Service | Depends on |\n|---|---|\n" + "".join(rows))[:characters]


def _links() -> list[dict[str, str]]:
    pick = random.Random(0).randrange
    return [
        {"from": label(n % 40_000), "relation": "uses", "to": label(pick(40_000))}
        for n in range(120_000)
    ]


def _check(text: Callable[[], str]) -> Callable[[], object]:
    return lambda: {"text": text(), **_CLAIM}


def _on_large(**fields: object) -> Callable[[], object]:
    return lambda: {"dataset": "large", **fields}


# In order: the later ones read what the earlier ones stored.
HEAVY = [
    Heavy("Six checks of 400 kB", "/v1/check", _check(lambda: prose(400_000)), at_once=6),
    Heavy("Forty checks of 90 kB", "/v1/check", _check(lambda: prose(90_000)), at_once=40),
    Heavy("Check a table of 2 MB", "/v1/check", _check(lambda: _table(MAX_TEXT))),
    Heavy("Check 2 million Chinese characters", "/v1/check", _check(lambda: _chinese(MAX_TEXT))),
    Heavy(
        "Check 2 MB with no full stop",
        "/v1/check",
        _check(lambda: " ".join(prose(MAX_TEXT).replace(".", "").split())),
    ),
    Heavy(
        "Extract from 2 MB",
        "/v1/graph/extract",
        lambda: {"dataset": "large", "content": prose(MAX_TEXT)},
        once=True,
    ),
    Heavy(
        "Import 900,000 empty records",
        "/v1/graph/import",
        lambda: {"relationships": [{}] * 900_000},
        status=422,
    ),
    Heavy(
        "Import 120,000 links",
        "/v1/graph/import",
        lambda: {"dataset": "large", "relationships": _links()},
        once=True,
    ),
    Heavy(
        "Query that graph deeply",
        "/v1/graph/query",
        _on_large(query=label(1), max_depth=6, limit=1000),
    ),
    Heavy("Draw it", "/v1/graph/visualize", _on_large(max_nodes=500)),
    Heavy("Ask it a question", "/v1/ask", _on_large(question=f"What does the {label(1)} call?")),
    Heavy(
        "Find a chain in it, with mentions",
        "/v1/graph/chain",
        _on_large(link_from=label(1), link_to=label(30_001), mentions=True),
        at_once=4,
    ),
    Heavy("Export it", "/v1/graph/export?dataset=large", lambda: None),
    Heavy(
        "Forget the extracted text",
        "/v1/graph/forget",
        _on_large(source="text-extraction", reason="benchmark", dry_run=False),
        once=True,
    ),
    Heavy(
        "Read four HTML files of 3 MB",
        "/v1/files?dataset=pages&source=page.html",
        lambda: "".join(f"<p>{one}</p>" for one in prose(3_000_000).split("\n\n")).encode(),
        at_once=4,
    ),
    Heavy(
        "Respond with 2 million Chinese characters",
        "/v1/respond",
        lambda: {"user": "heavy", "input": _chinese(MAX_TURN), "output": _chinese(MAX_TURN)},
    ),
    Heavy(
        "Think about 1 MB",
        "/v1/think",
        lambda: {"user": "heavy", "input": prose(MAX_TURN)},
    ),
    Heavy(
        "A dry run of a job of 10,000 texts",
        "/v1/jobs",
        lambda: {
            "dataset": "many",
            "texts": [{"text": f"{n} " + "Note. " * 160} for n in range(10_000)],
        },
    ),
]
