"""Writes declarations and extractions into the gateway's part. Call inside a transaction."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from sqlite3 import Connection

from gateway.documents.extraction import Extraction
from gateway.errors import TooLarge
from gateway.store import graph, readings
from gateway.store.graph import Fact, Owner
from gateway.text.names import normalise, relation_key

MAX_PROPERTIES = 20_000


def store_extraction(
    db: Connection, owner: Owner, source: str, extraction: Extraction, text: str | None = None
) -> bool:
    """`text` is what it was extracted from. It is kept, since links are checked against it.

    Without it the sentences stand in, and a link that rests on a pronoun cannot be confirmed.
    Returns whether any of it was new.
    """
    facts = extracted_facts(source, extraction, text)
    return extraction.is_worth_keeping and graph.add(db, owner, facts) > 0


def store_reading(db: Connection, owner: Owner, source: str, text: str, body: bytes) -> None:
    """Saves the index from reading a text again that was read to extract from it."""
    facts = graph.like(db, owner, [text_fact(text, source)])
    readings.save_texts(db, {fact.id: body for fact in facts if fact.source == source})


def text_fact(text: str, source: str, speaker: str | None = None) -> Fact:
    key = hashlib.sha256(text.encode()).hexdigest()
    return Fact("text", key, source, "retrieved", name=speaker, text=text)


def entity_fact(
    name: str, entity_type: str | None, properties: Mapping[str, object], source: str
) -> Fact:
    stored = json.dumps(properties, ensure_ascii=False) if properties else None
    key = normalise(name)
    return Fact("entity", key, source, "declared", "", "", name, entity_type, stored)


def link_facts(start: str, relation: str, end: str, weight: float, source: str) -> list[Fact]:
    """The link, after its two ends, which its source holds too."""
    ends = [entity_fact(name, None, {}, source) for name in (start, end)]
    link = Fact("link", ends[0].key, source, "declared", relation, ends[1].key, weight=weight)
    return [*ends, link]


def declare(db: Connection, owner: Owner, facts: Sequence[Fact]) -> None:
    """Each replaces what its source said before, but an entity keeps its spelling and properties.

    An entity with no type and no properties, being only the end of a link, replaces nothing. A
    link keeps its citation.
    """
    said: dict[tuple[str, ...], dict[str, Fact]] = defaultdict(dict)  # by source, oldest first
    for fact in graph.like(db, owner, facts):
        said[*fact.about, fact.provenance][fact.source] = fact
    replaced: list[Fact] = []
    new: dict[tuple[str, ...], Fact] = {}
    for fact in facts:
        about = *fact.about, fact.provenance
        earlier = said[about]
        own = earlier.get(fact.source)
        says_more = fact.entity_type or fact.properties
        if own and fact.kind != "link" and not says_more:
            continue
        if says_more and fact.provenance == "declared":
            fact = _merged(fact, earlier)
        if own and own.id:
            replaced.append(own)
        if own:
            fact.citation = fact.citation or own.citation
            del earlier[fact.source]
            new.pop((*about, fact.source), None)
        earlier[fact.source] = new[*about, fact.source] = fact
    graph.remove(db, owner, replaced)
    graph.add(db, owner, new.values())


def _merged(fact: Fact, earlier: dict[str, Fact]) -> Fact:
    kept: dict[str, object] = {}
    if (own := earlier.get(fact.source)) and own.properties:
        kept = json.loads(own.properties)
        # This source's row becomes the newest, so it must not bring back what another replaced.
        for later in takewhile(lambda one: one is not own, reversed(earlier.values())):
            for name in json.loads(later.properties or "{}"):
                kept.pop(name, None)
    spelling = (
        next((one.name for one in earlier.values() if one.entity_type), fact.name) or fact.key
    )
    entity_type = fact.entity_type or (own.entity_type if own else None)
    merged = entity_fact(
        spelling, entity_type, kept | json.loads(fact.properties or "{}"), fact.source
    )
    if len(merged.properties or "") > MAX_PROPERTIES:
        raise TooLarge(f"An entity's properties may take {MAX_PROPERTIES} characters as JSON.")
    return merged


def extracted_facts(source: str, extraction: Extraction, text: str | None) -> Iterator[Fact]:
    for entity in extraction.entities:
        yield Fact(
            "entity",
            normalise(entity.name),
            source,
            "pattern_extracted",
            name=entity.name,
            entity_type=entity.entity_type,
            text=entity.quote,
        )
    for link in extraction.links:
        key, relation = normalise(link.source), relation_key(link.relation)
        target = normalise(link.target)
        yield Fact("link", key, source, "pattern_extracted", relation, target, text=link.quote)
    for passage in [text] if text else dict.fromkeys(link.quote for link in extraction.links):
        yield text_fact(passage, source, extraction.speaker)
