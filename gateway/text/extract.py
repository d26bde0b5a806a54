"""The entities that a text names and the links that it states between them."""

from dataclasses import dataclass

from gateway.text.mentions import Mention, is_entity
from gateway.text.names import normalise
from gateway.text.reading import read
from gateway.text.referents import Referents
from gateway.text.relations import relation_name, sense
from gateway.text.sentences import split

# The link for two names that a phrase ties together without saying how: "Ada of Acme".
_UNWORDED = "related_to"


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


def extract(text: str) -> Extraction:
    """Each entity and link comes once, in order, with the first sentence that gave it."""
    referents = Referents()
    named: dict[str, tuple[Mention, str]] = {}
    kept: set[str] = set()
    stated: dict[tuple[str, str, str], tuple[str, str]] = {}
    denied: set[tuple[str, str, str]] = set()
    for quote, mentions, statements in read(text, split(text), referents):
        for mention in mentions:
            if _stands_alone(mention.meant):
                key = normalise(mention.meant.name)
                named.setdefault(key, (mention.meant, quote))
                kept.add(key)
        for subject, wording, target, mood, link in statements:
            ends = normalise(subject.meant.name), normalise(target.meant.name)
            meaning = sense(wording)
            claim = (*(ends[::-1] if meaning.reverse else ends), meaning.key)
            if mood == "denied":
                denied.add(claim)  # type: ignore[arg-type]
            elif mood == "fact" and link and ends[0] != ends[1] and all(ends):
                named.setdefault(ends[0], (subject.meant, quote))
                named.setdefault(ends[1], (target.meant, quote))
                stated.setdefault(claim, (ends, wording, quote))  # type: ignore
    links: dict[tuple[str, str, str], Link] = {}
    for claim, (ends, wording, quote) in stated.items():
        if claim not in denied:
            relation = relation_name(wording) or _UNWORDED
            source, target = (named[end][0].name for end in ends)
            links.setdefault((*ends, relation), Link(source, relation, target, quote))
            kept.update(ends)
    entities = [
        Entity(mention.name, referents.type_of(mention), quote)
        for key, (mention, quote) in named.items()
        if key in kept and key
    ]
    return Extraction(entities, list(links.values()))


def _stands_alone(mention: Mention) -> bool:
    """Whether it is an entity even if nothing links to it."""
    if mention.kind == "term" and (len(mention.words) < 2 or mention.determiner in ("a", "an")):
        return False
    return mention.kind != "date" and not mention.doubtful and is_entity(mention)
