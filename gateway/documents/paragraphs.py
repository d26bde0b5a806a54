"""Reads a paragraph or a list item, and finds what the items under it are about."""

import re
from dataclasses import replace

from gateway.documents.builder import Scope
from gateway.documents.inline import words_seen
from gateway.documents.prose import LABELLED, Prose, if_added, is_a_cited_title
from gateway.text.extractor import DOCUMENT, UNTYPED, Confidence, Context, Field, Line, Name, named
from gateway.text.sentences import LONGEST_SENTENCE, Span

_LONGEST_LEAD_IN = 200
_USES_OF_A_CAPTION = 3
_ABBREVIATION = re.compile("[A-Z]{2,3}")
_ASIDE = re.compile(r" \(([^()]+)\)\Z")


class Paragraphs:
    def __init__(self, prose: Prose) -> None:
        self._prose, self._builder = prose, prose.builder
        self._extractor = prose.builder.extractor

    def read(self, start: int, end: int, scope: Scope, *, is_item: bool = False) -> Scope:
        """Gives the scope of a list that comes under it."""
        under = scope
        for number, (span, line) in enumerate(self._prose.sentences(start, end)):
            self._builder.add_sentence("prose", scope, span, words_seen(line), continues=number > 0)
            if is_item and not number:
                under = self._item(line, span, scope)
                scope = replace(under, parent=scope.parent, field=None, lead_in=None)
            elif is_item or not self._is_a_value(line, span, scope, end):
                self._prose.sentence(line, span, scope)
                under = under if is_item else scope
                if not is_item and self._is_aside(line):
                    self._prose.set_subjects(scope)
            if line.text.endswith((":", "：")) and len(line.text) <= _LONGEST_LEAD_IN:
                under = self._introduced(line, span, under)
        if under is scope and not is_item:
            return replace(scope, field=None)
        return replace(under, parent=self._builder.last_passage)

    def _is_aside(self, line: Line) -> bool:
        """A way to another page is not what the next "it" means, and nor is "Date: 3 May"."""
        label, colon, value = line.text.partition(": ")
        if not colon or line.text[-1] in ".!?":
            return line.text in line.links
        is_a_remark = self._extractor.is_common(label.lower()) and not self._extractor.field(label)
        names_a_thing = label == "Name" or any(map(self._extractor.is_proper, value.split()))
        return is_a_remark and not names_a_thing

    def _is_a_value(self, line: Line, span: Span, scope: Scope, end: int) -> bool:
        """Reads a paragraph that is only names as the value of the heading just above it."""
        is_alone = span.end == end and scope.parent == self._builder.last_passage - 1
        is_bare = is_alone and line.text[-1] not in ".!?" and ":" not in line.text
        return (
            is_bare
            and scope.label is not None
            and self._prose.field(scope.label, line, span, scope)
        )

    def _item(self, line: Line, span: Span, scope: Scope) -> Scope:
        """Reads an item's first sentence, and gives the scope of the rest of the item."""
        inner = replace(scope, field=None, lead_in=None)
        labelled = LABELLED.fullmatch(line.text)
        label = line._replace(text=labelled[1] if labelled else line.text.rstrip(":"))
        rest = line._replace(text=labelled[3], links={}) if labelled else None
        if rest is None and self._extractor.heading(label).tentative:
            return replace(inner, tentative=True)
        is_doubted = rest is not None and self._extractor.casts_doubt(rest.text)
        scope = replace(scope, tentative=scope.tentative or is_doubted)
        field = self._extractor.field(label.text)
        # "Category: Kubernetes" and "OS: Debian" are fields, and "Kestrel: Ada" is about Kestrel.
        is_pair = bool(labelled and not labelled[2]) and (
            self._extractor.is_office(label.text)
            or not self._extractor.is_proper(label.text)
            or _ABBREVIATION.fullmatch(label.text) is not None
        )
        if field and label.text not in line.links and (is_pair or self._is_label(field, label)):
            if rest is None:
                return replace(inner, field=field)
            if self._prose.pair(label.text, line._replace(text=rest.text), span, scope):
                return inner
        last = label.text.rpartition(" ")[2]
        is_a_caption = is_pair and (last.islower() or last == label.text.title())
        is_a_caption &= label.text not in line.links
        if is_a_caption and scope.field and not scope.field.relational:
            scope = replace(scope, field=None)  # "Next meeting: ..." is no entry of its list
        subject = None if is_a_cited_title(line) else self._prose.subject_named(label, sure=False)
        if subject and subject.confidence == Confidence.COMMON and rest and labelled:
            # "Billing: calls Stripe" is about Billing; "Security: Ada checks it" has a caption.
            is_told_of = self._extractor.is_predicate(rest.text.split()[0])
            subject = subject if is_told_of or self._prose.sure_names(rest) else None
        if subject is None:
            if not self._entry(line, span, scope):
                self._prose.sentence(line, span, scope)
            return inner
        if labelled and not labelled[2] and subject.confidence == Confidence.SUBJECT:
            # Before a colon it may be only a label on a form, and vouches for no other use.
            is_caption = rest and not (subject.refs or self._names_a_thing(subject, rest))
            confidence = Confidence.CANDIDATE if is_caption else Confidence.NAME
            subject = named(subject.label, confidence, subject.type, subject.refs)
        subject = subject if scope.field and scope.field.relational else if_added(subject)
        self._builder.add_names([subject])
        bare = label._replace(text=label.text.partition(" (")[0])
        if not self._entry(label, span, scope) and not self._completes(bare, span, scope):
            is_entry = (labelled is None or bool(labelled[2])) and line.text[-1] != "!"
            # Code is a file, a command or a setting.
            self._list(subject, span, scope, is_entry=is_entry and label.text[0] != "`")
        inner = replace(scope.about(subject), section=(*scope.section, subject.label))
        self._beside(label, rest and rest._replace(links=line.links), span, inner)
        return inner

    def _beside(self, label: Line, rest: Line | None, span: Span, scope: Scope) -> None:
        """Reads what an item gives after its name: "Ada Berg (Globex) - runs the shop"."""
        if aside := _ASIDE.search(label.text):
            self._prose.pairs(label._replace(text=aside[1]), span, scope)
        if rest:
            links = {text: keys for text, keys in rest.links.items() if text != label.text}
            if not self._prose.pairs(rest := rest._replace(links=links), span, scope):
                self._prose.sentence(rest, span, scope)

    def _list(self, name: Name, span: Span, scope: Scope, *, is_entry: bool) -> None:
        """A thing lists its parts, but what a report lists may be options or examples."""
        # A list under "We do not use:" is no list of what is had.
        found = self._extractor.sentence(scope.lead_in[1], Context()) if scope.lead_in else None
        is_entry &= (found is None or found.is_asserted) and self._extractor.is_proper(name.label)
        if scope.subject is None or scope.tentative:
            return
        if name.refs or (is_entry and scope.subject.type != DOCUMENT):
            self._prose.lists(scope, name, self._with_lead_in(span, scope))
        elif is_entry:
            self._builder.add_weak_link(scope.subject, name, span)

    def _names_a_thing(self, label: Name, rest: Line) -> bool:
        """As "Night Watch: guards the gate" does. "Family Profile: old money" has a caption."""
        extractor = self._extractor
        is_telling = label.type != UNTYPED or extractor.is_proper(label.label)
        is_kind = extractor.is_kind(label.label.rpartition(" ")[2])
        is_a_form = self._prose.captions[label.label] >= _USES_OF_A_CAPTION
        is_a_subject = extractor.is_predicate(rest.text.split()[0]) and not is_a_form
        return is_telling or is_kind or is_a_subject

    def _is_label(self, field: Field, label: Line) -> bool:
        """ "Owner" and "Tools" are labels; "Billing" and `ledger-db` are things."""
        return field.relational or self._extractor.is_common(label.text)

    def _entry(self, line: Line, span: Span, scope: Scope) -> bool:
        """Reads an item as a value of the label that its list stands under."""
        if scope.field is None or (is_a_cited_title(line) and not scope.field.relational):
            return False
        return self._prose.field(scope.field, line, self._with_lead_in(span, scope), scope)

    def _completes(self, name: Line, span: Span, scope: Scope) -> bool:
        """Reads a name as the end of the sentence that introduces its list."""
        linked = self._builder.link_count
        if scope.lead_in:
            self._prose.sentence(
                name._replace(links={t: k for t, k in name.links.items() if t == name.text}),
                span,
                scope,
                links=False,
            )
        return self._builder.link_count > linked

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
        if last.istitle() and (
            subject := self._prose.subject_named(line._replace(text=last), sure=False)
        ):
            scope = scope.about(subject)
        return replace(scope, field=field, lead_in=(span.start, line), tentative=tentative)
