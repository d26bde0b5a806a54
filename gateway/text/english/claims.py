"""Turns the rules' own phrases and statements into the names and claims that callers get."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from gateway.text.english import doubt
from gateway.text.english.mentions import Mention, Triple, is_entity
from gateway.text.english.name_confidence import (
    AMOUNT,
    confidence_of,
    is_an_event,
    is_coined,
    is_compound,
    is_in_common_words,
    is_proper,
    is_system,
    other_keys,
)
from gateway.text.english.statements import Collector
from gateway.text.extractor import (
    HAS_ROLE,
    UNTYPED,
    UNWORDED,
    VALUE_TYPES,
    Claim,
    Confidence,
    Line,
    Mood,
    Name,
    ParsedSentence,
    named,
)
from gateway.text.lexicon import dictionary
from gateway.text.lexicon.words import nouns
from gateway.text.names import fold
from gateway.text.relations import relation_name
from gateway.text.vocabulary import RELATIONS

_FOLDERS = re.compile(r".*[:/#]")
_STEM = 5
_PHRASES_OF_A_SHORT_SENTENCE = 4
# A unit, a format or a variable is no means of doing anything: "RT", "SVG", `PROJECT_ID`.
_SETTING = re.compile(r"[A-Z]{3}|[A-Za-z]{1,2}|.*_.*")
_HOST = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}")
# Whatever is needed or owned is a thing, but anything can be used.
_FIRM = frozenset(RELATIONS) - {"references"}


def parsed_sentence(
    collector: Collector, line: Line, mood: Mood, *, uses_lead_in: bool
) -> ParsedSentence:
    # "The Hellman cluster" mentions Hellman.
    inner = (one.modifier for one in collector.mentions if one.modifier and one.kind == "term")
    mentions = collector.mentions + list(filter(is_proper, inner))
    names = (_name(mention, line) for mention in mentions)
    stands_alone = mood == "fact" and not uses_lead_in
    asserted = stands_alone and not collector.is_doubtful
    statements = collector.statements(mood)
    rules_out = collector.is_ruled_out or doubt.rules_out(line.text)
    involves = stands_alone and not (rules_out or collector.is_reported)
    denies = rules_out or collector.paired or any(one.mood == "denied" for one in statements)
    # A short note is taken at its word, so what it only plans or asks ties nothing together.
    ties = not denies and (not collector.in_a_note or (asserted and collector.has_verb))
    sure = (one for one in statements if one.link and one.sure)
    linked = {end for one in sure for end in (one.subject, one.target) if is_entity(end)}
    means = (one for one in collector.means if not _SETTING.fullmatch(one.name))
    phrases = (one for one in mentions if is_compound(one) or is_coined(one))
    return ParsedSentence(
        [name for name in names if name.confidence > Confidence.CANDIDATE],
        [claim for one in statements for claim in _claims(one, line, collector)],
        uses_lead_in,
        [_name(one, line) for one in mentions if involves and (is_proper(one) or is_system(one))],
        asserted,
        [named(one.name, Confidence.CANDIDATE) for one in phrases],
        [_name(one, line) for one in means if is_proper(one)],
        [list(_things(group, line, linked)) for group in collector.groups if ties],
    )


def _things(group: list[Mention], line: Line, linked: set[Mention]) -> Iterator[Name]:
    """A phrase that is not surely a name counts only if the dataset knows it as one."""
    for phrase in group:
        for one in [phrase] if phrase in linked else (phrase.owner, phrase.modifier, phrase):
            if one and one.meant.kind in ("name", "term") and one.mood == "fact":
                meant, name = one.meant, _name(one, line)
                is_named = is_coined(meant) or (is_system(meant) and " " in meant.name)
                if is_named or is_proper(meant) or meant.given:
                    yield name
                elif name.confidence:
                    yield replace(name, confidence=Confidence.CANDIDATE)


def values_of(mentions: list[Mention], line: Line, *, plain: bool) -> list[Name]:
    names = [_value(mention, line, plain) for mention in mentions]
    return names if all(name.confidence for name in names) else []


def _name(mention: Mention, line: Line, *, vouched: bool = False) -> Name:
    meant = mention.meant
    name = meant.given or named(
        meant.name,
        confidence_of(meant, vouched=vouched),
        "date" if meant.kind == "date" else meant.entity_type or UNTYPED,
        _refs(meant, line),
    )
    if (
        name.refs
        and not meant.given
        and name.refs[-1] != name.key
        and is_in_common_words(name.label)
    ):
        name = replace(
            name, confidence=Confidence.CANDIDATE
        )  # "the books" is its document, or nothing
    others = tuple(key for key in dict.fromkeys(other_keys(mention)) if key != name.key)
    return replace(name, spellings=others) if others else name


def _refs(mention: Mention, line: Line) -> tuple[str, ...]:
    """A link stands for its page, unless its text names another thing: "[Ada Berg](staff.md)"."""
    refs = line.links.get(mention.name, ()) if mention.kind == "name" else ()
    if not refs or not is_proper(mention) or any(map(str.isdigit, mention.name)):
        return refs
    words = [word[:_STEM] for word in fold(mention.name).split()]
    return tuple(ref for ref in refs if any(word in _FOLDERS.sub("", ref) for word in words))


def _value(mention: Mention, line: Line, plain: bool) -> Name:
    """A value has a capital whether or not it is a name: "Accepted", "High", "Finance"."""
    name, low = _name(mention, line, vouched=True), mention.name.lower()
    confidence = name.confidence
    if _HOST.fullmatch(low):
        confidence = Confidence.NAME
    elif mention.kind == "name" and not any(map(str.isalpha, low)):
        confidence = Confidence.NONE
    elif confidence and AMOUNT.match(mention.name) and mention.kind != "date" and not plain:
        confidence = Confidence.CANDIDATE
    elif not confidence or name.refs or mention.kind in ("date", "number"):
        pass
    elif plain:
        confidence = Confidence.NAME
    elif dictionary.is_ordinary(low):
        if "-" in low and low == mention.name and dictionary.is_noun(low.rpartition("-")[2]):
            confidence = Confidence.NAME  # an identifier: "fluent-bit"
        elif (
            "ADJ" in dictionary.classes(low) or dictionary.is_plural(low) or mention.kind == "term"
        ):
            confidence = Confidence.CANDIDATE
    return replace(name, confidence=confidence)


def _claims(statement: Triple, line: Line, collector: Collector) -> list[Claim]:
    """A reading that is not sure leaves only a loose tie, and that only between two names."""
    ends, in_a_note = (statement.subject.meant, statement.target.meant), collector.in_a_note
    is_worded = bool(statement.wording) and (statement.sure or statement.mood != "fact")
    are_named = all(end.kind != "term" or is_system(end) for end in ends)
    if any(end.kind == "pronoun" for end in ends) or not (
        is_worded or (statement.link and are_named)
    ):
        return []
    subject = _end(statement, statement.subject, line, statement.vouches[0], in_a_note)
    target = _end(statement, statement.target, line, statement.vouches[1], in_a_note)
    link = statement.link and bool(subject.confidence and target.confidence)
    if is_worded:
        is_a_guess = statement.subject.ambiguous or statement.target.ambiguous
        is_a_guess |= _is_a_stray_value(statement, (subject, target), collector)
        return [Claim(subject, statement.wording, target, statement.mood, link, is_a_guess)]
    link &= target.confidence >= Confidence.NAME or is_system(ends[1])
    return [Claim(subject, UNWORDED, target, statement.mood)] if link else []


def _is_a_stray_value(statement: Triple, ends: tuple[Name, Name], collector: Collector) -> bool:
    """Whose a date or a count is, in a long sentence of a document, is a guess."""
    if collector.in_a_note or collector.referents.in_article or statement.mood != "fact":
        return False
    is_a_value = any(end.type in VALUE_TYPES for end in ends)
    is_of_a_life = statement.wording.startswith(("born ", "died "))
    return is_a_value and not is_of_a_life and len(collector.groups) > _PHRASES_OF_A_SHORT_SENTENCE


def _is_passing(end: Mention, statement: Triple) -> bool:
    """A note has only what matters, but a document is full of phrases such as "the free plan"."""
    last = end.name.lower().rpartition(" ")[2]
    is_telling = end.head in nouns.TECHNICAL or not dictionary.is_ordinary(last)
    is_firm = relation_name(statement.wording) in _FIRM
    is_one_thing = (is_telling or is_firm) and not dictionary.is_plural(last)
    is_worded = statement.sure and statement.wording != UNWORDED
    return is_worded and end.kind == "term" and not (is_one_thing or end.entity_type)


def _end(statement: Triple, mention: Mention, line: Line, vouched: bool, in_a_note: bool) -> Name:
    # "Stores invoices" and "builds container images" tell of no one thing.
    is_plural = dictionary.is_plural(mention.name.rpartition(" ")[2])
    if is_plural and mention is statement.target and mention.name.islower():
        vouched &= relation_name(statement.wording) in RELATIONS
    name = _name(mention, line, vouched=vouched)
    # "checkout depends on Redis": without an article, a subject in the singular is used as a name.
    is_bare = not (mention.determiner or is_plural or mention.name.isupper())
    if (
        vouched
        and is_bare
        and mention is statement.subject
        and name.confidence == Confidence.CANDIDATE
    ):
        return replace(name, confidence=Confidence.COMMON) if len(mention.words) <= 1 else name
    if statement.wording == HAS_ROLE and mention is statement.target:
        return replace(name, confidence=Confidence.COMMON)
    is_causal = "cause" in statement.wording or statement.wording == "located on"
    if is_causal and name.confidence < Confidence.COMMON and is_an_event(mention.meant):
        return replace(name, confidence=Confidence.COMMON)
    if not (in_a_note or is_causal) and _is_passing(mention.meant, statement):
        return replace(name, confidence=min(name.confidence, Confidence.CANDIDATE))
    return name
