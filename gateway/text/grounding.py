"""What stored texts say about a claimed link."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from gateway.text.extract import DENIAL, SENTENCE
from gateway.text.names import normalise, relation_key
from gateway.text.vocabulary import RELATION_WORDING

Status = Literal["stated", "co_mentioned", "not_found", "negated"]
STRENGTH: dict[str, int] = {"stated": 3, "co_mentioned": 2, "not_found": 1, "negated": 0}


@dataclass(frozen=True, slots=True)
class Finding:
    status: Status
    quote: str | None = None
    passage: int | None = None


class Passage:
    """A stored text, analysed on first use and only once."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def sentences(self) -> list[tuple[str, str]]:
        return [(quote, normalise(quote)) for quote in SENTENCE.findall(self.text)]


def ground(source: str, relation: str, target: str, passages: Sequence[Passage]) -> Finding:
    source, target = normalise(source), normalise(target)
    wordings = RELATION_WORDING.get(relation_key(relation), (normalise(relation),))
    verbs = "|".join(re.escape(words.removesuffix("s")) for words in wordings)
    worded = re.compile(f"{re.escape(source)}.*(?:{verbs}).*{re.escape(target)}")
    best = Finding("not_found")
    for index, passage in enumerate(passages):
        for quote, key in passage.sentences:
            if worded.search(key):
                return Finding("negated" if DENIAL.search(quote) else "stated", quote, index)
            if best.quote is None and target in key and source in normalise(passage.text):
                best = Finding("co_mentioned", quote, index)
    return best


def search_words(label: str) -> list[str]:
    """Lower-case words of which a passage that names `label` holds at least one; [] if unsure."""
    words = normalise(label).split()
    return [word for word in words if word.isalpha()] if label.isascii() else []
