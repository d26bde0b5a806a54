"""Whether a text holds a thing back: as a question, a plan or a rumour, or as no longer so.

A heading, a status, a cell and an aside all do it in the same words, those of `words.doubts`.
"""

import re
from itertools import takewhile

from gateway.text.english.tokens import Token, at
from gateway.text.extractor import Mood
from gateway.text.lexicon import dictionary
from gateway.text.lexicon.inflection import inflected
from gateway.text.lexicon.words import doubts, grammar, verbs

_WORD = re.compile(r"[\w'’-]+|\?")
_ASKED = re.compile(r"\?[\"'”’)\]*_!]*\Z")
_RULED_OUT = re.compile(rf"\b(?:{'|'.join(doubts.RULED_OUT)})\b")
_LONGEST_PHRASE = 3


def casts_doubt(remark: str) -> bool:
    """Whether a remark on a thing opens by saying that it is not so: "no longer needed"."""
    return _opens_with(remark, doubts.REMARKS)


def is_not_current(status: str) -> bool:
    return status.lower().strip(" .") in doubts.NOT_CURRENT


def rules_out(sentence: str) -> bool:
    """Whether it forbids something, or says that a thing had no part in what happened."""
    return _opens_with(sentence, doubts.FORBIDDING) or _RULED_OUT.search(sentence) is not None


def has_doubt(aside: list[Token]) -> bool:
    """As "(planned)" and "Redis - not any more" have."""
    marked = (at(aside, index + 1).low for index, one in enumerate(aside) if one.tag == "(")
    is_doubted = any(token.tag == "not" or token.low in doubts.REMARKS for token in aside)
    return is_doubted or not doubts.ASIDES.isdisjoint(marked)


def is_tentative(title: str, *, of_a_page: bool) -> bool:
    """As "Open questions", "Ideas for May", "Option 2" and "Proposal: one queue" are."""
    words = title.lower().split()
    first, second, *_ = *words, "", ""
    is_a_name = of_a_page or (first == "old" and title.istitle())  # "Old Town"
    if _opens_with(title, doubts.HEADING_OPENERS) and not is_a_name:
        return True
    is_short = len(words) <= 2
    is_numbered = len(second.rstrip(":.")) == 1
    leads = is_short or is_numbered or first.endswith(":") or second in grammar.PREPOSITIONS
    endings = (" ".join(words[-size:]) for size in range(1, _LONGEST_PHRASE + 1))
    closes = (is_short or not title.istitle()) and not doubts.HEADINGS.isdisjoint(endings)
    return closes or (leads and first.rstrip(":") in doubts.HEADINGS) or words == ["before"]


def mood_of(sentence: str, tokens: list[Token], tentative: bool) -> Mood:
    first = at(tokens, 0)
    # The question mark may belong to a quoted title.
    marked = _ASKED.search(sentence[-8:]) and at(tokens, len(tokens) - 1).tag != "literal"
    asked = marked or (first.low in grammar.ASKING and first.tag != "name")
    labelled = first.low in doubts.HEADINGS and at(tokens, 1).tag == ":"
    is_not_now = _opens_with(sentence, doubts.NOT_NOW) or _is_called_off(tokens)
    is_a_proviso = first.low == "provided" and at(tokens, 1).tag != "preposition"
    if tentative or asked or labelled or is_not_now or is_a_proviso:
        return "unsure"
    for index, token in enumerate(tokens):
        if token.tag == "subordinator" and token.low in grammar.CONDITIONS:
            return "unsure"
        if token.tag == "," and _is_attribution(tokens[index + 1 : index + 8]):
            return "unsure"
    return "fact"


def _opens_with(text: str, phrases: frozenset[str]) -> bool:
    words = _WORD.findall(text[:60].lower().replace("’", "'"))[:_LONGEST_PHRASE]
    return any(" ".join(words[: last + 1]) in phrases for last in range(len(words)))


def _is_called_off(tokens: list[Token]) -> bool:
    """As "Migration to Heroku: cancelled" is."""
    words = [token for token in tokens[-3:] if token.low != "."][-2:]
    return len(words) == 2 and words[0].tag in (":", "-") and is_not_current(words[1].low)


def _is_attribution(following: list[Token]) -> bool:
    """A closing "Bob claims" or "I think" reaches back over what came before."""
    words = list(takewhile(lambda token: token.tag not in (",", "other"), following))
    if not 1 < len(words) < 7 or words[-2].tag not in ("name", "pronoun", "word"):
        return False
    if words[-2].tag == "word" and (
        words[0].low != "the" or not dictionary.is_only_verb(words[-1].low)
    ):
        return False
    return inflected(words[-1].text).base in verbs.UNCERTAIN
