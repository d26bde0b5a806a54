"""Reads one sentence of a paragraph, a list item or a cell: its field, its claims and its links."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gateway.documents.builder import INVOLVES, LINKS_TO, Builder, Scope
from gateway.documents.inline import Inline, without_inner_stops
from gateway.documents.sources import PATH
from gateway.documents.ties import leading_names, ties_in_sentence
from gateway.text.extractor import (
    ALSO_KNOWN_AS,
    DOCUMENT,
    HAS_ROLE,
    LISTED_WITH,
    UNWORDED,
    VALUE_TYPES,
    Claim,
    Confidence,
    Context,
    Field,
    Line,
    Name,
    ParsedSentence,
    named,
)
from gateway.text.lazy import lazy
from gateway.text.lexicon import VAGUE
from gateway.text.names import may_be_name, name_key
from gateway.text.sentences import LONGEST_SENTENCE, Span, split

LABELLED = re.compile(r"((?:[^()]|\([^()]{0,40}\)){1,60}?)(?:::?\s|：|(\s[-–—]\s))\s*(\S.*)")
_CAPTION = re.compile(r"[-*+] [*_]{0,2}(\w[\w '’]{0,40})[*_]{0,2}:")
# A record that is cited by its number: "ADR 21".
_CITED = re.compile(r"\b[A-Z][A-Za-z]{1,7}[ -]?\d{1,4}\b")
_OF_A_PAGE = re.compile("created|updated|modified|reviewed|effective")
_TICKET = re.compile(r"[A-Z]+-\d+")
# An entry of a timeline, or its heading: "09:15", "3 May, 09:15".
_TIMED = re.compile(
    r"\W{0,3}(?:\d[\w/,-]{0,10} |[A-Z][a-z]{2,8},? (?=\d)){0,3}\d\d?:\d\d|(?i:timeline)"
)
_TITLED = re.compile(r"[A-Z][a-z]+(?: ([A-Z][a-z]+))+")
_POST = re.compile(r"[a-z]+|[A-Z][\w-]*(?: [A-Z][\w-]*){0,2}")
_LONGEST_LINKED_NAME = 2
_HAS_ROLE, _LISTED_WITH = Field(HAS_ROLE), Field(LISTED_WITH)
_LINKS_TO, _LISTS, _INVOLVES = Field(LINKS_TO), Field(UNWORDED), Field(INVOLVES)


class Prose:
    def __init__(self, builder: Builder, inline: Inline, visible: str) -> None:
        self.builder = builder
        self.inline = inline
        self._extractor = builder.extractor
        self._visible = visible
        self._turned_to: tuple[Name, ...] | None = None

    @lazy
    def captions(self) -> Counter[str]:
        """How many list items open with each label."""
        return Counter(_CAPTION.findall(self._visible))

    def sentences(self, start: int, end: int) -> Iterator[tuple[Span, Line]]:
        markup = self._visible[start:end]
        for first, last, cut in split(without_inner_stops(markup), 0, len(markup)):
            line = self.inline.line(markup[first:last])
            if any(map(str.isalnum, line.text)):
                yield Span(start + first, start + last, cut), line

    def set_subjects(self, scope: Scope) -> None:
        self._extractor.set_subjects(scope.subjects)
        self._turned_to = scope.subjects

    def sentence(
        self, line: Line, span: Span, scope: Scope, *, is_title: bool = False, links: bool = True
    ) -> Sequence[Name]:
        """Reads a sentence of the builder's last passage, and gives the names that it asserts."""
        labelled = LABELLED.fullmatch(line.text)
        if labelled and not labelled[2] and not is_a_cited_title(line):
            caption = self._extractor.heading(Line(labelled[1]))
            scope = replace(scope, sums_up=True) if caption.sums_up else scope
            is_doubted = self._extractor.casts_doubt(labelled[1].partition("(")[2])
            scope = replace(scope, tentative=True) if is_doubted else scope
            if self.pair(labelled[1], line._replace(text=labelled[3]), span, scope):
                return []
        if scope.subjects != self._turned_to:
            self.set_subjects(scope)
        if labelled and labelled[2] and labelled[3][0].isupper() and not is_title:
            # What stands before a dash is the sentence's caption.
            caption = self._extractor.heading(Line(labelled[1]))
            scope = replace(scope, tentative=scope.tentative or caption.tentative)
            line = line._replace(text=f"{labelled[1]}; {labelled[3]}")
        scope = replace(scope, tentative=True) if is_a_cited_title(line) else scope
        start, lead_in = scope.lead_in or (span.start, None)
        # A piece of an overlong sentence may lie within the reach of an earlier "not".
        tentative, speaker = scope.tentative or span.cut, self.builder.speaker(span)
        context = Context(
            tentative, scope.decided, lead_in, is_title, speaker, scope.is_under_its_subject
        )
        found = self._extractor.sentence(line, context)
        self.builder.add_names(found.names)
        self.builder.add_phrases(found.phrases)
        if found.uses_lead_in and span.end - start <= LONGEST_SENTENCE:
            span = span._replace(start=start)
        in_a_timeline = any(map(_TIMED.match, (*scope.section[1:], line.text)))
        for claim in found.claims:
            if claim.wording == ALSO_KNOWN_AS and claim.target.key in claim.subject.key:
                self.builder.add_alias(claim.target.key, claim.subject)  # it is only shorter
            else:
                is_a_guess = claim.is_a_guess or _is_narration(claim, in_a_timeline)
                self.builder.add_claim(claim._replace(is_a_guess=is_a_guess), span.start, span.end)
        linked = {
            end.label
            for claim in found.claims
            if claim.link and claim.wording and scope.subject in (claim.subject, claim.target)
            for end in (claim.subject, claim.target)
        }
        if links:
            self._links(line, span, scope, but=linked)
        for first, other in ties_in_sentence(found):
            self.builder.add_claim(Claim(first, UNWORDED, other), span.start, span.end)
        if not is_title:
            self._to_subject(found, span, scope, but=linked)
        return found.involved

    def _to_subject(self, found: ParsedSentence, span: Span, scope: Scope, but: set[str]) -> None:
        """A report involves what its summary names, and anything what its work is done with."""
        if (subject := scope.subject) is None:
            return
        for name in found.involved if scope.sums_up and subject.type == DOCUMENT else found.means:
            if name.label not in but and not name.refs:
                self.builder.add_claim(_INVOLVES.claim(subject, name), span.start, span.end)
        for name in leading_names(found) if scope.section else ():
            self.builder.add_weak_link(subject, name, span)

    def field(self, field: Field, line: Line, span: Span, scope: Scope) -> bool:
        """Reads `line` as a field's value. False, with nothing noted, if it is more than names."""
        values = self._extractor.values(line, plain=field.relational)
        if not values:
            return False
        if not field.relational:
            values = [if_added(value) for value in values]
        self.builder.add_names(values if field.link else ())
        if scope.subject is None:
            return True
        for value in values:
            claim = field.claim(scope.subject, value, scope.mood)
            # When a page was written or reviewed joins it to nothing.
            is_the_pages = scope.subject.type == DOCUMENT or _OF_A_PAGE.search(field.wording)
            if value.type == "date" and (is_the_pages or ":" in value.label):
                claim = claim._replace(link=False)
            listed = not field.relational and bool(value.refs)
            self.builder.add_claim(claim, span.start, span.end, listed=listed)
        return True

    def sure_names(self, line: Line) -> list[Name]:
        """Its names, if it is only names and at least half of them are no common phrases."""
        values = self._extractor.values(line)
        labels = [value.label for value in values]
        titled = (m[0] for m in map(_TITLED.fullmatch, labels) if m and m[1].lower() not in VAGUE)
        sure = {*titled, *filter(self._extractor.is_proper, labels)}
        return values if 2 * len(sure) >= len(values) else []

    def pairs(self, line: Line, span: Span, scope: Scope) -> bool:
        """Reads what an entry gives beside its own name: "Ada Berg - Globex", or her post."""
        if scope.subject is None:
            return False
        if self._extractor.is_office(line.text) and _POST.fullmatch(line.text):
            field, values = _HAS_ROLE, [named(line.text, Confidence.COMMON)]
        else:
            field, values = _LISTED_WITH, self.sure_names(line)
        self.builder.add_names(values := [if_added(v) for v in values if v.type not in VALUE_TYPES])
        for value in values:
            claim = field.claim(scope.subject, value, scope.mood)
            self.builder.add_claim(claim, span.start, span.end)
        return bool(values)

    def lists(self, scope: Scope, entry: Name, span: Span) -> None:
        """An item or a section that is given to a thing of its own is one of its subject's."""
        field = scope.field or (_LINKS_TO if entry.refs else _LISTS)
        if scope.subject and not scope.tentative:
            claim = field.claim(scope.subject, entry)
            self.builder.add_claim(claim, span.start, span.end, listed=not scope.field)

    def subject_named(self, line: Line, *, sure: bool) -> Name | None:
        """The one name that a line is. Unless `sure`, a common word stays one."""
        values = self._extractor.values(line, plain=sure)
        if len(values) != 1 or values[0].type in VALUE_TYPES:
            return None
        name = values[0]
        if name.confidence < Confidence.COMMON:
            return None
        is_doubtful = name.confidence == Confidence.COMMON and not sure
        return name if is_doubtful else named(name.label, Confidence.SUBJECT, name.type, name.refs)

    def pair(self, label: str, value: Line, span: Span, scope: Scope) -> bool:
        """Reads "Owner: Ada". False, with nothing noted, if it is no label with its names."""
        # The colon may stand inside code or a quotation, and the value may be another label.
        is_no_pair = label.count("`") % 2 or label.count('"') % 2 or value.text.endswith(":")
        field = None if is_no_pair else self._extractor.field(label)
        if self._extractor.is_office(label) and (holders := self._extractor.values(value)):
            post = named(label, Confidence.COMMON)
            self.builder.add_names([post])
            for holder in (one for one in holders if one.type not in VALUE_TYPES):
                claim = _HAS_ROLE.claim(holder, post, scope.mood)
                self.builder.add_claim(claim, span.start, span.end)
        return field is not None and self.field(field, value, span, scope)

    def _links(self, line: Line, span: Span, scope: Scope, but: set[str]) -> None:
        """That a text links to a document is a fact, whatever its sentence says."""
        cited = {number: (PATH + name_key(number),) for number in _CITED.findall(line.text)}
        for label, keys in {**cited, **line.links}.items():
            target = _page(label, keys, line) if keys else self._site(label, line)
            if target is None:
                continue
            self.builder.add_names([target] if keys else [])
            listed = len(label) > len(line.text) / 2 or line.text.startswith(label)
            if scope.subject and not line.struck and label not in but:
                claim = _LINKS_TO.claim(scope.subject, target)
                self.builder.add_claim(claim, span.start, span.end, listed=listed)

    def _site(self, label: str, line: Line) -> Name | None:
        """The thing whose own site or repository a link opens."""
        if label not in line.names or not may_be_name(label) or _TICKET.fullmatch(label):
            return None
        heading = self._extractor.heading(Line(label))  # a section word is neither of these
        return named(label) if heading.subject or heading.is_sentence else None


def _page(label: str, keys: tuple[str, ...], line: Line) -> Name:
    # A wikilink names a thing even if that has no page; any other link needs its document.
    is_page = not keys[-1].startswith(PATH) and may_be_name(label)
    # If that was not added, `[shlink](shlink.md)` may still name a thing that is known.
    may_name = label in line.links and keys[-1].endswith(name_key(label))
    unsure = Confidence.CANDIDATE if may_name else Confidence.NONE
    return named(label, Confidence.NAME if is_page else unsure, refs=keys)


def _is_narration(claim: Claim, in_a_timeline: bool) -> bool:
    """A report itself does nothing, and "the pod" of one moment is not that of the next."""
    are_named = min(claim.subject.confidence, claim.target.confidence) >= Confidence.NAME
    is_passing = claim.subject.type == DOCUMENT or (in_a_timeline and not are_named)
    return is_passing and "cause" not in claim.wording


def if_added(name: Name) -> Name:
    """The title of a page that was not added names nothing."""
    is_a_page = bool(name.refs) and name.refs[-1].startswith(PATH) and "/" not in name.label
    return named(name.label, Confidence.CANDIDATE, name.type, name.refs) if is_a_page else name


def is_a_cited_title(line: Line) -> bool:
    """An entry in a list of things to read elsewhere, which says nothing of its own."""
    return any(
        not keys and line.text.startswith(label) and label.count(" ") >= _LONGEST_LINKED_NAME
        for label, keys in line.links.items()
    ) and not line.text.endswith(".")
