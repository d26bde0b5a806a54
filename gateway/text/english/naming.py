"""Which words of a noun phrase are its name, and which only describe it."""

from itertools import dropwhile, takewhile

from gateway.text.english.mentions import Mention
from gateway.text.english.tokens import Token
from gateway.text.lexicon import dictionary
from gateway.text.lexicon.inflection import singular
from gateway.text.lexicon.words import doubts, grammar, nouns, people, places

_PROPER = frozenset({"name", "literal"})


def text_of(tokens: list[Token]) -> str:
    return " ".join([token.text for token in tokens]).replace(" ,", ",").replace(" 's", "'s")


def classify(run: list[Token]) -> Mention:
    if len(run) == 1 and run[0].tag == "date":
        return Mention(run[0].text, "date")
    split = name_start(run)
    if split is None:
        return as_term(run)
    measured = len(run) == 2 and run[0].tag == "number" and run[1].low in nouns.UNITS
    if measured or not any(token.tag in _PROPER for token in run[split:]):
        return Mention(text_of(run), "number")
    split += _title_size(run[split:])
    mention = _proper(run[split:])
    if split:
        description = as_term(run[:split])
        mention.words, mention.nationality = description.words, description.nationality
        mention.mood = description.mood
        if _is_honorific(run[split - 1]):
            mention.entity_type = "person"
        if len(run[:split]) < 2 or run[split - 2].low not in people.OFFICE_GRADES:
            mention.modifier = description.modifier
    return mention


def _proper(tokens: list[Token]) -> Mention:
    name = text_of(tokens)
    country = places.SHORT_FORMS.get(name.replace(".", "").lower()) if name.isupper() else None
    return Mention(country.title() if country else name, "name")


def _title_size(name: list[Token]) -> int:
    """How many words come before the name proper, as two do in "Acme CEO Ada Berg"."""
    if name[-1].low in nouns.INSTITUTIONS:
        return 0
    for size in range(len(name) - 1, 0, -1):
        title, first = name[size - 1], name[size]
        national = title.low in places.NATIONALITIES and first.low in people.GIVEN_NAMES
        if first.tag == "name" and (national or _is_honorific(title)):
            return size
    return 0


def _is_honorific(token: Token) -> bool:
    return token.low.rstrip(".") in people.HONORIFICS


def name_start(run: list[Token]) -> int | None:
    """Where the closing proper name begins; None if the phrase is a common noun's."""
    split = len(run)
    while split and (run[split - 1].tag != "word" or _is_particle(run, split - 1)):
        split -= 1
    if split == len(run):
        return None
    tail = run[split:]
    label = len(tail) == 1 and (tail[0].tag == "number" or len(tail[0].text) == 1)
    label = label or (split == 1 and run[0].low in ("team", "project"))
    return None if split and (label or tail[-1].text in nouns.GENERIC_ACRONYMS) else split


def _is_particle(run: list[Token], index: int) -> bool:
    """ "Van" in "Ludwig van Beethoven", or any short word between two capitalised ones."""
    if index in (0, len(run) - 1):
        return False
    sides = (run[index - 1], run[index + 1])
    if run[index].low not in grammar.NAME_PARTICLES:
        return len(run[index].low) == 2 and all(side.tag == "name" for side in sides)
    return all(side.tag != "word" or side.low in grammar.NAME_PARTICLES for side in sides)


def as_term(run: list[Token]) -> Mention:
    mention = Mention("", "term")
    while len(run) > 1 and _is_passing(run[0], run[1]):
        counts = singular(run[-1].low) != run[-1].low or run[1].low in nouns.MEASURES
        if run[0].tag == "number" and (counts or run[0].text.isdigit()):
            mention.determiner = "several"
            mention.count = run[0].text if run[0].text[0].isdigit() else ""
        run = run[1:]
    if run[0].low in doubts.FORMER:
        mention.mood = "unsure"
    mention.name, mention.words = text_of(run), tuple([token.low for token in run])
    if proper := [token for token in run[:-1] if token.tag in _PROPER]:
        mention.nationality = _nationality(proper)
        if not mention.nationality:
            named = dropwhile(lambda token: token.tag not in _PROPER, run[:-1])
            mention.modifier = _proper([*takewhile(lambda token: token.tag != "word", named)])
    return mention


def _is_passing(token: Token, after: Token) -> bool:
    if token.tag in ("number", "date"):
        return True
    is_name = after.tag in _PROPER and after.text not in nouns.GENERIC_ACRONYMS
    if token.tag == "word" and is_name and token.low.endswith(("ed", "ing")):
        # "The updated Helm chart".
        return (
            not dictionary.classes(token.low).keys() <= {"NOUN"} and token.low not in doubts.FORMER
        )
    return token.low in grammar.PASSING_ADJECTIVES and "word" in (token.tag, after.tag)


def _nationality(proper: list[Token]) -> str:
    """ "South African", "Danish-Irish" and "Danish-born" among a term's capitalised words."""
    for size in (2, 1):
        for place in range(len(proper) - size + 1):
            adjective = text_of(proper[place : place + size])
            parts = [part for part in adjective.split("-") if part.lower() in places.NATIONALITIES]
            if parts:
                return "-".join(parts)
    return ""
