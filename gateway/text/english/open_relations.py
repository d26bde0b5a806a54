"""Links two things that no simple clause joins, by all the words that lead from one to the other.

Which word a name deep in a sentence belongs to is a guess. But "Atlas exports node metrics to
Prometheus" is true as far as it goes, whatever belongs to what, so the relation keeps those words.
"""

from gateway.text.english import dictionary
from gateway.text.english.inflection import is_an_action, participle
from gateway.text.english.mentions import Mention
from gateway.text.english.name_confidence import (
    confidence_of,
    is_coined,
    is_proper,
    is_role,
    opens_with_a_name,
)
from gateway.text.english.relation_phrases import (
    UNASSERTING,
    as_written,
    is_asserted,
    last_words,
    relation_phrases,
)
from gateway.text.english.statements import Collector
from gateway.text.english.units import Group, Unit, tag_of, word_of
from gateway.text.english.verb_groups import Verb
from gateway.text.english.verb_wording import as_used, done_to, vouches
from gateway.text.english.words import nouns
from gateway.text.extractor import DOCUMENT, Confidence


def link_along_predicates(units: list[Unit], collector: Collector) -> None:
    for index, verb in enumerate(units):
        if not isinstance(verb, Verb) or verb.subjects is None:
            continue
        if verb.sure and verb.base not in UNASSERTING:
            is_another_time = verb.word in ("used", "going") and not verb.passive  # "used to call"
            if (verb.mood == "fact" or verb.modal) and not is_another_time:
                _from_subject(verb, verb.subjects, units[index + 1 :], collector)
                _from_owner(verb, verb.subjects, units, index, collector)
            _from_object(verb, verb.subjects, units[index + 1 :], collector)


def link_phrases(units: list[Unit], collector: Collector) -> None:
    """What nouns say without a verb: "the migration of Atlas to Kafka"."""
    for index, (action, _, thing) in enumerate(zip(units, units[1:], units[2:], strict=False)):
        if isinstance(action, list) and isinstance(thing, list) and is_asserted(action):
            head, rest = action[-1].head, units[index + 3 :]
            if word_of(units, index + 1) == "of" and is_an_action(head) and _goes_on(rest):
                _link_first_name(collector, _named(thing), [head], rest)
    # Under "Gandi", the line "Registration of acme.org" tells what Gandi does.
    topic, first = _topic(collector), units[0] if units else None
    is_plain = isinstance(first, list) and _is_plain(first[0]) and first[0].kind != "pronoun"
    has_a_clause = any(
        isinstance(unit, Verb) and unit.tensed and tag_of(units, index - 1) != "relative"
        for index, unit in enumerate(units)
    )
    if topic and is_plain and not has_a_clause and tag_of(units, 1) in ("preposition", "relative"):
        _link_first_name(collector, [topic], [], units)


def _from_subject(verb: Verb, subjects: Group, rest: list[Unit], collector: Collector) -> None:
    topic = _topic(collector)
    if subjects:
        words = as_written(verb) if verb.modal or verb.base == "be" else as_used(verb)
        # The object of a plain verb is the grammar's to link, or to leave.
        _link(collector, subjects, words.split(), rest, but=None if verb.modal else rest[:1])
    elif topic and verb.form == "base" and is_role(topic.name):
        # Under "Treasurer", an order is one of that person's duties.
        _link(collector, [topic], ["is", "to", verb.base], rest)


def _from_owner(
    verb: Verb, subjects: Group, units: list[Unit], index: int, collector: Collector
) -> None:
    """ "The chart for Atlas is in S3" tells of Atlas, and so does "the chart is" under "Atlas"."""
    phrases = _phrases_before(units, index)
    if len(subjects) != 1 or phrases[:1] != subjects or not _is_plain(subject := subjects[0]):
        return
    is_one_word = " " not in subject.name and not dictionary.is_plural(subject.name.lower())
    if is_one_word and vouches(verb, subjects) and confidence_of(subject, vouched=True):
        return  # "the ledger needs Redis" is about the ledger
    owners = [subject.owner.meant] if subject.owner else []
    inner = _named([one.modifier or one for one in (*owners, *phrases[1:])])
    # Not "a meeting is planned", nor "sent when the user is deleted".
    is_ours = tag_of(units, 0) != "verb" and subject.determiner not in ("a", "an")
    if not subject.modifier and (owner := inner[0] if inner else is_ours and _topic(collector)):
        words = [*last_words(subject), *as_written(verb).split()]
        _link_first_name(collector, [owner], words, units[index + 1 :])


def _from_object(verb: Verb, subjects: Group, rest: list[Unit], collector: Collector) -> None:
    """ "We use Zapier to send leads to HubSpot" tells of Zapier, as "Zapier is used to" would."""
    if not rest or not isinstance(rest[0], list) or not _goes_on(rest[1:]):
        return
    has_agent = any(one.name not in ("we", "you") for one in subjects)
    has_agent &= verb.base != "use" and not verb.intended
    if has_agent or verb.passive or verb.base in ("be", "have"):
        return
    if verb.intended or (verb.is_order and verb.mood == "fact" and not verb.decided):
        words = f"to be {participle(verb.base)}{verb.particle}".split()
        # What a step acts on is mostly a part that only that step names: "the root config file".
        names = [one for one in _named(rest[0]) if one.meant.kind == "name" or not one.modifier]
        _link_first_name(collector, names, words, rest[1:])
    elif verb.mood == "fact":
        _link(collector, _named(rest[0]), done_to(verb).split(), rest[1:])


def _link(
    collector: Collector,
    subjects: Group,
    words: list[str],
    rest: list[Unit],
    but: list[Unit] | None = None,
) -> None:
    is_past_a_name = False  # after which a phrase in lower case adds little
    for wording, group in relation_phrases(words, rest) if subjects else ():
        things = (_thing(one) or _particular(one) for one in group)
        targets = [one for one in things if one and (one.kind == "name" or not is_past_a_name)]
        if targets and group not in (but or ()):
            collector.add_open_relation(subjects, wording, targets)
        is_past_a_name |= any(one.kind == "name" for one in targets)


def _link_first_name(
    collector: Collector, subjects: Group, words: list[str], rest: list[Unit]
) -> None:
    for wording, group in relation_phrases(words, rest) if subjects else ():
        if targets := _named([thing for one in group if (thing := _thing(one))]):
            collector.add_open_relation(subjects, wording, targets)
            return


def _goes_on(rest: list[Unit]) -> bool:
    """Whether what follows a thing says where, how or what for."""
    if rest and isinstance(rest[0], Verb):
        return rest[0].word == "using" and not rest[0].tensed
    return tag_of(rest, 0) == "preposition" and word_of(rest, 0) != "of"


def _phrases_before(units: list[Unit], index: int) -> list[Mention]:
    """Those of a subject such as "a copy of the script for Atlas"."""
    phrases: list[Mention] = []
    while index > 0 and isinstance(group := units[index - 1], list) and is_asserted(group):
        phrases.insert(0, group[0])
        if word_of(units, index - 2) not in ("of", "for", "to", "in", "on", "from", "at", "by"):
            break
        index -= 2 + (tag_of(units, index - 3) == "verb" and tag_of(units, index - 4) == "group")
    return phrases


def _thing(phrase: Mention) -> Mention | None:
    """The named thing that a phrase stands for. For "an S3 bucket", that is S3."""
    is_one_of_it = phrase.kind == "term" and phrase.determiner in ("a", "an") and not phrase.partial
    is_one_of_it &= phrase.head in nouns.TECHNICAL or phrase.head in nouns.HOLDERS
    if is_one_of_it and phrase.modifier and is_proper(phrase.modifier):
        return phrase.modifier
    return phrase if _is_named(phrase.meant) else None


def _particular(phrase: Mention) -> Mention | None:
    """A phrase in lower case that the dataset may know as a thing."""
    is_definite = phrase.determiner in ("the", "our") or not dictionary.is_ordinary(phrase.head)
    return phrase if phrase.kind == "term" and is_definite and not phrase.partial else None


def _named(group: Group) -> Group:
    return [one for one in group if is_asserted([one]) and _is_named(one.meant)]


def _is_named(phrase: Mention) -> bool:
    is_sure = phrase.kind in ("name", "term") and confidence_of(phrase) >= Confidence.NAME
    return is_sure or is_coined(phrase) or opens_with_a_name(phrase)


def _is_plain(subject: Mention) -> bool:
    """Whether it names nothing by itself: "we", "the password"."""
    is_anothers = subject.determiner in ("other", "another", "some", "many", "most", "few")
    if subject.referent or subject.given or subject.mood != "fact" or is_anothers:
        return False
    if subject.kind == "pronoun":
        return subject.name == "we"
    if subject.kind == "name":
        return confidence_of(subject) < Confidence.COMMON
    first = subject.words[0] if subject.words and not subject.determiner else ""
    return subject.kind == "term" and not (_is_named(subject) or dictionary.is_only_verb(first))


def _topic(collector: Collector) -> Mention | None:
    """What the section is about, if that is a thing."""
    topic = collector.referents.topic
    return topic if topic and topic.entity_type != DOCUMENT else None
