"""What stored texts say about a claimed link. Fixed rules, never a model."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Literal, NamedTuple

from gateway.computing import checkpoint, paced
from gateway.documents.formats import read_text
from gateway.documents.reading import Sentence, Statement
from gateway.graph.corpus import Corpus, StoredText
from gateway.graph.word_index import has_phrase
from gateway.text.extractor import Name
from gateway.text.labels import SearchableText, label_of
from gateway.text.relations import covered_keys, is_mutual, sense
from gateway.text.sentences import LONGEST_SENTENCE

Status = Literal["stated", "co_mentioned", "not_found", "negated"]
STRENGTH: dict[str, int] = {"stated": 3, "co_mentioned": 2, "not_found": 1, "negated": 0}

# Two names this many characters apart are still mentioned together: about one of Cognee's chunks.
_NEARBY = 2000
_MOST_PLACES = 500
_REMEMBERED_CLAIMS = 100_000
_BYTES_A_CLAIM = 400


class Support(NamedTuple):
    status: Status
    found_in: StoredText | None = None
    start: int = 0
    end: int = 0
    section: str | None = None

    @property
    def strength(self) -> int:
        return STRENGTH[self.status]

    @property
    def quote(self) -> str | None:
        return self.found_in.text[self.start : self.end] if self.found_in else None


def quoting(corpus: Corpus, status: Status, number: int, start: int, end: int) -> Support:
    stored, passage = corpus.passage(number)
    return Support(status, stored, start, end, stored.reading.sections[passage.section] or None)


class _Evidence(NamedTuple):
    text: StoredText
    statement: Statement
    forwards: bool  # it runs as the claim does

    def support(self, corpus: Corpus, status: Status) -> Support:
        said = self.statement
        return quoting(corpus, status, self.text.first + said.passage, said.start, said.end)


class _End:
    """One end of a claim, under every name that the texts have for it."""

    def __init__(self, corpus: Corpus, label: str, key: str | None = None) -> None:
        self._corpus = corpus
        self.label = label_of(label)
        own = (key,) if key else self.label.keys
        self.keys = {same for one in own for same in corpus.known.same_as(one)}

    def texts(self) -> list[StoredText]:
        """Some may come twice."""
        return list(chain.from_iterable(map(self._corpus.texts_naming, self.keys)))

    def is_(self, name: Name) -> bool:
        meant = self._corpus.known.meant(name) or name.key
        return meant in self.keys or (
            not self.keys.isdisjoint(name.spellings)
            and self.keys.isdisjoint(self._corpus.known.apart_from(meant))
        )

    def candidates(self) -> set[int] | None:
        """The passages that may name it, even loosely; None if any may."""
        words = self._corpus.words
        lists = [
            [words.having(word) for word in words.beginning(stem)]
            for stem in self.label.search_words()
        ]
        if not lists:
            return None
        # One of its words may be misspelt, so the two rarest will do.
        rarest = sorted(lists, key=lambda found: sum(map(len, found)))[: self.label.telling_words]
        exact = (self._corpus.passages_with(key) for key in self.keys)
        return set[int]().union(*exact, *(numbers for found in rarest for numbers in found))

    def sentences(self, number: int) -> list[Sentence]:
        """Those of a passage that name it."""
        stored, passage = self._corpus.passage(number)
        return [
            sentence
            for sentence in paced(passage.sentences)
            if any(self.is_(stored.reading.names[at]) for at in sentence.names)
            or any(has_phrase(sentence.words, key) for key in self.keys)
            or _wording(stored.text[sentence.start : sentence.end]).names(self.label)
        ]


_wording = lru_cache(maxsize=1024)(SearchableText)


class Checker:
    """Checks claims against a corpus, and remembers the answers for as long as they hold."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._version = corpus.version
        self._claims: dict[tuple[str | None, ...], Support] = {}

    @property
    def size(self) -> int:
        return len(self._claims) * _BYTES_A_CLAIM

    def check(
        self,
        start: str,
        relation: str,
        end: str,
        keys: tuple[str | None, str | None] = (None, None),
    ) -> Support:
        """`keys` are those of the two entities, if the labels are a link's."""
        checkpoint()
        corpus, claim = self._corpus, (start, relation, end, *keys)
        if self._version != corpus.version or len(self._claims) >= _REMEMBERED_CLAIMS:
            self._version, self._claims = corpus.version, {}
        if (support := self._claims.get(claim)) is None:
            ends = _End(corpus, start, keys[0]), _End(corpus, end, keys[1])
            support = self._claims[claim] = self._ground(relation, *ends)
        return support

    def passages_naming(self, label: str) -> list[int]:
        """Even loosely: "Danish" names Denmark."""
        end = _End(self._corpus, label)
        return list(self._places(end, end.candidates()))

    def _ground(self, relation: str, start: _End, end: _End) -> Support:
        """A denial outweighs a statement in the same words: nothing here knows which is newer."""
        corpus, claimed = self._corpus, sense(relation)
        between = list(_between(start, end))
        keys, mutual = covered_keys(claimed), is_mutual(claimed)
        worded = [
            (said, meaning.key)
            for said in between
            if (meaning := sense(said.statement.wording)).key and meaning.key in keys
            if mutual or said.forwards == (meaning.reverse == claimed.reverse)
        ]
        denials = [(said, key) for said, key in worded if said.statement.mood == "denied"]
        denied = {key for _, key in denials}
        facts = [s for s, key in worded if s.statement.mood == "fact" and key not in denied]
        if facts:
            return min(facts, key=lambda s: not s.statement.relation).support(corpus, "stated")
        if denials:
            return denials[0][0].support(corpus, "negated")
        if tied := [said for said, _ in worded] or between:
            best = min(tied, key=lambda s: (not s.statement.relation, s.statement.mood != "fact"))
            return best.support(corpus, "co_mentioned")
        return self._together(start, end) if len(corpus) else Support("not_found")

    def _together(self, start: _End, end: _End) -> Support:
        """The nearest that the two come to one another."""
        (rarer, places), (other, others) = sorted(
            ((one, one.candidates()) for one in (start, end)),
            key=lambda pair: float("inf") if pair[1] is None else len(pair[1]),
        )
        if places is not None and others is not None:
            shared = set(map(self._corpus.text_of, others))
            places = {number for number in places if self._corpus.text_of(number) in shared}
        best: tuple[int, int, int, int] | None = None
        for number in islice(self._places(rarer, places), _MOST_PLACES):
            for near in self._around(number):
                for theirs in other.sentences(near) if others is None or near in others else ():
                    for ours in rarer.sentences(number):
                        first, last = min(ours.start, theirs.start), max(ours.end, theirs.end)
                        reach = 0 if ours is theirs else last - first
                        if last - first > LONGEST_SENTENCE:
                            first, last = (
                                (ours.start, ours.end)
                                if number > near
                                else (theirs.start, theirs.end)
                            )
                        if best is None or reach < best[0]:
                            best = reach, max(number, near), first, last
            if best and not best[0]:
                break
        return quoting(self._corpus, "co_mentioned", *best[1:]) if best else Support("not_found")

    def _places(self, end: _End, candidates: set[int] | None) -> Iterator[int]:
        corpus = self._corpus
        numbers = corpus.every_passage() if candidates is None else sorted(candidates)
        return (number for number in numbers if corpus.text_of(number) and end.sentences(number))

    def _around(self, number: int) -> Iterator[int]:
        corpus = self._corpus
        stored, passage = corpus.passage(number)
        yield number
        yield from corpus.above(number)
        yield from islice(corpus.below(number), _MOST_PLACES)
        passages = stored.reading.passages
        for step in (-1, 1):
            place = number - stored.first + step
            while 0 <= place < len(passages):
                near = passages[place]
                if max(near.start - passage.end, passage.start - near.end) > _NEARBY:
                    break
                yield stored.first + place
                place += step


def _between(start: _End, end: _End) -> Iterator[_Evidence]:
    """Every statement whose two ends are these, oldest first."""
    rarer, commoner = sorted((start.texts(), end.texts()), key=len)
    for text in sorted(set(rarer).intersection(commoner), key=lambda text: text.first):
        names = text.reading.names
        about = (
            [s for key in one.keys for s in text.statements_about(key)] for one in (start, end)
        )
        fewer = min(about, key=len)
        for statement in sorted(fewer, key=lambda one: one.start):
            subject, target = names[statement.subject], names[statement.target]
            if start.is_(subject) and end.is_(target):
                yield _Evidence(text, statement, True)
            elif end.is_(subject) and start.is_(target):
                yield _Evidence(text, statement, False)


def check_against(text: str, start: str, relation: str, end: str) -> Support:
    corpus = Corpus()
    corpus.add(StoredText(text, read_text(text)))
    return Checker(corpus).check(start, relation, end)
