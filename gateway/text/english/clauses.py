"""Walks through a sentence, opening a clause at each joint and noting how sure the text is."""

from gateway.text.english.lifespans import read_lifespan
from gateway.text.english.mentions import Mention, is_entity
from gateway.text.english.phrase_roles import place_group
from gateway.text.english.predicate_links import link_along_predicates, link_phrases
from gateway.text.english.predicates import copula
from gateway.text.english.statements import Ledger
from gateway.text.english.tokens import Token
from gateway.text.english.units import Unit, acts, gather, tag_of
from gateway.text.english.verb_groups import Verb
from gateway.text.english.verb_roles import place_verb
from gateway.text.english.walk import Walk
from gateway.text.english.words import verbs
from gateway.text.extractor import Mood

_DEEPEST_BRACKET = 2


def read_clauses(units: list[Unit], ledger: Ledger, mood: Mood) -> None:
    _run(walk := Walk(units, ledger, mood))
    if not walk.main.verbs and walk.main.subjects and walk.main.subjects[0].kind == "term":
        # "A database that holds the books." describes its title, and so does the next "it".
        ledger.referents.return_to_topic()
    link_along_predicates(units, ledger)
    if mood == "fact" and not ledger.is_doubtful:
        link_phrases(units, ledger)


def _run(walk: Walk) -> None:
    for index, unit in enumerate(walk.units):
        walk.index = index
        if isinstance(unit, Token):
            _joint(walk, unit)
        elif isinstance(unit, Verb):
            place_verb(walk, unit)
        else:
            place_group(walk, unit)
            for member in unit:
                _brackets(walk, member)
    walk.close()


def _joint(walk: Walk, token: Token) -> None:
    if token.tag == "relative":
        _relative(walk, token.low)
    elif token.tag == "subordinator":
        _subordinate(walk, token.low)
    elif token.tag == "adverb":
        walk.mood = walk.main.mood = walk.clause.mood = "unsure"
    elif token.tag == ":":
        _colon(walk)
    elif token.tag == ";" and walk.tag(1) != "verb":
        walk.begin(walk.mood)
    elif token.tag in ("-", "other") and walk.tag(1) == "group" and walk.main.finite:
        walk.begin(walk.main.mood)
    elif token.low == "as" and walk.index == 0:
        # "As the owner of Atlas, she..."
        walk.branch(walk.main.subjects).act(copula())


def _subordinate(walk: Walk, word: str) -> None:
    upcoming = walk.next_verb()
    supposed = word in ("when", "whenever") and not (upcoming and upcoming[1].in_past)
    doubted = supposed or word in ("what", "why", "how") or walk.main.mood == "unsure"
    intended = word == "so" and walk.word(1) == "that"
    mood: Mood = "unsure" if doubted or intended else walk.mood
    if walk.tag(1) == "verb":
        walk.branch(walk.main.subjects).mood = mood
    else:
        effect = walk.clause
        walk.begin(mood)
        walk.effect = (
            effect if word == "because" and mood == "fact" and walk.tag(-1) != "not" else None
        )


def _colon(walk: Walk) -> None:
    clause = walk.clause
    if clause.verbs:
        said = clause.verbs[-1].base in verbs.UNCERTAIN or clause.verbs[-1].mood != "fact"
        walk.begin("unsure" if said else clause.mood)
    elif walk.tag(1) != "verb":
        walk.begin(walk.mood)


def _relative(walk: Walk, word: str) -> None:
    governed = walk.tag(-1) == "preposition"
    back = -1 - governed
    attached = walk.tag(back - (walk.word(back) == ",")) == "group"
    antecedent = walk.antecedent(word) if attached else []
    if walk.tag(1) == "verb" and word != "where":
        # "You need a proxy that supports TLS" tells of no proxy.
        governor = walk.clause.verbs[-1] if walk.clause.verbs else None
        wanted = governor and governor.mood != "fact" and antecedent and walk.word(-1) != ","
        clause = walk.branch(antecedent if attached else walk.clause.subjects)
        clause.mood = "unsure" if wanted else clause.mood
    elif antecedent and (word != "that" or _takes_relative(walk, antecedent[0])):
        clause = walk.branch([])
        if word == "where" or governed:
            clause.setting = antecedent[0]
        else:
            clause.gap = antecedent
    else:
        walk.begin(walk.reported_mood() if walk.clause.verbs or walk.last else walk.main.mood)


def _takes_relative(walk: Walk, noun: Mention) -> bool:
    """ "The queue that Ada owns", but not "told Bob that Ada owns the queue"."""
    upcoming = walk.next_verb()
    complete = upcoming is not None and walk.tag(upcoming[0] + 1) == "group"
    is_told = bool(walk.clause.verbs) and walk.clause.verbs[-1].base in verbs.TELLING
    return is_entity(noun) and not (complete or is_told)


def _brackets(walk: Walk, mention: Mention) -> None:
    if walk.depth >= _DEEPEST_BRACKET:
        return
    for tokens in mention.brackets:
        units = gather(tokens)
        if read_lifespan(walk.ledger, mention.meant, units, walk.main.mood):
            continue
        inner = Walk(units, walk.ledger, walk.main.mood, walk.depth + 1)
        if not (inner.is_order() or (tag_of(units, 0) == "group" and acts(units, 1))):
            inner.main.subjects.append(mention)
            inner.last = [mention]
        # In "a member of the team (chosen by Ada)" the brackets may tell of either.
        inner.is_sure = not (walk.tag(-1) == "preposition" and walk.word(-1) == "of")
        _run(inner)
