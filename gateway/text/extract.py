"""The entities that a text names and the links that it states between them."""

import re
from dataclasses import dataclass

from gateway.text.dates import is_date
from gateway.text.names import normalise, relation_key
from gateway.text.vocabulary import RELATION_WORDING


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


WORDING = {words: relation for relation, all_ in RELATION_WORDING.items() for words in all_}
SENTENCE = re.compile(r"\S(?:[^.!?\n]|[.!?](?=\S)){0,600}[.!?]?")
DENIAL = re.compile(r"\b(?:never|not|no longer)\b|n't", re.IGNORECASE)
_CLAUSE = re.compile(
    rf"(?:[Tt]he )?(.{{1,80}}?) (?:is )?({'|'.join(WORDING)}|maintains|leads"
    r"|[a-z]+s (?:in|on|at|to|from|for)) (?:the |an? )?(.{1,80}?)[.!]?"
)


def extract(text: str) -> Extraction:
    entities: dict[str, Entity] = {}
    links: dict[tuple[str, str, str], Link] = {}
    for quote in SENTENCE.findall(text):
        if DENIAL.search(quote) or not (clause := _CLAUSE.fullmatch(quote)):
            continue
        source, target = (
            entities.setdefault(normalise(name), Entity(name, _type(name), quote)).name
            for name in clause.group(1, 3)
        )
        relation = WORDING.get(clause[2], relation_key(clause[2]))
        links.setdefault((source, relation, target), Link(source, relation, target, quote))
    return Extraction(list(entities.values()), list(links.values()))


def _type(name: str) -> str:
    if is_date(name):
        return "date"
    return "service" if name.lower().endswith(" service") else "concept"
