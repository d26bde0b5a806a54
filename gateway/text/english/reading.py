"""Reads a whole text once: its titles, its sentences, and what each sentence names and states."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from gateway.text.english.capitals import settle_capitals
from gateway.text.english.clauses import read_clauses
from gateway.text.english.inflection import inflected
from gateway.text.english.mentions import Mention, Mood, Statement
from gateway.text.english.openings import read_opening
from gateway.text.english.referents import Referents
from gateway.text.english.statements import Ledger
from gateway.text.english.tagging import mark_verbs
from gateway.text.english.titles import Outline
from gateway.text.english.tokens import EDGE, Token, at, tokenise
from gateway.text.english.units import gather
from gateway.text.english.words import grammar, verbs, wordings
from gateway.text.sentences import LONGEST_SENTENCE, Sentence
from gateway.text.vocabulary import TYPE_PREFIXES

_ASKED = re.compile(r"\?[\"'”’)\]*_!]*\Z")
_WORDED = re.compile(r"[^\W_]")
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
        if sentence.role == "code" or not _WORDED.search(quote):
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
        ledger = Ledger(referents, paired="respectively" in quote)
        if outline.take_opening() and (alias := read_opening(units, referents)):
            ledger.add([alias.meant], "also known as", [Mention(alias.name, "name")], mood)
        read_clauses(units, ledger, mood)
        yield Reading(quote, ledger.mentions, ledger.statements(mood))


def _tagged(sentence: str, outline: Outline) -> list[Token]:
    tokens = tokenise(sentence, outline.spans_in(sentence))
    settle_capitals(tokens, shouted=sentence.isupper())
    mark_verbs(tokens)
    _supply_is(tokens)
    return tokens


def _supply_is(tokens: list[Token]) -> None:
    """A note may leave it out: "Ada responsible for Atlas", but not "the Java part of Atlas"."""
    if _has_verb(tokens):
        return
    for index in range(1, len(tokens) - 2):
        before, wording = tokens[index - 1], (tokens[index].text, tokens[index + 1].text)
        if wording == ("responsible", "for"):
            fits = before.tag in ("name", "literal", "word")
        else:
            named = before.tag in ("name", "literal") and tokens[0].tag != "determiner"
            prefix, colon = at(tokens, index - 3), at(tokens, index - 2)
            typed = before.low == "service" or (prefix.low in TYPE_PREFIXES and colon.tag == ":")
            fits = wording == ("part", "of") and (named or typed)
        if fits:
            tokens.insert(index, Token("be", "is", "is"))
            return


def _complete(lead_in: list[Token], item: list[Token]) -> list[Token] | None:
    """One sentence from "Atlas uses:" and "Redis", or from "Atlas:" and "uses Redis"."""
    if not _has_verb(lead_in):
        opening = next((token for token in item if token.tag not in ("adverb", "not")), EDGE)
        return lead_in + item if _has_verb([opening]) else None
    # What follows a dash or a colon explains the item, unless the colon is a prefix's.
    prefixed = at(item, 0).low in TYPE_PREFIXES
    name = item if prefixed else list(takewhile(lambda token: token.tag not in ("-", ":"), item))
    return None if _has_verb(name) else lead_in + name


def _has_verb(tokens: list[Token]) -> bool:
    return any(token.tag in ("verb", "be", "have", "do", "modal") for token in tokens)


def _is_reported(lead_in: list[Token]) -> bool:
    """ "We propose:" and "We will:" make plans of the items below."""
    bases = {inflected(token.low).base for token in lead_in if token.tag == "verb"}
    return not bases.isdisjoint(verbs.UNCERTAIN) or any(token.tag == "modal" for token in lead_in)


def _mood(quote: str, tokens: list[Token], tentative: bool) -> Mood:
    """Of the sentence as a whole."""
    first = at(tokens, 0)
    # The question mark may belong to a quoted title.
    marked = _ASKED.search(quote[-8:]) and at(tokens, len(tokens) - 1).tag != "literal"
    asked = marked or (first.low in grammar.ASKING and first.tag != "name")
    labelled = first.low in grammar.TENTATIVE_HEADINGS and at(tokens, 1).tag == ":"
    if tentative or asked or labelled or quote.startswith("[ ]") or "~~" in quote:
        return "unsure"
    for index, token in enumerate(tokens):
        if token.tag == "subordinator" and token.low in grammar.CONDITIONS:
            return "unsure"
        if token.tag == "," and _is_attribution(tokens[index + 1 : index + 8]):
            return "unsure"
    return "fact"


def _is_attribution(following: list[Token]) -> bool:
    """A closing "Bob claims" or "I think" reaches back over what came before."""
    words = list(takewhile(lambda token: token.tag not in (",", "other"), following))
    if not 1 < len(words) < 7 or words[-2].tag not in ("name", "pronoun"):
        return False
    return inflected(words[-1].text).base in verbs.UNCERTAIN
