"""Labels and their values, as in a table, in front matter, or in the line "Owner: Ada"."""

import re
from itertools import takewhile

from gateway.text.english.doubt import has_doubt
from gateway.text.english.mentions import Mention
from gateway.text.english.naming import text_of
from gateway.text.english.phrases import NOMINAL, read_phrase
from gateway.text.english.tokens import Token, at
from gateway.text.extractor import UNWORDED, Field
from gateway.text.lexicon import dictionary
from gateway.text.lexicon.inflection import inflected, present, singular
from gateway.text.lexicon.words import grammar, nouns, people, verbs, wordings
from gateway.text.relations import relation_name, sense

_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W_][^\WA-Z_]*")
_LONGEST_LABEL = 4
_LONGEST_VALUE = 6
_ROLES = verbs.AGENTS.keys() | people.RELATIVES | people.POSITIONS | nouns.ROLES


def field_of(label: str) -> Field | None:
    words = [word.lower() for word in _WORD.findall(label.replace("(s)", ""))]
    if not 0 < len(words) <= _LONGEST_LABEL or label.lower() in nouns.REMARKS:
        return None
    wording, head = " ".join(words), singular(words[-1])
    if dictionary.is_plural(words[-1]):
        head = dictionary.classes(words[-1])["NOUN"]
    if usual := wordings.LABELS.get(" ".join([*words[:-1], head])):
        return field_of(usual)
    base, form = inflected(words[0])
    verbal = dictionary.is_verb(words[0]) and form in ("present", "past")
    if verbal and len(words) == 2 and head == "by" and sense(wording).reverse:
        lasting = base in verbs.RELATIONAL or base in verbs.ONGOING
        return Field(present(base) if lasting else words[0], reverse=True, relational=True)
    if words[0] in grammar.DETERMINERS or words[0] in grammar.PRONOUNS:
        return None
    if len(words) > 1 + (head in grammar.PREPOSITIONS) and any(map(_is_finite, words[1:])):
        return None  # a sentence: "Atlas calls"
    if head in grammar.PREPOSITIONS:
        return Field(wording, relational=verbal or relation_name(wording) != "_".join(words))
    if head in _ROLES and not label.endswith(f"({words[-1]})"):  # "Ada (chair)" is no label
        return Field(" ".join([*words[:-1], head, "of"]), reverse=True, relational=True)
    if verbal and form == "present" and len(words) == 1 and _is_said_of_things(base):
        return Field(wording, relational=True)
    if not _is_a_noun_phrase(label, words):
        return None
    if len(words) > 1 and dictionary.is_only_verb(words[0]) and form == "base":
        return None  # a step of an instruction: "Install tools"
    wording = UNWORDED if head in wordings.CLASSIFYING else " ".join(["has", *words[:-1], head])
    return Field(wording, link=words[-1] not in nouns.SETTINGS)


def _is_a_noun_phrase(label: str, words: list[str]) -> bool:
    """As "Deploy target" is, and neither "Especially", "E" nor "8. Proxy"."""
    last, is_numbered = words[-1], label.partition(". ")[0].isdigit()
    is_a_noun = last.isalpha() and len(last) > 1 and dictionary.classes(last).keys() != {"ADV"}
    has_little_words = not grammar.FUNCTION_WORDS.isdisjoint(set(words) - {"of", "on"})
    return is_a_noun and not (is_numbered or has_little_words)


def _is_finite(word: str) -> bool:
    base, form = inflected(word)
    return word in grammar.BE or (form == "present" and _is_said_of_things(base))


def _is_said_of_things(verb: str) -> bool:
    """ "Uses" heads a list of what is used; "Hosts" and "Logs" head lists of hosts and logs."""
    return verb in ("use", "call", "need", "import") or dictionary.is_only_verb(present(verb))


def read_values(tokens: list[Token]) -> list[Mention]:
    """The phrases of "Ada (lead), Bob and Cy - for now"; none if it has anything else."""
    found: list[Mention] = []
    tokens = _without_asides(tokens)
    index = 0
    while index < len(tokens):
        if tokens[index].tag in (",", ";") or tokens[index].low in ("and", "&", "/", "+"):
            index += 1
            continue
        if tokens[index].tag not in NOMINAL and tokens[index].low not in ("the", "our"):
            return []
        mention, end = read_phrase(tokens, index)
        if mention is None or mention.mood != "fact" or end - index > _LONGEST_VALUE:
            return []
        if mention.kind == "term" and tokens[index].tag in NOMINAL:
            mention.name = text_of(tokens[index:end])
        found.append(mention)
        index = end
    return found


def _without_asides(tokens: list[Token]) -> list[Token]:
    """Nothing is left if an aside casts doubt: "Redis (planned)", "Redis - not any more"."""
    while tokens and tokens[0].tag == "other":
        tokens = tokens[1:]
    if at(tokens, 0).low == "current" and len(tokens) > 1:
        tokens = tokens[1:]
    if has_doubt(tokens):
        return []
    kept, depth = [], 0
    for token in takewhile(lambda token: token.low not in ("-", "–", "—", ":", "via"), tokens):
        depth += token.tag == "("
        if not depth:
            kept.append(token)
        depth -= depth and token.tag == ")"
    if at(kept, len(kept) - 2).low == "or" and at(kept, len(kept) - 3).tag == "number":
        del kept[-3:]  # "Postgres 14 or later"
    while at(kept, len(kept) - 1).low in (".", "!"):
        kept.pop()
    return kept
