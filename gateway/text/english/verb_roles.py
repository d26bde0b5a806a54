"""Finds the subject of each verb, and how much of an earlier verb's doubt or denial it shares."""

from gateway.text.english.attachment import has_its_subject
from gateway.text.english.mentions import Mention, weaker
from gateway.text.english.parser_state import ParserState
from gateway.text.english.prepositions import attach, attach_opening
from gateway.text.english.units import Group, word_of
from gateway.text.english.verb_groups import Verb
from gateway.text.extractor import Mood
from gateway.text.lexicon.words import verbs

_REPORTING = verbs.UNCERTAIN | verbs.FACTIVE


def place_verb(state: ParserState, verb: Verb) -> None:
    if is_late_order := _follows_an_opening(state, verb):
        state.begin(state.mood)
    before, previous = state.tag(-1), state.clause
    verb.is_order = ordered = is_late_order or (state.index == 0 and state.is_order())
    if ordered and verb.base == "use" and not (state.depth or state.index):
        # "Use Gusto to book leave" tells what "we use Gusto" does.
        previous.subjects.append(Mention("we", "pronoun"))
    if state.collector.decided and (verb.foretold or ordered) and verb.base not in ("be", "have"):
        verb.decided, verb.mood = True, "fact"
    if previous.verbs and (before == "and" or _is_in_series(state, verb)):
        _inherit(state, verb, previous.verbs[-1])
        if state.tag(-2) == "verb" and not previous.is_copular:
            _share_object(state, verb)
            return
        _coordinate(state, verb)
    elif before == "preposition" or (before == "verb" and not verb.tensed):
        _depend(state, verb)
    elif _is_participle(state, verb):
        _take_participle(state, verb)
    elif previous.verbs:
        _resume(state, verb)
    else:
        previous.finite = True
        if not previous.subjects and before == "group" and state.last[0].kind == "name":
            # An opening phrase with no comma: "After the migration Atlas calls Redis".
            previous.subjects.extend(state.last if state.last[0].words else [])
        verb.sure = is_late_order or has_its_subject(state, verb)
    verb.sure &= not verb.is_existential
    verb.sure &= not state.depth or (state.index <= 1 and state.is_sure)
    state.collector.sure = all(one.sure for one in state.clause.verbs)
    attach_opening(state.clause)
    state.clause.act(verb)
    state.collector.sure = verb.sure
    _fill_gap(state, verb)


def _follows_an_opening(state: ParserState, verb: Verb) -> bool:
    """As the order in "To save time, run it in CI" does."""
    is_bare = verb.form == "base" and not verb.tensed and state.tag(-1) == ","
    if not is_bare or state.depth or state.tag(-state.index) != "preposition":
        return False
    earlier = state.units[: state.index - 1]
    return not any(
        (isinstance(unit, Verb) and (unit.tensed or unit.is_order)) or word_of([unit], 0) == ","
        for unit in earlier
    )


def _is_in_series(state: ParserState, verb: Verb) -> bool:
    """As the second verb of "written, produced and directed" is."""
    listed = state.tag(-1) == "," and state.tag(-2) == "verb" and not verb.tensed
    return listed and verb.form == state.clause.verbs[-1].form


def _take_participle(state: ParserState, verb: Verb) -> None:
    previous, verb.passive = state.clause, verb.form == "past"
    governor = previous.verbs[-1] if previous.verbs else None
    if governor and (governor.mood != "fact" or previous.mood != "fact"):
        # "It could run there, using Redis" is no surer than its first verb.
        verb.mood = "unsure"
    if not verb.passive:
        verb.decided = governor is not None and governor.decided
    # After a second phrase it may tell of either.
    beside = state.last is previous.objects or state.last == previous.subjects or not state.last
    verb.sure = (governor is None or governor.sure) and (beside or state.word(1) == "by")
    verb.sure &= verb.passive or (verb.word == "using" and governor is not None)
    state.branch(_modified(state, verb))


def _fill_gap(state: ParserState, verb: Verb) -> None:
    """In "Atlas, which Ada owns" and "Oslo, where Ada lives" the object came first."""
    clause, after = state.clause, state.tag(1)
    if clause.gap and after == "preposition" and state.tag(2) == "verb":
        pass  # in "which Ada plans to buy" it is the later verb's
    elif clause.gap and after == "preposition" and state.tag(2) != "group":
        attach(clause, state.word(1), clause.gap)
    elif clause.gap and after != "group" and not verb.passive:
        clause.take_object(clause.gap)
    elif clause.setting and after != "group" and verb.base != "be" and state.word(1) != "in":
        attach(clause, "in", [clause.setting])
    clause.gap = []


def _is_participle(state: ParserState, verb: Verb) -> bool:
    """ "Atlas, built in 2020, is old", but not "Atlas, which is old, closed in 2020"."""
    if verb.tensed or verb.form not in ("ing", "past"):
        return False
    if (
        verb.form == "ing"
        or verb.word == "born"
        or _names(state, verb)
        or state.word(1) == "by"
        or state.depth
    ):
        return True
    series = state.tag(1) in ("and", ",") and state.tag(2) == "verb"
    following = state.next_verb(1) if state.index == 0 else None
    if following and following[0] == 1 and following[1].word == "using":
        return True  # "Implemented using Postgres"
    if not (series or state.tag(1) == "preposition") or state.tag(-1) == "relative":
        return False
    if not state.main.subjects:
        return True
    if state.main.finite:
        return bool(state.clause.verbs)
    later = state.next_verb(1, tensed=True)
    return later is not None and _leads_main_clause(state, later[0])


def _names(state: ParserState, verb: Verb) -> bool:
    """As in "runs a copy of Homu called Bors"."""
    return verb.base in verbs.CALLING and state.main.finite and state.tag(-1) == "group"


def _leads_main_clause(state: ParserState, distance: int) -> bool:
    if state.tag(distance - 1) in ("and", "relative"):
        return False
    joints = (state.tag(step) for step in range(1, distance))
    return not any(joint in ("subordinator", "relative", ";") for joint in joints)


def _modified(state: ParserState, verb: Verb) -> Group:
    """What a participle tells of."""
    clause = state.clause
    if state.tag(-1) == "group" and (clause.verbs or not clause.last or verb.passive):
        return clause.subjects if verb.word == "using" and clause.verbs else state.antecedent()
    if not (clause.verbs and verb.passive and state.tag(-2) == "group"):
        return clause.subjects
    in_series = (clause.verbs[0].passive and clause.preposition != "by") or not clause.finite
    return clause.subjects if in_series else state.antecedent()


def _inherit(state: ParserState, verb: Verb, previous: Verb) -> None:
    joint = state.word(-1)
    in_step = (
        verb.tensed or verb.form == previous.form or (previous.in_past and verb.form == "past")
    )
    verb.sure = previous.sure and in_step and not verb.is_existential
    if not verb.tensed:
        if previous.passive and verb.form == "past" and state.tag(1) in ("preposition", "and", ","):
            verb.passive, verb.in_past = True, previous.in_past
        verb.decided = previous.decided
        shares = verb.form != "past" or (previous.mood == "unsure" and previous.form == "past")
        if shares and verb.mood == "fact" and joint != "but":
            verb.mood = previous.mood
    if joint in ("or", "nor"):
        verb.mood = "denied" if previous.mood == "denied" or joint == "nor" else "unsure"


def _share_object(state: ParserState, verb: Verb) -> None:
    """ "Written and directed by Berg"."""
    clause = state.clause
    previous = clause.verbs[-1]
    if state.word(-1) == "or":
        previous.mood = verb.mood
    if verb.form == previous.form == "past" and (previous.passive or state.word(1) == "by"):
        previous.passive = verb.passive = True
    clause.verbs, verb.subjects = [*clause.verbs[-2:], verb], previous.subjects


def _coordinate(state: ParserState, verb: Verb) -> None:
    """After "and", a verb with a tense of its own may go back to the main subject."""
    finite = verb.tensed or (verb.form == "past" and not verb.passive)
    if finite and (state.word(-2) == "," or not state.clause.finite):
        state.clause = state.main
        state.main.finite = True


def _depend(state: ParserState, verb: Verb) -> None:
    """ "Wants to call", "stopped calling", "by calling"."""
    clause, joint = state.clause, state.word(-1)
    governor = clause.verbs[-1] if clause.verbs else None
    mood: Mood = "unsure"
    # "Is built using Redis", but not "avoids using Redis".
    by_means = governor is not None and governor.passive and governor.base not in verbs.UNCERTAIN
    if joint == "without":
        mood = "denied"
    elif joint in ("by", "after", "before", "since") or (
        verb.word == "using" and not joint and by_means
    ):
        mood = "fact" if governor is None or governor.mood == "fact" else "unsure"
        verb.decided = governor is not None and governor.decided
    elif governor and not clause.last and joint in ("", "to"):
        if governor.base in verbs.CONTINUING and governor.word != "going":
            mood, verb.decided = governor.mood, governor.decided
        elif governor.base == "decide" and governor.form == "past":
            mood, verb.decided = governor.mood, True
        elif governor.base in verbs.CEASING:
            mood = weaker(governor.mood, "denied")
    elif joint == "to":
        _unlink_reported(state)
        if governor and governor.base in verbs.COMPELLING and clause.last is clause.objects:
            state.collector.reword(clause.objects, f"to {verb.base}")
    if joint in ("to", "for") and governor and verb.mood == "fact" and mood == "unsure":
        verb.intended = _asks_for(state, governor)
    verb.mood = weaker(verb.mood, mood)
    verb.sure = (
        governor is not None and governor.sure and joint in ("", "to", "by", "without", "for")
    )
    if governor is None:
        state.branch(clause.subjects)
    else:
        verb.in_past = verb.in_past or (governor.in_past and governor.base not in verbs.CONTINUING)


def _asks_for(state: ParserState, verb: Verb) -> bool:
    """Whether the "to move it" after a verb is what to do. After "rejected a plan" it is not."""
    if verb.base in _REPORTING or not (verb.mood == "fact" or verb.intended):
        return False
    subjects = state.clause.subjects
    is_the_way = (
        verb.base == "be" and not state.clause.last and subjects[:1] and subjects[0].head == "way"
    )
    return verb.is_order or verb.intended or verb.base in ("need", "use") or bool(is_the_way)


def _unlink_reported(state: ParserState) -> None:
    clause = state.clause
    if clause.verbs and clause.verbs[-1].base in _REPORTING:
        state.collector.unlink(clause.objects)


def _resume(state: ParserState, verb: Verb) -> None:
    """A verb with a tense, and no subject of its own before it."""
    if state.main.finite and state.tag(-1) == "group":
        # "We hear Atlas calls Redis": the object was the subject of a reported clause.
        subjects = state.last
        _unlink_reported(state)
        if state.clause is state.main and state.clause.verbs[-1].base not in _REPORTING:
            # One of the two is no verb: "AWS accounts for the team are made by hand".
            state.collector.doubt_all()
        state.begin(state.reported_mood())
        state.main.subjects.extend(subjects)
    else:
        listed = state.tag(-1) == "," and state.clause is state.main and verb.form == "present"
        # In "when Ada tried to build it, EKS was new" the verb has a subject of its own.
        has_another = state.tag(-1) == "group" and state.tag(-2) == ","
        first = not (state.main.finite or has_another) and (verb.tensed or verb.form == "past")
        verb.sure = first or (listed and state.main.verbs[-1].sure)
    state.clause = state.main
    state.main.finite = True
