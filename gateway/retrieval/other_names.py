"""The snippets that call something in a question by a name that an alias has given it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from gateway.graph.corrections import Corrections
from gateway.retrieval.question import LONGEST_NAME, Question
from gateway.retrieval.snippet_index import SnippetIndex
from gateway.store.graph import SAME_AS, Fact
from gateway.text.names import fold, name_key


@dataclass(frozen=True, slots=True)
class OtherName:
    terms: set[str]  # of the name that the question uses
    snippets: list[int]
    aliases: list[Fact]


def other_names(
    corrections: Corrections, index: SnippetIndex, question: Question
) -> Iterator[OtherName]:
    by_entity: dict[str, list[Fact]] = {}
    for fact in corrections.facts.values():
        if fact.kind == "alias" and fact.relation == SAME_AS:
            by_entity.setdefault(corrections.canonical(fact.names[0]), []).append(fact)
    for aliases in by_entity.values():
        names = {name_key(name): name for fact in aliases for name in fact.names}
        for asked in names.keys() & question.name_keys:
            found = (
                index.mentioning(corrections.keys_of(name), fold(name).split(), len(index.snippets))
                for key, name in names.items()
                if key != asked
            )
            terms = set(_terms_of(question, asked)).intersection(question.terms)
            if terms and (snippets := {number for numbers in found for number in numbers or ()}):
                yield OtherName(terms, sorted(snippets), aliases)


def _terms_of(question: Question, key: str) -> Iterator[str]:
    for start in range(len(question.words)):
        words = question.words[start : start + LONGEST_NAME]
        for length, run in enumerate(accumulate(word.folded for word in words), 1):
            if run == key:
                yield from (word.term for word in words[:length])
