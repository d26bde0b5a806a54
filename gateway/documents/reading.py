"""All that the gateway keeps of reading one text: its passages, names and statements."""

from typing import Literal

from msgspec import Struct

from gateway.text.extractor import Mood, Name

PassageKind = Literal["heading", "prose", "record", "code"]
NOTHING = -1


class Sentence(Struct, array_like=True, gc=False):
    start: int
    end: int
    words: str  # what a reader sees of it, folded
    names: list[int]  # places in `Reading.names`; a pronoun counts as what it stands for


class Passage(Struct, array_like=True, gc=False):
    """A heading, a few sentences of a paragraph, a list item, a table's row or a record's field."""

    kind: PassageKind
    sentences: list[Sentence]
    section: int  # a place in `Reading.sections`
    parent: int = NOTHING  # the heading, list item or lead-in that it stands under

    @property
    def start(self) -> int:
        return self.sentences[0].start

    @property
    def end(self) -> int:
        return self.sentences[-1].end


class Statement(Struct, array_like=True, omit_defaults=True, gc=False):
    subject: int
    wording: str
    target: int
    mood: Mood
    relation: str  # the link that it gives; empty if it only serves to check claims
    passage: int
    start: int  # of its quote
    end: int
    listed: bool = False  # it only says that a list has this entry, as an index page's do


class Reading(Struct, array_like=True, gc=False):
    names: list[Name]
    passages: list[Passage]
    sections: list[str]
    statements: list[Statement]
    # Another name's key, or a path's, with the place of the name that it stands for.
    aliases: list[tuple[str, int]]
    subject: int = NOTHING  # what the whole text is about
    phrases: list[int] = []  # the places of its compounds, twice for one that it repeats
    is_unparsed: bool = False  # it is not valid in its format, so it can only be quoted
