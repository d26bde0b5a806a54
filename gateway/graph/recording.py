"""Writes declarations and extractions into the gateway's part. Call inside a transaction."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from sqlite3 import Connection

from gateway.store import graph
from gateway.store.graph import Fact, Owner
from gateway.text.extract import Extraction
from gateway.text.names import normalise, relation_key


def store_extraction(
    db: Connection, owner: Owner, source: str, extraction: Extraction, text: str | None = None
) -> None:
    """`text` is what it was extracted from. It is kept, since links are checked against it.

    Without it the sentences stand in, and a link that rests on a pronoun cannot be confirmed.
    """
    if extraction.entities:
        graph.add(db, owner, _extracted_facts(source, extraction, text))


def text_fact(text: str, source: str) -> Fact:
    return Fact("text", hashlib.sha256(text.encode()).hexdigest(), source, "retrieved", text=text)


def declare_entity(
    db: Connection,
    owner: Owner,
    source: str,
    name: str,
    entity_type: str,
    properties: Mapping[str, object],
) -> bool:
    """Sets the type and merges the properties. Returns whether the entity was there before."""
    key = normalise(name)
    known = graph.of_entity(db, owner, key)
    declared = [fact for fact in known if fact.provenance == "declared"]
    kept: dict[str, object] = {}
    for fact in declared:
        theirs = json.loads(fact.properties or "{}")
        # This source's row becomes the newest, so it must not bring back what another replaced.
        kept = theirs if fact.source == source else {k: kept[k] for k in kept if k not in theirs}
    merged = kept | dict(properties)
    spelling = next((fact.name for fact in declared if fact.entity_type), name)
    graph.remove(db, owner, (fact for fact in declared if fact.source == source))
    fact = Fact("entity", key, source, "declared", name=spelling, entity_type=entity_type)
    fact.properties = json.dumps(merged, ensure_ascii=False) if merged else None
    graph.add(db, owner, [fact])
    return bool(known)


def declare_link(
    db: Connection, owner: Owner, source: str, start: str, relation: str, end: str, weight: float
) -> bool:
    """Returns whether the link was there before. The source holds both ends too."""
    key, target = normalise(start), normalise(end)
    known = graph.of_link(db, owner, key, relation, target)
    graph.remove(db, owner, (f for f in known if (f.source, f.provenance) == (source, "declared")))
    facts = [
        Fact("entity", key, source, "declared", name=start),
        Fact("entity", target, source, "declared", name=end),
        Fact("link", key, source, "declared", relation, target, weight=weight),
    ]
    graph.add(db, owner, facts)
    return bool(known)


def _extracted_facts(source: str, extraction: Extraction, text: str | None) -> Iterator[Fact]:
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
        yield text_fact(passage, source)
