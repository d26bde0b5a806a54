"""A graph's stored texts, each with its reading, and where in them a name or a phrase stands."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec import Struct

from gateway.computing import checkpoint, lightly_paced, paced, uninterrupted
from gateway.documents.reading import NOTHING, Passage, Reading, Statement
from gateway.documents.sources import PATH
from gateway.graph.aliases import AliasedNames
from gateway.graph.word_index import WordIndex, has_phrase
from gateway.text.names import run_together

# Rough, and measured with tracemalloc.
_BYTES_A_CHARACTER = 32

_MANY_PASSAGES = 3000
# A text with no more passages than this is searched sooner than a table of it is made.
_FEW_PASSAGES = 8


class StoredText(Struct, gc=False, eq=False):
    """The whole of one of Cognee's items, or a text that the gateway holds under `source`."""

    text: str
    reading: Reading
    source: str | None = None
    item_id: str | None = None
    # Where each of Cognee's chunks begins, and its id.
    chunks: list[tuple[int, str]] = []
    fact_id: int = 0  # of a text that the gateway keeps
    first: int = 0  # the number that the corpus gave its first passage
    # These are made on first use.
    denials: dict[int, list[tuple[str, str]]] | None = None
    statements_by_key: dict[str, list[Statement]] | None = None
    passages_by_key: dict[str, list[int]] | None = None

    def chunk_at(self, position: int) -> str | None:
        place = bisect_right(self.chunks, position, key=lambda chunk: chunk[0])
        return self.chunks[place - 1][1] if place else None

    def statements_about(self, key: str) -> list[Statement]:
        if len(self.reading.passages) <= _FEW_PASSAGES:
            places = {
                at
                for at, name in enumerate(self.reading.names)
                if name.key == key or key in name.spellings or key in name.refs
            }
            return [s for s in self.reading.statements if s.subject in places or s.target in places]
        if self.statements_by_key is None:
            keys = [(name.key, *name.spellings, *name.refs) for name in self.reading.names]
            by_key: dict[str, list[Statement]] = {}
            for statement in lightly_paced(self.reading.statements):
                for one in {*keys[statement.subject], *keys[statement.target]}:
                    by_key.setdefault(one, []).append(statement)
            self.statements_by_key = by_key
        return self.statements_by_key.get(key, [])

    def denials_in(self, number: int) -> list[tuple[str, str]]:
        """The keys of the ends of each link that a passage denies."""
        if self.denials is None:
            names, self.denials = self.reading.names, {}
            for said in (one for one in self.reading.statements if one.mood == "denied"):
                ends = names[said.subject].key, names[said.target].key
                self.denials.setdefault(said.passage, []).append(ends)
        return self.denials.get(number - self.first, [])

    def passages_naming(self, key: str) -> list[int]:
        """By the corpus's numbers. A passage may name a thing without having its words: "it"."""
        names, numbered = self.reading.names, enumerate(self.reading.passages, self.first)
        if len(self.reading.passages) <= _FEW_PASSAGES:
            places = {at for at, name in enumerate(names) if name.key == key or key in name.refs}
            sentences = ((number, one) for number, passage in numbered for one in passage.sentences)
            return list({n: None for n, one in sentences if not places.isdisjoint(one.names)})
        if self.passages_by_key is None:
            by_key: dict[str, list[int]] = {}
            for number, passage in paced(numbered):
                held = (names[at] for sentence in passage.sentences for at in sentence.names)
                for one in {key for name in held for key in (name.key, *name.refs)}:
                    by_key.setdefault(one, []).append(number)
            self.passages_by_key = by_key
        return self.passages_by_key.get(key, [])


class Corpus:
    """Passages are numbered in order, so those of one text are neighbours."""

    def __init__(self) -> None:
        self.known = AliasedNames()
        self.version = 0  # moves on with every change
        self._texts: dict[StoredText, None] = {}
        self._passage_texts: list[StoredText | None] = []  # of each passage
        self._by_key: dict[str, list[StoredText]] = defaultdict(list)
        self._found: dict[str, list[int]] = {}
        self._counts: dict[str, int] = {}
        self._words = WordIndex()
        self._indexed = 0  # how many passages it has
        self._characters = self._removed_passages = 0

    def __len__(self) -> int:
        return len(self._texts)

    def __iter__(self) -> Iterator[StoredText]:
        return iter(self._texts)

    def __contains__(self, text: StoredText) -> bool:
        return text in self._texts

    @property
    def size(self) -> int:
        return self._characters * _BYTES_A_CHARACTER

    @property
    def words(self) -> WordIndex:
        """Filled on first use: a chain of stated links needs none of it."""
        while (number := self._indexed) < len(self._passage_texts):
            checkpoint()
            if stored := self._passage_texts[number]:
                sentences = stored.reading.passages[number - stored.first].sentences
                with uninterrupted():
                    self._words.add(number, " ".join([one.words for one in sentences]))
            self._indexed += 1
        return self._words

    def add(self, *texts: StoredText) -> None:
        self.known.add_all(stored.reading for stored in texts)
        for stored in texts:
            self._texts[stored] = None
            self._characters += len(stored.text)
            for key in lightly_paced(_keys(stored.reading)):
                self._by_key[key].append(stored)
            self._number(stored)
            self.changed()

    def remove(self, gone: Iterable[StoredText]) -> None:
        keys = set[str]()
        for stored in gone:
            del self._texts[stored]
            self._characters -= len(stored.text)
            self.known.add(stored.reading, -1)
            keys |= _keys(stored.reading)
            count = len(stored.reading.passages)
            self._passage_texts[stored.first : stored.first + count] = [None] * count
            self._removed_passages += count
            self.changed()
        for key in lightly_paced(keys):
            self._by_key[key] = [text for text in self._by_key[key] if text in self._texts]
            if not self._by_key[key]:
                del self._by_key[key]
        # Until then, a removed passage's words stay in the index and lead nowhere.
        if 2 * self._removed_passages > len(self._passage_texts):
            self._words, self._passage_texts = WordIndex(), []
            self._indexed = self._removed_passages = 0
            for stored in self._texts:
                self._number(stored)

    def changed(self) -> None:
        self.version += 1
        self._found.clear()
        self._counts.clear()

    def text_of(self, number: int) -> StoredText | None:
        return self._passage_texts[number]

    def passage(self, number: int) -> tuple[StoredText, Passage]:
        stored = self._passage_texts[number]
        assert stored is not None
        return stored, stored.reading.passages[number - stored.first]

    def every_passage(self) -> list[int]:
        return [number for number, stored in enumerate(self._passage_texts) if stored]

    def above(self, number: int) -> Iterator[int]:
        """The lead-ins, list items and headings that a passage stands under, nearest first."""
        stored, passage = self.passage(number)
        while passage.parent != NOTHING:
            yield stored.first + passage.parent
            passage = stored.reading.passages[passage.parent]

    def below(self, number: int) -> Iterator[int]:
        stored, _ = self.passage(number)
        passages, place = stored.reading.passages, number - stored.first
        for later in range(place + 1, len(passages)):
            if passages[later].parent < place:
                return
            yield stored.first + later

    def texts_naming(self, key: str) -> list[StoredText]:
        return self._by_key.get(key, [])

    def label(self, key: str) -> str:
        """As some text spells it, or else the key itself."""
        names = (name for text in self.texts_naming(key) for name in text.reading.names)
        return next((name.label for name in names if name.key == key), key)

    def passages_naming(self, keys: Iterable[str]) -> set[int]:
        """Those in which the rules found one of these names."""
        texts = ((key, text) for key in keys for text in self.texts_naming(key))
        return {number for key, text in texts for number in text.passages_naming(key)}

    @property
    def is_large(self) -> bool:
        """Whether searching it for the words of every name on a chain's way would be slow."""
        return len(self._passage_texts) > _MANY_PASSAGES

    def passages_with(self, key: str) -> list[int]:
        """Those that have its words, however they are spaced, or that name it in another way."""
        if (found := self._found.get(key)) is None:
            numbers = self.passages_naming([key])
            for spelt in () if key.startswith(PATH) else self.words.inflections(key):
                numbers.update(filter(self.text_of, self.words.having(spelt)))
                for number in paced(self.words.candidates(spelt, but=numbers)):
                    if self._passage_texts[number] and any(
                        has_phrase(one.words, spelt) for one in self.passage(number)[1].sentences
                    ):
                        numbers.add(number)
            # Where the words are part of a name that it is kept apart from, they mean that.
            for longer in (one for one in self.known.apart_from(key) if key in one != key):
                numbers -= {n for n in self.passages_with(longer) if not self._has(n, key, longer)}
            found = self._found[key] = sorted(numbers)
        return found

    def passages_with_any(self, keys: Iterable[str]) -> list[int]:
        return sorted(set[int]().union(*map(self.passages_with, keys)))

    def count_texts_with(self, key: str) -> int:
        """How many have the words of any name of the thing."""
        if (count := self._counts.get(key)) is None:
            numbers = chain.from_iterable(map(self.passages_with, self.known.same_as(key)))
            count = self._counts[key] = len({self._passage_texts[number] for number in numbers})
        return count

    def _has(self, number: int, key: str, but_not_in: str) -> bool:
        together = (run_together(one.words) for one in self.passage(number)[1].sentences)
        return any(key in words.replace(but_not_in, " ") for words in together)

    def _number(self, stored: StoredText) -> None:
        stored.first, stored.passages_by_key = len(self._passage_texts), None
        self._passage_texts += [stored] * len(stored.reading.passages)


def _keys(reading: Reading) -> set[str]:
    keys = set[str]()
    for name in reading.names:
        keys.add(name.key)
        if name.spellings or name.refs:
            keys.update(name.spellings, name.refs)
    return keys
