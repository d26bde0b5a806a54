"""Reads Markdown, and plain text, which is Markdown without markup."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from markdown_it.token import Token

from gateway.computing import checkpoint, lightly_paced
from gateway.documents import records
from gateway.documents.builder import Builder, Scope
from gateway.documents.inline import Inline, parser, visible, words_seen
from gateway.documents.mermaid import read_mermaid
from gateway.documents.paragraphs import Paragraphs
from gateway.documents.prose import LABELLED, Prose
from gateway.documents.sources import Location
from gateway.documents.subjects import IN_FORCE, about_document, status_of, without_number
from gateway.documents.tables import located, read_table
from gateway.text.extractor import DOCUMENT, UNWORDED, Claim, Confidence, Field, Line, Name, named
from gateway.text.lexicon import is_plural
from gateway.text.names import may_be_name
from gateway.text.sentences import LONGEST_SENTENCE, Span, is_title

_BREAK = re.compile(r"\r\n?|\n")
_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*(?:\r\n?|\n)(.*?[\r\n])(?:---|\.\.\.)[ \t]*(?=[\r\n]|\Z)", re.S
)
_QUOTE_MARKS = re.compile(r"(?<![^\r\n])[ \t]*>[> \t]*")
# Bullets that word processors write, as Markdown's own.
_BULLET = re.compile(r"(?<![^\r\n])([ \t]*)[•◦▪‣–](?=\s)")
# The first line of a callout holds its title.
_CALLOUT = re.compile(r"\[![\w-]+\][^\r\n]*|(?:!!!|:::)[^\r\n]*")
_FOOTNOTE = re.compile(r"\[\^[^\]\s]+\]:\s*")
_TASK = re.compile(r"\[([ xX])\]\s+")
_SENTENCE_LIKE = re.compile(r"[A-Z][a-z]*\s|.*[.:]\s*\Z", re.DOTALL)
_DEFINITION = re.compile(r"(?!This|It|Here|There)(\S+(?: [A-Z]\S*){0,3}) is (?:an?|the) ")
_WORDS_OF_AN_ASIDE = 2
_LONGEST_RECORD_NAME, _LONGEST_BARE_TITLE = 3, 7
_HOLDING = ("status", "context", "background")
# A directive of reStructuredText, or a session in a terminal.
_NOT_PROSE = re.compile(r"\.\. |\$ |Traceback \(")
_TOML = re.compile(r"\s*\+{3}[ \t]*(?:\r\n?|\n)(.*?[\r\n])\+{3}", re.DOTALL)
_FIELD_AHEAD = re.compile(r"\s+(?:[-*] +)?[*_]*([^\W\d][\w ]{0,24}[*_]*:):?[*_]* +[*_@\[]*[A-Z]")


def read_markdown(builder: Builder, location: Location) -> None:
    _Reader(builder, location).read()


class _Reader:
    def __init__(self, builder: Builder, location: Location) -> None:
        self._builder, self._location = builder, location
        text = _BULLET.sub(r"\1-", visible(builder.text))
        checkpoint()
        self._front_matter = None
        if match := _FRONT_MATTER.match(text):
            self._front_matter = records.front_matter(text, *match.span(1))
        elif match := _TOML.match(text):
            # Its plain fields are YAML, but for the sign.
            as_yaml = re.sub(r"(?m)^([\w-]+) =", r"\1: ", match[0])
            self._front_matter = records.front_matter(as_yaml, *match.span(1))
        if match and self._front_matter:
            text = re.sub(r"[^\r\n]", " ", match[0]) + text[match.end() :]
        self._text = text
        breaks = lightly_paced(_BREAK.finditer(text))
        self._lines = [0, *(one.end() for one in breaks), len(text)]
        environment: dict[str, Any] = {}
        self._tokens: list[Token] = []
        parser().block.parse(_BREAK.sub("\n", text), parser(), environment, self._tokens)
        inline = Inline(location, environment.get("references"))
        self._prose = Prose(builder, inline, _QUOTE_MARKS.sub(lambda m: " " * len(m[0]), text))
        checkpoint()
        status = status_of(text, self._front_matter)
        self._in_force = status in IN_FORCE
        self._is_withheld = builder.extractor.is_not_current(status)
        self._title = self._find_title()
        headings = [b for a, b in pairwise(self._tokens) if a.type == "heading_open"]
        fields = (_FIELD_AHEAD.match(text, self._span(one).end) for one in headings)
        self._headings = Counter(one.content for one in headings)
        self._labels = Counter(field[1] for field in fields if field)  # that open a section
        self._sections: list[tuple[int, Scope]] = []

    def read(self) -> None:
        title = self._line(self._title) if self._title else None
        title = title if title and title.text else self._defined()
        scope = about_document(self._prose, self._location, title, self._front_matter)
        if self._front_matter:
            records.read_fields(self._prose, self._front_matter, scope)
        scope = replace(scope, tentative=self._is_withheld)
        self._sections.append((0, scope))
        self._prose.set_subjects(scope)
        self._blocks(iter(self._tokens), scope, None)

    def _find_title(self) -> Token | None:
        """The first heading, if no other is as high; or a first line that stands alone."""
        tokens = self._tokens
        headings = [at for at, token in enumerate(tokens) if token.type == "heading_open"]
        if len(tokens) > 3 and tokens[0].type == "paragraph_open":
            text, links, *_ = self._line(tokens[1])
            alone = "\n" not in tokens[1].content and not self._front_matter
            # A date is no title, and a link there leads back to a home page.
            alone &= not text.startswith(("Date: ", *filter(links.get, links)))
            # A note that has its file's name for a title may open with a line that lacks a stop.
            alone &= not self._location.name or text.count(" ") < _LONGEST_BARE_TITLE
            if alone and text and is_title(text) and all(tokens[at].tag != "h1" for at in headings):
                return tokens[1]
        titled = self._front_matter and self._front_matter.name
        lower = (tokens[at].tag > tokens[headings[0]].tag for at in headings[1:])
        if headings and all(lower) and not titled and headings[0] == 0:
            return tokens[headings[0] + 1]
        firsts = [at for at in headings if tokens[at].tag == "h1"]
        # Several of them are only sections under a title in front matter, or in a wiki's page
        # that begins without one.
        if firsts[1:] and (titled or self._opens_with_prose(tokens[: firsts[0]])):
            return None
        return tokens[firsts[0] + 1] if firsts and firsts[0] == headings[0] else None

    def _opens_with_prose(self, before: list[Token]) -> bool:
        lines = (self._line(one).text for one in before if one.type == "inline")
        return bool(self._location.name) and any(text.endswith((".", "!")) for text in lines)

    def _defined(self) -> Line | None:
        """With no title, a README may open by saying what its subject is."""
        if not self._location.is_about_its_folder:
            return None
        paragraphs = (self._line(token) for token in self._tokens[:12] if token.type == "inline")
        opening = next((line.text for line in paragraphs if line.text), "")
        defined = _DEFINITION.match(opening)
        return Line(defined[1]) if defined else None

    def _blocks(self, tokens: Iterator[Token], scope: Scope, closing: str | None) -> None:
        """Reads up to the token that closes the block."""
        is_item, before_list = closing == "list_item_close", scope
        for token in tokens:
            if token.type == closing:
                return
            if token.type in ("heading_open", "paragraph_open"):
                inline = next(tokens)
                if token.type == "heading_open" or inline is self._title:
                    level = int(token.tag[1]) if token.type == "heading_open" else 1
                    scope = before_list = self._heading(inline, level)
                else:
                    before_list = self._paragraph(inline, scope, is_item)
                    scope = replace(before_list, field=None, lead_in=None) if is_item else scope
                is_item = False
            elif token.type == "list_item_open":
                self._blocks(tokens, before_list, "list_item_close")
            elif token.type == "table_open":
                self._table(tokens, scope)
            elif token.type == "fence":
                self._fence(token, replace(scope, parent=before_list.parent))
                before_list = replace(scope, field=None)
            elif token.type.endswith("_list_close"):
                before_list = replace(scope, field=None)

    def _heading(self, inline: Token, level: int) -> Scope:
        builder, line = self._builder, self._line(inline)
        while self._sections[-1][0] >= level:
            self._sections.pop()
        outer, span = self._sections[-1][1], self._span(inline)
        if not line.text:  # a logo or an anchor
            return outer
        span = span._replace(end=min(span.end, span.start + LONGEST_SENTENCE))
        line = line._replace(text=line.text[:LONGEST_SENTENCE])
        builder.add_sentence("heading", outer, span, words_seen(line))
        is_title = inline is self._title
        bare = without_number(line, self._location) if is_title else line
        heading = builder.extractor.heading(bare, is_title=is_title, under=("", *outer.section)[-1])
        is_open = not (is_title or heading.tentative or heading.sums_up or heading.subject)
        if is_open and self._is_one_of_many(line.text, span):
            heading = heading._replace(subject=named(line.text))
        is_a_thing = (
            heading.subject is not None and heading.subject.confidence > Confidence.CANDIDATE
        )
        scope = replace(
            outer,
            section=(*outer.section, line.text),
            parent=builder.last_passage,
            # What a rejected record says of its background holds all the same.
            tentative=heading.tentative
            or inline.content[:2] == inline.content[-2:] == "~~"
            or (outer.tentative and not (self._is_withheld and line.text.lower() in _HOLDING)),
            decided=self._in_force and (outer.decided or heading.decision),
            sums_up=heading.sums_up,
            field=None if is_title or heading.subject else _list_label(builder, line),
            label=None if is_title or is_a_thing else builder.extractor.field(line.text),
        )
        if is_title:
            builder.add_names([*scope.subjects, *([heading.subject] if heading.subject else [])])
            self._read_title(bare, span, scope, is_sentence=heading.is_sentence)
        elif heading.subject:
            scope = self._open_section(line, span, heading.subject, outer, scope)
        elif heading.is_sentence:
            names = self._prose.sentence(line, span, replace(scope, subjects=()), is_title=True)
            for name in names:
                if outer.subject:
                    builder.add_weak_link(outer.subject, name, span)
        self._sections.append((level, scope))
        self._prose.set_subjects(scope)
        return scope

    def _is_one_of_many(self, heading: str, span: Span) -> bool:
        """Whether its section opens with a field that others have too, as records do."""
        field = _FIELD_AHEAD.match(self._text, span.end)
        if field is None or len(heading.split()) > _LONGEST_RECORD_NAME or not may_be_name(heading):
            return False
        # A heading that recurs as well, such as "Details", is only a part of each record.
        return self._labels[field[1]] > 1 and self._headings[heading] == 1

    def _opens_as_a_record(self, span: Span) -> bool:
        """Whether a field follows that other sections have too, or that words a relation."""
        ahead = _FIELD_AHEAD.match(self._text, span.end)
        field = ahead and self._builder.extractor.field(ahead[1].strip("*_:"))
        return bool(ahead and (self._labels[ahead[1]] > 1 or (field and field.relational)))

    def _open_section(
        self, line: Line, span: Span, subject: Name, outer: Scope, scope: Scope
    ) -> Scope:
        """Reads a heading that names its section's subject."""
        builder = self._builder
        if self._opens_as_a_record(span) and not any(map(is_plural, subject.label.lower().split())):
            # Its section is a record: "Secretary", and then "Incumbent: Ada".
            subject = named(subject.label, Confidence.SUBJECT, subject.type, subject.refs)
        builder.add_names([subject])
        if subject.confidence == Confidence.SUBJECT:
            for key in self._location.keys_of_section(line.text):
                builder.add_alias(key, subject)
            if (outer.field or line.links) and ": " not in line.text:
                self._prose.lists(outer, subject, span)
            elif outer.subject and not outer.tentative:
                builder.add_weak_link(outer.subject, subject, span)
        is_paired = False
        if beside := LABELLED.fullmatch(line.text):
            is_paired = self._prose.pairs(line._replace(text=beside[3]), span, scope.about(subject))
        if not is_paired and line.text.count(" ") > subject.label.count(" ") + _WORDS_OF_AN_ASIDE:
            # "Ada (treasurer): moved the books to Xero".
            self._prose.sentence(line, span, replace(scope, subjects=()), is_title=True)
        return scope.about(_section_subject(subject, outer.subject))

    def _read_title(self, line: Line, span: Span, scope: Scope, *, is_sentence: bool) -> None:
        """A document is about the things that its title names."""
        builder, subject = self._builder, scope.subject
        if is_sentence or " for " in line.text:
            decided = self._in_force and subject is not None and subject.type == DOCUMENT
            alone = replace(scope, subjects=(), decided=decided)
            self._prose.sentence(line, span, alone, is_title=True)
        for name in builder.extractor.names_in_title(line) if " " in line.text else ():
            builder.add_names([name])
            if subject and name.label.lower() != line.text.lower():
                # A README stands for its folder's thing, and a thing is about nothing.
                relation = "is about" if subject.type == DOCUMENT else UNWORDED
                if not relation and line.text.endswith(f" for {name.label}"):
                    relation = "is for"
                builder.add_claim(Claim(subject, relation, name), span.start, span.end)

    def _paragraph(self, inline: Token, scope: Scope, is_item: bool) -> Scope:
        start, end, _ = self._span(inline)
        if callout := _CALLOUT.match(self._text, start, end):
            self._builder.add_verbatim("prose", scope, *callout.span())
            start = callout.end()
        elif footnote := _FOOTNOTE.match(self._text, start, end):
            start, scope = footnote.end(), replace(scope, subjects=(), sums_up=False)
        elif is_item and (task := _TASK.match(self._text, start, end)):
            start = task.end()
            scope = replace(scope, tentative=scope.tentative or task[1] == " ")
        elif self._is_code(inline, start, end):
            self._builder.add_code(scope, start, end)
            return scope
        if not is_item:
            scope = replace(scope, lead_in=None)
        return Paragraphs(self._prose).read(start, end, scope, is_item=is_item)

    def _is_code(self, inline: Token, start: int, end: int) -> bool:
        if self._text.endswith(">>> ", 0, start) or _NOT_PROSE.match(self._text, start):
            return True
        indented = self._builder.text.endswith(("    ", "\t"), 0, start)
        return inline.level == 1 and indented and not _SENTENCE_LIKE.match(self._text, start, end)

    def _table(self, tokens: Iterator[Token], scope: Scope) -> None:
        rows, cells, lines = [], list[str](), [0, 0]
        for token in tokens:
            if token.type == "tr_open":
                checkpoint()
                cells, lines = [], token.map or lines
            elif token.type == "inline":
                cells.append(token.content)
            elif token.type == "tr_close":
                rows.append(
                    located(self._text, self._offset(lines[0]), self._offset(lines[1]), cells)
                )
            elif token.type == "table_close":
                break
        read_table(self._prose, rows, scope)

    def _fence(self, token: Token, scope: Scope) -> None:
        first = (token.map or [0])[0] + 1
        last = first + len(token.content.splitlines())
        if token.info.strip("{} ").lower() == "mermaid":
            read_mermaid(self._builder, self._offset(first), self._offset(last), scope)
        else:
            self._builder.add_code(scope, self._offset(first), self._offset(last))

    def _offset(self, line: int) -> int:
        return self._lines[min(line, len(self._lines) - 1)]

    def _line(self, inline: Token) -> Line:
        return self._prose.inline.line(inline.content)

    def _span(self, inline: Token) -> Span:
        """The parser gives lines, which still have their list marks and hashes."""
        first, last = inline.map or [0, 0]
        opening, _, rest = inline.content.partition("\n")
        start = self._text.rfind(opening.strip(), self._offset(first), self._offset(first + 1))
        start = max(start, self._offset(first))
        if not rest:
            return Span(start, start + len(opening.strip()))
        return Span(start, start + len(self._text[start : self._offset(last)].rstrip()))


def _list_label(builder: Builder, heading: Line) -> Field | None:
    """ "Tools" and "Installed software" say what a list under them is; "Background" does not."""
    field, last = builder.extractor.field(heading.text), heading.text.split()[-1]
    # Nor does "Further notes", since "notes" is no label.
    is_a_kind = builder.extractor.field(last) and (
        last.endswith("s") or not builder.extractor.is_common(last.title())
    )
    return field if field and (field.relational or is_a_kind) else None


def _section_subject(heading: Name, outer: Name | None) -> Name:
    """A heading in common words is the subject only if the dataset has a thing of that name."""
    if heading.confidence > Confidence.CANDIDATE:
        return heading
    if outer is None:
        return heading if " " in heading.label else named(heading.label)
    return Name(
        outer.label, outer.key, outer.confidence, outer.type, refs=(heading.key, *outer.refs)
    )
