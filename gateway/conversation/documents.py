"""What the word index is told of an interaction or a memory."""

import re
from collections import Counter
from collections.abc import Iterable

from gateway.conversation.terms import index_terms
from gateway.store.word_index import Document

# Marks the term for a speaker's label, as in an imported transcript's "Ada: Good morning".
SPEAKER = "@"

_LABEL = re.compile(r"\s{0,8}(\w[\w .'-]{0,30}): ")
_SENTENCE_END = re.compile(r"(?<=[.!?؟])\s+|(?<=[。！？\n])")
_MOST = 255


def document(first: str, second: str = "", labels: Iterable[str] = ()) -> Document:
    """`first` and `second` are the input and the output. `labels` count as part of the first."""
    columns = (*_said_and_asked(first), *_said_and_asked(second))
    columns[0].update(index_terms("\n".join(labels)))
    counts: dict[str, list[int]] = {}
    for place, column in enumerate(columns):
        for term, count in column.items():
            counts.setdefault(term, [0, 0, 0, 0])[place] = min(count, _MOST)
    return Document(sum(column.total() for column in columns), counts)


def _said_and_asked(text: str) -> tuple[Counter[str], Counter[str]]:
    said: list[str] = []
    asked: list[str] = []
    for sentence in _SENTENCE_END.split(text):
        (asked if sentence.rstrip().endswith(("?", "？", "؟")) else said).append(sentence)
    terms = index_terms("\n".join(said))
    if label := _LABEL.match(text):
        terms += (SPEAKER + term for term in index_terms(label[1]))
    return Counter(terms), Counter(index_terms("\n".join(asked)))
