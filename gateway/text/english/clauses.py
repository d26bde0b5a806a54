"""Walks through a sentence, opening a clause at each joint and noting how sure the text is."""

from gateway.text.english.lifespans import read_lifespan
from gateway.text.english.mentions import Mention, is_entity
from gateway.text.english.open_relations import link_along_predicates, means_of
from gateway.text.english.parser_state import ParserState
from gateway.text.english.phrase_roles import place_group
from gateway.text.english.predicates import copula
from gateway.text.english.statements import Collector
from gateway.text.english.tokens import Token
from gateway.text.english.units import Unit, acts, gather, tag_of
from gateway.text.english.verb_groups import Verb
from gateway.text.english.verb_roles import place_verb
from gateway.text.extractor import Mood
from gateway.text.lexicon.words import verbs

_DEEPEST_BRACKET = 2


def read_clauses(units: list[Unit], collector: Collector, mood: Mood) -> None:
    _run(state := ParserState(units, collector, mood))
    if not state.main.verbs and state.main.subjects and state.main.subjects[0].kind == "term":
        # "A database that holds the books." describes its title, and so does the next "it".
        collector.referents.return_to_topic()
    link_along_predicates(units, collector)
    if mood == "fact":
        collector.means += means_of(units, collector.referents.topic)


def _run(state: ParserState) -> None:
    for index, unit in enumerate(state.units):
        state.index = index
        if isinstance(unit, Token):
            _joint(state, unit)
        elif isinstance(unit, Verb):
            place_verb(state, unit)
        else:
            place_group(state, unit)
            for member in unit:
                _brackets(state, member)
    state.close()


def _joint(state: ParserState, token: Token) -> None:
    if token.tag == "relative":
        _relative(state, token.low)
    elif token.tag == "subordinator":
        _subordinate(state, token.low)
    elif token.tag == "adverb":
        state.mood = state.main.mood = state.clause.mood = "unsure"
    elif token.tag == ":":
        _colon(state)
    elif token.tag == ";" and state.tag(1) != "verb":
        state.begin(state.mood)
    elif token.tag in ("-", "other") and state.tag(1) == "group" and state.main.finite:
        state.begin(state.main.mood)
    elif token.low == "as" and state.index == state.depth == 0 and not _is_part(state.units[1:2]):
        # "As the owner of Atlas, she..."
        state.branch(state.main.subjects).act(copula())


def _is_part(units: list[Unit]) -> bool:
    """In "As part of the move, Atlas got a queue", Atlas is no part of the move."""
    return any(isinstance(unit, list) and unit[0].name == "part" for unit in units)


def _subordinate(state: ParserState, word: str) -> None:
    upcoming = state.next_verb()
    supposed = word in ("when", "whenever") and not (upcoming and upcoming[1].in_past)
    doubted = supposed or word in ("what", "why", "how") or state.main.mood == "unsure"
    intended = word == "so" and state.word(1) == "that"
    mood: Mood = "unsure" if doubted or intended else state.mood
    if state.tag(1) == "verb":
        state.branch(state.main.subjects).mood = mood
    else:
        effect = state.clause
        state.begin(mood)
        state.effect = (
            effect if word == "because" and mood == "fact" and state.tag(-1) != "not" else None
        )


def _colon(state: ParserState) -> None:
    clause = state.clause
    if clause.verbs:
        said = clause.verbs[-1].base in verbs.UNCERTAIN or clause.verbs[-1].mood != "fact"
        state.begin("unsure" if said else clause.mood)
    elif state.tag(1) != "verb":
        state.begin(state.mood)


def _relative(state: ParserState, word: str) -> None:
    governed = state.tag(-1) == "preposition"
    back = -1 - governed
    attached = state.tag(back - (state.word(back) == ",")) == "group"
    antecedent = state.antecedent() if attached else []
    if state.tag(1) == "verb" and word != "where":
        # "You need a proxy that supports TLS" tells of no proxy.
        governor = state.clause.verbs[-1] if state.clause.verbs else None
        wanted = governor and governor.mood != "fact" and antecedent and state.word(-1) != ","
        clause = state.branch(antecedent if attached else state.clause.subjects)
        clause.mood = "unsure" if wanted else clause.mood
    elif antecedent and (word != "that" or _takes_relative(state, antecedent[0])):
        clause = state.branch([])
        if word == "where" or governed:
            clause.setting = antecedent[0]
        else:
            clause.gap = antecedent
    else:
        state.begin(state.reported_mood() if state.clause.verbs or state.last else state.main.mood)


def _takes_relative(state: ParserState, noun: Mention) -> bool:
    """ "The queue that Ada owns", but not "told Bob that Ada owns the queue"."""
    upcoming = state.next_verb()
    complete = upcoming is not None and state.tag(upcoming[0] + 1) == "group"
    is_told = bool(state.clause.verbs) and state.clause.verbs[-1].base in verbs.TELLING
    return is_entity(noun) and not (complete or is_told)


def _brackets(state: ParserState, mention: Mention) -> None:
    if state.depth >= _DEEPEST_BRACKET:
        return
    for tokens in mention.brackets:
        units = gather(tokens)
        if read_lifespan(state.collector, mention.meant, units, state.main.mood):
            continue
        inner = ParserState(units, state.collector, state.main.mood, state.depth + 1)
        if not (inner.is_order() or (tag_of(units, 0) == "group" and acts(units, 1))):
            inner.main.subjects.append(mention)
            inner.last = [mention]
        # In "a member of the team (chosen by Ada)" the brackets may tell of either.
        inner.is_sure = not (state.tag(-1) == "preposition" and state.word(-1) == "of")
        _run(inner)
