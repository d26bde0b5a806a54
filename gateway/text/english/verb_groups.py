"""Reads a verb with its auxiliaries: "has never been called"."""

from dataclasses import dataclass
from itertools import takewhile

from gateway.text.english.mentions import Mention, weaker
from gateway.text.english.tokens import VERBAL, Token, at
from gateway.text.extractor import Mood
from gateway.text.lexicon.inflection import Form, Inflected, inflected
from gateway.text.lexicon.words import grammar, verbs


@dataclass(slots=True)
class Verb:
    word: str
    base: str
    form: Form
    mood: Mood = "fact"
    passive: bool = False
    # Has an auxiliary or a present ending, so it cannot be a participle.
    tensed: bool = False
    in_past: bool = False
    # Has "does" or a modal, so a bare form is no instruction.
    third_person: bool = False
    # The group's first word: "has" in "has been called".
    first: str = ""
    # It is known to have the right subject; see `attachment`.
    sure: bool = True
    # Those of its clause, if the clause asserts it.
    subjects: list[Mention] | None = None
    # It tells what is to be done: "write a script to move it", "we need to move it".
    intended: bool = False
    # Has "will", and nothing else that casts doubt.
    foretold: bool = False
    # It tells what a decision record decided, in "will" or as an order.
    decided: bool = False
    is_order: bool = False
    # "There is", whose subject comes after it.
    is_existential: bool = False
    # " down" in "took down".
    particle: str = ""


def opens_verb(tokens: list[Token], index: int) -> bool:
    for token in tokens[index : index + 4]:
        if token.tag not in ("adverb", "not"):
            return token.tag in VERBAL
    return False


def read_verb(tokens: list[Token], index: int) -> tuple[Verb, int]:
    group: list[Token] = []
    while at(tokens, index).tag in VERBAL or at(tokens, index).tag in ("adverb", "not"):
        group.append(tokens[index])
        index += 1
        if group[-1].tag == "verb":
            break
    *helpers, main = (token for token in group if token.tag in VERBAL)
    base, form = inflected(main.low) if main.tag == "verb" else Inflected(main.tag, "present")
    first = (helpers or [main])[0]
    verb = Verb(main.low, base, form, _mood(group))
    verb.first = first.low
    verb.is_existential = any(token.low in ("there", "here") for token in group[:-1])
    verb.passive = (
        bool(helpers) and helpers[-1].tag == "be" and main.tag == "verb" and form != "ing"
    )
    verb.tensed = (bool(helpers) or form == "present") and first.low not in ("being", "having")
    verb.in_past = first.low in ("was", "were", "had", "did") or (
        form == "past" and not (verb.passive and first.tag == "be")
    )
    verb.third_person = first.low in ("does", "did") or first.tag == "modal"
    if first.low == "will" and helpers:
        verb.foretold = _mood([token for token in group if token is not first]) == "fact"
    if main.tag == "verb" and at(tokens, index).low in grammar.PARTICLES:
        verb.particle = f" {tokens[index].low}"
    if verb.in_past and base in verbs.RELATIONAL and _has_ended(tokens, index):
        verb.mood = weaker(verb.mood, "unsure")
    return verb, index


def _has_ended(tokens: list[Token], index: int) -> bool:
    rest = takewhile(lambda token: token.tag not in VERBAL, tokens[index:])
    is_earlier = tokens[0].low in ("until", "before") or at(tokens, index - 2).low == "initially"
    return is_earlier or any(token.low == "until" for token in rest)


def _mood(group: list[Token]) -> Mood:
    if len(group) == 1:
        return "fact"
    words = {token.low for token in group}
    if not words.isdisjoint(grammar.HEDGES) or not words.isdisjoint(grammar.OPEN_MODALS):
        return "unsure"
    if not words.isdisjoint(grammar.NEGATIONS):
        return "unsure" if "always" in words else "denied"
    faint = not words.isdisjoint(grammar.FAINT_ADVERBS) or group[-1].low == "too"
    return "unsure" if faint or not words.isdisjoint(grammar.MODALS) else "fact"
