"""Links two things that no simple clause joins, by all the words that lead from one to the other.

Which word a name deep in a sentence belongs to is a guess. But "Atlas exports node metrics to
Prometheus" is true as far as it goes, whatever belongs to what, so the relation keeps those words.
"""

from collections.abc import Iterator
from itertools import takewhile

from gateway.text.english.mentions import Mention
from gateway.text.english.name_confidence import confidence_of, is_coined, is_proper, is_role
from gateway.text.english.statements import Collector
from gateway.text.english.tokens import Token
from gateway.text.english.units import Group, Unit, acts, tag_of, word_of
from gateway.text.english.verb_groups import Verb
from gateway.text.english.verb_wording import as_used, done_to, vouches
from gateway.text.extractor import Confidence
from gateway.text.lexicon import dictionary
from gateway.text.lexicon.inflection import participle
from gateway.text.lexicon.words import grammar, nouns, verbs

# The further a phrase stands from its verb, the more often it belongs to something else.
_MOST_WORDS, _MOST_WORDS_TO_A_COMPOUND = 10, 5
_WORDS_OF_A_PHRASE = 3
_EXCLUDING = grammar.LOOSE_PREPOSITIONS | {"without", "except", "because of", "between"}
_EXCLUDING |= {"until", "before", "after", "during", "since"}


def link_along_predicates(units: list[Unit], collector: Collector) -> None:
    for index, verb in enumerate(units):
        if not isinstance(verb, Verb) or verb.subjects is None:
            continue
        if verb.sure and verb.base not in verbs.UNASSERTING:
            is_another_time = verb.word in ("used", "going") and not verb.passive  # "used to call"
            if verb.mood == "fact" and not is_another_time:
                _from_subject(verb, verb.subjects, units[index + 1 :], collector)
                _from_owner(verb, verb.subjects, units, index, collector)
            if verb.mood == "fact" or verb.intended:
                _from_object(verb, verb.subjects, units[index + 1 :], collector)


def means_of(units: list[Unit], topic: Mention | None) -> Iterator[Mention]:
    """What a section's work is done with: the names in an order, or after "using" or "via"."""
    said = [unit for unit in units if isinstance(unit, Verb)]
    if not said or not all(_is_so_now(verb, topic) for verb in said) or said[0].base == "be":
        return
    is_open, start = False, units.index(said[0])
    for unit in takewhile(lambda unit: word_of([unit], 0) != ";", units[start:]):
        if isinstance(unit, Verb):
            is_ours = any(one.name in ("we", "you") for one in unit.subjects or ())
            is_open |= unit.is_order or unit.word == "using" or (unit.base == "use" and is_ours)
        elif isinstance(unit, Token):
            is_open |= unit.low in ("via", "through")
            is_open &= unit.tag != "subordinator" and unit.low not in _EXCLUDING
        elif is_open and _is_asserted(unit):
            yield from (one.modifier or one for one in unit)


def _is_so_now(verb: Verb, topic: Mention | None) -> bool:
    """Whether it tells of the section's own work today, and not of a plan, the past or others'."""
    subjects = verb.subjects or []
    is_others = any(one.determiner == "other" or one.name == "nobody" for one in subjects)
    is_others |= any(one.meant is not topic for one in _named(subjects))
    is_held = verb.mood == "denied" or (verb.tensed and verb.mood != "fact")
    is_held |= not _is_asserted(subjects)
    is_over = verb.in_past and (verb.tensed or not verb.passive)
    return not (is_others or is_held or is_over or verb.base in verbs.UNASSERTING)


def _from_subject(verb: Verb, subjects: Group, rest: list[Unit], collector: Collector) -> None:
    topic = collector.referents.topic_thing
    if subjects and verb.base != "be":  # what follows "is" describes or judges: "ideal for"
        # The verb's own object is the grammar's to link, or to leave.
        _link(collector, subjects, as_used(verb).split(), rest, but=rest[:1])
    elif subjects and not verb.in_past and _gives_a_purpose(rest):
        _link(collector, subjects, ["is"], rest[1:])
    elif not subjects and topic and verb.form == "base" and is_role(topic.name):
        # Under "Treasurer", an order is one of that person's duties.
        _link(collector, [topic], ["is", "to", verb.base + verb.particle], rest)


def _gives_a_purpose(rest: list[Unit]) -> bool:
    """As "a tool to send alerts" and "a tool for sending them" do."""
    is_a_kind = bool(rest) and isinstance(rest[0], list) and rest[0][0].head in nouns.TECHNICAL
    return is_a_kind and word_of(rest, 1) in ("to", "for") and tag_of(rest, 2) == "verb"


def _from_owner(
    verb: Verb, subjects: Group, units: list[Unit], index: int, collector: Collector
) -> None:
    """ "The chart for Atlas is in S3" tells of Atlas, and so does "the chart is" under "Atlas"."""
    start, phrases = _phrases_before(units, index)
    if len(subjects) != 1 or phrases[:1] != subjects or not _is_plain(subject := subjects[0]):
        return
    if subject.determiner in ("a", "an") and not verb.passive:
        return  # "a push to Atlas broke Redis" tells of no part of Atlas
    is_one_word = " " not in subject.name and not dictionary.is_plural(subject.name.lower())
    if is_one_word and vouches(verb, subjects) and confidence_of(subject, vouched=True):
        return  # "the ledger needs Redis" is about the ledger
    candidates = [subject.owner, *phrases[1:]] if subject.owner else phrases[1:]
    owners = _named([one.modifier or one for one in candidates])[:1]
    # A topic has the thing whose state a sentence opens with, but not "a meeting" or one that acts.
    is_a_state = verb.passive or (verb.base == "be" and tag_of(units, index + 1) == "preposition")
    is_over = (verb.in_past or verb.first in grammar.HAVE) and verb.base not in verbs.PLACING
    is_its_own = is_a_state and not (start or is_over) and subject.determiner not in ("a", "an")
    is_its_own &= len(subject.words) < 2 or subject.head not in nouns.TECHNICAL
    if not owners and is_its_own and (topic := collector.referents.topic_thing):
        owners = [topic]
    words = [*_last_words(subject), *_as_written(verb).split()]
    _link(collector, owners, words, units[index + 1 :])


def _from_object(verb: Verb, subjects: Group, rest: list[Unit], collector: Collector) -> None:
    """ "We use Zapier to send leads to HubSpot" tells of Zapier, as "Zapier is used to" would."""
    if not rest or not isinstance(rest[0], list) or not _goes_on(rest[1:]):
        return
    has_agent = any(one.name not in ("we", "you") for one in subjects)
    has_agent &= verb.base != "use" and not verb.intended
    if has_agent or verb.passive or verb.base in ("be", "have"):
        return
    is_a_step = verb.is_order and not verb.decided
    if is_a_step and not collector.in_a_title:
        return  # nothing shows that it was ever done
    if verb.intended or is_a_step:
        words = f"to be {participle(verb.base)}{verb.particle}"
        # What a step acts on is mostly a part that only that step names: "the root config file".
        names = [one for one in _named(rest[0]) if one.meant.kind == "name"]
        names = [one for one in names if one.determiner not in ("a", "an")]
        _link(collector, names, words.split(), rest[1:])
    else:
        _link(collector, _named(rest[0]), done_to(verb).split(), rest[1:])


def _link(
    collector: Collector,
    subjects: Group,
    words: list[str],
    rest: list[Unit],
    but: list[Unit] | None = None,
) -> None:
    """Only as far as the first proper name, since what follows that may tell of it."""
    reach = _MOST_WORDS
    for wording, group in _relation_phrases(words, rest) if subjects else ():
        length = len(wording.split())
        things = [thing for one in group if (thing := _thing(one))] if length <= reach else []
        targets = [
            one for one in things if _is_named(one.meant) or length <= _MOST_WORDS_TO_A_COMPOUND
        ]
        if targets and group not in (but or ()):
            collector.add_open_relation(subjects, wording, targets)
        if any(one.kind == "name" for one in targets):
            reach = length  # "in Oslo and in Bergen" goes no further


def _relation_phrases(start: list[str], rest: list[Unit]) -> Iterator[tuple[str, Group]]:
    """Each list of phrases in `rest` while it stays asserted, with the words that lead to it."""
    words = [*start]
    stem = len(words)  # how many of them a further "and in Oslo" goes on from
    for index, unit in enumerate(rest):
        if not _leads_on(rest, index):
            return
        before = tag_of(rest, index - 1)
        if isinstance(unit, Verb):
            words += _as_written(unit).split()
        elif isinstance(unit, list):
            if words and before != "group":
                # In "uses A to store B and C to run it", C goes with A.
                is_parallel = "to" in words and word_of(rest, index + 1) in ("to", "as")
                yield " ".join(words), unit[:1] if is_parallel else unit
            words += _last_words(unit[0])
        elif unit.tag not in ("and", ","):
            words = words[:stem] if before == "and" else words
            stem = len(words)
            words.append(unit.low)


def _leads_on(rest: list[Unit], index: int) -> bool:
    unit, before = rest[index], tag_of(rest, index - 1)
    if isinstance(unit, Verb):
        return _is_dependent(unit, before, tag_of(rest, index + 1))
    if isinstance(unit, Token):
        if unit.tag == "relative":
            return before == "group" and acts(rest, index + 1)
        if unit.tag == ",":
            # As in "failed, breaking Atlas".
            verb = rest[index + 1] if index + 1 < len(rest) else None
            return isinstance(verb, Verb) and verb.form == "ing" and not verb.tensed
        if unit.low == "and":
            return before == "group" and tag_of(rest, index + 1) == "preposition"
        return unit.tag == "preposition" and unit.low not in _EXCLUDING
    # Before a verb with a tense, it is the subject of another clause.
    is_subject = tag_of(rest, index + 1) == "verb" and not _leads_on(rest, index + 1)
    is_a_time = unit[0].kind in ("date", "number") and before != "preposition"
    is_somebody = unit[0].name in ("her", "him", "us", "me", "you")
    return _is_asserted(unit) and not (is_subject or is_a_time or is_somebody)


def _is_dependent(verb: Verb, before: str, after: str) -> bool:
    if verb.base in verbs.UNASSERTING or verb.mood == "denied":
        return False
    if before == "relative":
        return verb.mood == "fact" and verb.base != "be"
    is_participle = after == "preposition" or verb.base in verbs.CALLING
    return not verb.tensed and (verb.form != "past" or is_participle)


def _goes_on(rest: list[Unit]) -> bool:
    """Whether what follows a thing says where, how or what for."""
    if rest and isinstance(rest[0], Verb):
        return rest[0].word == "using" and not rest[0].tensed
    return tag_of(rest, 0) == "preposition" and word_of(rest, 0) != "of"


def _phrases_before(units: list[Unit], index: int) -> tuple[int, list[Mention]]:
    """Where a subject such as "a copy of the script for Atlas" begins, and its phrases."""
    phrases: list[Mention] = []
    while index > 0 and isinstance(group := units[index - 1], list) and _is_asserted(group):
        phrases.insert(0, group[0])
        if word_of(units, index - 2) not in ("of", "for", "to", "in", "on", "from", "at", "by"):
            break
        index -= 2 + (tag_of(units, index - 3) == "verb" and tag_of(units, index - 4) == "group")
    return index - 1, phrases


def _as_written(verb: Verb) -> str:
    is_perfect = verb.passive and verb.first in grammar.HAVE
    words = verb.first, "been" * is_perfect, verb.word
    return " ".join(dict.fromkeys(filter(None, words))) + verb.particle


def _last_words(phrase: Mention) -> list[str]:
    is_a_term = phrase.kind == "term"
    return [*phrase.words[-_WORDS_OF_A_PHRASE:]] if is_a_term else phrase.name.lower().split()


def _thing(phrase: Mention) -> Mention | None:
    """The named thing that a phrase stands for. For "an S3 bucket", that is S3."""
    is_one_of_it = phrase.kind == "term" and phrase.determiner in ("a", "an") and not phrase.partial
    is_one_of_it &= phrase.head in nouns.TECHNICAL or phrase.head in nouns.HOLDERS
    if is_one_of_it and phrase.modifier and is_proper(phrase.modifier):
        return phrase.modifier
    # The dataset may know "the metal shop" as a thing.
    is_definite = phrase.kind == "term" and phrase.determiner in ("the", "our")
    is_a_compound = is_definite and len(phrase.words) > 1 and not phrase.partial
    return phrase if is_a_compound or _is_named(phrase.meant) else None


def _named(group: Group) -> Group:
    return [one for one in group if _is_asserted([one]) and _is_named(one.meant)]


def _is_asserted(group: Group) -> bool:
    return not any(one.mood != "fact" or one.alternative for one in group)


def _is_named(phrase: Mention) -> bool:
    is_sure = phrase.kind in ("name", "term") and confidence_of(phrase) >= Confidence.NAME
    return is_sure or is_coined(phrase)


def _is_plain(subject: Mention) -> bool:
    """Whether it names nothing by itself: "the password"."""
    is_anothers = subject.determiner in ("other", "another", "some", "many", "most", "few")
    if subject.referent or subject.modifier or subject.mood != "fact" or is_anothers:
        return False
    if subject.head in verbs.UNCERTAIN:
        return False  # "the plan is for"
    if subject.kind == "name":
        return confidence_of(subject) < Confidence.COMMON
    return subject.kind == "term" and not _is_named(subject)
