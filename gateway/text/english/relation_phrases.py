"""The words that lead from a place in a sentence to each later phrase, while they stay asserted."""

from collections.abc import Iterator

from gateway.text.english.mentions import Mention
from gateway.text.english.tokens import Token
from gateway.text.english.units import Group, Unit, acts, tag_of, word_of
from gateway.text.english.verb_groups import Verb
from gateway.text.english.words import grammar, verbs

_MOST_WORDS = 11
_WORDS_OF_A_PHRASE = 3
# After these the rest of the sentence is not asserted, or tells of something else.
UNASSERTING = verbs.UNCERTAIN | verbs.CEASING | {"try", "do", "modal", "see", "refer", "mean"}
_EXCLUDING = grammar.LOOSE_PREPOSITIONS | {"without", "except", "because of", "between"}
_EXCLUDING |= {"until", "before", "after", "during", "since"}


def relation_phrases(start: list[str], rest: list[Unit]) -> Iterator[tuple[str, Group]]:
    """Each list of phrases in `rest`, with the words before it from `start` on."""
    words = [*start]
    stem = len(words)  # how many of them a further "and in Oslo" goes on from
    for index, unit in enumerate(rest):
        if len(words) > _MOST_WORDS or not _leads_on(rest, index, words):
            return
        before = tag_of(rest, index - 1)
        if isinstance(unit, Verb):
            words += as_written(unit).split()
        elif isinstance(unit, list):
            if words and before != "group":
                # In "uses A to store B and C to run it", C goes with A.
                is_parallel = "to" in words and word_of(rest, index + 1) == "to"
                yield " ".join(words), unit[:1] if is_parallel else unit
            words += last_words(unit[0])
        elif unit.tag not in ("and", ","):
            words = words[:stem] if before == "and" else words
            stem = len(words)
            words.append(unit.low)


def as_written(verb: Verb) -> str:
    is_perfect = verb.passive and verb.first in grammar.HAVE
    helpers = [verb.modal, "be" * verb.passive] if verb.modal else [verb.first, "been" * is_perfect]
    return " ".join(dict.fromkeys(filter(None, (*helpers, verb.word)))) + verb.particle


def last_words(phrase: Mention) -> list[str]:
    is_a_term = phrase.kind == "term"
    return [*phrase.words[-_WORDS_OF_A_PHRASE:]] if is_a_term else phrase.name.lower().split()


def is_asserted(group: Group) -> bool:
    return not any(one.mood != "fact" or one.alternative for one in group)


def _leads_on(rest: list[Unit], index: int, words: list[str]) -> bool:
    unit, before = rest[index], tag_of(rest, index - 1)
    if isinstance(unit, Verb):
        return _is_dependent(unit, before, tag_of(rest, index + 1))
    if isinstance(unit, Token):
        if unit.tag == "relative":
            return before == "group" and acts(rest, index + 1)
        if unit.tag == ",":
            return _goes_on_after_a_comma(rest, index + 1)
        if unit.low == "and":
            is_repeated = tag_of(rest, index + 1) == "preposition"
            return before == "group" and is_repeated and word_of(rest, index + 1) in words
        return unit.tag == "preposition" and unit.low not in _EXCLUDING
    # Before a verb with a tense, it is the subject of another clause.
    is_subject = tag_of(rest, index + 1) == "verb" and not _leads_on(rest, index + 1, words)
    is_a_time = unit[0].kind in ("date", "number") and before != "preposition"
    return is_asserted(unit) and not (is_subject or is_a_time)


def _goes_on_after_a_comma(rest: list[Unit], index: int) -> bool:
    """As ", breaking Atlas" and ", by moving Atlas" do."""
    index += word_of(rest, index) == "by"
    verb = rest[index] if index < len(rest) else None
    return isinstance(verb, Verb) and verb.form == "ing" and not verb.tensed


def _is_dependent(verb: Verb, before: str, after: str) -> bool:
    if verb.base in UNASSERTING or verb.mood == "denied" or verb.base == "rule":
        return False
    if before == "relative":
        return verb.mood == "fact"
    is_participle = after == "preposition" or verb.base in verbs.CALLING
    return not verb.tensed and (verb.form != "past" or is_participle)
