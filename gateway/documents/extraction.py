"""The entities and links that one text gives by itself, with no dataset around it."""

from dataclasses import dataclass

from gateway.computing import lightly_paced, paced
from gateway.documents.formats import read_text
from gateway.documents.known_names import KnownNames
from gateway.documents.reading import Reading
from gateway.text.extractor import UNTYPED, Confidence, Name
from gateway.text.languages import is_english

_SAMPLE = 5000


@dataclass(frozen=True, slots=True)
class Entity:
    name: str
    entity_type: str
    quote: str


@dataclass(frozen=True, slots=True)
class Link:
    source: str
    relation: str
    target: str
    quote: str


@dataclass(frozen=True, slots=True)
class Extraction:
    entities: list[Entity]
    links: list[Link]
    # With no rules for its language, what a text names shows only beside other texts.
    is_foreign: bool = False
    speaker: str | None = None  # who "I" was taken for

    @property
    def is_worth_keeping(self) -> bool:
        return bool(self.entities) or self.is_foreign


def extract(text: str, source: str | None = None, speaker: str | None = None) -> Extraction:
    return extraction_of(read_text(text, source, speaker), text, speaker)


def extraction_of(reading: Reading, text: str, speaker: str | None = None) -> Extraction:
    """Each entity and link comes once, in order, with the first sentence that gave it."""
    known = KnownNames()
    known.add(reading)
    names = lightly_paced(reversed(reading.names))
    spelt = {name.key: name for name in names if name.confidence > Confidence.NONE}
    entities: dict[str, tuple[int, Entity]] = {}

    def note(name: Name, start: int, end: int) -> str:
        if name.key not in entities or start < entities[name.key][0]:
            kind = name.type if name.type != UNTYPED else spelt[name.key].type
            entities[name.key] = start, Entity(spelt[name.key].label, kind, text[start:end])
        return entities[name.key][1].name

    for passage in paced(reading.passages):
        for sentence in passage.sentences:
            for name in (reading.names[place] for place in sentence.names):
                if name.confidence >= Confidence.NAME and name.type != "date":
                    note(name, sentence.start, sentence.end)
    links: dict[tuple[str, str, str], Link] = {}
    for statement in paced(one for one in reading.statements if one.relation):
        start, end = (
            known.meant(reading.names[at]) for at in (statement.subject, statement.target)
        )
        if start in spelt and end in spelt and known.canonical(start) != known.canonical(end):
            ends = [note(spelt[key], statement.start, statement.end) for key in (start, end)]
            link = Link(ends[0], statement.relation, ends[1], text[statement.start : statement.end])
            links.setdefault((ends[0], statement.relation, ends[1]), link)
    in_order = sorted(entities.values(), key=lambda entry: entry[0])
    is_foreign = not entities and not is_english(text[:_SAMPLE])
    return Extraction([entity for _, entity in in_order], list(links.values()), is_foreign, speaker)
