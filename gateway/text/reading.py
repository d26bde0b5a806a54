"""Reads a whole text once: its titles, its sentences, and what each sentence names and states."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from gateway.text.clauses import read_clauses
from gateway.text.inflection import inflected
from gateway.text.mentions import Mention, Mood
from gateway.text.referents import Referents
from gateway.text.sentences import LONGEST_SENTENCE, Sentence
from gateway.text.statements import Ledger, Statement
from gateway.text.tagging import mark_verbs
from gateway.text.titles import Outline, name_after_title
from gateway.text.tokens import Token, tokenise
from gateway.text.units import gather
from gateway.text.vocabulary import TYPE_PREFIXES
from gateway.text.words import grammar, verbs, wordings

_ASKED = re.compile(r"\?[\"'”’)\]*_!]*\Z")
_LONGEST_LEAD_IN = 200


class Reading(NamedTuple):
    quote: str
    mentions: list[Mention]
    statements: list[Statement]


class _LeadIn(NamedTuple):
    """A line that ends in a colon, or a heading, which the list items below it complete."""

    start: int
    words: str

    def quote(self, text: str, item: Sentence) -> str:
        near = item.end - self.start <= LONGEST_SENTENCE
        return text[self.start if near else item.start : item.end]


def read(text: str, sentences: Sequence[Sentence], referents: Referents) -> Iterator[Reading]:
    outline = Outline()
    lead_in: _LeadIn | None = None
    doubt_runs_on = False
    for sentence in sentences:
        quote = text[sentence.start : sentence.end]
        if sentence.role == "code":
            continue
        if sentence.role == "heading":
            named = outline.enter(quote, sentence.level)
            referents.turn_to(outline.topic)
            implied = wordings.LIST_HEADINGS.get(quote.lower().strip("*_: "))
            lead_in = _LeadIn(sentence.start, implied) if implied else None
            if named is not None:
                yield Reading(quote, named, [])
                continue
        tokens = _tagged(quote, outline)
        mood = _mood(quote, tokens, outline.tentative or (sentence.cut and doubt_runs_on))
        # A piece of an overlong sentence may lie within the reach of an earlier "not".
        doubt_runs_on = mood != "fact" or any(token.tag == "not" for token in tokens)
        if quote.endswith(":") and len(quote) <= _LONGEST_LEAD_IN:
            lead_in = _LeadIn(sentence.start, quote)
        elif sentence.role != "item":
            lead_in = None
        elif lead_in:
            opening = _tagged(lead_in.words, outline)
            mood = _mood(lead_in.words, opening, mood != "fact" or _is_reported(opening))
            if completed := _complete(opening, tokens):
                tokens = completed
                quote = lead_in.quote(text, sentence)
        units = gather(tokens)
        if outline.take_opening():
            name_after_title(units, referents)
        ledger = Ledger(referents)
        read_clauses(units, ledger, mood)
        yield Reading(quote, ledger.mentions, ledger.statements(mood))


def _tagged(sentence: str, outline: Outline) -> list[Token]:
    tokens = tokenise(sentence, outline.spans_in(sentence))
    mark_verbs(tokens)
    return tokens


def _complete(lead_in: list[Token], item: list[Token]) -> list[Token] | None:
    """One sentence from "Atlas uses:" and "Redis", or from "Atlas:" and "uses Redis"."""
    name = list(takewhile(lambda token: token.tag not in ("-", ":"), item))
    if name and name[-1].low in TYPE_PREFIXES and len(name) == 1:
        name = item
    if _has_verb(lead_in):
        return None if _has_verb(name) else lead_in + name
    return (
        lead_in + item
        if _has_verb(item[:1]) or item[:1] and item[0].tag in ("adverb", "not")
        else None
    )


def _has_verb(tokens: list[Token]) -> bool:
    return any(token.tag in ("verb", "be", "have", "do", "modal") for token in tokens)


def _is_reported(lead_in: list[Token]) -> bool:
    """ "We propose:" and "We will:" make plans of the items below."""
    bases = {inflected(token.low).base for token in lead_in if token.tag == "verb"}
    return not bases.isdisjoint(verbs.UNCERTAIN) or any(token.tag == "modal" for token in lead_in)


def _mood(quote: str, tokens: list[Token], tentative: bool) -> Mood:
    if tentative or _ASKED.search(quote[-8:]) or quote.startswith("[ ]") or "~~" in quote:
        return "unsure"
    if tokens and tokens[0].low in grammar.ASKING and tokens[0].tag in ("do", "modal", "be"):
        return "unsure"
    conditional = any(
        token.low in grammar.CONDITIONS and token.tag == "subordinator" for token in tokens
    )
    labelled = (
        len(tokens) > 1 and tokens[1].tag == ":" and tokens[0].low in grammar.TENTATIVE_HEADINGS
    )
    return "unsure" if conditional or labelled else "fact"
