"""What stored texts say about a claimed link. Fixed rules, never a model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple

from gateway.text.dates import readings
from gateway.text.english.mentions import Mention, Mood
from gateway.text.english.reading import Reading, read
from gateway.text.english.referents import Referents
from gateway.text.english.relations import Sense, covered_keys, is_mutual, sense
from gateway.text.english.standalone import short_names
from gateway.text.english.words import nouns
from gateway.text.labels import Label, Wording, fold, label_of, name_key
from gateway.text.lazy import lazy
from gateway.text.sentences import LONGEST_SENTENCE, Sentence, split

Status = Literal["stated", "co_mentioned", "not_found", "negated"]
STRENGTH: dict[str, int] = {"stated": 3, "co_mentioned": 2, "not_found": 1, "negated": 0}
# Looking through a passage's sentences this many times costs as much as reading them all.
_MOST_SEARCHES = 100


@dataclass(frozen=True, slots=True)
class Finding:
    status: Status
    quote: str | None = None
    passage: int | None = None


class _Said(NamedTuple):
    order: int
    key: str
    mood: Mood
    quote: str
    link: bool


# Statements by their two ends, subject first.
_Sayings = dict[tuple[str, str], list[_Said]]


class Passage:
    """A stored text. It is analysed as checks need it, so keep it to repeat them."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._alone: dict[Sentence, _Sayings | None] = {}
        self._searches = 0

    @lazy
    def _whole(self) -> Wording:
        return Wording(self.text)

    @lazy
    def _sentences(self) -> list[Sentence]:
        return split(self.text)

    @lazy
    def _wordings(self) -> list[Wording]:
        if len(self._sentences) == 1:
            return [self._whole]
        return [Wording(self.text[one.start : one.end]) for one in self._sentences]

    @lazy
    def _said(self) -> _Sayings:
        referents = Referents()
        return _sayings(list(read(self.text, self._sentences, referents)), referents)

    @lazy
    def _short_names(self) -> frozenset[str] | None:
        """None unless each sentence can be read by itself."""
        parts = short_names(self.text, self._sentences)
        return None if parts is None else frozenset(map(name_key, parts))

    def names(self, label: Label) -> bool:
        return self._whole.names(label)

    def between(self, source: Label, target: Label) -> list[_Said]:
        pairs = list(product(_label_keys(source), _label_keys(target)))
        return [
            entry
            for said in self._read_for(source, target)
            for entry in sorted(entry for pair in pairs for entry in said.get(pair, ()))
        ]

    def _read_for(self, source: Label, target: Label) -> list[_Sayings]:
        """Only the sentences that may name both, where the others cannot bear on them."""
        self._searches += 1
        short = self._short_names if self._searches <= _MOST_SEARCHES else None
        if short is None or not short.isdisjoint(source.keys + target.keys):
            return [self._said]
        found = []
        for sentence in self._sentences:
            lowered = self.text[sentence.start : sentence.end].lower()
            if source.may_be_in(lowered) and target.may_be_in(lowered):
                if (said := self._read_alone(sentence)) is None:
                    return [self._said]
                found.append(said)
        return found

    def _read_alone(self, sentence: Sentence) -> _Sayings | None:
        if sentence not in self._alone:
            referents = Referents()
            lines = list(read(self.text, [sentence], referents))
            leans = referents.asked_about_people
            self._alone[sentence] = None if leans else _sayings(lines, referents)
        return self._alone[sentence]

    def nearest_quote(self, source: Label, target: Label) -> str:
        """The sentence that best shows the two together, or the shortest run that holds both."""
        if tied := self.between(source, target) + self.between(target, source):
            return min(tied, key=lambda entry: (not entry.link, entry.mood != "fact")).quote
        sentences = self._sentences
        latest: dict[Label, Sentence] = {}
        best: tuple[int, int] | None = None
        for sentence, wording in zip(sentences, self._wordings, strict=True):
            found = [label for label in (source, target) if wording.names(label)]
            if len(found) == 2:
                return self.text[sentence.start : sentence.end]
            latest |= dict.fromkeys(found, sentence)
            if found and len(latest) == 2:
                start = min(one.start for one in latest.values())
                if best is None or sentence.end - start < best[1] - best[0]:
                    best = start, sentence.end
        if best is None or best[1] - best[0] > LONGEST_SENTENCE:
            fallback = latest.get(target) or latest.get(source) or Sentence(0, LONGEST_SENTENCE)
            best = fallback.start, fallback.end
        return self.text[best[0] : best[1]]


def ground(source: str, relation: str, target: str, passages: Sequence[Passage]) -> Finding:
    """A denial outweighs a statement in the same words: nothing here knows which is newer."""
    ends = label_of(source), label_of(target)
    claimed = sense(relation)
    naming = [
        (index, passage)
        for index, passage in enumerate(passages)
        if passage.names(ends[1]) and passage.names(ends[0])
    ]
    if not naming:
        return Finding("not_found")
    worded = [
        (index, entry) for index, passage in naming for entry in _wording(passage, claimed, *ends)
    ]
    denials = [(index, entry) for index, entry in worded if entry.mood == "denied"]
    denied = {entry.key for _, entry in denials}
    standing = [pair for pair in worded if pair[1].mood == "fact" and pair[1].key not in denied]
    if standing:
        index, entry = min(standing, key=lambda pair: not pair[1].link)
        return Finding("stated", entry.quote, index)
    if denials:
        return Finding("negated", denials[0][1].quote, denials[0][0])
    if worded:
        return Finding("co_mentioned", worded[0][1].quote, worded[0][0])
    tying = (pair for pair in naming if pair[1].between(*ends) or pair[1].between(*ends[::-1]))
    index, passage = next(tying, naming[0])
    return Finding("co_mentioned", passage.nearest_quote(*ends), index)


def _wording(passage: Passage, claimed: Sense, source: Label, target: Label) -> list[_Said]:
    """The passage's statements that word the claim, whatever their mood."""
    first, second = (target, source) if claimed.reverse else (source, target)
    entries = passage.between(first, second)
    if is_mutual(claimed):
        entries += passage.between(second, first)
    keys = covered_keys(claimed)
    return [entry for entry in entries if entry.key and entry.key in keys]


def _sayings(lines: list[Reading], referents: Referents) -> _Sayings:
    statements = [(one, reading.quote) for reading in lines for one in reading.statements]
    ends = {end for one, _ in statements for end in (one.subject, one.target)}
    keys = {end: set(_spellings(end, referents)) - {""} for end in ends}
    said: _Sayings = {}
    for order, ((subject, wording, target, mood, link), quote) in enumerate(statements):
        meaning = sense(wording)
        first, second = (target, subject) if meaning.reverse else (subject, target)
        entry = _Said(order, meaning.key, mood, quote, link)
        for pair in product(keys[first], keys[second]):
            said.setdefault(pair, []).append(entry)
    return said


def _label_keys(label: Label) -> tuple[str, ...]:
    return (*label.keys, *map(str, label.days))


def _spellings(mention: Mention, referents: Referents) -> Iterator[str]:
    """Every label that may stand for the mention."""
    meant = mention.meant
    yield name_key(meant.name)
    if mention.written not in ("", meant.name) and mention.kind != "pronoun":
        yield name_key(mention.written)
    if meant.kind == "date":
        for day in readings(meant.name):
            yield from map(str, (day, day._replace(day=0), day._replace(day=0, month=0)))
    elif referents.is_person(meant):
        yield from map(name_key, referents.short_names_of(meant))
    rest, _, last = meant.name.rpartition(" ")
    if (
        rest
        and last.lower() in nouns.CLASSIFIERS
        and (meant.kind == "term" or last.lower() in nouns.TECHNICAL)
    ):
        yield name_key(rest)


def search_words(label: str) -> list[str]:
    """Lower-case words of which a passage that names `label` holds at least one; [] if unsure.

    Look for them as substrings of `search_text(passage)`, which has no accents or apostrophes.
    """
    return label_of(label).search_words()


def search_text(text: str) -> str:
    """A passage in the form in which to look for `search_words`."""
    return fold(text)
