"""The words with which a caller backs a declared link, and where they stand in the texts.

Only a fingerprint of them is stored: the *citation*. Each reply takes the words from the text
itself, so they are gone as soon as it is, however it was deleted.
"""

import hashlib
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from gateway.graph.corpus import Corpus, StoredText
from gateway.graph.elements import Link
from gateway.graph.grounding import Support, check_against
from gateway.text.names import is_unspaced

if TYPE_CHECKING:
    from numpy import int64
    from numpy.typing import NDArray

MAX_QUOTE = 2000
CITATION = r"^[1-9][0-9]{0,3}-[0-9]{1,17}-[0-9a-f]{32}-[0-9]{1,10}-[0-9]{1,10}$"

# Once its own text has gone, this many that name the link's ends are searched for a quote.
_OTHER_TEXTS = 20
_MOST_COMPARED = 1000


class Place(NamedTuple):
    text: StoredText
    start: int
    end: int

    @property
    def words(self) -> str:
        return self.text.text[self.start : self.end]

    @property
    def citation(self) -> str:
        quote = _collapsed(self.words)
        checksum = int(_running_sums(quote)[-1])
        hints = len(self.text.text), _source_mark(self.text)
        return "-".join(map(str, (len(quote), checksum, _digest(quote), *hints)))

    def in_context(self, support: Support) -> Support:
        """Its whole sentences, since a few words may have been cut out of a denial."""
        reading, start, end, section = self.text.reading, self.start, self.end, None
        for passage in reading.passages:
            for sentence in passage.sentences:
                if sentence.start < self.end and self.start < sentence.end:
                    start, end = min(start, sentence.start), max(end, sentence.end)
                    section = reading.sections[passage.section] or None
        return Support(support.status, self.text, start, end, section)


def places_of(corpus: Corpus, quote: str) -> Iterator[Place]:
    """The first in each text. Spaces and line breaks may differ, and nothing else."""
    wanted = _collapsed(quote)
    longest = max(wanted.split(), key=len)
    for text in (one for one in corpus if longest in one.text):
        body = _collapsed(text.text)
        starts = islice(_occurrences(body, wanted), _MOST_COMPARED)
        yield from islice(_whole_words(text, body, starts, len(wanted)), 1)


def quote_length(citation: str) -> int:
    return int(citation.partition("-")[0])


class Quotes:
    """Finds citations in a corpus, and remembers the places for as long as they hold."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._version = corpus.version
        self._places: dict[str, Place | None] = {}
        self._stated: dict[tuple[str, ...], bool] = {}

    def of(self, link: Link) -> Place | None:
        """The newest of its quotes that a text still has."""
        for fact in reversed((link.facts or {}).values()):
            if fact.citation and (place := self.find(fact.citation, link.keys)):
                return place
        return None

    def find(self, citation: str, ends: tuple[str, str]) -> Place | None:
        """`ends` are the keys of the link's ends."""
        if self._version != (corpus := self._corpus).version:
            kept = {key: one for key, one in self._places.items() if one and one.text in corpus}
            self._version, self._places, self._stated = corpus.version, dict(kept), {}
        if citation not in self._places:
            self._places[citation] = next(self._search(citation, ends), None)
        return self._places[citation]

    def cited(self, place: Place, support: Support, claim: tuple[str, str, str]) -> Support:
        """`support` with the caller's quote, unless the rules' verdict rests on other words."""
        ours = place.in_context(support)
        if support.status == "negated":
            return support
        if support.status == "stated":
            if (
                support.found_in is place.text
                and ours.start < support.end > support.start < ours.end
            ):
                return ours._replace(
                    start=min(ours.start, support.start), end=max(ours.end, support.end)
                )
            if (key := (ours.quote or "", *claim)) not in self._stated:
                self._stated[key] = check_against(ours.quote or "", *claim).status == "stated"
            return ours if self._stated[key] else support
        return ours

    def _search(self, citation: str, ends: tuple[str, str]) -> Iterator[Place]:
        """First in the text that it was found in, even renamed or edited."""
        size, checksum, digest, text_size, source = citation.split("-")
        corpus, length, hints = self._corpus, int(size), (int(text_size), int(source))

        def likeness(text: StoredText) -> int:
            return (len(text.text) == hints[0]) + (0 != _source_mark(text) == hints[1])

        starts, goals = (
            [text for key in corpus.known.same_as(end) for text in corpus.texts_naming(key)]
            for end in ends
        )
        others = sorted(set(starts).intersection(goals), key=lambda text: text.first)
        likely = sorted(filter(likeness, corpus), key=likeness, reverse=True)
        for text in dict.fromkeys((*likely, *others[-_OTHER_TEXTS:])):
            if len(body := _collapsed(text.text)) >= length:
                sums = _running_sums(body)
                fits = (
                    sums[length - 1 :] - sums[: len(sums) - length + 1] == int(checksum)
                ).nonzero()
                near: list[int] = fits[0][:_MOST_COMPARED].tolist()
                same = (at for at in near if _digest(body[at : at + length]) == digest)
                yield from _whole_words(text, body, same, length)


def _collapsed(text: str) -> str:
    return " ".join(text.split())


def _digest(quote: str) -> str:
    return hashlib.sha256(quote.encode(errors="surrogatepass")).hexdigest()[:32]


def _source_mark(text: StoredText) -> int:
    return zlib.crc32((text.source or "").encode(errors="surrogatepass"))


def _running_sums(text: str) -> "NDArray[int64]":
    """Of the products of neighbouring characters. Two of them give any run's checksum."""
    import numpy  # here, so that start-up does not wait for it

    codes = numpy.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").astype("int64")
    return numpy.concatenate([numpy.zeros(1, "int64"), (codes[:-1] * codes[1:]).cumsum()])


def _occurrences(body: str, wanted: str) -> Iterator[int]:
    at = -1
    while (at := body.find(wanted, at + 1)) >= 0:
        yield at


def _whole_words(
    text: StoredText, body: str, starts: Iterable[int], length: int
) -> Iterator[Place]:
    """`starts` are in `body`, the collapsed text. "able to" is not in "unable to"."""
    for start in starts:
        if not (_is_inside_a_word(body, start) or _is_inside_a_word(body, start + length)):
            first, last = (_position(text.text, body, at) for at in (start, start + length - 1))
            yield Place(text, first, last + 1)


def _is_inside_a_word(body: str, at: int) -> bool:
    pair = body[at - 1 : at + 1] if at else ""
    return len(pair) == 2 and pair.isalnum() and not any(map(is_unspaced, pair))


def _position(text: str, body: str, at: int) -> int:
    """Where a character of the collapsed text stands in the text itself."""
    word = next(islice(re.finditer(r"\S+", text), body.count(" ", 0, at), None))
    return word.start() + at - body.rfind(" ", 0, at) - 1
