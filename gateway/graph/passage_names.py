"""Every name in a passage: those that its own reading found, and those known from other texts."""

from collections.abc import Iterator
from itertools import pairwise

from gateway.documents.reading import Sentence
from gateway.graph.corpus import Corpus, StoredText
from gateway.graph.word_index import LONGEST_ENDING, SHORTEST_STEM
from gateway.text import lexicon
from gateway.text.extractor import VALUE_TYPES
from gateway.text.languages import is_english, is_function_word
from gateway.text.names import is_unspaced, run_together

_LONGEST_NAME, _LONGEST_UNSPACED_NAME = 5, 12
# "A part" is not "apart".
_NEVER_FIRST = lexicon.FUNCTION_WORDS
# A word in more passages than this is no name that ties two of them together.
_RARE = 50
_SHORTEST_WORD = 3
_REMEMBERED = 20_000

# For each name's key, which of the passage's sentences have it, as bits.
Mentions = dict[str, int]


class PassageNames:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._version = corpus.version
        self._found: dict[int, Mentions] = {}
        self._alone: dict[str, str] = {}  # the name that each word is by itself, if any
        self.phrases: dict[str, str] = {}  # how each recurring run of words is written, by its key

    def of(self, number: int) -> Mentions:
        corpus = self._corpus
        if self._version != corpus.version or len(self._found) > _REMEMBERED:
            self._version, self._found, self._alone, self.phrases = corpus.version, {}, {}, {}
        if (mentions := self._found.get(number)) is None:
            mentions = self._found[number] = {}
            stored, passage = corpus.passage(number)
            for place, sentence in enumerate(passage.sentences):
                keys = [*self._read(stored, sentence), *self._known(sentence.words.split())]
                if passage.kind != "code" and not is_english(
                    stored.text[sentence.start : sentence.end]
                ):
                    runs = self._recurring(number, sentence.words.split())
                    # A word in capitals or katakana may be only a part of the name.
                    keys = [key for key in keys if not any(key in run for run in runs)] + [*runs]
                # "Frankfurt" is not named by "the Frankfurt cluster", if it is kept apart from it.
                apart = corpus.known.apart_from
                inside = {one for key in keys for one in apart(key) if one in key != one}
                if inside:
                    keys = [key for key in keys if key not in inside]
                for key in map(corpus.known.canonical, keys):
                    mentions[key] = mentions.get(key, 0) | 1 << place
        return mentions

    def _read(self, stored: StoredText, sentence: Sentence) -> Iterator[str]:
        for name in (stored.reading.names[at] for at in sentence.names):
            if name.type not in VALUE_TYPES and (key := self._corpus.known.meant(name)):
                yield key

    def _known(self, words: list[str]) -> Iterator[str]:
        """The longest at each place. A common word alone counts only if a text is about it."""
        known, start = self._corpus.known, 0
        keys, alone = known.keys, self._alone
        # As each is written after another in a key, where two numbers have a dot between them.
        tails = [
            f".{word}" if word < ":" and before[-1].isdigit() else word
            for before, word in pairwise(words)
        ]
        while start < len(words):
            word = run = words[start]
            is_ascii, found, length = run.isascii(), "", 1
            longest = _LONGEST_NAME if is_ascii else _LONGEST_UNSPACED_NAME
            if run not in _NEVER_FIRST:
                for count, tail in enumerate(tails[start : start + longest - 1], 2):
                    run += tail
                    if run in keys:
                        found, length = run, count
                    elif (tail[-1] == "s" or not is_ascii) and (stem := self._stem(run)):
                        found, length = stem, count
            if not found and word not in alone:
                key = word if word in keys else self._stem(word)
                alone[word] = key if key and known.vouches_for(key) else ""
            if found := found or alone[word]:
                yield found
            # "Signon" is still mentioned in "the Signon login page".
            start += 1 if length == 1 or (is_ascii and not known.is_surely_named(found)) else length

    def _stem(self, run: str) -> str:
        """The known name of which this is the plural, or another case."""
        keys = self._corpus.known.keys
        if run.isascii():
            return run[:-1] if run[-1] == "s" and run[:-1] in keys else ""
        stems = (run[:-cut] for cut in range(1, LONGEST_ENDING + 1) if not is_unspaced(run[-1]))
        return next((stem for stem in stems if len(stem) >= SHORTEST_STEM and stem in keys), "")

    def _recurring(self, number: int, words: list[str]) -> set[str]:
        """With no rules for the language, a name is a rare run of words that others have too."""
        index = self._corpus.words
        runs: list[tuple[int, int]] = []
        open_runs: dict[int, tuple[int, int]] = {}  # by the other passage
        pairs = [word + following for word, following in pairwise([*words, ""])]
        little = {at for at, word in enumerate(words) if is_function_word(word)}
        little |= {
            at + n
            for at, pair in enumerate(pairs)
            for n in (0, 1)
            if is_unspaced(pair) and is_function_word(pair)
        }
        for at, word in enumerate(words):
            size = 2 if is_unspaced(word) else 1
            term = pairs[at] if size == 2 else word
            is_long = len(term) >= (2 if size == 2 else _SHORTEST_WORD)
            telling = (
                is_long
                and little.isdisjoint(range(at, at + size))
                and not lexicon.is_ordinary(term)
            )
            others = index.having(term) if telling and not term.isdigit() else ()
            going_on = {
                other: (open_runs.get(other, (at, 0))[0], at + size)
                for other in (others if len(others) <= _RARE else ())
                if other != number
            }
            runs += (run for other, run in open_runs.items() if other not in going_on)
            open_runs = going_on
        spans = {*runs, *open_runs.values()}
        found = {run_together(run): run for run in (" ".join(words[a:b]) for a, b in spans)}
        self.phrases |= {key: key if is_unspaced(key) else run for key, run in found.items()}
        return set(found)
