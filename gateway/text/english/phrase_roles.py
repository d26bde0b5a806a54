"""Decides what a noun phrase is to its clause: subject, object, description or wider place."""

from gateway.text.english.certainty import is_near
from gateway.text.english.mentions import Mention, is_entity, weaker
from gateway.text.english.predicates import Clause, copula
from gateway.text.english.prepositions import add_cause, attach
from gateway.text.english.standing import is_office
from gateway.text.english.units import Group, acts, tag_of
from gateway.text.english.verb_wording import as_used
from gateway.text.english.walk import Walk
from gateway.text.english.words import nouns, places, verbs
from gateway.text.extractor import Mood


def place_group(walk: Walk, group: Group) -> None:
    preposition = walk.word(-1) if walk.tag(-1) == "preposition" else ""
    excluded = preposition in ("without", "except") or walk.tag(-1) == "not"
    if excluded or (preposition and walk.tag(-2) == "not"):  # "in Oslo, not in Bergen"
        for member in group:
            member.mood = "denied"
    whose = group[0].determiner == "whose"
    subject = not preposition and not whose and _is_subject(walk, group[0])
    if subject and walk.main.subjects and walk.clause.subjects:
        walk.ledger.note_subject(None)
    walk.ledger.sure = True
    _resolve(walk, group, subject)
    if walk.tag(-2) == "and" and preposition and preposition == walk.clause.preposition:
        # In "in Oslo and in Bergen" the second tells nothing of the first.
        walk.clause.last, walk.clause.preposition = walk.clause.objects, ""
    walk.ledger.sure = walk.is_sure and is_near(walk.clause, preposition, group)
    # In "Redis upgraded, breaking the build" nothing is the object.
    walk.ledger.sure &= not (walk.word(-1) == "," and walk.tag(-2) == "verb")
    if subject:
        _take_subject(walk, group)
    elif whose:
        walk.branch(group)
    elif excluded or walk.tag(-1) == "and":
        _take_another(walk, group)
    elif preposition and not (preposition == "as" and walk.index == 1):
        attach(walk.clause, preposition, group)
    elif walk.tag(-2) == "group" and (walk.tag(-1) == "," or _is_a_definition(walk, group)):
        _after_comma(walk, group)
    elif walk.clause.verbs:
        _take_object(walk.clause, group)
    elif walk.depth and walk.index == 0:
        _in_brackets(walk, group)
    walk.last = group
    walk.ledger.note_group(group, walk.clause.mood)


def _in_brackets(walk: Walk, group: Group) -> None:
    """ "Ada Berg (the manager)", or "the manager (Ada Berg)"."""
    if group[0].kind == "term":
        _describe(walk, group)
    elif len(walk.units) == 1 and walk.last:
        walk.ledger.add_holder(group, walk.last[0], walk.clause.mood)


def _is_a_definition(walk: Walk, group: Group) -> bool:
    """As in "KIAM - a service that gives out roles"."""
    return walk.tag(-1) == "-" and not walk.clause.verbs and group[0].determiner in ("a", "an")


def _resolve(walk: Walk, group: Group, subject: bool) -> None:
    if group[0].determiner == "whose":
        group[0].owner = next(iter(walk.antecedent()), None)
    if len(group) == 1 and group[0].name == "they" and len(walk.referents.subjects) > 1:
        group[:] = walk.referents.subjects
        return
    for member in group:
        walk.referents.resolve(member, [] if subject else walk.clause.subjects)
        walk.ledger.add_phrase(member, walk.clause.mood)


def _is_subject(walk: Walk, first: Mention) -> bool:
    if not walk.clause.subjects and not walk.clause.verbs:
        return not (first.kind == "date" and walk.tag(1) == "group")
    acting = acts(walk.units, walk.index + 1)
    if not walk.main.subjects:
        # After an opening such as "Born in Oslo, Norway,".
        acts_later = walk.word(1) == "," and walk.tag(2) in ("verb", "relative")
        modified = walk.tag(1) == "preposition" and is_entity(first) and not walk.after_place()
        return walk.word(-1) == "," and (acting or acts_later or modified)
    if not walk.main.finite or walk.tag(-1) not in ("and", ",", "group"):
        return False
    upcoming = walk.next_verb()
    if upcoming is None:
        return False
    distance, verb = upcoming
    if acting:
        return verb.tensed or walk.tag(-1) != "," or not walk.after_place()
    # "...and the mayor of Oslo is Berg".
    plain = all(walk.tag(step) in ("preposition", "group") for step in range(1, distance))
    is_main = walk.tag(-1) == "," and tag_of(walk.units, 0) == "subordinator"
    return (walk.tag(-1) == "and" or is_main) and plain and verb.tensed


def _take_subject(walk: Walk, group: Group) -> None:
    clause = walk.clause
    if clause is not walk.main and not clause.subjects and not clause.verbs:
        clause.subjects.extend(group)
        return
    if walk.main.subjects:
        walk.begin(_next_mood(walk))
    elif walk.is_order() and (walk.main.verbs or clause.verbs):
        walk.main = Clause(walk.ledger, [], walk.mood)
    # The same list, so that an opening "Born in Oslo," learns who was.
    subjects = walk.main.subjects
    subjects.extend(group)
    walk.main = walk.clause = Clause(
        walk.ledger, subjects, walk.main.mood, opening=walk.main.opening
    )
    walk.referents.note_subjects(group)
    walk.ledger.note_subject(group[0])
    if walk.effect:
        add_cause(walk.effect, group)
        walk.effect = None


def _next_mood(walk: Walk) -> Mood:
    if walk.tag(-1) == "group":
        return walk.reported_mood()
    return walk.main.mood if walk.word(-1) in ("and", "or") else walk.mood


def _take_object(clause: Clause, group: Group) -> None:
    # In "Bob maintains 2048" the verb needs an object, however much it looks like a year.
    is_object = (
        not clause.last
        and clause.verbs[0].form == "present"
        and clause.verbs[0].base in verbs.RELATIONAL
    )
    if group[0].kind == "date" and not (clause.is_copular or is_object):
        attach(clause, "in" if group[0].name.isdigit() else "on", group)
    elif not clause.last:
        clause.take_object(group)


def _after_comma(walk: Walk, group: Group) -> None:
    clause, last, first = walk.clause, walk.last[-1].meant, group[0]
    role = clause.subjects[0] if clause.subjects and not clause.verbs else None
    listed = clause.verbs and first.determiner not in ("a", "an") and is_entity(first)
    is_a_post = is_office(first.name) and (first.name.isupper() or not clause.verbs)
    if first.kind == "term" and last.kind == "name" and not listed:
        # "Ask Ada, the treasurer and the chair" may be of three people.
        walk.ledger.sure &= not (clause.verbs and group[1:] and group[1].determiner == "the")
        _describe(walk, group)
    elif last.kind == "name" and is_a_post:
        walk.ledger.add_holder([last], first, clause.mood)  # "Ada Berg, CEO"
    elif first.kind == last.kind == "name" and (
        walk.after_place() or first.name.lower() in places.REGIONS
    ):
        _widen(walk, last, group)
    elif role and role.kind == "term" and role.owner and first.meant.kind == "name":
        # "The owner of Atlas, Ada, ..." and "A friend of Bob, she..."
        walk.ledger.sure = bool(role.determiner) and role.determiner != "several"
        walk.ledger.add_role(group, role, role.owner, clause.mood)
        clause.subjects[:], clause.last, clause.preposition = group, [], ""
        walk.referents.note_subjects(group)
    elif first.kind == "date" and clause.verbs:
        attach(clause, "on", group)
    elif first.kind != "number":
        _take_another(walk, group)


def _describe(walk: Walk, group: Group) -> None:
    """ "Ada, an engineer at Acme,"; but in "born in Oslo, the son of..." not Oslo."""
    born = (
        any(verb.base == "bear" for verb in walk.clause.verbs)
        and group[0].head not in nouns.PLACE_KINDS
    )
    displaced = walk.after_place() and (born or group[0].describes_person)
    clause = walk.branch(walk.clause.subjects if displaced else walk.antecedent())
    clause.act(copula())
    clause.take_object(group)


def _widen(walk: Walk, place: Mention, wider: Group) -> None:
    """ "In Oslo, Norway" is in Norway too."""
    clause = walk.clause
    walk.ledger.sure &= wider[0].name.lower() in places.REGIONS
    walk.ledger.add([place], "located in", wider[:1], clause.mood)
    for verb in clause.verbs if clause.preposition in ("in", "at") else ():
        wording = "located in" if verb.base == "be" else f"{as_used(verb)} in"
        mood = weaker(clause.mood, verb.mood)
        walk.ledger.add(clause.subjects, wording, wider[:1], mood, link=walk.referents.in_article)


def _take_another(walk: Walk, group: Group) -> None:
    """A further object of the verb, or of its latest preposition."""
    clause, first = walk.clause, group[0]
    if not clause.verbs:
        if walk.tag(-1) == "not" and clause.subjects:
            clause.subjects.extend(group)
        return
    if walk.word(-1) == "but" and clause.verbs[-1].mood == "denied":
        clause.verbs[-1].mood = "fact"
    # After a preposition's phrase, "and Redis" may go with it or with the object.
    walk.ledger.sure &= not (clause.preposition and clause.objects) and walk.word(-1) != ","
    walk.ledger.sure &= bool(clause.last) or walk.tag(-1) != "and"
    describes = clause.is_copular and first.kind == "term" and not is_entity(first)
    if clause.preposition and not describes and (not clause.objects or clause.is_copular):
        preposition = clause.preposition
        clause.last, clause.preposition = clause.objects, ""
        attach(clause, preposition, group)
    elif first.kind != "date":
        clause.take_object(group)
