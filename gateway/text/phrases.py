"""Reads one noun phrase: where it ends, and which of its words are its name."""

import re

from gateway.text.inflection import singular
from gateway.text.mentions import Mention
from gateway.text.tokens import Token, at
from gateway.text.vocabulary import TYPE_PREFIXES
from gateway.text.words import grammar, nouns, people, places

NOMINAL = frozenset({"word", "name", "literal", "number", "date"})
_PROPER = frozenset({"name", "literal"})
_INSTITUTIONS = nouns.ORGANISATIONS | nouns.PLACES | nouns.EVENTS_AND_WORKS
_NUMERAL = re.compile(r"[IVX]{1,5}")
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
    mention = _classify(tokens[start:end])
    mention.written = _text(tokens[start:end])
    first = tokens[start]
    opening = at(tokens, start - 1).tag in ("other", ":", ";")
    if opening and first.tag == "name" and first.text[1:].islower():
        mention.doubtful = end == start + 1
        if mention.modifier and mention.modifier.name == first.text:
            mention.modifier = None
    return mention, end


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
        elif tokens[end - 1].tag in ("name", "number") and (joint := _joint(tokens, start, end)):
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


def _joint(tokens: list[Token], start: int, index: int) -> int:
    """How many tokens at `index` carry a name on, as "of the" does in "Battle of the Nile"."""
    token, after = at(tokens, index), at(tokens, index + 1)
    if token.low not in ("of", "for", "the", "and", "&", "at", "upon", ",", "'s"):
        return 0
    size = 2 if after.low == "the" and token.low in ("of", "for") else 1
    following = at(tokens, index + size)
    if following.tag != "name":
        return 0
    while index > start and tokens[start].tag == "word":
        start += 1
    left = [token.low.rstrip(".") for token in tokens[start:index]]
    right = []
    while at(tokens, index + size + len(right)).tag == "name":
        right.append(tokens[index + size + len(right)].low)
    ranked = not people.RANKS.isdisjoint(left) or _NUMERAL.fullmatch(tokens[index - 1].text)
    institution = bool(left) and left[-1] in _INSTITUTIONS
    apart = not _INSTITUTIONS.isdisjoint(right)
    joins = {
        "of": institution
        or (size == 1 and (ranked or (len(left) == 1 and left[0] not in people.HONORIFICS))),
        "for": institution and size == 1 and left[-1] not in nouns.PLACES,
        "the": len(left) == 1 and left[0] in people.GIVEN_NAMES | people.RANKS,
        "and": "of" in left and not nouns.NAMED_FOR_SUBJECTS.isdisjoint(left) and not apart,
        "&": left[0] not in people.GIVEN_NAMES and apart,
        "at": left[:2] == ["university", "of"] and "at" not in left,
        "upon": True,
        ",": right[0] in people.RANKS and at(tokens, index + 2).low == "of" and "," not in left,
        "'s": apart,
    }
    return size if joins[token.low] else 0


def _text(tokens: list[Token]) -> str:
    return " ".join([token.text for token in tokens]).replace(" ,", ",").replace(" 's", "'s")


def _classify(run: list[Token]) -> Mention:
    last = run[-1]
    if len(run) == 1 and last.tag == "date":
        return Mention(last.text, "date")
    split = _name_start(run)
    if split is None:
        return _term(run)
    name = run[split:]
    if not any(token.tag in _PROPER for token in name):
        return Mention(_text(run), "number")
    titled = max(
        (place for place, token in enumerate(name[:-1]) if _is_honorific(token)), default=-1
    )
    if titled >= 0 and name[titled + 1].tag == "name" and last.low not in _INSTITUTIONS:
        split += titled + 1
    mention = Mention(_text(run[split:]), "name")
    if split:
        description = _term(run[:split])
        mention.words, mention.modifier = description.words, description.modifier
        mention.nationality = description.nationality
        if _is_honorific(run[split - 1]):
            mention.entity_type = "person"
    return mention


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
    if run[index].low not in grammar.NAME_PARTICLES or index in (0, len(run) - 1):
        return False
    sides = (run[index - 1], run[index + 1])
    return all(side.tag != "word" or side.low in grammar.NAME_PARTICLES for side in sides)


def _term(run: list[Token]) -> Mention:
    mention = Mention("", "term")
    while len(run) > 1 and (
        run[0].low in grammar.PASSING_ADJECTIVES
        and (run[0].tag == "word" or run[1].tag == "word")
        or run[0].tag in ("number", "date")
    ):
        if run[0].tag == "number" and singular(run[-1].low) != run[-1].low:
            mention.determiner = "several"
        run = run[1:]
    if run[0].low in grammar.FORMER:
        mention.mood = "unsure"
    mention.name, mention.words = _text(run), tuple(token.low for token in run)
    proper = [token for token in run[:-1] if token.tag in _PROPER]
    for size in (2, 1):
        for place in range(len(proper) - size + 1):
            adjective = _text(proper[place : place + size])
            if all(part in places.NATIONALITIES for part in adjective.lower().split("-")):
                mention.nationality = adjective
                return mention
    if proper:
        mention.modifier = Mention(_text(proper), "name")
    return mention
