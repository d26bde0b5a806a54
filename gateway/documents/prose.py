"""Reads a paragraph, a list item or a cell: its fields, its sentences and its links."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gateway.documents.builder import INVOLVES, LISTS, Builder, Scope
from gateway.documents.inline import Inline, without_inner_stops, words_seen
from gateway.documents.paths import PATH
from gateway.text.extractor import (
    ALSO_KNOWN_AS,
    DOCUMENT,
    HAS_ROLE,
    UNTYPED,
    VALUE_TYPES,
    Claim,
    Field,
    Line,
    Name,
    Setting,
    Standing,
    named,
)
from gateway.text.names import may_be_name, name_key
from gateway.text.sentences import LONGEST_SENTENCE, Span, split

_LABELLED = re.compile(r"((?:[^()]|\([^()]{0,40}\)){1,60}?)(?:::?\s|：|(\s[-–—]\s))\s*(\S.*)")
# A record that is cited by its number: "ADR 21".
_CITED = re.compile(r"\b[A-Z][A-Za-z]{1,7}[ -]?\d{1,4}\b")
_LONGEST_LEAD_IN = 200
_LONGEST_LINKED_NAME = 2
_LINKS_TO, _LISTS, _INVOLVES = Field("links to"), Field(LISTS), Field(INVOLVES)


class Prose:
    def __init__(self, builder: Builder, inline: Inline, visible: str) -> None:
        self.builder = builder
        self.inline = inline
        self._extractor = builder.extractor
        self._visible = visible
        self._turned_to: tuple[Name, ...] | None = None

    def sentences(self, start: int, end: int) -> Iterator[tuple[Span, Line]]:
        markup = self._visible[start:end]
        for first, last, cut in split(without_inner_stops(markup), 0, len(markup)):
            line = self.inline.line(markup[first:last])
            if any(map(str.isalnum, line.text)):
                yield Span(start + first, start + last, cut), line

    def turn_to(self, scope: Scope) -> None:
        self._extractor.turn_to(scope.subjects)
        self._turned_to = scope.subjects

    def paragraph(self, start: int, end: int, scope: Scope, *, is_item: bool = False) -> Scope:
        """Gives the scope of a list that comes under it."""
        under = scope
        for number, (span, line) in enumerate(self.sentences(start, end)):
            self.builder.add_sentence("prose", scope, span, words_seen(line), continues=number > 0)
            if is_item and not number:
                under = self._item(line, span, scope)
                scope = replace(under, parent=scope.parent, field=None, lead_in=None)
            elif is_item or not self._is_a_value(line, span, scope, end):
                self.sentence(line, span, scope)
                under = under if is_item else scope
            if line.text.endswith((":", "：")) and len(line.text) <= _LONGEST_LEAD_IN:
                under = self._introduced(line, span, under)
        if under is scope and not is_item:
            return replace(scope, field=None)
        return replace(under, parent=self.builder.last_passage)

    def sentence(
        self, line: Line, span: Span, scope: Scope, *, is_title: bool = False, links: bool = True
    ) -> Sequence[Name]:
        """Reads a sentence of the builder's last passage, and gives the names that it asserts."""
        labelled = _LABELLED.fullmatch(line.text)
        if labelled and not labelled[2] and not _is_a_cited_title(line):
            caption = self._extractor.heading(Line(labelled[1]))
            scope = replace(scope, sums_up=True) if caption.sums_up else scope
            if self._pair(labelled[1], line._replace(text=labelled[3]), span, scope):
                return []
        if scope.subjects != self._turned_to:
            self.turn_to(scope)
        if labelled and labelled[2] and labelled[3][0].isupper() and not is_title:
            # What stands before a dash is the sentence's caption.
            caption = self._extractor.heading(Line(labelled[1]))
            scope = replace(scope, tentative=scope.tentative or caption.tentative)
            line = line._replace(text=f"{labelled[1]}; {labelled[3]}")
        scope = replace(scope, tentative=True) if _is_a_cited_title(line) else scope
        start, lead_in = scope.lead_in or (span.start, None)
        # A piece of an overlong sentence may lie within the reach of an earlier "not".
        setting = Setting(scope.tentative or span.cut, scope.decided, lead_in, is_title)
        found = self._extractor.sentence(line, setting)
        self.builder.add_names(found.names)
        self.builder.add_phrases(found.phrases)
        if found.uses_lead_in and span.end - start <= LONGEST_SENTENCE:
            span = span._replace(start=start)
        for claim in found.claims:
            if claim.wording == ALSO_KNOWN_AS and claim.target.key in claim.subject.key:
                self.builder.add_alias(claim.target.key, claim.subject)  # it is only shorter
            else:
                self.builder.add_claim(claim, span.start, span.end)
        linked = {
            end.label
            for claim in found.claims
            if claim.link and claim.wording and scope.subject in (claim.subject, claim.target)
            for end in (claim.subject, claim.target)
        }
        if links:
            self._links(line, span, scope, but=linked)
        for name in (one for one in found.involved if one.label not in linked and not one.refs):
            # A report's summary says what it involves. Elsewhere that is a guess.
            is_alone = line.text.partition(" (")[0] == name.label  # one of a list of options
            if scope.subject and scope.sums_up and scope.subject.type == DOCUMENT and not is_alone:
                self.builder.add_claim(_INVOLVES.claim(scope.subject, name), span.start, span.end)
            elif scope.subject and scope.section and not is_title:
                self.builder.add_loose_end(scope.subject, name, span)
        return found.involved

    def field(self, field: Field, line: Line, span: Span, scope: Scope) -> bool:
        """Reads `line` as a field's value. False, with nothing noted, if it is more than names."""
        values = self._extractor.values(line, plain=field.relational)
        if not values:
            return False
        if not field.relational:
            values = [_if_added(value) for value in values]
        self.builder.add_names(values)
        if scope.subject is None:
            return True
        for value in values:
            claim = field.claim(scope.subject, value, "unsure" if scope.tentative else "fact")
            listed = not field.relational and bool(value.refs)
            self.builder.add_claim(claim, span.start, span.end, listed=listed)
        return True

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
        if name.standing < Standing.COMMON:
            return None
        is_doubtful = name.standing == Standing.COMMON and not sure
        return name if is_doubtful else named(name.label, Standing.SUBJECT, name.type, name.refs)

    def _is_a_value(self, line: Line, span: Span, scope: Scope, end: int) -> bool:
        """Reads a paragraph that is only names as the value of the heading just above it."""
        is_alone = span.end == end and scope.parent == self.builder.last_passage - 1
        is_bare = is_alone and line.text[-1] not in ".:!?"
        return is_bare and scope.label is not None and self.field(scope.label, line, span, scope)

    def _pair(self, label: str, value: Line, span: Span, scope: Scope) -> bool:
        """Reads "Owner: Ada". False, with nothing noted, if it is no label with its names."""
        is_code = label.count("`") % 2
        field = None if is_code else self._extractor.field(label)
        if self._extractor.is_office(label) and (holders := self._extractor.values(value)):
            post = named(label, Standing.COMMON)
            self.builder.add_names([post])
            for holder in (one for one in holders if one.type not in VALUE_TYPES):
                claim = Claim(holder, HAS_ROLE, post, "unsure" if scope.tentative else "fact")
                self.builder.add_claim(claim, span.start, span.end)
        return field is not None and self.field(field, value, span, scope)

    def _item(self, line: Line, span: Span, scope: Scope) -> Scope:
        """Reads an item's first sentence, and gives the scope of the rest of the item."""
        inner = replace(scope, field=None, lead_in=None)
        labelled = _LABELLED.fullmatch(line.text)
        label = line._replace(text=labelled[1] if labelled else line.text.rstrip(":"))
        rest = line._replace(text=labelled[3], links={}) if labelled else None
        if rest is None and self._extractor.heading(label).tentative:
            return replace(inner, tentative=True)
        is_doubted = rest is not None and self._extractor.casts_doubt(rest.text)
        scope = replace(scope, tentative=scope.tentative or is_doubted)
        field = self._extractor.field(label.text)
        # "Category: Kubernetes" is a field, and "Kestrel: Ada" is about Kestrel.
        is_pair = bool(labelled and not labelled[2]) and (
            self._extractor.is_office(label.text) or not self._extractor.is_proper(label.text)
        )
        if field and label.text not in line.links and (is_pair or self._is_label(field, label)):
            if rest is None:
                return replace(inner, field=field)
            if self._pair(label.text, line._replace(text=rest.text), span, scope):
                return inner
        subject = None if _is_a_cited_title(line) else self.subject_named(label, sure=False)
        if subject and subject.standing == Standing.COMMON and rest and labelled:
            # "Billing: calls Stripe" is about Billing; "Security: Ada checks it" has a caption.
            subject = subject if self._extractor.is_predicate(rest.text.split()[0]) else None
        if subject is None:
            if not self._entry(line, span, scope):
                self.sentence(line, span, scope)
            return inner
        if labelled and not labelled[2] and subject.standing == Standing.SUBJECT:
            # Before a colon it may be only a label on a form, and vouches for no other use.
            is_caption = rest and not (subject.refs or self._names_a_thing(subject, rest))
            standing = Standing.CANDIDATE if is_caption else Standing.NAME
            subject = named(subject.label, standing, subject.type, subject.refs)
        subject = subject if scope.field and scope.field.relational else _if_added(subject)
        self.builder.add_names([subject])
        if not self._entry(label, span, scope) and not self._completes(
            label._replace(text=label.text.partition(" (")[0]), span, scope
        ):
            # A list under "We do not use:" is no list of what is had.
            found = self._extractor.sentence(scope.lead_in[1], Setting()) if scope.lead_in else None
            asserted = found is None or found.is_asserted
            is_entry = asserted and (labelled is None or bool(labelled[2])) and line.text[-1] != "!"
            is_entry &= not (
                label.text[0] == "`" and subject.label[0].islower()
            )  # a file, a command
            if subject.refs or (is_entry and self._extractor.is_proper(subject.label)):
                self.lists(scope, subject, self._with_lead_in(span, scope))
        inner = replace(inner.about(subject), section=(*scope.section, subject.label))
        if rest:
            links = {text: keys for text, keys in line.links.items() if text != label.text}
            self.sentence(rest._replace(links=links), span, inner)
        return inner

    def _names_a_thing(self, label: Name, rest: Line) -> bool:
        """As "Night Watch: guards the gate" does. "Family Profile: old money" has a caption."""
        extractor = self._extractor
        is_telling = label.type != UNTYPED or extractor.is_proper(label.label)
        is_kind = extractor.is_kind(label.label.rpartition(" ")[2])
        return is_telling or is_kind or extractor.is_predicate(rest.text.split()[0])

    def _is_label(self, field: Field, label: Line) -> bool:
        """ "Owner" and "Tools" are labels; "Billing" and `ledger-db` are things."""
        return field.relational or self._extractor.is_common(label.text)

    def _entry(self, line: Line, span: Span, scope: Scope) -> bool:
        """Reads an item as a value of the label that its list stands under."""
        if scope.field is None or (_is_a_cited_title(line) and not scope.field.relational):
            return False
        return self.field(scope.field, line, self._with_lead_in(span, scope), scope)

    def _completes(self, name: Line, span: Span, scope: Scope) -> bool:
        """Reads a name as the end of the sentence that introduces its list."""
        linked = self.builder.link_count
        if scope.lead_in:
            self.sentence(
                name._replace(links={t: k for t, k in name.links.items() if t == name.text}),
                span,
                scope,
                links=False,
            )
        return self.builder.link_count > linked

    def _with_lead_in(self, span: Span, scope: Scope) -> Span:
        start = scope.lead_in[0] if scope.lead_in else span.start
        return span._replace(start=start) if span.end - start <= LONGEST_SENTENCE else span

    def _introduced(self, line: Line, span: Span, scope: Scope) -> Scope:
        label = line.text.rstrip(":：")
        field = self._extractor.field(label)
        if field and not self._is_label(field, Line(label)):
            field = None
        tentative = scope.tentative or self._extractor.heading(Line(label)).tentative
        # "The previous officers were:"
        tentative = tentative or any(map(self._extractor.is_not_current, label.split()))
        # Under "We chose [Open Policy Agent](...):" the items tell of that.
        last = next((text for text in line.links if label.endswith(f" {text}")), "")
        if last.istitle() and (subject := self.subject_named(line._replace(text=last), sure=False)):
            scope = scope.about(subject)
        return replace(scope, field=field, lead_in=(span.start, line), tentative=tentative)

    def _links(self, line: Line, span: Span, scope: Scope, but: set[str]) -> None:
        """That a text links to a document is a fact, whatever its sentence says."""
        cited = {number: (PATH + name_key(number),) for number in _CITED.findall(line.text)}
        for label, keys in {**cited, **line.links}.items():
            if not keys:
                continue
            # A wikilink names a thing even if that has no page; any other link needs its document.
            is_page = not keys[-1].startswith(PATH) and may_be_name(label)
            target = named(label, Standing.NAME if is_page else Standing.NONE, refs=keys)
            self.builder.add_names([target])
            listed = len(label) > len(line.text) / 2 or line.text.startswith(label)
            # Both the page and its part do, unless the sentence says more of that part.
            for subject in dict.fromkeys(scope.subjects[:1] + scope.subjects[-1:]):
                if not line.struck and (label not in but or subject != scope.subject):
                    claim = _LINKS_TO.claim(subject, target)
                    self.builder.add_claim(
                        claim, span.start, span.end, listed=listed or subject != scope.subject
                    )


def _if_added(name: Name) -> Name:
    """The title of a page that was not added names nothing."""
    is_a_page = bool(name.refs) and name.refs[-1].startswith(PATH) and "/" not in name.label
    return named(name.label, Standing.CANDIDATE, name.type, name.refs) if is_a_page else name


def _is_a_cited_title(line: Line) -> bool:
    """An entry in a list of things to read elsewhere, which says nothing of its own."""
    return any(
        not keys and line.text.startswith(label) and label.count(" ") >= _LONGEST_LINKED_NAME
        for label, keys in line.links.items()
    ) and not line.text.endswith(".")
