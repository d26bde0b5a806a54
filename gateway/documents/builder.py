"""Gathers what the reader of one format finds into a `Reading`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from gateway.computing import checkpoint, lightly_paced, paced
from gateway.documents import handles
from gateway.documents.reading import NOTHING, Passage, PassageKind, Reading, Sentence, Statement
from gateway.documents.ties import needed_ties
from gateway.text import acronyms
from gateway.text.extractor import (
    LISTED_WITH,
    UNWORDED,
    Claim,
    Confidence,
    Extractor,
    Field,
    Line,
    Mood,
    Name,
    named,
)
from gateway.text.names import fold, name_key
from gateway.text.relations import relation_name, sense
from gateway.text.sentences import Span, pieces

# A longer paragraph is several passages.
_PASSAGE = 500
_CODE_LINES = 6
LINE = re.compile(r"\S[^\r\n]*")
_LONGEST_SECTION = 300
_MOST_ACRONYMS = 200
# The link for two names that a phrase ties together without saying how.
_UNWORDED = "related_to"
INVOLVES, LINKS_TO = "involves", "links to"
# Each of these gives way to a wording that says more about the same two things.
_VAGUE = {INVOLVES: 1, LISTED_WITH: 1, LINKS_TO: 2, UNWORDED: 4}
_GUESSED = 3  # for any wording whose ends are a guess, so that no stated link gives way to it


@dataclass(frozen=True, slots=True)
class Scope:
    """Where in a document something stands."""

    subjects: tuple[Name, ...] = ()  # what it is about, the nearest last
    section: tuple[str, ...] = ()
    parent: int = NOTHING
    tentative: bool = False
    decided: bool = False
    sums_up: bool = False  # the things named here are involved in its subject
    # What a list of names here says of the subject, and the line that introduces such a list.
    field: Field | None = None
    lead_in: tuple[int, Line] | None = None
    # What its heading says of a paragraph that is nothing but names: "Owner", and then "Ada".
    label: Field | None = None

    @property
    def subject(self) -> Name | None:
        return self.subjects[-1] if self.subjects else None

    @property
    def mood(self) -> Mood:
        return "unsure" if self.tentative else "fact"

    @property
    def is_under_its_subject(self) -> bool:
        """Whether the nearest heading or item is the subject's own, and not "Why not Kafka"."""
        nearest = name_key(self.section[-1]) if self.section[1:] else None
        return nearest is None or (self.subject is not None and self.subject.key in nearest)

    def about(self, subject: Name) -> "Scope":
        return replace(self, subjects=(*self.subjects, subject), field=None, lead_in=None)


class Builder:
    def __init__(self, text: str, extractor: Extractor) -> None:
        self.text = text
        self.extractor = extractor
        self.subject: Name | None = None
        self.speaker: Callable[[Span], Name | None] = lambda _: None  # who "I" is there
        self.link_count = 0
        self.is_unparsed = False
        self._names: dict[Name, int] = {}
        self._passages: list[Passage] = []
        self._sections: dict[tuple[str, ...], int] = {}
        self._statements: list[Statement] = []
        self._weak_links: dict[tuple[int, int], Statement] = {}
        self._aliases: dict[tuple[str, int], None] = {}
        self._phrases: Counter[int] = Counter()
        self._acronyms: dict[str, Name] = {}
        self._twice_defined: set[str] = set()

    @property
    def last_passage(self) -> int:
        return len(self._passages) - 1

    def add_sentence(
        self, kind: PassageKind, scope: Scope, span: Span, seen: str, *, continues: bool = False
    ) -> None:
        """`seen` is the span without its markup. With `continues` it may join the last passage."""
        checkpoint()
        sentence = Sentence(span.start, span.end, fold(seen), [])
        if continues and span.end - self._passages[-1].start <= _PASSAGE:
            self._passages[-1].sentences.append(sentence)
        else:
            section = self._sections.setdefault(scope.section, len(self._sections))
            self._passages.append(Passage(kind, [sentence], section, scope.parent))
        for handle, full in handles.definitions(seen):
            self.add_alias(name_key(handle), named(full))
        for short, full in acronyms.definitions(seen.replace("`", "")):
            name = named(full)
            if self._acronyms.setdefault(key := name_key(short), name).key != name.key:
                self.add_alias(key, name)
                self._twice_defined.add(key)

    def add_verbatim(self, kind: PassageKind, scope: Scope, start: int, end: int) -> Span | None:
        """Adds text that has no markup, and gives its last piece."""
        span = None
        for span in pieces(self.text, start, end):
            self.add_sentence(kind, scope, span, self.text[span.start : span.end])
        return span

    def add_code(self, scope: Scope, start: int, end: int) -> None:
        """Each line is a sentence. Code states nothing, but it can be quoted."""
        spans = (
            span
            for line in LINE.finditer(self.text, start, end)
            for span in pieces(self.text, *line.span())
        )
        for number, span in enumerate(spans):
            seen = self.text[span.start : span.end]
            self.add_sentence("code", scope, span, seen, continues=number % _CODE_LINES > 0)

    def add_names(self, names: Iterable[Name]) -> None:
        """The last sentence mentions these."""
        held = self._passages[-1].sentences[-1].names
        for name in names:
            if name.confidence > Confidence.CANDIDATE and (place := self._place(name)) not in held:
                held.append(place)

    def add_phrases(self, phrases: Iterable[Name]) -> None:
        self._phrases.update(map(self._place, phrases))

    def add_claim(self, claim: Claim, start: int, end: int, *, listed: bool = False) -> None:
        """The last passage makes this claim, in the words from `start` to `end`."""
        subject, wording, target, mood, link, is_a_guess = claim
        ends = self._place(subject), self._place(target)
        relation = (relation_name(wording) or _UNWORDED) if link and mood == "fact" else ""
        mood = "unsure" if is_a_guess else mood
        self.link_count += bool(relation and wording)
        self._statements.append(
            Statement(
                ends[0], wording, ends[1], mood, relation, self.last_passage, start, end, listed
            )
        )

    def add_weak_link(self, subject: Name, name: Name, span: Span) -> None:
        """Ties a name to what its section is about, unless the text's links lead there."""
        ends = self._place(subject), self._place(name)
        tie = Statement(ends[0], UNWORDED, ends[1], "fact", _UNWORDED, self.last_passage, *span[:2])
        self._weak_links.setdefault(ends, tie)

    def add_alias(self, key: str, name: Name) -> None:
        if key and key != name.key:
            self._aliases[key, self._place(name)] = None

    def finish(self) -> Reading:
        subject = NOTHING if self.subject is None else self._place(self.subject)
        self._complete_acronyms()
        names = [self._settled(name) for name in paced(self._names)]
        if self._weak_links:
            worded = (one for one in self._statements if not _vagueness(one, names))
            links = [one for one in worded if one.relation and _has_sure_ends(one, names)]
            self._statements += needed_ties(self._weak_links.values(), links, names)
        self._drop_needless_links(names)
        sections = [" > ".join(path)[-_LONGEST_SECTION:] for path in self._sections]
        phrases = [*self._phrases, *(place for place, uses in self._phrases.items() if uses > 1)]
        return Reading(
            names,
            self._passages,
            sections,
            self._statements,
            list(self._aliases),
            subject,
            phrases,
            self.is_unparsed,
        )

    def _place(self, name: Name) -> int:
        return self._names.setdefault(name, len(self._names))

    def _complete_acronyms(self) -> None:
        """In "the AWS Network Load Balancer (NLB)" the name is longer than its initials."""
        names = [name for name in self._names if name.confidence >= Confidence.NAME]
        keys = {name.key for name in names}
        for short, full in list(self._acronyms.items())[:_MOST_ACRONYMS]:
            longer = (name for name in names if name.label.endswith(f" {full.label}"))
            self._acronyms[short] = full if full.key in keys else next(longer, full)
        for short, full in self._acronyms.items():
            self.add_alias(short, full)

    def _settled(self, name: Name) -> Name:
        """Within its own text an acronym means what the text says, whatever others mean by it."""
        full = None if name.key in self._twice_defined else self._acronyms.get(name.key)
        if full and name.confidence < Confidence.SUBJECT:
            name = Name(full.label, full.key, full.confidence, name.type, (name.key,))
        return self.extractor.settled(name)

    def _drop_needless_links(self, names: list[Name]) -> None:
        """Those that the text also denies, and loose ties between things it says more about."""

        def meaning(statement: Statement) -> tuple[str, str, str]:
            ends = names[statement.subject].key, names[statement.target].key
            key, reverse = sense(statement.wording)
            return ends[reverse], key, ends[not reverse]

        meanings = [
            (statement, meaning(statement))
            for statement in paced(self._statements)
            if statement.relation or statement.mood == "denied"
        ]
        denied = {meant for statement, meant in meanings if statement.mood == "denied"}
        best: dict[frozenset[str], int] = {}
        for statement, (start, _, end) in lightly_paced(meanings):
            if _has_sure_ends(statement, names):
                pair, rank = frozenset((start, end)), _vagueness(statement, names)
                best[pair] = min(best.get(pair, rank), rank)
        for statement, (start, key, end) in lightly_paced(meanings):
            rank = _vagueness(statement, names) if statement.wording in _VAGUE else 0
            is_loose = rank > best.get(frozenset((start, end)), rank)
            if start == end or is_loose or (start, key, end) in denied:
                statement.relation = ""
        self._statements = [one for one in self._statements if one.relation or one.wording]


def _vagueness(statement: Statement, names: list[Name]) -> int:
    if statement.wording == LINKS_TO and names[statement.target].refs:
        return 0  # a link between two pages always stays
    return max(_VAGUE.get(statement.wording, 0), _GUESSED if statement.mood == "unsure" else 0)


def _has_sure_ends(statement: Statement, names: list[Name]) -> bool:
    """Otherwise it gives a link only if the dataset knows both, and so cannot replace another."""
    ends = names[statement.subject], names[statement.target]
    return all(end.confidence >= Confidence.COMMON for end in ends)
