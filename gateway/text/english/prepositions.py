"""Ties a phrase such as "in Oslo" to the verb, or to the noun before it, and words the link."""

from gateway.text.english.mentions import Mention, is_entity, is_institution, weaker
from gateway.text.english.name_confidence import is_proper
from gateway.text.english.predicates import Clause
from gateway.text.english.quantities import add_measure
from gateway.text.english.statements import role_words
from gateway.text.english.units import Group
from gateway.text.english.verb_groups import Verb
from gateway.text.english.verb_wording import active, as_used, befalls_object, done_to, vouches
from gateway.text.extractor import UNWORDED, Mood
from gateway.text.lexicon import dictionary
from gateway.text.lexicon.words import grammar, nouns, places, verbs
from gateway.text.relations import relation_name
from gateway.text.vocabulary import RELATIONS

_PLACES = nouns.TECHNICAL | nouns.PLACES | nouns.ORGANISATIONS


def attach(clause: Clause, preposition: str, group: Group) -> None:
    if preposition in grammar.LOOSE_PREPOSITIONS:
        pass
    elif preposition == "because of":
        add_cause(clause, group)
    elif not clause.verbs:
        if clause.subjects:
            _modify_subject(clause, preposition, group)
        elif group[0].kind == "date" and preposition in ("in", "on"):
            clause.opening = preposition, group
    elif not (clause.last and _modify_object(clause, preposition, group)):
        for verb in clause.verbs:
            _complete(clause, verb, preposition, group)
    clause.last, clause.preposition = group, preposition


def add_cause(clause: Clause, causes: Group) -> None:
    """Only for what befell the subject itself: "Checkout failed", "Checkout was slow"."""
    verb = clause.verbs[-1] if clause.verbs else None
    if verb is None or not verb.in_past or weaker(clause.mood, verb.mood) != "fact":
        return
    if clause.is_copular and len(clause.objects) == 1 and not is_entity(clause.objects[0]):
        wording = f"was {clause.objects[0].name}"
    elif not clause.objects and verb.base not in ("be", "have", "do"):
        wording = as_used(verb)
    else:
        return
    clause.collector.add(clause.subjects, f"{wording} because of", causes, "fact")


def attach_opening(clause: Clause) -> None:
    """Gives the verb the date that opened the sentence: "In 1999, Ada founded Acme"."""
    if clause.verbs and clause.opening and not clause.is_copular:
        clause.last, clause.preposition = clause.objects, ""
        _complete(clause, clause.verbs[-1], *clause.opening)
        clause.opening = None


def _modify_subject(clause: Clause, preposition: str, group: Group) -> None:
    """As in "the mayor of Oslo", "the office in Oslo" and "Ada of Acme"."""
    subject, noun, target = clause.subjects[-1], (clause.last or clause.subjects)[-1], group[0]
    owned = subject.owner is not None and is_entity(subject.owner)
    if subject.kind == "term" and not is_entity(subject) and not owned:
        subject.owner, subject.partial = target.owner or target, True
    elif target.kind != "date" and is_entity(noun):
        placed = preposition in ("in", "at") and not clause.collector.referents.is_person(
            noun.meant
        )
        is_a_name = noun.kind == "name" and (not noun.doubtful or is_proper(noun))
        is_sure = noun is subject and (is_a_name or is_institution(noun))
        clause.collector.sure = is_sure and target.kind == "name"
        wording = "located in" if placed else UNWORDED
        clause.collector.add([noun], wording, group, clause.mood)


def _modify_object(clause: Clause, preposition: str, group: Group) -> bool:
    """Ties the phrase to the noun before it rather than to the verb, if that fits."""
    noun, target = clause.last[-1], group[0].meant
    if clause.verbs[0].base == "cause" and preposition in ("on", "in") and target.kind != "date":
        # "Caused by a full disk on db-1".
        mood = weaker(clause.mood, clause.verbs[0].mood)
        clause.collector.add([noun], f"located {preposition}", group, mood, vouched=True)
        return True
    if target.kind == "date" or noun.kind == "date" or not is_entity(noun):
        return False
    if clause.is_copular and noun in clause.objects and noun.kind == "term":
        return False
    if preposition == "of":
        clause.collector.add([noun], UNWORDED, group, clause.mood)
        return True
    if preposition not in ("in", "at") or target.kind != "name":
        return False
    placed = noun.meant.kind == "name" and clause.preposition in ("in", "at", "of")
    if clause.collector.referents.is_person(noun.meant) or not (placed or is_institution(noun)):
        return False
    is_region = noun.name.lower() in places.COUNTRIES
    clause.collector.sure = is_institution(noun) or (
        placed
        and not is_region
        and (clause.preposition != "of" or target.name.lower() in places.REGIONS)
    )
    clause.collector.add([noun], "located in", group, clause.mood)
    return True


def _complete(clause: Clause, verb: Verb, preposition: str, group: Group) -> None:
    mood, collector = weaker(clause.mood, verb.mood), clause.collector
    if _is_a_switch(clause, verb, preposition):
        collector.add(clause.last, f"{'will be ' * verb.decided}replaced by", group, mood)
    elif noun := _carrier(clause, preposition):
        _complete_through(clause, verb, noun, preposition, group)
    elif preposition == "by" and verb.form == "past" and (verb.passive or not clause.objects):
        vouched = vouches(verb, group + clause.subjects)
        collector.add(group, active(verb), clause.subjects, mood, vouched=vouched)
    elif preposition == "of" and clause.last:
        return
    elif verb.base in ("have", "be") and clause.objects:
        collector.add(clause.subjects, UNWORDED, [one for one in group if one.kind != "date"], mood)
    elif verb.base == "be":
        _locate(clause, preposition, group, mood)
    elif clause.objects and befalls_object(verb, preposition, group[0]):
        collector.add(clause.objects, f"{done_to(verb)} {preposition}", group, mood)
    else:
        _complete_verb(clause, verb, preposition, group)


def _is_a_switch(clause: Clause, verb: Verb, preposition: str) -> bool:
    """ "We moved from Atlas to Kafka" tells of Atlas, since "we" names nobody."""
    subjects = [subject.meant.name for subject in clause.subjects]
    has_no_agent = subjects == ["we"] or (verb.decided and not subjects)
    moved = clause.preposition in ("from", "off") and preposition == "to"
    return has_no_agent and moved and not clause.objects


def _locate(clause: Clause, preposition: str, group: Group, mood: Mood) -> None:
    if preposition in ("in", "at") and group[0].kind != "date":
        placed = group[0].kind == "name" or group[0].head in _PLACES
        clause.collector.add(clause.subjects, "located in", group, mood, link=placed)
    else:
        clause.collector.add(clause.subjects, f"is {preposition}", group, mood)


def _complete_verb(clause: Clause, verb: Verb, preposition: str, group: Group) -> None:
    word, phrase = as_used(verb), f"{verb.base} {preposition}"
    if verb.passive and verb.base in verbs.SENDING and preposition in ("to", "from"):
        word = f"is {word}"
    for member in group if phrase in verbs.NAMING_PHRASES else ():
        if member.kind == "term" and member.head not in nouns.VAGUE and not member.partial:
            member.entity_type = "concept"
    direct = not clause.last and preposition in grammar.LINKING_PREPOSITIONS
    # In "uses Redis for sessions" the link is to Redis; the rest is its purpose.
    purpose = clause.last and preposition in ("for", "as") and relation_name(word) in RELATIONS
    # "Stores carts in Redis" tells of the subject, but "calls Atlas in Oslo" may tell of Atlas.
    clause.collector.sure &= (
        not clause.objects or verb.base in verbs.CARRYING or group[0].kind == "date"
    )
    clause.collector.add(
        clause.subjects,
        f"{word} {preposition}",
        group,
        weaker(clause.mood, verb.mood),
        vouched=(direct and vouches(verb, group)) or phrase in verbs.TENDING,
        link=not purpose,
    )
    acted_on = verb.base == "work" or verb.base in verbs.STEWARDING or verb.base in verbs.RELATIONAL
    is_ours = group[0].kind == "name" and [one.name for one in clause.subjects] == ["we"]
    if (acted_on or is_ours) and not clause.last:
        clause.collector.referents.note_action(clause.subjects, verb.base, group[0])


def _carrier(clause: Clause, preposition: str) -> Mention | None:
    """A plain noun that belongs in the wording: "member" in "is a member of"."""
    noun, verb = clause.last[-1] if clause.last else None, clause.verbs[0]
    if noun is None or noun.kind != "term" or noun.referent or noun.entity_type:
        return None
    if clause.preposition:
        tied = preposition == "of" or (preposition == "by" and noun.determiner in ("a", "an"))
        return noun if tied else None
    if clause.is_copular:
        return noun
    vouched = vouches(verb, [noun]) and (len(noun.words) > 1 or bool(noun.determiner))
    agent = preposition == "by" and verb.passive
    return None if agent or is_entity(noun, linked=vouched) else noun


def _complete_through(
    clause: Clause, verb: Verb, noun: Mention, preposition: str, group: Group
) -> None:
    collector, subjects, word = clause.collector, clause.subjects, as_used(verb)
    mood = weaker(weaker(clause.mood, verb.mood), noun.mood)
    having = preposition == "of" and (verb.base == "have" or clause.preposition == "with")
    is_one = verb.base in ("be", "become") and not clause.preposition
    if having:
        if not add_measure(collector, subjects, noun, group[0], mood):
            collector.add(subjects, f"has {role_words(noun)}", group, mood)
    elif is_one or (clause.preposition == "as" and verb.base in verbs.HOLDING_A_POST):
        _name_roles(clause, preposition, group, mood)
    else:
        wording = " ".join(filter(None, (word, clause.preposition, noun.words[-1], preposition)))
        # After "of", a phrase in common words is mostly the rest of the noun's description.
        collector.sure &= preposition != "of" or group[0].kind == "name" or wording in verbs.TENDING
        collector.add(subjects, wording, group, mood, vouched=wording in verbs.TENDING)
        if not clause.preposition and verb.base in verbs.RELATIONAL and preposition != "of":
            # "Stores invoices in Postgres" is one link, and also states `stores_in`.
            collector.add(subjects, f"{word} {preposition}", group, mood, link=False)
            noun.partial = is_entity(group[0]) and relation_name(word) not in RELATIONS


def _name_roles(clause: Clause, preposition: str, group: Group, mood: Mood) -> None:
    """As in "is the founder and owner of Acme"."""
    roles = clause.last if preposition == "of" else clause.last[-1:]
    for role in (one for one in roles if one.kind == "term"):
        wording = f"{role_words(role)} {preposition}"
        vouched = role.head in verbs.AGENTS or relation_name(wording) in RELATIONS
        # With no article it is mostly an adjective: "is wide open in".
        is_a_noun = bool(role.determiner) or role.describes_person or preposition == "of"
        last = role.words[-1]
        is_a_noun &= dictionary.is_noun(last) or not dictionary.is_ordinary(last)
        clause.collector.sure &= vouched or is_a_noun
        clause.collector.add(clause.subjects, wording, group, mood, vouched=vouched)
