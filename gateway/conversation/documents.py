"""What the word index is told of an interaction or a memory."""

import hashlib
import json
import math
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from gateway.store.interactions import Interaction
from gateway.store.memories import Memory
from gateway.store.word_index import Document
from gateway.text.dates import WEEKDAYS
from gateway.text.lexicon import KNOWN_VERBS
from gateway.text.terms import index_terms

# Terms that no text can give, for what is known of the input and of the output as a whole.
SPEAKER = "@"  # before each term of a label, as in an imported transcript's "Ada: Good morning"
TELLS_TIME = "#time"
SUBSTANCE = "#substance"  # how likely it is to state a fact, in steps of SUBSTANCE_STEP
SUBSTANCE_STEP = 0.05

_LABEL = re.compile(r"\s{0,8}(\w[\w .'-]{0,30}): ")
_SENTENCE_END = re.compile(r"(?<=[.!?؟])\s+|(?<=[。！？\n])")
_NAME = re.compile(r"[a-z] [A-Z][a-z]")
_TIME_WORDS = "yesterday today tomorrow tonight ago last next since recently lately"
_SPANS = "week weekend month year"
_FIRST_PERSON = ("i", "me", "my", "we", "our")
_WORD = re.compile(r"\w+")
_OPENING_CHARACTERS = 2000
_QUESTION_MARKS = ("?", "？", "؟")
_MOST = 255
_LIBRARIES = ("pystemmer", "regex")


def turn_document(turn: Interaction) -> Document:
    return document(turn.input, turn.output, [*turn.topics, *turn.entities])


def memory_document(memory: Memory) -> Document:
    return document(memory.content, "", memory.tags)


def document(first: str, second: str = "", labels: Iterable[str] = ()) -> Document:
    """`first` and `second` are the input and the output. `labels` count as part of the first."""
    columns = (*_said_and_asked(first), *_said_and_asked(second))
    columns[0].update(index_terms("\n".join(labels)))
    length = sum(column.total() for column in columns)
    for text, said, asked in ((first, *columns[:2]), (second, *columns[2:])):
        said.update(_traits(text, said + asked))
    counts: dict[str, list[int]] = {}
    for place, column in enumerate(columns):
        for term, count in column.items():
            counts.setdefault(term, [0, 0, 0, 0])[place] = min(count, _MOST)
    return Document(length, counts, index_version())


def _said_and_asked(text: str) -> tuple[Counter[str], Counter[str]]:
    said: list[str] = []
    asked: list[str] = []
    for sentence in _SENTENCE_END.split(text):
        (asked if sentence.rstrip().endswith(_QUESTION_MARKS) else said).append(sentence)
    return Counter(index_terms("\n".join(said))), Counter(index_terms("\n".join(asked)))


def _traits(text: str, terms: Counter[str]) -> Counter[str]:
    label = _LABEL.match(text)
    traits = Counter(SPEAKER + term for term in index_terms(label[1] if label else ""))
    traits[TELLS_TIME] = sum(terms[term] for term in _time_terms())
    # Facts come with names, times, length, "I" and the past tense. Talk about "you" is mostly a
    # reaction to one, and a closing question asks for one. The caps keep a long text from winning
    # by its size alone.
    substance = (
        0.55 * math.log1p(min(len(_NAME.findall(text)), 4))
        + 0.2 * math.log1p(min(traits[TELLS_TIME], 4))
        + 0.3 * math.log1p(min(terms.total(), 100))
        + 0.25 * math.log1p(min(sum(terms[word] for word in _FIRST_PERSON), 4))
        + 0.25 * math.log1p(min(_past_verbs(text), 4))
        + 0.3 * (not text.rstrip().endswith(_QUESTION_MARKS))
        + 0.45 * (math.log1p(6) - math.log1p(min(terms["you"] + terms["your"], 6)))
    )
    traits[SUBSTANCE] = round(substance / SUBSTANCE_STEP)
    return +traits


def _past_verbs(text: str) -> int:
    return sum(
        word.endswith("ed") or (word in KNOWN_VERBS and KNOWN_VERBS[word].form == "past")
        for word in _WORD.findall(text[:_OPENING_CHARACTERS].lower())
    )


@cache
def _time_terms() -> frozenset[str]:
    return frozenset(index_terms(" ".join((_TIME_WORDS, _SPANS, *WEEKDAYS))))


@cache
def index_version() -> int:
    """Differs whenever `document` might give something else for the same text.

    It covers the code of this module and of `terms`, and the value of each constant in them, the
    imported word lists too. The thesaurus and the ranking see only the question, so they are free
    to change.
    """
    digest = hashlib.sha256(repr([unicodedata.unidata_version, *map(version, _LIBRARIES)]).encode())
    for name in (__name__, index_terms.__module__):
        names = vars(sys.modules[name])
        constants = {key: value for key, value in names.items() if key.isupper()}
        digest.update(Path(names["__file__"]).read_bytes())
        digest.update(json.dumps(constants, sort_keys=True, default=_as_json).encode())
    return int.from_bytes(digest.digest()[:6])


def _as_json(constant: Any) -> object:
    return sorted(constant) if isinstance(constant, set | frozenset) else constant.pattern


index_version()  # now, since an upgrade may replace the files under a running gateway
