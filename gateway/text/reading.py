"""Reads a whole text once: its titles, its sentences, and what each sentence names and states."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gateway.text.clauses import read_clauses
from gateway.text.mentions import Mention, Mood
from gateway.text.referents import Referents
from gateway.text.sentences import LONGEST_SENTENCE, Sentence
from gateway.text.statements import Statement
from gateway.text.tagging import mark_verbs
from gateway.text.titles import Outline, name_after_title
from gateway.text.tokens import Token, tokenise
from gateway.text.units import Unit, gather
from gateway.text.words import grammar

_ASKED = re.compile(r"\?[\"'”’)\]*_!]*\Z")
_LONGEST_LEAD_IN = 200


class Reading(NamedTuple):
    quote: str
    mentions: list[Mention]
    statements: list[Statement]


def read(
    text: str, sentences: Sequence[Sentence], referents: Referents, expected: str = ""
) -> Iterator[Reading]:
    """`expected` is the stem of a word to take for a verb wherever it can be one."""
    outline = Outline()
    lead_in: Sentence | None = None
    doubt_runs_on = False
    for sentence in sentences:
        quote = text[sentence.start : sentence.end]
        if sentence.role == "code":
            continue
        if sentence.role == "heading":
            lead_in = None
            named = outline.enter(quote, sentence.level)
            referents.turn_to(outline.topic)
            if named is not None:
                yield Reading(quote, named, [])
                continue
        tokens = tokenise(quote, outline.spans_in(quote))
        mood = _mood(quote, tokens, outline.tentative or (sentence.cut and doubt_runs_on))
        # A piece of an overlong sentence may lie within the reach of an earlier "not".
        doubt_runs_on = mood != "fact" or any(token.tag == "not" for token in tokens)
        if sentence.role != "item":
            lead_in = sentence if quote.endswith(":") and len(quote) <= _LONGEST_LEAD_IN else None
        elif lead_in:
            opening = text[lead_in.start : lead_in.end]
            opening_tokens = tokenise(opening, outline.spans_in(opening))
            mood = _mood(opening, opening_tokens, mood != "fact")
            tokens = _complete(opening_tokens, tokens)
            if sentence.end - lead_in.start <= LONGEST_SENTENCE:
                quote = text[lead_in.start : sentence.end]
        mark_verbs(tokens, expected)
        units = gather(tokens)
        mentions = list(_mentions(units))
        if outline.take_opening():
            name_after_title(units, referents)
        outline.identify(mentions)
        yield Reading(quote, mentions, read_clauses(units, referents, mood))


def _complete(lead_in: list[Token], item: list[Token]) -> list[Token]:
    """An item under "Atlas depends on:" or "Atlas:" finishes that sentence."""
    if item and item[0].tag == "name" and len(item) > 1 and item[1].tag in ("-", ":"):
        item = item[:1]
    return lead_in + item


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


def _mentions(units: list[Unit]) -> Iterator[Mention]:
    for unit in units:
        if isinstance(unit, list):
            for member in unit:
                mention: Mention | None = member
                while mention:
                    yield mention
                    mention = mention.owner
