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
_MOST_TERMS = 64
_LONGEST_NAME = 14
_NAME_WORTH = 3


@dataclass(frozen=True, slots=True)
class Word:
    typed: str
    folded: str  # in a script without spaces, one character
    term: str  # its stem, or the pair of characters that it begins
    is_telling: bool
    is_name: bool = False  # it is capitalised inside a sentence
    is_english: bool = False


def terms_of(folded: list[str]) -> list[str]:
    """Without a dictionary, each pair of characters stands in for a word of an unspaced script."""
    pairs = [a + b for a, b in pairwise(folded) if not a.isascii() and is_unspaced(a + b)]
    return [word_term(word)[0] for word in folded] + pairs


class Question:
    def __init__(self, text: str) -> None:
        self.text = text
        self.is_english = is_english(text)
        self._typed = list(_words(text, self.is_english))
        self.words = [word for words in self._typed for word in words]
        # Words such as "who" and "it" count only in a question that has no others.
        telling = [word for word in self.words if word.is_telling] or self.words
        self.terms = list(dict.fromkeys(word.term for word in telling))[:_MOST_TERMS]
        folded = [word.folded for word in self.words]
        # Of every run of its words, since any may be a name.
        self.name_keys = {
            key
            for start in range(len(folded))
            for key in accumulate(folded[start : start + _LONGEST_NAME])
        }

    def unmatched(self, found: Collection[str]) -> list[str]:
        """As they were typed, the telling words whose terms are not among `found`."""
        missing: list[str] = []
        for words in self._typed:
            if is_unspaced(words[0].folded):
                missing += _unmatched_runs(words, found)
            elif any(word.term in self.terms and word.term not in found for word in words):
                missing.append(words[0].typed)
        return list(dict.fromkeys(missing))

    def is_mostly_unmatched(self, found: Collection[str], known_names: Collection[str]) -> bool:
        """Whether what was found is too little to be about it. Names count most."""
        names = {word.term for word in self.words if _may_be_name(word)}.union(known_names)
        matched = sum(_NAME_WORTH if term in names else 1 for term in found)
        missed = sum(_NAME_WORTH if self._is_name(one) else 1 for one in self.unmatched(found))
        return not matched or missed > matched

    def lacks_a_name(self, found: Collection[str]) -> bool:
        return any(map(self._is_name, self.unmatched(found)))

    def _is_name(self, typed: str) -> bool:
        return any(word.typed == typed and _may_be_name(word) for word in self.words)


def _may_be_name(word: Word) -> bool:
    """People type names in lower case too, but few of those are in the dictionary."""
    is_plain = word.folded.isascii() and word.folded.isalpha()
    return word.is_name or (word.is_english and is_plain and not is_ordinary(word.folded))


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
            words.append(Word(typed, word, term, is_name or not is_common, is_name, english))
        yield words
