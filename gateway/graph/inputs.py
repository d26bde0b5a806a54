"""The inputs that the graph operations share: which graph, and names, types and relations."""

import re
from collections.abc import Callable, Collection
from typing import Annotated

from pydantic import AfterValidator, AliasChoices, AliasGenerator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from gateway.documents.speaker import FIRST_PERSON
from gateway.errors import NoTarget
from gateway.inputs import InDataset, Label, NotBlank
from gateway.report import Report
from gateway.text.names import normalise, relation_key
from gateway.text.vocabulary import ENTITY_TYPES, RELATIONS

MAX_TEXT = 2_000_000

_SNAKE_CASE = re.compile(r"[^\W\d_][^\W_]*(?:_[^\W_]+)*")
_LONGEST_TERM = 100
_TWINS = {"from_entity": "from", "to_entity": "to", "relationship": "relation", "text": "content"}


def _name(name: str) -> str:
    if not normalise(name):
        raise ValueError("must hold more than `_` and `'`")
    return name.strip()


def _term(standard: Collection[str]) -> Callable[[str], str]:
    def check(term: str) -> str:
        if (usual := relation_key(term)) in standard:
            return usual
        if term != term.lower() or not _SNAKE_CASE.fullmatch(term):
            raise ValueError(f"must be one of {', '.join(standard)}, or another snake_case name")
        return term

    return check


def _described(standard: Collection[str]) -> str:
    listed = ", ".join(f"`{term}`" for term in standard)
    return f"One of {listed}. Another snake_case name is accepted with a warning."


def _spellings(field: str) -> AliasChoices:
    """A record may be spelt in the ways that any other input may."""
    return AliasChoices(*dict.fromkeys((field, to_camel(field), _TWINS.get(field, field))))


RECORD_CONFIG = ConfigDict(
    extra="forbid", allow_inf_nan=False, alias_generator=AliasGenerator(validation_alias=_spellings)
)
# Not blank, and more than the characters that a name's identity ignores.
RecordName = Annotated[str, Field(max_length=10_000, pattern=r"[^\s\x1c-\x1f_']")]
LongText = Annotated[str, Field(max_length=MAX_TEXT), NotBlank]
Name = Annotated[Label, AfterValidator(_name)]
EntityType = Annotated[
    str,
    Field(max_length=_LONGEST_TERM, description=_described(ENTITY_TYPES)),
    AfterValidator(_term(ENTITY_TYPES)),
]
Relation = Annotated[
    str,
    Field(max_length=_LONGEST_TERM, description=_described(RELATIONS)),
    AfterValidator(_term(RELATIONS)),
]
Weight = Annotated[
    float, Field(gt=0, description="Heavier links come first where a hub is capped.")
]
Source = Annotated[
    Label | None, Field(description="Where it came from. All from one source can be forgotten.")
]
Fresh = Annotated[bool, Field(description="Ask Cognee now whether its graph has changed.")]


class InGraph(InDataset):
    dataset: Label | None = Field(default=None, description="The dataset's name; `main` if none.")
    user: Label | None = Field(default=None, description="Or a user, for that user's own graph.")

    def meant(self, name: str) -> str:
        """In a user's own graph, "I" is that user."""
        user = self.user or ""
        return user if normalise(user) and name.strip().lower() in FIRST_PERSON else name


class ReadingGraph(InGraph):
    fresh: Fresh = False


def link_names(
    start: str | None, relation: str | None, end: str | None
) -> tuple[str, str, str] | None:
    """The link that a request names, if it names one."""
    if start and relation and end:
        return start, relation_key(relation), end
    if start or relation or end:
        raise NoTarget("A link needs `from_entity`, `relationship` and `to_entity`.")
    return None


def warn_if_unusual(report: Report, field: str, term: str, standard: Collection[str]) -> None:
    if term not in standard:
        report.warn(
            f"That `{field}` was stored, but is not in the standard vocabulary: "
            f"{', '.join(standard)}."
        )
