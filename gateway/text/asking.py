"""Reads which links an English question asks for: "What depends on X?", "Who is X owned by?".

Its verb is looked up as a link's label is. So a question finds the links that are worded like it.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise
from typing import Literal, NamedTuple

from gateway.text.lexicon.inflection import inflected, present, singular
from gateway.text.lexicon.words import grammar, nouns, words
from gateway.text.relation_kinds import OTHER, Kind, meaning_of

AskedDirection = Literal["out", "in"]

_MOST_WORDS = 30
_MOST_CHARACTERS = 1000
_LONGEST_WORDING = 5
_OPENING = re.compile(
    r"\A(?:(?:please|so|and|(?:can|could) you|(?:tell|show|give) me|list|show|find|name)\s+)+", re.I
)
_CONTRACTED = re.compile(r"\b(what|who|where)['’]s\b", re.I)
_DENIED = re.compile(r"n['’]t\b", re.I)
_EITHER_WAY = re.compile(r",? (?:either )?direct(?:ly)? (?:or|and) (?:not|indirect(?:ly)?),?", re.I)
_ASKING = words("what who whom which where")
_CLAUSE_OPENERS = _ASKING | words("that how everything everyone anything anyone")
_PEOPLE = words("who whom everyone anyone person people")
_ROLES = words("dependencies dependents dependants owner owners maintainer maintainers")
_AUXILIARIES = grammar.BE | grammar.DO | grammar.HAVE | grammar.MODALS
_FILLERS = words("""
    directly indirectly transitively currently still actually really now today else exactly
    ultimately please also direct immediate immediately
""")
# A question with one of these around its verb asks more than one thing, or for what is not so.
_COMPLICATING = (
    (grammar.NEGATIONS | grammar.UNMARKED_NEGATIONS | grammar.CONDITIONS | grammar.RELATIVES)
    | {"and", "or", "but", "no", "when", "why", "how", "what", "most", "least"}
)  # fmt: skip

_FAILS = (
    r"(?:(?:were to|is|are|was|were|has|goes|go|went|gets?|got|becomes?) )?"
    r"(?:down|offline|away|out|unavailable|unreachable|broken|slow|lost|gone|fail\w*|crash\w*|dies?"
    r"|died|breaks?|broke|stop\w*(?: working)?|disappear\w*|chang\w+|remov\w+|delet\w+|retired"
    r"|restart\w*|upgraded|decommissioned|(?:shuts?|turned|switched|taken) (?:down|off)|an outage)"
)
_HARMS = (
    r"(?:(?:los|remov|delet|chang|upgrad|retir|replac|migrat)(?:e|ed|ing)|lost"
    r"|(?:drop|stop|restart|kill|decommission|break)\w*"
    r"|(?:shut|turn|switch|tak|took|bring)\w* (?:down|off))"
)
_SUFFERS = r"(?:break|broke|fail|stop|happen|suffer|affect|impact|go(?:es)? down|at risk|notice)"
_OUTAGE = r"(?:outage|failure|downtime|loss|going down|failing|being down)"
# Each has the name of what fails as its group.
_IMPACT = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\b{_SUFFERS}.*\b(?:if|when|once) (?:we|i|you) {_HARMS} (.+)",
        rf"\b{_SUFFERS}.*\b(?:if|when|once) (?:we|i|you) \w+ (.+) (?:down|off|offline)\Z",
        rf"\b{_SUFFERS}.*\b(?:if|when|once|while) (.+?) {_FAILS}\Z",
        rf"\A(?:if|when) (.+?) {_FAILS},? (?:then )?(?:what|who|which)\b.*\b{_SUFFERS}",
        rf"\A(?:if|when) (?:we|i|you) {_HARMS} (.+?),? (?:what|who|which)\b.*\b{_SUFFERS}",
        rf"\b{_SUFFERS}.* without (.+)",
        r"\b(?:impact|effects?|blast radius|affected|impacted) (?:of|by) (?:an? )?"
        rf"(?:{_HARMS} |{_OUTAGE} (?:of|in|on) )?(.+?)(?: {_OUTAGE})?\Z",
        r"\b(?:does|would|will|could|did) (.+?) (?:affect|impact|break)\Z",
        r"\A(?:what is )?(.+?)(?:['’]s)? blast radius\Z",
    )
]
_WHY = re.compile(
    rf"\Awhy (?:did|does|do|is|was|were|are) (.+?) (?:{_FAILS}|happen\w*|occur)\Z", re.I
)
_SPARED = re.compile(rf"\b(?:not|never) (?:be )?{_SUFFERS}|\bun{_SUFFERS}", re.I)
# What harms X may be a cause of it, or anything that X depends on.
_HARMING = re.compile(
    r"\b(?:affect|impact|break|broke|disrupt|degrad|crash|(?:tak|took|bring|brought)\w* down)"
)
_POSSESSIVE = re.compile(r"['’]s?\Z")


class Asked(NamedTuple):
    """The links of this kind that run this way from the thing named."""

    name: str
    kind: Kind
    way: AskedDirection


def readings(question: str) -> Iterator[Asked]:
    """Each way to read it. Only a graph can tell where the name starts and ends."""
    if len(question) > _MOST_CHARACTERS:
        return
    text = _CONTRACTED.sub(r"\1 is", " ".join(question.split())).rstrip("?.! ")
    text = _DENIED.sub(" not", _EITHER_WAY.sub("", text))
    typed = [word for word in _OPENING.sub("", text).split() if word.lower() not in _FILLERS]
    if len(typed) > _MOST_WORDS:
        return
    text = " ".join(typed)
    for pattern in () if _SPARED.search(text) else _IMPACT:
        if found := pattern.search(text):
            # The impact of a service is on what needs it, and that of an event is what it causes.
            yield Asked(found[1], "dependency", "in")
            yield Asked(found[1], "cause", "out")
    if found := _WHY.match(text):
        yield Asked(found[1], "cause", "in")
    yield from _about_the_subject(typed)
    yield from _about_the_object(typed)
    yield from _about_the_possessor(typed)


def asks_for_direct_links(question: str) -> bool:
    return bool(re.search(r"\b(?:direct|immediate)(?:ly)?\b", _EITHER_WAY.sub("", question), re.I))


def _about_the_object(typed: list[str]) -> Iterator[Asked]:
    """As in "Which services read from X?", "Who is the owner of X?" and "services using X"."""
    plain = [word.lower() for word in typed]
    for end in range(1, len(typed)):
        for start in reversed(range(max(0, end - _LONGEST_WORDING), end)):
            lead, wording = plain[:start], plain[start:end]
            is_a_phrase = wording[-1] in ("of", "by") or (lead and wording[0].endswith("ing"))
            if _stands_for_the_answer(lead) and (is_a_phrase or _opens_a_clause(lead)):
                yield from _asked(typed[end:], _as_a_verb(wording), lead, name_is_subject=False)


def _about_the_subject(typed: list[str]) -> Iterator[Asked]:
    """As in "What does X depend on?", "Who is X owned by?" and "On what does X run?"."""
    fronted = [word.lower() for word in typed[:1] if word.lower() in grammar.PREPOSITIONS]
    typed = typed[len(fronted) :]
    plain = [word.lower() for word in typed]
    for start in range(1, len(typed) - 1):
        lead = plain[:start]
        if not (_stands_for_the_answer(lead) and _opens_a_clause(lead)):
            continue
        for end in reversed(range(max(start + 1, len(typed) - _LONGEST_WORDING), len(typed))):
            wording = plain[end:] + fronted
            if lead[0] == "where" and wording[-1] not in grammar.PREPOSITIONS:
                wording.append("in")
            wording = ["is", *wording] if lead[-1] in grammar.BE else _as_a_verb(wording)
            yield from _asked(typed[start:end], wording, lead, name_is_subject=True)


def _about_the_possessor(typed: list[str]) -> Iterator[Asked]:
    """As in "Who is X's owner?" and "X dependencies"."""
    typed = list(dropwhile(lambda word: word.lower() in _ASKING | grammar.BE, typed))
    for end in reversed(range(max(1, len(typed) - 2), len(typed))):
        name = [*typed[: end - 1], _POSSESSIVE.sub("", typed[end - 1])]
        role = " ".join(typed[end:]).lower()
        if name != typed[:end] or role in _ROLES:
            yield from _asked(name, ["has", role], [], name_is_subject=True)


def _stands_for_the_answer(lead: list[str]) -> bool:
    """True of "which of our teams", but not of "who maintains the service that"."""
    phrase = list(dropwhile(_AUXILIARIES.__contains__, reversed(lead)))[::-1]
    if phrase[1:] and phrase[-1] in grammar.RELATIVES:
        phrase.pop()
    if phrase[:2] in (["which", "of"], ["how", "many"], ["what", "kind"]):
        phrase = list(dropwhile("of".__eq__, phrase[2:]))
    elif phrase and phrase[0] in _ASKING:
        phrase = phrase[1:]
    elif phrase and phrase[0] in _AUXILIARIES:
        return False
    has_a_verb = any(map(_is_a_relation, phrase[:-1]))
    return not (has_a_verb or (_COMPLICATING | {"of", "on"}).intersection(phrase))


def _opens_a_clause(lead: list[str]) -> bool:
    return not _CLAUSE_OPENERS.isdisjoint(lead)


def _as_a_verb(wording: list[str]) -> list[str]:
    """Alone, "host" would be taken for the noun."""
    return [present(wording[0])] if [inflected(w).form for w in wording] == ["base"] else wording


def _names_another_thing(wording: list[str]) -> bool:
    """As in "Who owns the database of X?", which is about the database."""
    return any(
        word == "the" and (before in grammar.PREPOSITIONS or _is_a_relation(before))
        for before, word in pairwise(wording)
    )


def _is_a_relation(word: str) -> bool:
    return inflected(word).form in ("present", "past") and meaning_of(word) != OTHER


def _asked(
    name: list[str], wording: list[str], lead: list[str], *, name_is_subject: bool
) -> Iterator[Asked]:
    if _COMPLICATING.intersection(wording) or name[0].lower() in grammar.PREPOSITIONS:
        return
    if _names_another_thing([*lead[-1:], *wording]):
        return
    wants_people = any(word in _PEOPLE or singular(word) in nouns.GROUPS for word in lead)
    meaning = meaning_of(" ".join(wording), by_people=wants_people)
    if meaning != OTHER:
        way: AskedDirection = "out" if name_is_subject ^ meaning.inverse else "in"
        if (meaning.kind, way) == ("cause", "in") and _HARMING.search(" ".join(wording)):
            return
        yield Asked(" ".join(name), meaning.kind, way)
        if wants_people and (meaning.kind, way) == ("part", "out"):
            yield Asked(" ".join(name), "ownership", "in")  # "Who does X belong to?"
