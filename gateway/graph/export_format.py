"""The export format, and its mapping to and from stored facts.

Records are typed dictionaries rather than models, since one page holds tens of thousands.
"""

import json
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from gateway.computing import paced
from gateway.errors import Invalid
from gateway.graph import fact_writer
from gateway.graph.inputs import RECORD_CONFIG, LongText, RecordName, Weight
from gateway.graph.quotes import CITATION
from gateway.inputs import Label
from gateway.store.graph import Fact
from gateway.text.names import relation_key

FORMAT: Literal["g6-graph/1"] = "g6-graph/1"

_Source = Label | None  # as `graph_forget` takes it
_Provenance = Literal["declared", "pattern_extracted"]
_Quote = Annotated[str, Field(max_length=100_000)] | None
_Citation = Annotated[
    str, Field(pattern=CITATION, description="A fingerprint that finds the quote in the texts.")
]


@with_config(RECORD_CONFIG)
class GraphEntityRecord(TypedDict):
    """What one source says of an entity. It has no type if it is only the end of a link."""

    name: RecordName
    entity_type: NotRequired[RecordName | None]
    properties: NotRequired[dict[str, Any]]
    source: NotRequired[_Source]
    provenance: NotRequired[_Provenance]
    quote: NotRequired[_Quote]


def _with_optional(field: str) -> ConfigDict:
    """An export gives each of the record's other fields, if only as null."""

    def amend(schema: dict[str, Any]) -> None:
        schema["required"] = [name for name in schema["required"] if name != field]

    config = RECORD_CONFIG.copy()
    config["json_schema_extra"] = amend
    return config


@with_config(_with_optional("citation"))
class GraphRelationshipRecord(TypedDict):
    """What one source says of a link."""

    from_entity: RecordName
    relationship: RecordName
    to_entity: RecordName
    weight: NotRequired[Weight]
    source: NotRequired[_Source]
    provenance: NotRequired[_Provenance]
    quote: NotRequired[_Quote]
    citation: NotRequired[_Citation]


@with_config(_with_optional("speaker"))
class GraphTextRecord(TypedDict):
    """A text that links are checked against."""

    text: LongText
    source: NotRequired[_Source]
    speaker: NotRequired[Annotated[Label, Field(description='Who "I" is in the text.')]]


def entity_record(fact: Fact) -> GraphEntityRecord:
    return GraphEntityRecord(
        name=fact.name or fact.key,
        entity_type=fact.entity_type,
        properties=json.loads(fact.properties or "{}"),
        source=fact.source or None,
        provenance="declared" if fact.provenance == "declared" else "pattern_extracted",
        quote=fact.text,
    )


def link_record(fact: Fact, spelling: Callable[[str, str, str], str]) -> GraphRelationshipRecord:
    record = GraphRelationshipRecord(
        from_entity=spelling(fact.key, fact.source, fact.provenance),
        relationship=fact.relation,
        to_entity=spelling(fact.target, fact.source, fact.provenance),
        weight=fact.weight or 1,
        source=fact.source or None,
        provenance="declared" if fact.provenance == "declared" else "pattern_extracted",
        quote=fact.text,
    )
    if fact.citation:
        record["citation"] = fact.citation
    return record


def text_record(fact: Fact) -> GraphTextRecord:
    record = GraphTextRecord(text=fact.text or "", source=fact.source or None)
    if fact.name:
        record["speaker"] = fact.name
    return record


def facts_of(
    entities: list[GraphEntityRecord],
    links: list[GraphRelationshipRecord],
    texts: list[GraphTextRecord],
) -> Iterator[Fact]:
    for entity in paced(entities):
        kind, source = entity.get("entity_type"), entity.get("source") or ""
        fact = fact_writer.entity_fact(entity["name"], kind, entity.get("properties", {}), source)
        fact.provenance, fact.text = entity.get("provenance", "declared"), entity.get("quote")
        if fact.properties and fact.provenance != "declared":
            raise Invalid("Only a `declared` entity can have `properties`.")
        yield fact
    for link in paced(links):
        facts = fact_writer.link_facts(
            link["from_entity"],
            relation_key(link["relationship"]),
            link["to_entity"],
            link.get("weight", 1),
            link.get("source") or "",
        )
        # A cited quote is never stored, so that it goes with its text.
        facts[-1].citation = link.get("citation")
        facts[-1].text = None if facts[-1].citation else link.get("quote")
        for fact in facts:
            fact.provenance = link.get("provenance", "declared")
            yield fact
    for text in texts:
        yield fact_writer.text_fact(text["text"], text.get("source") or "", text.get("speaker"))
