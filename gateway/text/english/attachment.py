"""Whether a reading is close enough to the words to be called `stated`.

The rules read any sentence somehow, and in a long one they often join the wrong things. A link is
sure only where its subject, verb and object stand together, as they do in a simple sentence.
"""

from gateway.text.english.mentions import Mention
from gateway.text.english.parser_state import ParserState
from gateway.text.english.predicates import Clause
from gateway.text.english.units import Group
from gateway.text.english.verb_groups import Verb
from gateway.text.lexicon import dictionary
from gateway.text.lexicon.inflection import singular
from gateway.text.lexicon.words import grammar, nouns, verbs

_DIRECTED = verbs.RELATIONAL | verbs.PLACING | verbs.SENDING
_WITH_EMPTY_IT = ("make", "seem", "take", "look", "turn", "appear")
_SINGULAR, _PLURAL = ("is", "was", "has", "does"), ("are", "were", "have", "do")


def has_its_subject(state: ParserState, verb: Verb) -> bool:
    """For a clause's first verb: the subject is before it, and agrees with it."""
    subjects = state.clause.subjects
    if not subjects:
        return state.index == 0 and not state.depth
    if not verb.tensed and (verb.form == "ing" or (verb.form == "base" and state.tag(-1) == ":")):
        return False
    if (
        not verb.tensed
        and state.tag(-1) == "group"
        and state.last != subjects
        and state.last[0].kind == "term"
    ):
        return False  # after another phrase, a word in "-ed" is as likely to describe it
    if subjects[0].name == "it" and state.tag(-2) == "relative":
        return False  # "passes the key to Atlas, where it is checked"
    if state.word(-1) == "that" and state.word(-3) == "of" and state.last[0].kind == "name":
        return False  # in "a copy of Atlas that uses Redis" it may be either
    if _may_be_a_noun(state, verb) or _has_an_empty_it(state, verb):
        return False
    return state.tag(-1) in ("group", "relative", ",", ":") and _agrees(subjects, verb)


def _has_an_empty_it(state: ParserState, verb: Verb) -> bool:
    """As "it makes sense" and "it is easy to" have."""
    is_judged = verb.base == "be" and state.tag(1) == "group" and state.word(2) in ("to", "that")
    return state.clause.subjects[0].name == "it" and (is_judged or verb.base in _WITH_EMPTY_IT)


def _may_be_a_noun(state: ParserState, verb: Verb) -> bool:
    """As in the captions "Typing stubs for NetworkX" and "Release builds in CI"."""
    subject = state.clause.subjects[0]
    first = subject.name.lower().partition(" ")[0]
    is_bare = not subject.determiner and not subject.given and dictionary.is_ordinary(subject.name)
    is_bare = is_bare and (first.endswith("ing") or dictionary.is_verb(first))
    is_plural_too = verb.first == verb.word and dictionary.is_plural(verb.word)
    return (
        is_bare and is_plural_too and verb.base not in verbs.RELATIONAL and state.tag(1) != "group"
    )


def _agrees(subjects: Group, verb: Verb) -> bool:
    subject = subjects[0]
    if len(subjects) > 1 or subject.kind == "pronoun" or subject.head in nouns.GROUPS:
        return True
    last = subject.name.lower().rpartition(" ")[2]
    if verb.first in _PLURAL or (verb.form == "base" and not verb.tensed):
        return singular(last) != last or last in nouns.GROUPS
    takes_a_singular = verb.first in _SINGULAR or (
        verb.form == "present" and verb.first == verb.word
    )
    return not (takes_a_singular and subject.kind == "term" and dictionary.is_plural(last))


def is_near(clause: Clause, preposition: str, group: Group) -> bool:
    """Whether a phrase is so near its verb that it can belong to nothing else."""
    if preposition == "between" or not all(verb.sure for verb in clause.verbs):
        return False
    if not clause.verbs or not preposition or not clause.last:
        return True
    verb, last, first = clause.verbs[0], clause.last[-1], group[0]
    if "date" in (first.kind, last.kind) or (preposition == "by" and verb.passive):
        return True
    if clause.preposition:
        moves = clause.preposition in ("from", "off") and preposition in ("to", "into", "onto")
        return moves or _names_a_role(clause, last, preposition) or verb.base == "cause"
    if clause.is_copular or preposition in ("of", "because of"):
        return True
    return verb.base in _DIRECTED and preposition in grammar.PLACING_PREPOSITIONS


def _names_a_role(clause: Clause, noun: Mention, preposition: str) -> bool:
    """As "is in charge of" and "works as the head of" do."""
    return preposition == "of" and noun.kind == "term" and clause.preposition in ("as", "in")
