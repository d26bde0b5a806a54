"""A question as the terms that tell what it is about."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

import regex

from gateway.text.languages import is_english, is_function_word
from gateway.text.lexicon import is_ordinary
from gateway.text.names import UNSPACED, fold, is_unspaced
from gateway.text.terms import word_term

_TYPED_WORD = regex.compile(
    rf"[[{UNSPACED}]\p{{M}}]+|[\w--[{UNSPACED}]]+(?:['’.,][\w--[{UNSPACED}]]+)*(?:\+\+|[+#])?",
    regex.V1,
)
_CLITIC = regex.compile(r"(?:n['’]t|['’](?:s|m|d|re|ve|ll))\Z", regex.IGNORECASE)
_MOST_TERMS = 96
LONGEST_NAME = 14


@dataclass(frozen=True, slots=True)
class Word:
    typed: str
    folded: str  # in a script without spaces, one character
    term: str  # its stem, or the pair of characters that it begins
    is_telling: bool
    is_name: bool = False  # it is capitalised inside a sentence


def terms_of(folded: list[str]) -> list[str]:
    """Without a dictionary, each pair of characters stands in for a word of an unspaced script."""
    pairs = [a + b for a, b in pairwise(folded) if not a.isascii() and is_unspaced(a + b)]
    return [word_term(word)[0] for word in folded] + pairs


class Question:
    def __init__(self, text: str) -> None:
        self.is_english = _is_english(text)
        self._typed = list(_words(text, self.is_english))
        self.words = [word for words in self._typed for word in words]
        # Words such as "who" and "it" count only in a question that has no others.
        telling = [word for word in self.words if word.is_telling] or self.words
        terms = list(dict.fromkeys(word.term for word in telling))
        # A long question mostly ends with what it asks.
        self._left_out = set(terms[:-_MOST_TERMS])
        self.terms = terms[-_MOST_TERMS:]
        folded = [word.folded for word in self.words]
        # Of every run of its words, since any may be a name.
        self.name_keys = {
            key
            for start in range(len(folded))
            for key in accumulate(folded[start : start + LONGEST_NAME])
        }

    @property
    def is_cut(self) -> bool:
        return bool(self._left_out)

    def unmatched(self, found: Collection[str]) -> list[str]:
        """As they were typed, the telling words whose terms are not among `found`."""
        missing: list[str] = []
        for words in self._typed:
            if is_unspaced(words[0].folded):
                missing += _unmatched_runs(words, {*found, *self._left_out})
            elif any(word.term in self.terms and word.term not in found for word in words):
                missing.append(words[0].typed)
        return list(dict.fromkeys(missing))


def _is_english(text: str) -> bool:
    """A few names alone show no language, and count as English."""
    foreign = (word for word in text.lower().split() if is_function_word(word))
    return is_english(text) or (text.isascii() and all(map(is_ordinary, foreign)))


def _unmatched_runs(words: list[Word], found: Collection[str]) -> Iterator[str]:
    """A pair that spans two words is seldom found, so a character counts only if in no pair."""
    pairs = [False, *(word.term in found or not word.is_telling for word in words[:-1]), False]
    known = [
        before or here or (len(words) == 1 and word.term in found) or is_function_word(word.folded)
        for word, (before, here) in zip(words, pairwise(pairs), strict=True)
    ]
    for is_known, run in groupby(zip(words, known, strict=True), key=lambda pair: pair[1]):
        spelt = "".join(word.folded for word, _ in run)
        if not is_known and (len(spelt) > 1 or len(words) == 1):
            yield spelt


def _words(text: str, english: bool) -> Iterator[list[Word]]:
    """The folded words of each word as it was typed."""
    for match in _TYPED_WORD.finditer(text):
        typed = match[0]
        if not (folded := fold(typed).split()):
            continue
        if is_unspaced(typed):
            terms = [one + following for one, following in pairwise([*folded, ""])]
            size = min(len(folded), 2)  # the last character begins no pair
            yield [
                Word(typed, character, term, len(term) >= size and not is_function_word(term))
                for character, term in zip(folded, terms, strict=True)
            ]
            continue
        # Inside a sentence, a capital makes a name even of "Up" or "IT".
        opens = text[: match.start()].rstrip()[-1:] in ".?!:"
        is_name = typed[0].isupper() and len(typed) > 1 and not opens and not text.isupper()
        bare = fold(_CLITIC.sub("", typed)).split()
        words = []
        for word, plain in zip(folded, bare if len(bare) == len(folded) else folded, strict=True):
            term, is_common = word_term(plain)
            is_common |= not english and is_function_word(word)
            words.append(Word(typed, word, term, is_name or not is_common, is_name))
        yield words
