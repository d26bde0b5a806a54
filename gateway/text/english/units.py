"""Gathers a sentence's tokens into lists of noun phrases, verb groups and the words between."""

from gateway.text.english.doubt import has_doubt
from gateway.text.english.mentions import Mention
from gateway.text.english.phrases import NOMINAL, read_phrase
from gateway.text.english.tokens import Token, at
from gateway.text.english.verb_groups import Verb, opens_verb, read_verb
from gateway.text.lexicon.words import grammar, nouns, places

_PHRASE_STARTS = NOMINAL | {"determiner", "possessive", "pronoun"}


Group = list[Mention]
Unit = Group | Verb | Token


def gather(tokens: list[Token]) -> list[Unit]:
    tokens, brackets = _lift_brackets(tokens)
    units: list[Unit] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        if token.tag in _PHRASE_STARTS:
            mention, index = read_phrase(tokens, index)
            if mention:
                while index in brackets:
                    _attach(mention, brackets[index])
                    index += 1
                mention.partial = at(tokens, index).low == "of"
                _add_phrase(units, mention, at(tokens, index))
        elif opens_verb(tokens, index):
            verb, index = read_verb(tokens, index)
            units.append(verb)
        else:
            # Brackets that open a sentence may hold its subject, so it does not lack one.
            if _matters(token, tag_of(units, len(units) - 1)) or (token.tag == ")" and not index):
                units.append(token)
            index += 1
    return _coordinate(units)


def _matters(token: Token, before: str) -> bool:
    if token.tag == "adverb":
        return token.low in grammar.HEDGES or token.low in ("formerly", "previously")
    return token.tag != ")" and not (token.tag == ":" and before in ("verb", "preposition"))


def _lift_brackets(tokens: list[Token]) -> tuple[list[Token], dict[int, list[Token]]]:
    """Leaves only the ")" of each pair of brackets, and gives what was inside by its index."""
    outside: list[Token] = []
    inside: list[Token] = []
    brackets: dict[int, list[Token]] = {}
    depth = 0
    for token in tokens:
        if token.tag == ")" and depth <= 1:
            # "Ines Berg, (born 1901)": the comma goes after the brackets.
            place = len(outside) - (at(outside, len(outside) - 1).tag == ",")
            brackets[place] = inside
            outside.insert(place, token)
            inside, depth = [], 0
        elif depth:
            inside.append(token)
            depth += (token.tag == "(") - (token.tag == ")")
        elif token.tag == "(":
            depth = 1
        else:
            outside.append(token)
    if len(outside) <= 2 and 0 in brackets:
        return brackets[0], {}
    return outside + inside, brackets


def _attach(mention: Mention, bracket: list[Token]) -> None:
    mention.brackets.append(bracket)
    # "Calls Redis (planned)", "(not any more)".
    names = any(token.tag == "name" or token.low in ("known", "called") for token in bracket[1:])
    if len(bracket) <= 4 and not names and has_doubt(bracket):
        mention.mood = "unsure"


def word_of(units: list[Unit], index: int) -> str:
    """The function word or mark at `index`; empty for a phrase, a verb or nothing."""
    unit = units[index] if 0 <= index < len(units) else None
    return unit.low if isinstance(unit, Token) else ""


def tag_of(units: list[Unit], index: int) -> str:
    if not 0 <= index < len(units):
        return "other"
    unit = units[index]
    return unit.tag if isinstance(unit, Token) else "verb" if isinstance(unit, Verb) else "group"


def _add_phrase(units: list[Unit], mention: Mention, after: Token) -> None:
    """Folds "her husband, Olav," into the name."""
    described = units[-2] if len(units) > 1 and word_of(units, len(units) - 1) == "," else None
    is_bare = mention.kind == "name" and not mention.words
    if is_bare and isinstance(described, list) and _is_apposed(units, term := described[0], after):
        mention.words, mention.owner = term.words, mention.owner or term.owner
        mention.nationality, mention.mood = term.nationality, term.mood
        del units[-2:]
    units.append([mention])


def _is_apposed(units: list[Unit], term: Mention, after: Token) -> bool:
    if term.kind != "term" or term.head in nouns.TECHNICAL or not term.determiner:
        return False
    if len(units) == 2 or (
        (term.describes_person or term.nationality) and term.determiner not in ("a", "an")
    ):
        return True
    in_opening = len(units) == 3 and tag_of(units, 0) == "preposition"
    return after.tag in (",", "other") and not in_opening


def _coordinate(units: list[Unit]) -> list[Unit]:
    joined: list[Unit] = []
    index = 0
    has_verb = False
    while index < len(units):
        unit = units[index]
        if isinstance(unit, list):
            index = _extend_list(units, index, unit, has_verb)
        elif isinstance(unit, Verb):
            has_verb = True
        elif unit.tag in (";", ":", "subordinator", "other") or unit.low == "that":
            has_verb = False
        joined.append(unit)
        index += 1
    return joined


def _extend_list(units: list[Unit], start: int, group: Group, has_verb: bool) -> int:
    """Adds the rest of "A, B and C" to `group`; gives the index of its last unit."""
    governor = word_of(units, start - 1) if tag_of(units, start - 1) == "preposition" else ""
    members, index = [group[0]], start
    while word_of(units, index + 1) in (",", "and", "or", "nor", "&"):
        step = (
            3
            if word_of(units, index + 1) == ","
            and word_of(units, index + 2) in ("and", "or", "nor")
            else 2
        )
        joint = word_of(units, index + step - 1)
        member = units[index + step] if index + step < len(units) else None
        if not isinstance(member, list) or not _belongs(members, member[0], joint, governor):
            break
        if (has_verb or (step == 3 and len(members) == 1)) and acts(units, index + step + 1):
            break
        members.append(member[0])
        index += step
        if joint != ",":
            _share_mood(members, joint)
            group[:] = members
            return index
    return start


def _belongs(members: Group, member: Mention, joint: str, governor: str) -> bool:
    last = members[-1]
    if joint == "," and governor and member.name.lower() in places.REGIONS:
        return last.name.lower() in places.REGIONS
    if member.kind == last.kind:
        return not (member.partial and governor == "of")
    if "date" in (member.kind, last.kind):
        return False
    technical = member.head in nouns.TECHNICAL or last.head in nouns.TECHNICAL
    if joint == ",":
        return technical or member.kind == "name"
    return not member.partial and (not governor or (technical and governor != "for"))


def acts(units: list[Unit], index: int) -> bool:
    """Whether a verb at `index` makes the phrase before it a subject."""
    verb = units[index] if index < len(units) else None
    if not isinstance(verb, Verb) or (verb.form == "ing" and not verb.tensed):
        return False
    return verb.tensed or word_of(units, index + 1) != "by"


def _share_mood(members: Group, joint: str) -> None:
    denied = members[0].mood == "denied"
    for member in members:
        if joint == "nor" or (denied and joint == "or"):
            member.mood = "denied"
        elif joint == "or":
            member.alternative = True
