"""How a verb is named in a link, and what it tells of the phrases beside it."""

from gateway.text.english.mentions import Mention
from gateway.text.english.units import Group
from gateway.text.english.verb_groups import Verb
from gateway.text.lexicon.inflection import KNOWN_VERBS, participle, past, present
from gateway.text.lexicon.words import verbs


def befalls_object(verb: Verb, preposition: str, target: Mention) -> bool:
    """In "Ada founded Acme in 1999" the year is Acme's; in "Ada joined Acme in 1999", hers."""
    if verb.passive or not verb.in_past or verb.word not in KNOWN_VERBS:
        return False
    if target.kind == "date":
        return verb.base not in verbs.OF_THE_SUBJECT
    return verb.base in verbs.PLACING and preposition in ("in", "on", "to", "into", "at", "from")


def as_used(verb: Verb) -> str:
    return done_to(verb) if verb.passive else active(verb)


def done_to(verb: Verb) -> str:
    """As it is said of the object: "moved", "will be moved"."""
    done = verb.word if verb.form == "past" and verb.passive else participle(verb.base)
    return f"{'will be ' * verb.decided}{done}{verb.particle}"


def active(verb: Verb) -> str:
    """The verb as a link names it: "maintains" for "is maintained by" and "are maintaining"."""
    return _active_form(verb) + verb.particle


def _active_form(verb: Verb) -> str:
    if verb.decided:
        return f"will {verb.base}"
    if verb.base == "have":
        return "has"
    if verb.word not in KNOWN_VERBS:
        return present(verb.base) if verb.form == "base" else verb.word
    lasting = verb.base in verbs.ONGOING or (
        verb.base in verbs.RELATIONAL and verb.word != "written"
    )
    if verb.passive and lasting and not (verb.tensed and verb.in_past):
        return present(verb.base)
    return past(verb.base) if verb.in_past or verb.form == "past" else present(verb.base)


def vouches(verb: Verb, ends: Group) -> bool:
    """Whether the verb is reason enough to make entities of plain nouns."""
    if verb.base in verbs.RELATIONAL or verb.base in ("discover", "invent"):
        return True
    compound = any(len(end.words) > 1 and end.determiner in ("the", "our") for end in ends)
    return compound and verb.base in verbs.STEWARDING
