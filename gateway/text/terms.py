"""Turns text in any script into the terms that the word index holds. Nothing in it is syntax."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

import regex
from Stemmer import Stemmer  # type: ignore[import-not-found]

from gateway.text.lexicon import FUNCTION_WORDS, KNOWN_VERBS
from gateway.text.lexicon.words import words

# Scripts that put no space between words, or (Hangul) none before a particle.
_UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
    r"&&[\p{L}\p{M}\p{Nl}]]"
)
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]"
_TOKEN = regex.compile(
    rf"({_UNSPACED}+)|({_LETTER}+(?:'{_LETTER}+)*(?:\+\+|#)?|\p{{Extended_Pictographic}})", regex.V1
)
_IGNORED = regex.compile(r"[\u00ad\u200c\u200d\u2060\ufe0e\ufe0f]")
_OPTIONAL_MARKS = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_CLITIC = regex.compile(r"(?:n't|'s|'m|'d|'re|'ve|'ll)$")
_WORD_ALONE = regex.compile(r"[\p{Han}\p{Hangul}]")
_LANGUAGES = {"CYRILLIC": "russian", "GREEK": "greek", "ARABIC": "arabic", "DEVANAGARI": "hindi"}
_LONGEST = 64

_STOP_WORDS = FUNCTION_WORDS | words("that ca wo hers ours yours theirs myself yourself")
# They frame a question ("what kind of…", "did she mention…") and are seldom in its answer.
_FRAMING = words("kind kinds type types sort way ways thing things")
_FRAMING_VERBS = words("mention say tell describe think")


def index_terms(text: str) -> list[str]:
    return [term for term, _ in _terms(text)]


def query_terms(text: str) -> list[str]:
    """Each term once. Words such as "the" count only in a text that has no others."""
    found = list(_terms(text))
    telling = [term for term, common in found if not common]
    return list(dict.fromkeys(telling or (term for term, _ in found)))


def has_telling_words(text: str) -> bool:
    return not all(common for _, common in _terms(text))


def _terms(text: str) -> Iterator[tuple[str, bool]]:
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    for run, word in _TOKEN.findall(folded if folded.isascii() else _IGNORED.sub("", folded)):
        if word:
            yield word_term(word[:_LONGEST])
            continue
        # Without a dictionary, overlapping pairs of characters stand in for words.
        yield from ((run[n : n + 2], False) for n in range(max(len(run) - 1, 1)))
        if len(run) > 1:
            yield from ((character, False) for character in _WORD_ALONE.findall(run))


@lru_cache(maxsize=20_000)
def word_term(word: str) -> tuple[str, bool]:
    """A lower-case word's stem, and whether it is too common to tell anything."""
    word = _CLITIC.sub("", word) or word
    verb = KNOWN_VERBS.get(word)  # a stemmer cannot get from "bought" to "buy"
    script = unicodedata.name(word[0], "").partition(" ")[0]
    if language := _LANGUAGES.get(script):
        stem = _unmarked(_stemmer(language).stemWord(word))
    else:
        stem = _stemmer("english").stemWord(verb.base if verb else _unmarked(word))
    framing = word in _FRAMING or (verb is not None and verb.base in _FRAMING_VERBS)
    return stem or word, word in _STOP_WORDS or framing


def _unmarked(word: str) -> str:
    return _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", word))


@cache
def _stemmer(language: str) -> Stemmer:
    return Stemmer(language, 0)  # its own cache is the part that threads cannot share
