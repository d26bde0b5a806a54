"""Fits the weights of `ask`'s ranking, and prints them for gateway/retrieval/ranking.py.

    python -m benchmarks.ask_weights MODELS_FOLDER DATA...

MODELS_FOLDER is `runtime/models` of a home on which `g6-gateway up` has run. Each DATA is one of:

- a `*.json.gz` file, `{"passages": [{"title", "text"}], "questions": [{"question", "evidence"}]}`,
  whose `evidence` has places in `passages`. Only its even rows are used, and with no model.
- a folder with `docs/` and `questions.jsonl`, whose `evidence` has, for each fact that is needed,
  a list of `{"source", "quote"}` that would each serve. It is used with and without the model.

At each step of each ranking, the snippets that hold evidence still missing are the right choices.
The weights are those under which a softmax over the candidates picks one of them most often.
"""

import argparse
import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gateway.documents.formats import read_text
from gateway.graph.corpus import StoredText
from gateway.graph.index import Index
from gateway.local.embeddings import Embedder
from gateway.retrieval.matching import Matches
from gateway.retrieval.question import Question
from gateway.retrieval.ranking import WEIGHTS, Ranking
from gateway.retrieval.similarity import Similarity
from gateway.retrieval.snippet_index import Scores, SnippetIndex
from gateway.retrieval.vectors import inputs_of
from gateway.store.graph import Owner

ROUNDS, NEWTON_STEPS = 2, 8
RIDGE = 1e-4
# Of the whole fit: each file of passages, all folders with the model, and all folders without it.
POOL_SHARE, WITH_MODEL_SHARE, WITHOUT_MODEL_SHARE = 1, 3, 1
POOL_STEPS, FOLDER_STEPS = 6, 12

Step = tuple[Scores, NDArray[np.bool_]]  # the candidates' features, and which of them are right


class Texts:
    def __init__(self, texts: dict[str, str]) -> None:
        self.graph, self.index = Index(Owner("dataset", "")), SnippetIndex()
        self.graph.add_items([StoredText(t, read_text(t, s), s, s) for s, t in texts.items()])
        self.index.follow(self.graph.corpus)

    def having(self, source: str, quote: str = "") -> Iterator[int]:
        if stored := self.graph.items.get(source):
            for number in self.index.spans[stored]:
                snippet = self.index.snippets[number]
                if " ".join(quote.split()) in " ".join(
                    stored.text[snippet.start : snippet.end].split()
                ):
                    yield number


@dataclass
class Case:
    texts: Texts
    question: str
    evidence: list[set[int]]
    most_steps: int
    cosines: Scores | None = None

    def steps(self, weights: Scores) -> Iterator[Step]:
        index, question, missing = self.texts.index, Question(self.question), self.evidence
        matches = Matches(index, question)
        similarity = Similarity.of_chunks(self.texts.graph, index, {})
        if self.cosines is not None:
            similarity = Similarity(self.cosines, 1)
        ranking = Ranking(self.texts.graph, index, question, matches, matches.counts, similarity)
        for _ in range(self.most_steps):
            if not (missing and len(ranking.candidates)):
                return
            features = ranking.features().T
            right = np.isin(ranking.candidates, [n for numbers in missing for n in numbers])
            if right.any():
                yield features, right
            chosen = int(ranking.candidates[(features @ weights).argmax()])
            ranking.choose(chosen)
            missing = [numbers for numbers in missing if chosen not in numbers]


def pool_cases(path: Path) -> Iterator[Case]:
    pool = json.loads(gzip.decompress(path.read_bytes()))
    texts = Texts({str(n): f"{p['title']}\n\n{p['text']}" for n, p in enumerate(pool["passages"])})
    for row in pool["questions"][::2]:
        evidence = [set(texts.having(str(place))) for place in row["evidence"]]
        yield Case(texts, row["question"], evidence, POOL_STEPS)


def folder_cases(folder: Path, embedder: Embedder) -> Iterator[Case]:
    docs = folder / "docs"
    files = (path for path in sorted(docs.rglob("*")) if path.is_file())
    texts = Texts({path.relative_to(docs).as_posix(): path.read_text("utf-8") for path in files})
    inputs = [
        one for text in texts.index.spans for one in inputs_of(text.text, text.source, text.reading)
    ]
    vectors = embedder.embed(inputs)
    for row in map(json.loads, (folder / "questions.jsonl").read_text("utf-8").splitlines()):
        evidence = [
            {number for one in choices for number in texts.having(one["source"], one["quote"])}
            for choices in row["evidence"]
        ]
        cosines = vectors @ embedder.embed([row["question"]])[0]
        yield Case(texts, row["question"], evidence, FOLDER_STEPS, cosines)


def newton_step(groups: list[tuple[list[Step], float]], weights: Scores) -> Scores:
    gradient, curvature = RIDGE * weights, 2 * RIDGE * np.eye(len(weights), dtype=np.float32)
    whole = sum(share for _, share in groups)
    for steps, share in groups:
        for features, right in steps:
            scores = features @ weights
            odds = np.exp(scores - scores.max()) + 1e-30
            chances, among_right = odds / odds.sum(), odds * right / odds[right].sum()
            centred, counts = features - chances @ features, share / whole / len(steps)
            gradient = gradient + counts * (chances - among_right) @ features
            curvature = curvature + counts * (centred.T * chances) @ centred
    return (weights - 0.8 * np.linalg.solve(curvature, gradient)).astype(np.float32)


def fit(models: Path, data: list[Path]) -> dict[str, float]:
    embedder = Embedder(models)
    cases = [(list(pool_cases(path)), POOL_SHARE) for path in data if path.is_file()]
    if folders := [case for path in data if path.is_dir() for case in folder_cases(path, embedder)]:
        without = [Case(one.texts, one.question, one.evidence, one.most_steps) for one in folders]
        cases += [(folders, WITH_MODEL_SHARE), (without, WITHOUT_MODEL_SHARE)]
    weights = np.array(list(WEIGHTS.values()), dtype=np.float32)
    # New weights make other choices, and so other steps to learn from.
    for _ in range(ROUNDS):
        groups = [
            ([step for case in group for step in case.steps(weights)], float(share))
            for group, share in cases
        ]
        for _ in range(NEWTON_STEPS):
            weights = newton_step(groups, weights)
    return {name: round(float(weight), 1) for name, weight in zip(WEIGHTS, weights, strict=True)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Fit the weights of ask's ranking.")
    parser.add_argument("models", type=Path)
    parser.add_argument("data", type=Path, nargs="+")
    print(json.dumps(fit(**vars(parser.parse_args())), indent=4))
