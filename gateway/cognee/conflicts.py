"""The facts that Cognee's review has marked as superseded, or as contradicting others."""

from dataclasses import dataclass

from msgspec import Struct

from gateway.cognee.replies import decode

SUPERSEDED, CONFLICTING = "superseded", "conflicting"
_OF_A_CHUNK = "Document chunk mentions "


@dataclass(frozen=True, slots=True)
class DisputedFact:
    status: str
    text: str  # in the model's words
    rivals: tuple[str, ...]  # what holds in its place, or contradicts it
    chunk_ids: frozenset[str]
    # None for what a chunk says of one entity, such as its price.
    link: tuple[str, str, str] | None
    value_id: str  # the link's end that its rivals do not share


class _Source(Struct):
    chunk_id: str


class _Fact(Struct, rename="camel"):
    text: str
    source_id: str
    target_id: str
    relationship: str
    status: str
    sources: list[_Source] = []

    @property
    def is_of_a_chunk(self) -> bool:
        return self.relationship == "contains" and (
            self.text.startswith(_OF_A_CHUNK)
            or any(source.chunk_id == self.source_id for source in self.sources)
        )

    @property
    def wording(self) -> str:
        return self.text.removeprefix(_OF_A_CHUNK)


class _Conflict(Struct, rename="camel"):
    about_id: str
    facts: list[_Fact] = []


def parse_conflicts(body: bytes) -> list[DisputedFact]:
    """The superseded first. A conflict's explanation is left out: it may quote a deleted text."""
    found = [
        _disputed(conflict, fact)
        for conflict in decode(body, list[_Conflict])
        for fact in conflict.facts
        if fact.status in (SUPERSEDED, CONFLICTING)
    ]
    return sorted(found, key=lambda fact: fact.status != SUPERSEDED)


def _disputed(conflict: _Conflict, fact: _Fact) -> DisputedFact:
    rivals = (one for one in conflict.facts if one is not fact and one.status != SUPERSEDED)
    chunks = {source.chunk_id for source in fact.sources}
    return DisputedFact(
        status=fact.status,
        text=fact.wording,
        rivals=tuple(dict.fromkeys(one.wording for one in rivals)),
        chunk_ids=frozenset({fact.source_id} if fact.is_of_a_chunk else chunks),
        link=None if fact.is_of_a_chunk else (fact.source_id, fact.relationship, fact.target_id),
        value_id=fact.source_id if fact.target_id == conflict.about_id else fact.target_id,
    )
