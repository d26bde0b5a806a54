"""The sentence that opens an article: "Ines Maria Berg (born 1901) was a Danish painter"."""

from gateway.text.english.coreference import Referents
from gateway.text.english.entity_types import could_be_person
from gateway.text.english.mentions import Mention
from gateway.text.english.tokens import Token
from gateway.text.english.units import Group, Unit
from gateway.text.english.verb_groups import Verb
from gateway.text.extractor import DOCUMENT
from gateway.text.lexicon.words import grammar, nouns, people

_OF_PEOPLE = ("er", "or", "ist", "ian", "ant", "ess", "man", "figure")


def read_lead_sentence(units: list[Unit], referents: Referents) -> Mention | None:
    """Ties the subject to the title. Gives the subject if it is a fuller or other form of it."""
    topic, opening = referents.topic, units[0] if units else None
    if topic is None or not isinstance(opening, list) or opening[0].kind not in ("name", "term"):
        return None
    if topic.entity_type == DOCUMENT and opening[0].name.lower() != topic.name.lower():
        return None  # "Redis" is no other name for "Redis ran out of memory"
    verbs = (index for index, unit in enumerate(units) if isinstance(unit, Verb) and unit.tensed)
    split = next(verbs, len(units) - 1)
    verb, rest = units[split], units[split + 1 :]
    if not (isinstance(verb, Verb) and verb.base == "be" and rest and isinstance(rest[0], list)):
        return None
    first, named = (
        opening[0],
        [one for unit in units[:split] if isinstance(unit, list) for one in unit],
    )
    dated = [
        tokens
        for one in named
        for tokens in one.brackets
        if any(token.tag == "date" for token in tokens)
    ]
    personal = any(one.describes_person for one in rest[0])
    if not _is_title(first, topic, personal=personal, dated=bool(dated)):
        return None
    _gather_on(first, named, dated)
    del opening[1:]
    first.referent = topic
    if personal or (dated and could_be_person(topic) and rest[0][-1].head.endswith(_OF_PEOPLE)):
        referents.mark_person(topic)
        referents.add_short_names(first.name, topic)
    kind = rest[0][-1].head
    referents.in_article = topic.kind == "name" and kind not in nouns.TECHNICAL
    return first if first.kind == "name" and first.name.lower() != topic.name.lower() else None


def _is_title(subject: Mention, topic: Mention, *, personal: bool, dated: bool) -> bool:
    if subject.name.lower() == topic.name.lower():
        return True
    if subject.kind != "name" or topic.kind != "name":
        return False
    ours, theirs = _name_words(subject), _name_words(topic)
    if len(theirs) > 1 and (ours <= theirs or theirs <= ours):
        return True
    if not could_be_person(topic) and people.RANKS.isdisjoint(theirs):
        return False
    if dated:
        return bool(ours & theirs) or not topic.doubtful
    return personal and len(ours & theirs) > 1


def _gather_on(first: Mention, named: Group, dated: list[list[Token]]) -> None:
    """In "Olav I or Olaf I, King of Norway (born 1050)" the dates are the first name's."""
    for one in named:
        one.brackets = [tokens for tokens in one.brackets if tokens not in dated]
    first.brackets += dated
    first.alternative = False


def _name_words(mention: Mention) -> set[str]:
    return set(mention.name.lower().replace(",", "").split()) - grammar.FUNCTION_WORDS
