"""Reads YAML and JSON, and front matter: each named record, and what its fields say of it."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import yaml

from gateway.computing import paced
from gateway.documents.builder import Scope
from gateway.documents.inline import words_seen
from gateway.documents.paragraphs import Paragraphs
from gateway.documents.prose import Prose
from gateway.text.dates import is_date
from gateway.text.extractor import Confidence, Field, Line, Name, named
from gateway.text.names import PICTURE, name_key
from gateway.text.sentences import Span, pieces

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_DEEPEST = 60
_LONGEST_WITH_KEY = 200  # a later entry of a list is quoted alone
_NAME_KEYS = ("name", "title", "id")
# What YAML counts as the end of a line, and what it refuses to read.
_BREAK = re.compile("\r\n?|[\n\x85\u2028\u2029]")
_UNREADABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufeff\ufffe\uffff\ud800-\udfff]"
)
_ESCAPED_HALF = re.compile(r"\\u[dD][89a-fA-F]\w\w")
_TEMPLATE = re.compile(r"\{\{.{0,200}?\}\}")
# `cart:7070`, `postgres://user@ledger-db/books`, `http://tax.prod.svc`: a host of one's own.
_ADDRESS = re.compile(
    r"(?P<scheme>[a-z][\w+:]*://(?:[^@/\s]*@)?)?(?P<host>[a-z][\w-]*)"
    r"(?:(?:\.[\w-]+)?\.(?:svc|local|internal)[\w.]*)?(?(scheme)(?::\d+)?|:\d{2,5})(?:/\S*)?"
)
_IMAGE = re.compile(r"(?:[\w.:-]+/)*([\w.-]+)(?:[:@][\w.:@-]+)?")
_REST_OF_A_LIST = re.compile(r"[^\[\]{}\r\n]{0,80}\]")
# A catalogue's reference to one of its entries: `component:default/billing`.
_REFERENCE = re.compile(r"[a-z]+:(?:[\w-]+/)?([a-z][\w.-]*)")
_WITH_DEFAULT = re.compile(r"\$\{\w+:?-([^{}]*)\}")
_PLACEHOLDER = re.compile(r"\$\{\w+\}")
_IDENTIFIER = re.compile(r"[a-z][a-z\d]*(?:[-_.][a-z\d]+)+")
_KEY_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*")
_SETTING = re.compile(r"\A[A-Z][A-Z\d_]*=")
# `RM_LEDGER_HOST=${HOST}` has the address of the ledger, if the dataset knows a thing of that name.
_ADDRESS_VARIABLE = re.compile(r"([A-Z][A-Z\d_]{0,60})_(?:HOST|URL|URI|ADDR)(?:=.*)?")
# `menuTitle`, `container_name`, `last_reviewed_on`.
_ABOUT_THE_RECORD = re.compile(
    r"(?:(?:menu|link|nav)_?title|container_name|(?:updated|modified|reviewed)_?(?:on|at)?)\Z",
    re.IGNORECASE,
)
_CONNECTS = Field("connects to", relational=True)


class Scalar(NamedTuple):
    text: str
    start: int
    end: int


@dataclass
class Mapping:
    entries: list[tuple[Scalar, "Value"]] = field(default_factory=list)

    def get(self, key: str) -> "Value | None":
        return next((value for name, value in self.entries if name.text.lower() == key), None)

    def text_of(self, key: str) -> str | None:
        value = self.get(key)
        return value.text if isinstance(value, Scalar) else None

    @property
    def name(self) -> str | None:
        return self.text_of("title") or self.text_of("name")

    @property
    def aliases(self) -> list[str]:
        given = self.get("aliases") or self.get("alias")
        values = given if isinstance(given, list) else [given]
        return [value.text for value in values if isinstance(value, Scalar)]


Value = Scalar | Mapping | list["Value"]


def parse(text: str, start: int, end: int) -> list[Value]:
    """Each document of it. Raises `ValueError` if it does not parse.

    Built from the parser's events, so that no alias is expanded and no depth overflows a stack.
    """
    source = _UNREADABLE.sub(" ", text[start:end]).replace("\t", " ").replace(":\xa0", ": ")
    for pattern in (_ESCAPED_HALF, _TEMPLATE):
        source = pattern.sub(lambda match: "$" * len(match[0]), source)
    lines = [start, *(start + match.end() for match in _BREAK.finditer(source)), end]
    open_values: list[list[Value]] = [[]]
    try:
        for event in paced(yaml.parse(source, _LOADER)):
            if isinstance(event, yaml.CollectionStartEvent):
                open_values.append([])
            elif isinstance(event, yaml.CollectionEndEvent):
                values = open_values.pop()
                is_mapping = isinstance(event, yaml.MappingEndEvent)
                open_values[-1].append(_mapping(values) if is_mapping else values)
            elif isinstance(event, yaml.NodeEvent):
                marks = event.start_mark, event.end_mark
                first, last = (min(lines[m.line] + m.column, end) if m else end for m in marks)
                open_values[-1].append(Scalar(getattr(event, "value", ""), first, last))
            if len(open_values) > _DEEPEST:
                raise ValueError("it is nested too deeply")
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from None
    return open_values[0]


def _mapping(values: list[Value]) -> Mapping:
    pairs = zip(values[::2], values[1::2], strict=True)
    return Mapping([(key, value) for key, value in pairs if isinstance(key, Scalar)])


def front_matter(text: str, start: int, end: int) -> Mapping | None:
    """What people type there is often no valid YAML, and then each line is taken by itself."""
    try:
        found = parse(text, start, end)
        return found[0] if found and isinstance(found[0], Mapping) else None
    except ValueError:
        lines = re.compile(r"(?<![^\r\n])([\w-]+): +(\S[^\r\n]*)").finditer(text, start, end)
        entries = [(Scalar(m[1], *m.span(1)), Scalar(m[2].strip(), *m.span(2))) for m in lines]
        return Mapping(list(entries)) if entries else None


def read_fields(prose: Prose, record: Mapping, scope: Scope) -> None:
    """Reads front matter, whose subject is the document's."""
    _Records(prose, nested=True).fields(record, scope, 0)


def read_records(prose: Prose, documents: list[Value], scope: Scope) -> None:
    for document in documents:
        metadata = document.get("metadata") if isinstance(document, Mapping) else None
        # A manifest describes one thing, whatever else has a name inside it.
        records = _Records(prose, nested=not isinstance(metadata, Mapping))
        subject = records.name_of(metadata) if isinstance(metadata, Mapping) else None
        if subject and isinstance(document, Mapping):
            prose.builder.subject = prose.builder.subject or subject
            records.fields(document, _about(scope, subject), 0)
        else:
            records.value(None, document, scope, 0)


class _Records:
    def __init__(self, prose: Prose, *, nested: bool) -> None:
        self._prose, self._builder = prose, prose.builder
        self._extractor = prose.builder.extractor
        self._nested = nested

    def name_of(self, record: Mapping) -> Name | None:
        texts = filter(None, map(record.text_of, _NAME_KEYS))
        names = (self._prose.subject_named(Line(text), sure=True) for text in texts)
        return next(filter(None, names), None)

    def fields(self, record: Mapping, scope: Scope, depth: int) -> None:
        key, value = record.get("name"), record.get("value")
        if isinstance(key, Scalar) and isinstance(value, Scalar):
            self._scalar(key._replace(start=record.entries[0][0].start), value, scope, depth + 2)
            return
        if self._extractor.is_not_current(record.text_of("status") or ""):
            scope = replace(scope, tentative=True)
        for key, value in record.entries:
            self.value(key, value, scope, depth)

    def value(self, key: Scalar | None, value: Value, scope: Scope, depth: int) -> None:
        if isinstance(value, Scalar):
            self._scalar(key, value, scope, depth)
        elif isinstance(value, list):
            for member in value:
                self.value(key, member, scope, depth)
        else:
            self._record(key, value, scope, depth)

    def _record(self, key: Scalar | None, record: Mapping, scope: Scope, depth: int) -> None:
        label = self._extractor.field(key.text) if key else None
        subject = self.name_of(record) if record.get("value") is None else None
        inner = replace(scope, section=(*scope.section, key.text)) if key else scope
        if key and label and label.relational:
            # `depends_on: {db: {condition: …}}`, `dependencies: [{name: db}]`.
            name = record.get("name")
            for target in [name] if isinstance(name, Scalar) else dict(record.entries):
                self._scalar(key, target, scope, depth)
            if subject is None:
                return
        if subject and self._nested:
            self._builder.subject = self._builder.subject or (None if depth or key else subject)
            self.fields(record, _about(inner, subject), 0)
        elif self._nested and self._is_keyed_by_name(key, record, scope):
            for name, member in record.entries:
                subject = self._prose.subject_named(Line(name.text), sure=True)
                within = _about(inner, subject) if subject else inner
                if self._builder.add_verbatim("record", within, name.start, name.end):
                    self._builder.add_names([subject] if subject else [])
                self.value(None, member, within, 0)
        else:
            self.fields(record, inner, depth + 1)

    def _is_keyed_by_name(self, key: Scalar | None, record: Mapping, scope: Scope) -> bool:
        """As `services: {web: {…}, db: {…}}` is: records of one kind, under their names."""
        members = [value for _, value in record.entries if isinstance(value, Mapping)]
        empty = [
            value for _, value in record.entries if isinstance(value, Scalar) and not value.text
        ]
        if not members or len(members) + len(empty) < len(record.entries):
            return False
        if key:
            return key.text.endswith("s") and len(scope.subjects) < 2
        keys = [{name.text for name, _ in member.entries} for member in members]
        return not scope.subjects and len(keys) > 1 and bool(set.intersection(*keys))

    def _scalar(self, key: Scalar | None, value: Scalar, scope: Scope, depth: int) -> None:
        builder = self._builder
        if not value.text.strip():
            return
        start = key.start if key and value.end - key.start <= _LONGEST_WITH_KEY else value.start
        closing = _REST_OF_A_LIST.match(builder.text, value.end)
        spans = list(pieces(builder.text, start, closing.end() if closing else value.end))
        if key and start != key.start:
            scope = replace(scope, section=(*scope.section, key.text))
        if len(spans) != 1:
            Paragraphs(self._prose).read(value.start, value.end, scope)
            return
        markup = _WITH_DEFAULT.sub(r"\1", value.text)
        markup = markup if ":" in markup else _PLACEHOLDER.sub("", markup)
        line = self._prose.inline.line(markup if " " in markup else markup.replace("_", r"\_"))
        seen = f"{key.text if key else ''}: {value.text if scope.subjects else words_seen(line)}"
        builder.add_sentence("record", scope, spans[0], seen)
        builder.add_names(scope.subjects[-1:])
        self._read(key.text if key else "", line, spans[0], scope, depth)

    def _read(self, key: str, line: Line, span: Span, scope: Scope, depth: int) -> None:
        label = None if _ABOUT_THE_RECORD.search(key) else self._extractor.field(key)
        variable = _ADDRESS_VARIABLE.fullmatch(key) or _ADDRESS_VARIABLE.fullmatch(line.text)
        address = _ADDRESS.fullmatch(_SETTING.sub("", line.text))
        if label and label.relational and (reference := _REFERENCE.fullmatch(line.text)):
            self._claim(label, named(reference[1]), span, scope)
        elif PICTURE.search(line.text):
            pass
        elif key == "image" and (image := _IMAGE.fullmatch(line.text)):
            self._claim(Field("runs image"), named(image[1]), span, scope)
        elif address and address["host"] != "localhost":
            self._claim(_CONNECTS, named(address["host"]), span, scope)
        elif variable:
            words = variable[1].lower().split("_")
            keys = tuple(name_key(" ".join(words[at:])) for at in range(len(words)))
            self._claim(_CONNECTS, named(" ".join(words), Confidence.NONE, refs=keys), span, scope)
        elif label and (label.relational or depth <= 1):
            if depth and is_date(line.text):  # the `start` of an entry is not the record's own
                label = label._replace(link=False)
            if not self._prose.field(label, line, span, scope) and " " in line.text:
                self._prose.sentence(line, span, scope)
        elif " " in line.text and key.lower() not in _NAME_KEYS:
            self._prose.set_subjects(scope)
            self._prose.sentence(line, span, scope)
        elif label and not self._extractor.is_common(line.text):
            # Deep in a configuration, a value is a name only if the dataset knows it as one, or
            # its key says what it names: `ORDER_TOPIC: shop-orders`.
            is_a_kind = any(map(self._extractor.is_kind, _KEY_WORD.findall(key)[-2:]))
            is_sure = is_a_kind and _IDENTIFIER.fullmatch(line.text)
            confidence = Confidence.NAME if is_sure else Confidence.CANDIDATE
            self._claim(label, named(line.text, confidence), span, scope)

    def _claim(self, label: Field, value: Name, span: Span, scope: Scope) -> None:
        self._builder.add_names([value] if label.link else [])
        if scope.subject:
            self._builder.add_claim(
                label.claim(scope.subject, value, scope.mood),
                span.start,
                span.end,
            )


def _about(scope: Scope, subject: Name) -> Scope:
    return replace(scope.about(subject), section=(*scope.section, subject.label))
