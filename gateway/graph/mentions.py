"""The steps that lead on from a name: its links, and the names that share a passage with it.

Each has a cost: least for a stated link, more for a shared sentence, and most for a name that only
stands under another's heading.
"""

import math
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from Stemmer import Stemmer  # type: ignore[import-not-found]

from gateway.documents.reading import NOTHING
from gateway.graph.corpus import StoredText
from gateway.graph.elements import Link, Node
from gateway.graph.grounding import Support, quoting
from gateway.graph.index import Index
from gateway.graph.passage_names import Mentions
from gateway.graph.word_index import has_phrase
from gateway.text import lexicon
from gateway.text.languages import is_function_word
from gateway.text.names import fold, name_key

STATED, SENTENCE, PASSAGE, SECTION, NEARBY = 1.0, 1.2, 1.5, 1.8, 2.0
# A link that only a list of pages gives, and one that no passage supports.
LISTED, UNSUPPORTED = 1.9, 2.2
_CODE = 1.0  # more, in a block of code
_CROWD, _UNCROWDED = 0.45, 4  # more, each time that a passage's names double beyond these
_LONGEST_QUOTE = 500
_MOST_TEXTS = 300
_SHORTEST_STEM = 4
_PHRASE = "phrase"
_KINDS = lexicon.KINDS | lexicon.REPORTED | lexicon.GROUPS | lexicon.DOCUMENT_KINDS


class End(NamedTuple):
    """One end of a chain, with the keys of all its names and the passages that have them."""

    node: Node  # an entity, or one made for a phrase
    keys: frozenset[str]
    passages: list[int]


class Step(NamedTuple):
    cost: float
    link: Link | None = None
    passage: int = NOTHING  # else, the one to quote
    lead_in: int = NOTHING  # an earlier passage, if the quote begins there


def entity_end(index: Index, node: Node, typed: str) -> End:
    corpus = index.corpus
    keys = {*corpus.known.same_as(node.name_key)}
    keys |= set() if index.with_id(typed) else {name_key(typed)}
    passages = corpus.passages_with_any(keys) or index.checker.passages_naming(node.label)
    if node.name_key in index.corrections.split_keys:
        spelling = f" {fold(node.label)} "
        sentences = ((number, corpus.passage(number)[1].sentences) for number in passages)
        passages = [n for n, some in sentences if any(spelling in f" {s.words} " for s in some)]
    return End(node, frozenset(keys), passages)


def phrase_end(index: Index, phrase: str) -> End | None:
    """None if no text has it, even loosely."""
    key, corpus = name_key(phrase), index.corpus
    keys = frozenset(corpus.known.same_as(key))
    passages = corpus.passages_with_any(keys) or corpus.passages_with(key.removesuffix("s"))
    passages = passages or index.checker.passages_naming(phrase)
    return End(phrase_node(key, phrase.strip()), keys, passages) if passages else None


def scattered_end(index: Index, phrase: str) -> End | None:
    """For a phrase that no text has as it stands: the passages with most of its words.

    They may be in any form. The text must have them all, if only in its source's name.
    """
    corpus = index.corpus
    words = [word for word in fold(phrase).split() if not is_function_word(word)]
    # Whoever types "the DNS incident" need not know that its report says "outage".
    stems = set(map(_stem, words[:-1] if words[1:] and words[-1] in _KINDS else words))
    held: dict[int, set[str]] = {}
    for stem in stems:
        for form in corpus.words.beginning(stem):
            for number in filter(corpus.text_of, corpus.words.having(form)):
                held.setdefault(number, set()).add(stem)
    missing: dict[StoredText, set[str]] = {}
    for number, found in held.items():
        text = corpus.passage(number)[0]
        if text not in missing:
            source = f" {fold(text.source or '')}"
            missing[text] = {one for one in stems if f" {one}" not in source}
        missing[text] -= found
    counts = {n: len(found) for n, found in held.items() if not missing[corpus.passage(n)[0]]}
    most = max(counts.values(), default=0)
    if not most or 2 * most < len(stems):
        return None
    key, numbers = name_key(phrase), sorted(n for n, count in counts.items() if count == most)
    return End(phrase_node(key, phrase.strip()), frozenset([key]), numbers)


def _stem(word: str) -> str:
    """What all of its forms begin with."""
    stem: str = Stemmer("english").stemWord(word).rstrip("ei")
    return stem if len(stem) >= _SHORTEST_STEM and word.startswith(stem) else word


def phrase_node(key: str, label: str) -> Node:
    """It is no part of the graph, and lasts for one answer."""
    return Node(f"{_PHRASE}:{key}", key, [], [], (label,), _PHRASE, by_rule=True)


class MentionSteps:
    """A corpus's passages as one search sees them: with its two ends among their names."""

    def __init__(self, index: Index, ends: Mapping[str, End], *, heed_denials: bool) -> None:
        self._index, self._corpus = index, index.corpus
        self._ends = ends
        self._end_of = {key: name for name, end in ends.items() for key in end.keys}
        self._at_ends = {name: set(end.passages) for name, end in ends.items()}
        self._heed_denials = heed_denials
        self._mentions: dict[int, Mentions] = {}
        self._extras: dict[int, float] = {}

    @property
    def looked_at(self) -> int:
        return len(self._mentions)

    def steps_from(self, key: str, most: int) -> Iterator[tuple[str, Step]]:
        """From up to `most` passages that have the name, and as many that stand under it."""
        corpus, end = self._corpus, self._ends.get(key)
        keys = end.keys if end else corpus.known.same_as(key)
        search = corpus.passages_naming if corpus.is_large else corpus.passages_with_any
        numbers = self._likeliest(end.passages if end else sorted(search(keys)), most)
        for number in numbers:
            yield from self._beside(key, number)
        under = dict.fromkeys(self._about(keys, most), NOTHING)
        under |= {n: above for above in numbers for n in islice(corpus.below(above), most)}
        for number in self._likeliest(list(under), most):
            step = self._under(under[number], number)
            yield from ((other, step) for other in self._names(number))

    def quoted(self, step: Step) -> Support:
        passage = self._corpus.passage(step.passage)[1]
        first = passage if step.lead_in == NOTHING else self._corpus.passage(step.lead_in)[1]
        return quoting(self._corpus, "co_mentioned", step.passage, first.start, passage.end)

    def _likeliest(self, numbers: list[int], most: int) -> list[int]:
        """Of too many passages, those that have an end, and then those in a text that has one."""
        if len(numbers) <= most:
            return numbers
        text_of = self._corpus.text_of
        rarer = min(self._at_ends.values(), key=len)
        texts = set(map(text_of, rarer))
        start, goal = self._at_ends.values()

        def nearness(number: int) -> int:
            return (number in start) + (number in goal) + (text_of(number) in texts)

        return sorted(numbers, key=nearness, reverse=True)[:most]

    def _beside(self, key: str, number: int) -> Iterator[tuple[str, Step]]:
        stored = self._corpus.passage(number)[0]
        names, extra = self._names(number), self._extra(number)
        ours = names.get(key, 0)
        denials = stored.denials_in(number) if self._heed_denials else ()
        denied = [{self._known_as(one) for one in pair} for pair in denials]
        near, far = (Step(cost + extra, None, number) for cost in (SENTENCE, PASSAGE))
        for other, theirs in names.items():
            # A passage that denies a link is no reason to join its ends.
            if not denied or {key, other} not in denied:
                yield other, near if ours & theirs else far
        context = [(above, list(self._names(above))) for above in self._corpus.above(number)]
        if (subject := stored.reading.subject) != NOTHING:
            context.append((NOTHING, [self._known_as(stored.reading.names[subject].key)]))
        for above, others in context:
            step = self._under(above, number)
            yield from ((other, step) for other in others if {key, other} not in denied)
        # Between two other names, so weak a step explains too little to be worth its time.
        for beside in self._nearby(number) if key in self._ends else ():
            cost = NEARBY + max(extra, self._extra(beside))
            step = Step(cost, None, max(beside, number), min(beside, number))
            yield from ((one, step) for one in self._names(beside) if {key, one} not in denied)

    def _nearby(self, number: int) -> Iterator[int]:
        """The prose around a passage, in its section, that one quote can hold with it."""
        stored, passage = self._corpus.passage(number)
        passages, place = stored.reading.passages, number - stored.first
        for others in (range(place - 1, -1, -1), range(place + 1, len(passages))):
            for other in others if passage.kind == "prose" else ():
                near = passages[other]
                length = max(near.end, passage.end) - min(near.start, passage.start)
                if near.kind != "prose" or length > _LONGEST_QUOTE:
                    break
                yield stored.first + other

    def _about(self, keys: Collection[str], most: int) -> Iterator[int]:
        """The passages of the texts whose subject it is."""
        for text in (text for key in keys for text in self._corpus.texts_naming(key)[:_MOST_TEXTS]):
            reading = text.reading
            if reading.subject != NOTHING and reading.names[reading.subject].key in keys:
                yield from range(text.first, text.first + min(len(reading.passages), most))

    def _under(self, above: int, number: int) -> Step:
        """A lead-in or a list item is quoted with what it introduces, and a heading is not."""
        if above != NOTHING:
            parent, passage = (self._corpus.passage(one)[1] for one in (above, number))
            if parent.kind == "prose" and passage.end - parent.start <= _LONGEST_QUOTE:
                return Step(PASSAGE + self._extra(number), None, number, above)
        return Step(SECTION + self._extra(number), None, number)

    def _extra(self, number: int) -> float:
        if (extra := self._extras.get(number)) is None:
            crowd = math.log2(max(len(self._names(number)) / _UNCROWDED, 1))
            is_code = self._corpus.passage(number)[1].kind == "code"
            extra = self._extras[number] = _CROWD * crowd + _CODE * is_code
        return extra

    def _known_as(self, key: str) -> str:
        return self._end_of.get(key) or self._corpus.known.canonical(key)

    def _names(self, number: int) -> Mentions:
        if (mentions := self._mentions.get(number)) is None:
            mentions = self._mentions[number] = {}
            for key, bits in self._index.passage_names.of(number).items():
                key = self._end_of.get(key, key)
                mentions[key] = mentions.get(key, 0) | bits
            for name, end in self._ends.items():
                if number in self._at_ends[name] and name not in mentions:
                    sentences = self._corpus.passage(number)[1].sentences
                    mentions[name] = sum(
                        any(has_phrase(one.words, key) for key in end.keys) << place
                        for place, one in enumerate(sentences)
                    )
        return mentions
