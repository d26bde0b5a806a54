"""Tells a name's capital letter from one that opens a sentence or shouts."""

from gateway.text.dates import MONTHS, WEEKDAYS
from gateway.text.english.inflection import KNOWN_VERBS
from gateway.text.english.tokens import TAGS, Tag, Token, at
from gateway.text.english.words import grammar, people, verbs

_CALENDAR = frozenset(MONTHS + WEEKDAYS)
_PREDICATES = frozenset({"responsible for", "part of", "dependent on", "according to", "due to"})

_LINKING = verbs.RELATIONAL | verbs.STEWARDING


def settle_capitals(tokens: list[Token], *, shouted: bool = False) -> None:
    for index, token in enumerate(tokens):
        if token.tag != "name":
            continue
        if shouted and len(tokens) > 2 and len(token.low) > 1:
            token.tag = TAGS.get(token.low) or ("word" if token.low in KNOWN_VERBS else "name")
        else:
            _settle_capital(tokens, index)


def _settle_capital(tokens: list[Token], index: int) -> None:
    token = tokens[index]
    before = tokens[index - 1].tag if index else ":"
    after = at(tokens, index + 1)
    opening = before in (":", ";", "other")
    if token.low in _CALENDAR and before == "preposition" and after.tag != "name":
        token.tag = "date"
    elif token.text == "A":
        verb = KNOWN_VERBS.get(after.low)
        named = after.tag in ("be", "have", "do", "modal", "not", "and", ",", "'s")
        acts = after.low in grammar.ADVERBS or (verb is not None and verb.form == "present")
        did = verb is not None and verb.form == "past" and _object_at(tokens, index + 2)
        if opening and not (named or acts or did):
            token.tag = "determiner"
    elif token.text == "I":
        token.tag = "name" if before == "name" else "pronoun"
    elif token.low in TAGS:
        if _is_function_word(token, after, opening):
            token.tag = TAGS[token.low]
    elif token.low in people.OFFICES and after.low in ("of", "at", "for"):
        _demote_office(tokens, index)
    elif opening and token.text[1:].islower():
        token.tag = _opening_class(token, after, tokens[index + 1 : index + 5])


def _demote_office(tokens: list[Token], index: int) -> None:
    """ "Vice President of Acme" is a role at Acme, not a name."""
    tokens[index].tag = "word"
    if index and tokens[index - 1].low in people.OFFICE_GRADES:
        tokens[index - 1].tag = "word"


def _object_at(tokens: list[Token], index: int) -> bool:
    return index < len(tokens) and tokens[index].tag in ("name", "determiner", "preposition")


def _is_function_word(token: Token, after: Token, opening: bool) -> bool:
    if token.text.isupper():
        return token.low in ("not", "never", "todo", "tbd", "and", "or", "if", "must", "should")
    if token.low in ("will", "may") and after.tag not in ("determiner", "pronoun"):
        return False
    if TAGS[token.low] == "number" and after.tag == "name":
        return False
    return opening or token.low == "the"


def _opening_class(token: Token, after: Token, ahead: list[Token]) -> Tag:
    if token.low.endswith("ly") and after.tag in (",", "determiner", "pronoun"):
        return "adverb"
    verb = KNOWN_VERBS.get(token.low)
    if verb is None:
        passive = (
            token.low.endswith("ed")
            and after.low in ("by", "in", "on")
            and token.low not in people.GIVEN_NAMES
        )
        return "word" if passive or f"{token.low} {after.low}" in _PREDICATES else "name"
    if verb.form == "base":
        # "Email delivery is slow" gives no order; "Email Ada the report" does.
        subject = after.tag == ":" or (after.tag != "determiner" and any(map(_is_tensed, ahead)))
        return "verb" if token.low in verbs.IMPERATIVES and not subject else "name"
    if after.tag in ("determiner", "preposition", "possessive", "literal") and after.low != "of":
        return "word"
    if verb.form == "past" and after.tag in ("and", ","):
        return "word"
    linking = verb.form == "present" and verb.base in _LINKING
    return "word" if linking and after.tag in ("name", "word", ":") else "name"


def _is_tensed(token: Token) -> bool:
    verb = KNOWN_VERBS.get(token.text)
    linking = verb is not None and verb.form == "present" and verb.base in verbs.RELATIONAL
    return linking or token.tag in ("be", "have", "do", "modal")
