"""Tells English from other languages, and finds the names that any language marks by their form."""

import re

import regex

from gateway.text.lexicon import dictionary
from gateway.text.lexicon.words import grammar, stop_words
from gateway.text.names import UNSPACED, may_be_name, name_key

OTHER_FUNCTION_WORDS = frozenset[str]().union(*stop_words.OTHER_LANGUAGES)

_WORD = regex.compile(rf"[{UNSPACED}]+|[\p{{L}}\p{{M}}--[{UNSPACED}]]+", regex.V1)
_CASELESS = regex.compile(r"\p{Lo}")
_PART = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
_CAPITALISED = rf"\p{{Lu}}{_PART}*(?:[-_.]{_PART}+)*(?:\+\+|#)?"
_MARKED = regex.compile(
    rf"`([^`]+)`|[「『《]([^」』》]+)[」』》]|(?<!{_PART})({_CAPITALISED}(?: {_CAPITALISED})*"
    rf"|[a-z][a-z\d]*(?:[-_][a-z\d]+)+(?:\.[a-z\d]+)*|\p{{Katakana}}[\p{{Katakana}}ー]{{2,}})",
    regex.V1,
)
_ONLY_ENGLISH = re.compile(" (?:the|and|with|from|by) ")
_SEPARATOR = regex.compile(r"\s*[,;、，]\s*")
_SURELY_FOREIGN = OTHER_FUNCTION_WORDS - grammar.FUNCTION_WORDS
_FUNCTION_WORDS = OTHER_FUNCTION_WORDS | grammar.FUNCTION_WORDS
_FOLDED_FUNCTION_WORDS = frozenset(map(name_key, _FUNCTION_WORDS | stop_words.UNSPACED))
# Japanese writes its particles and endings in it.
_HIRAGANA = regex.compile(r"\p{Hiragana}+")
_LONGEST_VALUE = 4


def is_english(sentence: str) -> bool:
    """Judged by its lower-case words, since names are much the same in every language."""
    if sentence.isascii() and _ONLY_ENGLISH.search(sentence):
        return True
    english = foreign = unknown = 0
    for word in sentence.split() if sentence.isascii() else _WORD.findall(sentence):
        word = word.rstrip(".,:;")
        if not word.isascii() and (word.islower() or _CASELESS.match(word)):
            foreign += 1
        elif word.isalpha() and word.islower():
            if word in _SURELY_FOREIGN and not (len(word) > 2 and dictionary.is_ordinary(word)):
                foreign += 1
            elif word in grammar.FUNCTION_WORDS:
                english += 1 + (word not in OTHER_FUNCTION_WORDS)
            elif dictionary.is_ordinary(word):
                english += 1
            else:
                unknown += 1
    return english >= foreign + unknown / 2 if foreign else english > 0 or unknown < 3


def is_function_word(folded: str) -> bool:
    """In any of the languages that have a list."""
    return folded in _FOLDED_FUNCTION_WORDS or _HIRAGANA.fullmatch(folded) is not None


def marked_names(text: str, *, whole: bool = False) -> list[str]:
    """Capitalised runs, identifiers and code. With `whole`, the text is a list of short names."""
    if whole:
        parts = _SEPARATOR.split(text.replace("`", "").strip())
        short = all(len(part.split()) <= _LONGEST_VALUE and may_be_name(part) for part in parts)
        return parts if short and not text.endswith(".") else []
    found = []
    for match in _MARKED.finditer(text):
        words = match[match.lastindex or 0].split()
        if words and words[0].lower() in _FUNCTION_WORDS:
            words = words[1:]
        if may_be_name(label := " ".join(words)) and len(label) > 1:
            found.append(label)
    return found
