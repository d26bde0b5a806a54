"""Noun phrases and statements as the rules see them, and which phrases deserve an entity."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gateway.text.english.tokens import Token
from gateway.text.extractor import Mood, Name
from gateway.text.lexicon.inflection import singular
from gateway.text.lexicon.words import grammar, nouns, people

Kind = Literal["name", "term", "date", "pronoun", "number"]


@dataclass(slots=True, eq=False)
class Mention:
    """A `name` is proper ("Oslo", `a.py`); a `term` ends in a common noun ("token manager")."""

    name: str
    kind: Kind
    # A term's own words, or those that describe a name: "architect" in "the architect Aalto".
    words: tuple[str, ...] = ()
    # The phrase before anything was trimmed from its name: "Dr. Okafor".
    written: str = ""
    determiner: str = ""
    entity_type: str = ""
    mood: Mood = "fact"
    # Whose it is: Oslo in "Oslo's mayor" and in "the mayor of Oslo".
    owner: "Mention | None" = None
    # A name inside the phrase: Acme in "an Acme engineer".
    modifier: "Mention | None" = None
    nationality: str = ""
    # "3" in "3 replicas".
    count: str = ""
    # What a pronoun, a short name or "the company" stands for.
    referent: "Mention | None" = None
    # Another thing could be meant as well: "it" after "Atlas uses Heron".
    ambiguous: bool = False
    # Its capital may only mark the start of the sentence.
    doubtful: bool = False
    # Only part of a longer description: "a copy" in "a copy of the ledger".
    partial: bool = False
    # One of "A or B".
    alternative: bool = False
    # The name that the document's structure gave it, if it is the subject of a section.
    given: Name | None = None
    # What stands in each pair of brackets after it.
    brackets: list[list[Token]] = field(default_factory=list)

    @property
    def head(self) -> str:
        return singular(self.words[-1]) if self.words else ""

    @property
    def meant(self) -> "Mention":
        return self.referent or self

    @property
    def is_description(self) -> bool:
        return self.kind == "term" or (bool(self.words) and self.determiner in ("a", "an"))

    @property
    def describes_person(self) -> bool:
        head = self.head
        return head in people.OCCUPATIONS or head in people.RELATIVES or head in people.RANKS


class Triple(NamedTuple):
    subject: Mention
    wording: str
    target: Mention
    mood: Mood
    # Worth a link in a graph; the others only serve to check claims.
    link: bool
    # For the subject and the target: whether the wording makes an entity of a plain noun.
    vouches: tuple[bool, bool] = (False, False)
    sure: bool = True


def weaker(first: Mood, second: Mood) -> Mood:
    """A denial inside a doubt is only a doubt, and two denials prove nothing."""
    if "fact" in (first, second):
        return second if first == "fact" else first
    return "unsure"


def is_entity(mention: Mention, *, linked: bool = False) -> bool:
    """`linked`: it stands beside a verb that joins things, which vouches for a plainer phrase."""
    mention = mention.meant
    if mention.entity_type or mention.given:
        return True
    if mention.kind == "date":
        # "On Tuesday" is a different day in every note.
        return not mention.name.isalpha()
    if mention.kind == "name":
        return not (mention.doubtful and singular(mention.name.lower()) in nouns.VAGUE)
    if mention.kind != "term" or not _is_particular(mention):
        return False
    head, compound = mention.head, len(mention.words) > 1
    has_a_name = mention.modifier and mention.modifier.name not in nouns.GENERIC_ACRONYMS
    if compound and (head in nouns.TECHNICAL or has_a_name or _is_labelled(mention)):
        return not mention.describes_person
    if mention.owner and head in nouns.TECHNICAL and "'s " in mention.name:
        return True
    if mention.partial or mention.owner or (not compound and head in _GENERIC):
        return False
    if mention.determiner in ("a", "an"):
        return linked and compound
    return linked or (head in nouns.TECHNICAL and bool(mention.determiner))


def _is_labelled(term: Mention) -> bool:
    """As "port 8080" and "team Orion" are."""
    numbered = term.head.isdigit() and term.words[0] in nouns.NUMBERED
    named = term.words[0] in nouns.TECHNICAL and term.name.rpartition(" ")[2][0].isupper()
    return len(term.words) == 2 and (numbered or named)


def _is_particular(term: Mention) -> bool:
    if term.head in nouns.VAGUE and len(term.words) == 1:
        return False
    if term.head in nouns.MEASURES or len(term.words) > 5:
        return False
    return term.determiner in _PARTICULAR


_PARTICULAR = grammar.DEFINITE | {"", "a", "an", "each", "every", "both", "no", "neither", "either"}
_GENERIC = nouns.STAND_INS | nouns.PLACE_KINDS


def is_institution(mention: Mention) -> bool:
    """A named body or site: "Acme Labs", "University of Oslo", "Oslo airport"."""
    head = mention.meant.name.lower().partition(" of ")[0].rpartition(" ")[2]
    return head in nouns.ORGANISATIONS or head in nouns.PLACES
