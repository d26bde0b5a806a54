"""What the reader of a document asks of the rules for a language, and what they give it."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from gateway.text.names import name_key

Mood = Literal["fact", "unsure", "denied"]

UNTYPED = "concept"
# The type of a name that is a document's title, and nothing else's name: "Move to one cluster".
DOCUMENT = "document"
VALUE_TYPES = ("date", "number")
# The wording for two things that a sentence ties together without saying how: "Ada of Acme".
UNWORDED = ""
HAS_ROLE, ALSO_KNOWN_AS = "has role", "also known as"
# For two names that stand side by side as one entry: "Ada Berg - Globex", "Ada Berg (Globex)".
LISTED_WITH = "listed with"


class Confidence(IntEnum):
    """How sure it is that a phrase names one particular thing."""

    NONE = 0  # no entity, though a claim about it can be checked: "an engineer"
    CANDIDATE = 1  # an entity if some text of the dataset uses it as a name: "billing"
    COMMON = 2  # an entity, but another text may mean another by the same word: "the queue"
    NAME = 3
    SUBJECT = 4  # a name that a document, a section, a row or a record is about


class Name(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    label: str
    key: str
    confidence: Confidence
    type: str = UNTYPED
    # The keys of other labels that stand for it here: a surname, or a date's year.
    spellings: tuple[str, ...] = ()
    # The keys of what it means instead, if the dataset has such a thing: a link's document.
    refs: tuple[str, ...] = ()


def named(
    label: str,
    confidence: Confidence = Confidence.NAME,
    type: str = UNTYPED,
    refs: tuple[str, ...] = (),
) -> Name:
    return Name(label, name_key(label), confidence, type, refs=refs)


class Line(NamedTuple):
    """A sentence or a cell without its markup. Code keeps its backticks."""

    text: str
    # The text of each link, with the keys of the document that it leads to, if any.
    links: Mapping[str, tuple[str, ...]] = {}
    struck: bool = False
    # The texts of the links whose address repeats them, which shows each to be one name.
    names: tuple[str, ...] = ()


class Claim(NamedTuple):
    subject: Name
    wording: str
    target: Name
    mood: Mood = "fact"
    link: bool = True  # worth a link in a graph; the others only serve to check claims
    is_a_guess: bool = False  # an end may be another thing, so its link is not stated


class ParsedSentence(NamedTuple):
    names: list[Name]
    claims: list[Claim]
    uses_lead_in: bool = False
    # The proper names that it speaks of as they are, with no doubt or denial anywhere.
    involved: Sequence[Name] = ()
    is_asserted: bool = False
    # Its compounds, such as "the plasma cutter". Each is an entity if it recurs in the dataset.
    phrases: Sequence[Name] = ()
    # The proper names that its work is done with: those in an order, or after "using" or "via".
    means: Sequence[Name] = ()
    # All that it names or may name, in order, with those of a list together. Empty if it denies.
    things: Sequence[Sequence[Name]] = ()


class Context(NamedTuple):
    """What a sentence's place in its document adds to it."""

    tentative: bool = False  # under "Proposal", or the rest of a sentence that was cut
    decided: bool = False  # in an accepted decision, where a plan or an order is what was decided
    lead_in: Line | None = None  # the line that introduces its list
    is_title: bool = False
    speaker: Name | None = None  # who "I" is
    under_its_subject: bool = True  # no other heading has come between


class Field(NamedTuple):
    """What a label such as `Owner` or `depends_on` says of its values."""

    wording: str
    reverse: bool = False  # the value is the subject
    relational: bool = False  # it words a relation, so even a plain word is taken as a name
    link: bool = True  # its values are things, as a version or a password is not

    def claim(self, subject: Name, value: Name, mood: Mood = "fact") -> Claim:
        ends = (value, subject) if self.reverse else (subject, value)
        return Claim(ends[0], self.wording, ends[1], mood, self.link)


class Heading(NamedTuple):
    subject: Name | None = None
    tentative: bool = False
    decision: bool = False  # it opens what a decision record decided
    sums_up: bool = False  # what it names is what its document is about: "Summary", "Root cause"
    is_sentence: bool = False


class Extractor(Protocol):
    """Reads one text, in order."""

    def heading(self, line: Line, *, is_title: bool = False, under: str = "") -> Heading:
        """`under` is the heading above it."""

    def set_subjects(self, subjects: Sequence[Name]) -> None:
        """What follows is about the last of these, within the others."""

    def sentence(self, line: Line, context: Context) -> ParsedSentence: ...

    def names_in_title(self, line: Line) -> list[Name]:
        """Those in a title that says something of them: "Upgrading Redis"."""

    def values(self, line: Line, *, plain: bool = False) -> list[Name]:
        """The names, if the line is nothing but names. With `plain`, common nouns count."""

    def field(self, label: str) -> Field | None:
        """None if the label is no common word, or only marks a remark: "Note"."""

    def is_common(self, label: str) -> bool:
        """Whether it is in common words that name no one thing: "Tools", "Next steps"."""

    def is_proper(self, label: str) -> bool:
        """Whether it is a name that could not be taken for common words: "Gusto", "Ada Berg"."""

    def is_not_current(self, status: str) -> bool:
        """Whether it is a word such as "proposed" or "removed"."""

    def casts_doubt(self, remark: str) -> bool:
        """Whether a remark on a thing says that it is not so: "no longer needed", "planned"."""

    def is_kind(self, label: str) -> bool:
        """Whether it is a kind of thing that a table may list: "Service", "Project"."""

    def is_office(self, label: str) -> bool:
        """Whether it is a post that somebody holds: "Treasurer", "Head of Design"."""

    def is_predicate(self, label: str) -> bool:
        """Whether it can stand between two names: "reads from"."""

    def settled(self, name: Name) -> Name:
        """The name, with what the whole text has shown of it."""
