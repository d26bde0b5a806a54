"""What the word index is told of an interaction or a memory."""

import hashlib
import json
import math
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from gateway.computing import paced
from gateway.store import word_pages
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

LABEL = re.compile(r"\s{0,8}(\w[\w .'-]{0,30}): ")
_SENTENCE_END = re.compile(r"(?<=[.!?؟])\s+|(?<=[。！？\n])")
_NAME = re.compile(r"[a-z] [A-Z][a-z]")
_TIME_WORDS = "yesterday today tomorrow tonight ago last next since recently lately"
_SPANS = "week weekend month year"
_FIRST_PERSON = ("i", "me", "my", "we", "our")
_WORD = re.compile(r"\w+")
_OPENING_CHARACTERS = 2000
_QUESTION_MARKS = ("?", "？", "؟")
# A text is read a slice at a time, since one call on all of it would keep every other thread
# waiting. Its traits are those of its first slice.
_SLICE, _OVERLAP = 5000, 64
_MOST_ROWS = 1500  # that one text gets in the word index; its other terms go on pages
_LIBRARIES = ("pystemmer", "regex")


def turn_document(turn: Interaction) -> Document:
    return document(turn.input, turn.output, [*turn.topics, *turn.entities])


def memory_document(memory: Memory) -> Document:
    return document(memory.content, "", memory.tags)


def document(first: str, second: str = "", labels: Iterable[str] = ()) -> Document:
    """`first` and `second` are the input and the output. `labels` count as part of the first."""
    length = 0
    counts: dict[str, list[int]] = {}
    pages: defaultdict[int, bytearray] = defaultdict(bytearray)

    def note(column: int, terms: Counter[str], *, are_traits: bool = False) -> None:
        for term, count in terms.items():
            row = counts.get(term) or [0, 0, 0, 0]
            row[column] = min(row[column] + count, word_pages.MOST_COUNTED)
            if are_traits or term in counts or len(counts) < _MOST_ROWS:
                counts[term] = row
            else:
                pages[word_pages.page_of(term)] += word_pages.packed(term, row)

    labelled = Counter(index_terms("\n".join(labels)))
    for column, text in ((0, first), (2, second)):
        for number, part in enumerate(paced(_slices(text))):
            said, asked = _said_and_asked(part)
            if number == 0:
                said.update(labelled if column == 0 else ())
                note(column, _traits(part, said + asked), are_traits=True)
            note(column, said)
            note(column + 1, asked)
            length += said.total() + asked.total()
    return Document(length, counts, index_version(), {n: bytes(page) for n, page in pages.items()})


def _slices(text: str) -> Iterator[str]:
    """They end at a space. Where there is none they overlap, so that no word is only in halves."""
    start = 0
    while len(text) - start > _SLICE:
        space = text.rfind(" ", start + _SLICE // 2, start + _SLICE)
        yield text[start : space if space > 0 else start + _SLICE]
        start = space if space > 0 else start + _SLICE - _OVERLAP
    yield text[start:]


def _said_and_asked(text: str) -> tuple[Counter[str], Counter[str]]:
    said: list[str] = []
    asked: list[str] = []
    for sentence in _SENTENCE_END.split(text):
        (asked if sentence.rstrip().endswith(_QUESTION_MARKS) else said).append(sentence)
    return Counter(index_terms("\n".join(said))), Counter(index_terms("\n".join(asked)))


def _traits(text: str, terms: Counter[str]) -> Counter[str]:
    label = LABEL.match(text)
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


def tells_of_an_event(text: str) -> bool:
    """Whether it has a verb in the past tense, or says when."""
    return bool(_past_verbs(text)) or not _time_terms().isdisjoint(index_terms(text))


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
