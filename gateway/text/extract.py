"""The entities that a text names and the links that it states between them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from gateway.text.english.mentions import Mention, Statement, is_entity
from gateway.text.english.reading import read
from gateway.text.english.referents import Referents
from gateway.text.english.relations import relation_name, sense
from gateway.text.names import normalise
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


class _Claim(NamedTuple):
    """A statement's ends and meaning, however it was worded."""

    source: str
    key: str
    target: str


def extract(text: str) -> Extraction:
    """Each entity and link comes once, in order, with the first sentence that gave it."""
    referents = Referents()
    first_seen: dict[str, tuple[Mention, str]] = {}
    kept: set[str] = set()
    stated: dict[_Claim, Link] = {}
    denied: set[_Claim] = set()

    def note(mention: Mention, quote: str) -> str:
        return first_seen.setdefault(normalise(mention.name), (mention, quote))[0].name

    for quote, mentions, statements in read(text, split(text), referents):
        kept.update(note(one.meant, quote) for one in mentions if _stands_alone(one.meant))
        for statement in statements:
            claim = _claim(statement)
            if statement.mood == "denied":
                denied.add(claim)
            elif statement.mood == "fact" and statement.link and _has_two_ends(claim):
                source, target = (
                    note(statement.subject.meant, quote),
                    note(statement.target.meant, quote),
                )
                stated.setdefault(
                    claim, Link(source, relation_name(statement.wording), target, quote)
                )
    links = _standing_links(stated, denied)
    kept.update(name for link in links for name in (link.source, link.target))
    entities = [
        Entity(mention.name, referents.type_of(mention), quote)
        for key, (mention, quote) in first_seen.items()
        if key and mention.name in kept
    ]
    return Extraction(entities, links)


def _claim(statement: Statement) -> _Claim:
    source, target = normalise(statement.subject.meant.name), normalise(statement.target.meant.name)
    key, reverse = sense(statement.wording)
    return _Claim(target, key, source) if reverse else _Claim(source, key, target)


def _has_two_ends(claim: _Claim) -> bool:
    return bool(claim.source and claim.target) and claim.source != claim.target


def _standing_links(stated: dict[_Claim, Link], denied: set[_Claim]) -> list[Link]:
    """Leaves out what the text also denies, and loose ties between things it says more about."""
    tied = {frozenset((one.source, one.target)) for one in (*stated, *denied) if one.key}
    links: dict[tuple[str, str, str], Link] = {}
    for claim, link in stated.items():
        pair = frozenset((claim.source, claim.target))
        if claim in denied or (not claim.key and pair in tied):
            continue
        tied.add(pair)
        relation = link.relation or _UNWORDED
        links.setdefault((link.source, relation, link.target), replace(link, relation=relation))
    return list(links.values())


def _stands_alone(mention: Mention) -> bool:
    """Whether it is an entity even if nothing links to it."""
    if mention.kind == "term" and (len(mention.words) < 2 or mention.determiner in ("a", "an")):
        return False
    return mention.kind != "date" and not mention.doubtful and is_entity(mention)
