"""Links a subject to a name that stands deep in its predicate, by the words that lead there.

Which word such a name belongs to is a guess. But "Atlas exports node metrics to Prometheus" is
true as far as it goes, whatever belongs to what, so the relation keeps all of those words.
"""

from gateway.text.english.statements import Ledger
from gateway.text.english.tokens import Token
from gateway.text.english.units import Unit
from gateway.text.english.verb_groups import Verb
from gateway.text.english.verb_wording import as_used
from gateway.text.english.words import grammar, verbs

_MOST_WORDS = 7
_WORDS_OF_A_PHRASE = 3
# After these the rest of the sentence is not asserted.
_UNASSERTING = verbs.UNCERTAIN | verbs.FACTIVE | verbs.CEASING | {"try", "need", "have", "do"}
_EXCLUDING = grammar.LOOSE_PREPOSITIONS | {"without", "except", "until", "before", "because of"}


def link_along_predicates(units: list[Unit], ledger: Ledger) -> None:
    for index, verb in enumerate(units):
        if isinstance(verb, Verb) and verb.sure and verb.subjects and _is_asserted(verb):
            _link_along(verb, units[index + 1 :], ledger)


def _is_asserted(verb: Verb) -> bool:
    return verb.mood == "fact" and verb.base not in _UNASSERTING and verb.base != "modal"


def _link_along(verb: Verb, rest: list[Unit], ledger: Ledger) -> None:
    if verb.word == "used" and not verb.passive:
        return
    words = [verb.word if verb.base == "be" else as_used(verb)]
    after_joint = False
    for unit in rest:
        if isinstance(unit, Token):
            if (
                unit.tag != "preposition"
                or unit.low in _EXCLUDING
                or words[-1] in grammar.PREPOSITIONS
            ):
                return
            words.append(unit.low)
        elif isinstance(unit, Verb):
            if (
                unit.tensed
                or unit.base in _UNASSERTING
                or (unit.form == "past" and not unit.passive)
            ):
                return
            words.append(unit.word)
        else:
            if any(one.mood != "fact" or one.alternative for one in unit):
                return
            names = [one for one in unit if one.kind == "name" and not one.owner]
            if after_joint and names:
                ledger.add_spelt_out(verb.subjects, " ".join(words), names)
            if len(phrase := unit[0].name.lower().split()) > _WORDS_OF_A_PHRASE:
                return
            words += phrase
        after_joint = not isinstance(unit, list)
        if len(words) > _MOST_WORDS:
            return
