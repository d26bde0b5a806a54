"""How sure it is that a phrase names one particular thing, and what else that thing is called."""

import re
from collections.abc import Iterator

from gateway.text.dates import MONTHS, WEEKDAYS, readings
from gateway.text.english.entity_types import evident_type
from gateway.text.english.mentions import Mention, is_entity
from gateway.text.extractor import Confidence
from gateway.text.lexicon import dictionary
from gateway.text.lexicon.dictionary import is_office
from gateway.text.lexicon.inflection import inflected, singular
from gateway.text.lexicon.words import grammar, nouns, people, places, verbs
from gateway.text.names import may_be_name, name_key

# A number, a version, or an abbreviation that everybody uses.
_UNTELLING = re.compile(rf"[#v]?\d[\d.]*|\w|(?:{'|'.join(nouns.GENERIC_ACRONYMS)})s?")
_VERSION = re.compile(r"v\d[\d.]*")
# An abbreviation in the plural is a common noun: "KPIs".
_SEVERAL = re.compile(r"[A-Z]{2,}s")
# "16 GB", "2x Ethernet" and "10/day" are no things.
AMOUNT = re.compile(r"\d[\d.,:/–-]*(?:\s|\Z|[A-Za-z]{1,3}\b(?!-\d))")
_LONGEST_COMPOUND, _LONGEST_SHORTHAND = 3, 4
_PARTICULAR = nouns.TECHNICAL | nouns.PLACES
_OPENERS = nouns.SECTIONS | grammar.SOMETIMES_ADVERBS
_LITTLE = nouns.UNITS | people.FORMS_OF_ADDRESS
_CALENDAR = MONTHS + WEEKDAYS
_DEFINITE = frozenset({"the", "our", "my"})
_WHOLE = _DEFINITE | {""}


def confidence_of(mention: Mention, *, vouched: bool = False) -> Confidence:
    """`vouched`: it stands beside a verb that joins things, which speaks for a plainer phrase."""
    if mention.kind in ("date", "number"):
        return Confidence.NAME if is_entity(mention) else Confidence.NONE
    if mention.kind == "pronoun" or not may_be_name(mention.name):
        return Confidence.NONE
    if mention.entity_type:
        return Confidence.NAME
    if mention.kind == "name":
        return _of_a_name(mention, vouched)
    if mention.head in nouns.VAGUE and len(mention.words) == 1:
        return Confidence.NONE
    if _has_a_verb(mention) or "following" in mention.words:
        return Confidence.NONE
    if is_entity(mention, linked=vouched):
        plural = _is_plural(mention.words[-1])
        if len(mention.words) > 1 and _is_particular(mention) and (vouched or not plural):
            return Confidence.COMMON if plural else Confidence.NAME
        if len(mention.words) == 1 and not plural and _is_one_thing(mention):
            return Confidence.COMMON
    whole = not mention.partial and mention.determiner in _WHOLE
    return Confidence.CANDIDATE if whole else Confidence.NONE


def is_an_event(mention: Mention) -> bool:
    """Any whole phrase can be a cause or an effect: "an expired certificate"."""
    whole = mention.kind == "term" and not mention.partial and not _has_a_verb(mention)
    return (
        whole and (len(mention.words) > 1 or mention.head not in nouns.VAGUE) and not mention.owner
    )


def _of_a_name(mention: Mention, vouched: bool) -> Confidence:
    low = mention.name.lower()
    is_little = low in _LITTLE or (low in grammar.FUNCTION_WORDS and len(low) > 2)
    if is_little or _SEVERAL.fullmatch(mention.name) or not is_entity(mention):
        return Confidence.NONE
    if _VERSION.fullmatch(low):
        return Confidence.CANDIDATE
    if mention.name in nouns.GENERIC_ACRONYMS:
        is_ours = vouched and mention.determiner in _DEFINITE
        return Confidence.COMMON if is_ours else Confidence.CANDIDATE
    if mention.doubtful and dictionary.is_ordinary(low):
        if dictionary.is_plural(low) or low in _OPENERS:
            return Confidence.CANDIDATE
        return Confidence.COMMON if dictionary.is_noun(low) or "-" in low else Confidence.NONE
    return Confidence.NAME


def _has_a_verb(term: Mention) -> bool:
    """A clause that was taken for a phrase: "issue resolved", "node stops shipping"."""
    head = term.words[-1] if term.words else ""
    if head in nouns.TECHNICAL:
        return False
    if dictionary.classes(head) and not dictionary.is_noun(head):
        return True
    if head.endswith("ing") and inflected(head).base in verbs.GOING_ON:
        return True
    return any(
        (dictionary.is_verb(word) and inflected(word).form in ("present", "past"))
        or (word.endswith("ing") and inflected(word).base in verbs.PLAIN)
        for word in term.words[1:-1]
    )


def _is_particular(compound: Mention) -> bool:
    """ "The token manager" and "email delivery" are; "a single cluster" and "further work" not."""
    first = compound.words[0]
    is_adjective = "ADJ" in dictionary.classes(first) and not first.endswith("ing")
    described = (is_adjective or dictionary.is_only_verb(first)) and compound.name.islower()
    described &= not first.endswith("ing") and compound.head not in _PARTICULAR
    return not described and compound.determiner not in ("a", "an")


def is_compound(term: Mention) -> bool:
    """ "The plasma cutter" and "the metal shop" are one thing each; "the whole idea" is none."""
    if term.kind != "term" or not 1 < len(term.words) <= _LONGEST_COMPOUND or term.referent:
        return False
    if term.head in nouns.VAGUE or term.head in nouns.MEASURES or _has_a_verb(term):
        return False
    if term.partial or term.determiner not in _DEFINITE or not may_be_name(term.name):
        return False
    return all(dictionary.is_noun(word) or not dictionary.is_ordinary(word) for word in term.words)


def is_coined(term: Mention) -> bool:
    """A word that no dictionary has, used as a name is: "restarted letsencrypt"."""
    is_bare = len(term.words) == 1 and not (term.determiner or term.partial)
    is_word = len(term.name) > _LONGEST_SHORTHAND and not term.name.endswith(("ing", "ed"))
    return is_bare and is_word and is_system(term) and term.head not in nouns.TECHNICAL


def is_role(label: str) -> bool:
    """Whether it can have duties: a post, or a group such as "Payments team"."""
    last = label.rpartition(" ")[2]
    may_be_software = last.istitle() and last.lower() in people.AMBIGUOUS_OCCUPATIONS
    return (is_office(label) and not may_be_software) or last.lower() in nouns.GROUPS


def _is_one_thing(word: Mention) -> bool:
    """ "The ledger", "billing" and "nginx" may be; "traffic" is not."""
    if word.determiner in _DEFINITE:
        return word.head not in nouns.CLASSIFIERS
    return not dictionary.is_ordinary(word.name) or word.name.endswith("ing") or "-" in word.name


def _is_plural(word: str) -> bool:
    return dictionary.is_plural(word) or (
        singular(word) != word and singular(word) in nouns.TECHNICAL
    )


def is_proper(mention: Mention) -> bool:
    """Whether it is a name that no common word, label on a button or version could be taken for."""
    words = mention.name.split()
    if mention.kind != "name" or mention.mood != "fact" or confidence_of(mention) < Confidence.NAME:
        return False
    if mention.name.lower() in _CALENDAR or AMOUNT.match(mention.name):
        return False
    if not words[0][0].isalnum() or evident_type(mention.name) == "file" or "/" in mention.name:
        return False
    is_plain = all(dictionary.is_ordinary(word) or _UNTELLING.fullmatch(word) for word in words)
    return not is_plain or (len(words) > 1 and evident_type(mention.name) == "person")


def is_in_common_words(label: str) -> bool:
    return label.islower() and all(map(dictionary.is_ordinary, label.split()))


def is_system(mention: Mention) -> bool:
    """A thing that people name in lower case: "the billing service", "nginx"."""
    if mention.kind != "term" or mention.mood != "fact" or mention.modifier or mention.referent:
        return False
    if len(mention.words) <= 1:
        return not dictionary.is_ordinary(mention.name) and singular(mention.name) == mention.name
    return not mention.words[0].endswith("ed") and confidence_of(mention) == Confidence.NAME


def other_keys(mention: Mention) -> Iterator[str]:
    """Of the other labels that may stand for it in a claim."""
    meant = mention.meant
    if mention.written not in ("", meant.name) and mention.kind != "pronoun":
        yield name_key(mention.written)
    if meant.kind == "date":
        for day in readings(meant.name):
            yield from map(str, (day, day._replace(day=0), day._replace(day=0, month=0)))
    rest, _, last = meant.name.rpartition(" ")
    kind = last.lower()
    if rest and kind in nouns.CLASSIFIERS and (meant.kind == "term" or kind in nouns.TECHNICAL):
        yield name_key(rest)
    yield from _SHORT_FORMS.get(name_key(meant.name), ())


_SHORT_FORMS = {
    name_key(full): [short for short, other in places.SHORT_FORMS.items() if other == full]
    for full in places.SHORT_FORMS.values()
}
