"""Reads one noun phrase: where it ends, and which of its words are its name."""

from gateway.text.inflection import inflected, singular
from gateway.text.long_names import joint_size
from gateway.text.mentions import Mention
from gateway.text.tokens import Token, at
from gateway.text.vocabulary import TYPE_PREFIXES
from gateway.text.words import grammar, nouns, people, places

NOMINAL = frozenset({"word", "name", "literal", "number", "date"})
_PROPER = frozenset({"name", "literal"})
_LONGEST_PHRASE = 14


def read_phrase(tokens: list[Token], start: int) -> tuple[Mention | None, int]:
    """The phrase that begins at `start`, if any, and the index after what was read."""
    token = tokens[start]
    if token.tag == "pronoun":
        return Mention(token.low, "pronoun"), start + 1
    index = start
    while at(tokens, index).tag in ("determiner", "possessive"):
        index += 1
    determiner = tokens[index - 1].low if index > start else ""
    while (
        index > start and at(tokens, index).tag == "adverb" and at(tokens, index + 1).tag == "word"
    ):
        index += 1
    if at(tokens, index).tag not in NOMINAL:
        alone = determiner in ("this", "her", "these")
        return (Mention(determiner, "pronoun") if alone else None), max(index, start + 1)
    mention, index = _prefixed(tokens, index) or _unprefixed(tokens, index)
    mention.determiner = mention.determiner or determiner
    if determiner in grammar.POSSESSIVES:
        mention.owner = Mention(determiner, "pronoun")
    while at(tokens, index).tag == "'s" and at(tokens, index + 1).tag in NOMINAL:
        owner = mention
        mention, index = _unprefixed(tokens, index + 1)
        mention.owner = owner
        if mention.kind == "term" and owner.kind == "name":
            mention.name = f"{owner.name}'s {mention.name}"
    mention.alternative = token.low == "either"
    if token.low in ("no", "neither"):
        mention.mood = "denied"
    return mention, index


def _is_prefix(tokens: list[Token], index: int) -> bool:
    return at(tokens, index + 1).tag == ":" and tokens[index].low in TYPE_PREFIXES


def _prefixed(tokens: list[Token], index: int) -> tuple[Mention, int] | None:
    """Reads `repo: billing`. A decision may be a whole clause: `ADR: use one queue`."""
    if not _is_prefix(tokens, index):
        return None
    entity_type, start = TYPE_PREFIXES[tokens[index].low], index + 2
    first = at(tokens, start)
    coded = first.tag in ("literal", "number") or "-" in first.text
    if entity_type == "decision" and not coded:
        end = start
        while at(tokens, end).tag not in ("other", ";", ",", "(", "subordinator"):
            acts = end > start and tokens[end].tag == "verb" and tokens[end].low.endswith("s")
            if acts and all(token.tag in NOMINAL for token in tokens[start:end]):
                break
            end += 1
    else:
        start += first.low == "the"
        if at(tokens, start).tag not in NOMINAL:
            return None
        end = start + 1 if coded or entity_type == "file" else _phrase_end(tokens, start)
    if end == start or end - start > _LONGEST_PHRASE:
        return None
    return Mention(_text(tokens[start:end]), "name", entity_type=entity_type), end


def _unprefixed(tokens: list[Token], start: int) -> tuple[Mention, int]:
    end = _phrase_end(tokens, start)
    run, first = tokens[start:end], tokens[start]
    opening = at(tokens, start - 1).tag in ("other", ":", ";")
    doubtful = opening and first.tag == "name" and first.text[1:].islower()
    named = (
        len(run) > 1 + doubtful
        and first.tag != "word"
        and at(tokens, start - 1).low not in ("a", "an")
    )
    if (
        named
        and run[-1].text in nouns.TRAILING_KINDS
        and _name_start(run[:-1]) == 0
        and run[-2].low not in places.NATIONALITIES
    ):
        mention = _classify(run[:-1])
        mention.words = (run[-1].low,)
    else:
        mention = _classify(run)
    mention.written = _text(run)
    if doubtful:
        mention.doubtful = len(run) == 1
        if mention.doubtful and _is_plural(first, at(tokens, end)):
            return _term(run), end
        lone = mention.modifier and mention.modifier.name == first.text
        if lone and mention.head not in nouns.INSTITUTIONS:
            mention.modifier = None
    return mention, end


def _is_plural(noun: Token, verb: Token) -> bool:
    """ "Backups run" is about backups; "Jenkins runs" is about Jenkins."""
    bare = verb.tag == "verb" and inflected(verb.low).form == "base"
    return noun.low.endswith("s") and (bare or verb.low in ("are", "were", "have", "do"))


def _phrase_end(tokens: list[Token], start: int) -> int:
    first = tokens[start]
    if first.tag == "date" and (
        not first.low.isdigit() or at(tokens, start - 1).tag == "preposition"
    ):
        return start + 1
    end = start + 1
    while end - start < _LONGEST_PHRASE:
        token = at(tokens, end)
        if token.tag in NOMINAL:
            if _is_prefix(tokens, end) or _starts_anew(tokens, end):
                break
            end += 1
        elif tokens[end - 1].tag == "name" and (joint := joint_size(tokens, start, end)):
            end += joint
        else:
            break
    return end


def _starts_anew(tokens: list[Token], index: int) -> bool:
    token, before, after = tokens[index], tokens[index - 1], at(tokens, index + 1)
    if token.tag == "date":
        return not token.low.isdigit() or (before.tag == "word" and after.tag not in NOMINAL)
    if token.tag == "number":
        return token.low.isalpha() or (
            after.tag == "word"
            and after.low not in nouns.TECHNICAL | nouns.CLASSIFIERS
            and before.tag == "word"
        )
    if token.low in ("last", "next", "daily", "nightly", "weekly", "hourly", "early", "late"):
        return token.tag == "word" and (after.tag != "word" or after.low in nouns.VAGUE)
    return before.tag == "literal" and token.tag == "literal"


def _text(tokens: list[Token]) -> str:
    return " ".join([token.text for token in tokens]).replace(" ,", ",").replace(" 's", "'s")


def _classify(run: list[Token]) -> Mention:
    if len(run) == 1 and run[0].tag == "date":
        return Mention(run[0].text, "date")
    split = _name_start(run)
    if split is None:
        return _term(run)
    measured = len(run) == 2 and run[0].tag == "number" and run[1].low in nouns.UNITS
    if measured or not any(token.tag in _PROPER for token in run[split:]):
        return Mention(_text(run), "number")
    split += _title_size(run[split:])
    mention = _proper(run[split:])
    if split:
        description = _term(run[:split])
        mention.words, mention.nationality = description.words, description.nationality
        mention.mood = description.mood
        if _is_honorific(run[split - 1]):
            mention.entity_type = "person"
        elif run[split - 1].low in places.NATIONALITIES:
            mention.words, mention.nationality = ("national",), run[split - 1].text
        if len(run[:split]) < 2 or run[split - 2].low not in people.OFFICE_GRADES:
            mention.modifier = description.modifier
    return mention


def _proper(tokens: list[Token]) -> Mention:
    name = _text(tokens)
    country = places.SHORT_FORMS.get(name.replace(".", "").lower()) if name.isupper() else None
    return Mention(country.title() if country else name, "name")


def _title_size(name: list[Token]) -> int:
    """How many words come before the name proper in "Acme CEO Ada Berg" or "the Danish Ada Berg"."""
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


def _name_start(run: list[Token]) -> int | None:
    """Where the closing proper name begins; None if the phrase is a common noun's."""
    split = len(run)
    while split and (run[split - 1].tag != "word" or _is_particle(run, split - 1)):
        split -= 1
    if split == len(run):
        return None
    tail = run[split:]
    label = len(tail) == 1 and (tail[0].tag == "number" or len(tail[0].text) == 1)
    return None if split and (label or tail[-1].text in nouns.GENERIC_ACRONYMS) else split


def _is_particle(run: list[Token], index: int) -> bool:
    """ "Van" in "Ludwig van Beethoven", or any short word between two capitalised ones."""
    if index in (0, len(run) - 1):
        return False
    sides = (run[index - 1], run[index + 1])
    if run[index].low not in grammar.NAME_PARTICLES:
        return len(run[index].low) == 2 and all(side.tag == "name" for side in sides)
    return all(side.tag != "word" or side.low in grammar.NAME_PARTICLES for side in sides)


def _term(run: list[Token]) -> Mention:
    mention = Mention("", "term")
    while len(run) > 1 and _is_passing(run[0], run[1]):
        counts = singular(run[-1].low) != run[-1].low or run[1].low in nouns.MEASURES
        if run[0].tag == "number" and (counts or run[0].text.isdigit()):
            mention.determiner = "several"
        run = run[1:]
    if run[0].low in grammar.FORMER:
        mention.mood = "unsure"
    mention.name, mention.words = _text(run), tuple([token.low for token in run])
    if proper := [token for token in run[:-1] if token.tag in _PROPER]:
        mention.nationality = _nationality(proper)
        if not mention.nationality:
            mention.modifier = _proper(proper)
    return mention


def _is_passing(token: Token, after: Token) -> bool:
    if token.tag in ("number", "date"):
        return True
    return token.low in grammar.PASSING_ADJECTIVES and "word" in (token.tag, after.tag)


def _nationality(proper: list[Token]) -> str:
    """ "South African", "Danish-Irish" and "Danish-born" among a term's capitalised words."""
    for size in (2, 1):
        for place in range(len(proper) - size + 1):
            adjective = _text(proper[place : place + size])
            parts = [part for part in adjective.split("-") if part.lower() in places.NATIONALITIES]
            if parts:
                return "-".join(parts)
    return ""
