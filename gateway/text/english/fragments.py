"""Makes whole sentences of what a note leaves short: a list item, a line without its verb."""

from itertools import pairwise, takewhile

from gateway.text.english.phrases import NOMINAL
from gateway.text.english.tokens import AUXILIARIES, EDGE, VERBAL, Token, at
from gateway.text.lexicon import dictionary
from gateway.text.lexicon.inflection import inflected
from gateway.text.lexicon.words import doubts, nouns, verbs
from gateway.text.vocabulary import TYPE_PREFIXES

# Any other such word may tell what happened: "A job failed on Kestrel".
_BUILT = ("built", "written", "based")
_NOT_NOW = doubts.FORMER | {"until"}


def has_verb(tokens: list[Token]) -> bool:
    return any(token.tag in VERBAL for token in tokens)


def is_reported(lead_in: list[Token]) -> bool:
    """ "We propose:" and "We could:" make plans of the items below."""
    bases = {inflected(token.low).base for token in lead_in if token.tag == "verb"}
    return not bases.isdisjoint(verbs.UNCERTAIN) or any(token.tag == "modal" for token in lead_in)


def complete(lead_in: list[Token], item: list[Token]) -> list[Token] | None:
    """From "Atlas uses:" and "Redis", or from "Atlas:" and "uses Redis"."""
    if not has_verb(lead_in):
        opening = next((token for token in item if token.tag not in ("adverb", "not")), EDGE)
        # The subject is what follows an opening such as "Each night,".
        is_late = [token.tag for token in lead_in[-3:]] == [",", "pronoun", ":"]
        subject = lead_in[-2:] if is_late else lead_in
        # Under "Tasks:", a verb with no ending gives an order.
        is_order = opening.tag == "verb" and inflected(opening.low).form == "base"
        is_order &= at(lead_in, len(lead_in) - 2).tag != "pronoun"
        return subject + item if has_verb([opening]) and not is_order else None
    # What follows a dash or a colon explains the item, unless the colon is a prefix's.
    prefixed = at(item, 0).low in TYPE_PREFIXES
    name = item if prefixed else list(takewhile(lambda token: token.tag not in ("-", ":"), item))
    start = _without_placeholder(lead_in[:-1])
    if has_verb(name) or not start or start[-1].tag not in (*VERBAL, "preposition", "and"):
        return None
    # "On the build server we run:" is "we run ... on the build server".
    fronted = list(takewhile(lambda token: token.tag not in ("pronoun", ","), start))
    if start[0].tag == "preposition" and not has_verb(fronted) and not prefixed:
        rest = start[len(fronted) :]
        return rest[rest[0].tag == "," :] + name + fronted
    return start + name


def _without_placeholder(tokens: list[Token]) -> list[Token]:
    """In "It calls the following services" the list takes the last phrase's place."""
    for index in range(max(len(tokens) - 4, 0), len(tokens)):
        if tokens[index].low in ("following", "these") and not has_verb(tokens[index + 1 :]):
            return tokens[: index - (at(tokens, index - 1).low == "the")]
    return tokens


def as_description(tokens: list[Token], subject: str) -> list[Token]:
    """A section may open by describing its subject: "A small service that reads from Kafka"."""
    has_article = at(tokens, 0).low in ("a", "an", "the")
    phrase = list(takewhile(lambda token: token.tag in NOMINAL, tokens[has_article:]))
    noun, joint = at(phrase, len(phrase) - 1), at(tokens, has_article + len(phrase))
    is_a_kind = dictionary.classes(noun.low).get("NOUN") == noun.low or noun.low in nouns.TECHNICAL
    is_a_kind &= noun.low not in nouns.VAGUE and (noun.tag == "word" or noun is at(tokens, 0))
    # "The team that owns it" and "a customer who pays" are others.
    is_told_of = joint.tag == "relative" and noun.low in nouns.TECHNICAL and tokens[0].low != "the"
    if not is_a_kind or not (joint.low in _BUILT or is_told_of or joint.tag == "preposition"):
        return tokens
    is_timed = any(
        one.low in _NOT_NOW or (after.tag == "date" and one.low != "since")
        for one, after in pairwise(tokens)
    )
    if is_timed or tokens[-1].tag == ":" or _has_a_main_verb(tokens):
        return tokens
    noun.tag, noun.text = "word", noun.low
    opening = [Token("literal", subject, subject.lower()), Token("be", "is", "is")]
    return opening + ([] if has_article else [Token("determiner", "a", "a")]) + tokens


def _has_a_main_verb(tokens: list[Token]) -> bool:
    """One that neither opens a relative clause, nor follows "and" or "to"."""
    for before, token in pairwise(one for one in tokens if one.tag not in ("adverb", "not")):
        is_finite = token.tag == "verb" and token.low not in _BUILT and token.low[-3:] != "ing"
        is_dependent = before.tag in ("relative", "and", "preposition", *AUXILIARIES)
        if (is_finite or token.tag in AUXILIARIES) and not is_dependent:
            return True
    return False


def supply_is(tokens: list[Token]) -> None:
    """A note may leave it out: "Ada responsible for Atlas", but not "the Java part of Atlas"."""
    if has_verb(tokens):
        return
    for index in range(1, len(tokens) - 2):
        before, wording = tokens[index - 1], (tokens[index].text, tokens[index + 1].text)
        if wording == ("responsible", "for"):
            fits = before.tag in ("name", "literal", "word")
        else:
            is_name = before.tag in ("name", "literal") and tokens[0].tag != "determiner"
            prefix, colon = at(tokens, index - 3), at(tokens, index - 2)
            typed = before.low == "service" or (prefix.low in TYPE_PREFIXES and colon.tag == ":")
            fits = wording == ("part", "of") and (is_name or typed)
        if fits:
            tokens.insert(index, Token("be", "is", "is"))
            return
