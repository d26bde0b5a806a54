"""The key phrases of a text in any script: the runs of words between its function words."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

import regex

from gateway.text.lexicon.inflection import KNOWN_VERBS
from gateway.text.lexicon.words import grammar, stop_words, verbs

MOST_TOPICS = 10

_READ_CHARACTERS = 20_000
_LONGEST_PHRASE, _LONGEST_WORD = 4, 60
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}_]--[{_UNSPACED}\p{{Hangul}}]]"
_NEVER = grammar.FUNCTION_WORDS | grammar.NUMBER_WORDS | grammar.PASSING_ADJECTIVES
_ENGLISH = _NEVER | stop_words.SMALL_TALK | grammar.CONTRACTED.keys()
_BEFORE_A_VERB = grammar.MODALS | grammar.NEGATIONS | {"to", "i", "we", "you", "they", "please"}
_BEFORE_A_SUBJECT = grammar.DO | grammar.MODALS
_BEFORE_A_NOUN = grammar.DETERMINERS | grammar.POSSESSIVES


def topics(text: str, limit: int = MOST_TOPICS) -> list[str]:
    """Spelt as in the text; the most telling first. An acronym in a phrase also stands alone."""
    tokens = _pattern().findall(unicodedata.normalize("NFKC", text[:_READ_CHARACTERS]))
    spelt: dict[str, str] = {}
    weight: Counter[str] = Counter()
    for phrase in _phrases(tokens):
        acronyms = [[word] for word in phrase if word.isupper() and word[1:] and phrase[1:]]
        for words in (phrase, *acronyms * (len(acronyms) < len(phrase))):
            topic = " ".join(words)
            spelt.setdefault(topic.casefold(), topic)
            weight[topic.casefold()] += len(words) + any(not w[1:].islower() for w in words)
    return [spelt[key] for key, _ in weight.most_common(limit)]


@cache
def _pattern() -> regex.Pattern[str]:
    """Gives (word, unspaced run, Korean word); all three are empty for punctuation."""
    return regex.compile(
        rf"({_LETTER}+(?:[-./'’]{_LETTER}+)*(?:\+\+|#)?)"
        rf"|([[{_UNSPACED}]&&[\p{{L}}\p{{M}}]]+)|(\p{{Hangul}}+)|\S|\n",
        regex.V1,
    )


@cache
def _unspaced_breaks() -> regex.Pattern[str]:
    # Japanese writes its particles and endings in hiragana.
    listed = sorted(stop_words.UNSPACED, key=len, reverse=True)
    return regex.compile("|".join([r"\p{Hiragana}+", *listed]))


def _phrases(tokens: Sequence[tuple[str, str, str]]) -> Iterator[list[str]]:
    foreign = _foreign_function_words([w.lower().replace("’", "'") for w, _, _ in tokens])
    shouted = not any(c.islower() for word, _, _ in tokens for c in word)
    run: list[str] = []
    before = opener = ""
    for word, unspaced, korean in [*tokens, ("", "", "")]:
        bare = _without_clitic(word, foreign) if word else _korean_noun(korean)
        if bare and _is_content(bare, before, foreign, shouted):
            run.append(bare)
        else:
            bare = ""
        if not bare or not (word or korean).endswith(bare) or len(run) == _LONGEST_PHRASE:
            if opener in _BEFORE_A_SUBJECT and run[1:] and _is_base_verb(run[-1]):
                run.pop()  # "does the token manager work"
            if any(c.isalpha() for c in "".join(run)) and len("".join(run)) > 1:
                yield run
            run = []
            opener = opener if word.lower() in _BEFORE_A_NOUN else word.lower()
        if unspaced:
            parts = _unspaced_breaks().split(unspaced)
            yield from ([part] for part in parts if 1 < len(part) <= _LONGEST_WORD)
        before = word.lower()


def _foreign_function_words(words: Sequence[str]) -> frozenset[str]:
    """Those of the text's language; none if that seems to be English."""
    lists = (grammar.FUNCTION_WORDS, *stop_words.OTHER_LANGUAGES)
    heads = [word.partition("'")[0] for word in words]
    best = max(lists, key=lambda listed: sum(head in listed for head in heads))
    return frozenset() if best is grammar.FUNCTION_WORDS else best


def _without_clitic(word: str, foreign: frozenset[str]) -> str:
    head, mark, tail = word.replace("’", "'").partition("'")
    if mark and head.lower() in foreign:
        return tail
    if tail.lower() == "t":
        return ""
    return head if tail.lower() in ("s", "m", "d", "re", "ve", "ll") else word


def _korean_noun(word: str) -> str:
    if word.endswith(stop_words.KOREAN_VERB_ENDINGS):
        return ""
    particle = next((p for p in stop_words.KOREAN_PARTICLES if word.endswith(p)), "")
    noun = word.removesuffix(particle)
    return "" if noun in stop_words.KOREAN else noun


def _is_content(word: str, before: str, foreign: frozenset[str], shouted: bool) -> bool:
    lower = word.lower()
    if len(word) > _LONGEST_WORD or not any(c.isalnum() for c in word):
        return False
    if word.isupper() and len(word) == 2 and not shouted and lower != "ok":
        return True  # "IT" and "US" are not "it" and "us"
    if foreign:
        return not foreign.issuperset(lower.split("-"))
    if lower in _ENGLISH:
        return False
    if before and word[0].isupper() and not shouted:
        return True
    if lower.endswith("ly") and len(lower) > 5 and lower not in grammar.NOT_ADVERBS:
        return False
    return before in _BEFORE_A_NOUN or not _is_verb(lower, before)


def _is_base_verb(word: str) -> bool:
    return word in KNOWN_VERBS and KNOWN_VERBS[word].form == "base"


def _is_verb(word: str, before: str) -> bool:
    if word in stop_words.LIGHT_VERBS:
        return True
    if (verb := KNOWN_VERBS.get(word)) is None:
        return before in ("i", "we") or word.removesuffix("s") in stop_words.LIGHT_VERBS
    if verb.base in stop_words.LIGHT_VERBS or verb.form == "past" or before in _BEFORE_A_VERB:
        return True
    return verb.form != "ing" and verb.base not in verbs.ALSO_NOUNS
