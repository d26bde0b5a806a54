"""Whether a sentence as a whole asserts anything."""

import re
from itertools import takewhile

from gateway.text.english import dictionary
from gateway.text.english.inflection import inflected
from gateway.text.english.tokens import Token, at
from gateway.text.english.words import grammar, verbs
from gateway.text.extractor import Mood

_NOT_NOW = re.compile(
    r"Subject to|Provided(?! by)|Pending|Historically|Next (?:week|month|quarter|year)"
)
_NOT_IN_USE = re.compile(r"no longer|not (?:yet|any|in use|used|needed|required)", re.IGNORECASE)
_ASKED = re.compile(r"\?[\"'”’)\]*_!]*\Z")


def mood_of(sentence: str, tokens: list[Token], tentative: bool) -> Mood:
    first = at(tokens, 0)
    # The question mark may belong to a quoted title.
    marked = _ASKED.search(sentence[-8:]) and at(tokens, len(tokens) - 1).tag != "literal"
    asked = marked or (first.low in grammar.ASKING and first.tag != "name")
    labelled = first.low in grammar.TENTATIVE_HEADINGS and at(tokens, 1).tag == ":"
    if tentative or asked or labelled or _NOT_NOW.match(sentence) or _is_called_off(tokens):
        return "unsure"
    for index, token in enumerate(tokens):
        if token.tag == "subordinator" and token.low in grammar.CONDITIONS:
            return "unsure"
        if token.tag == "," and _is_attribution(tokens[index + 1 : index + 8]):
            return "unsure"
    return "fact"


def casts_doubt(remark: str) -> bool:
    """Whether a remark on a thing says that it is not so: "no longer needed", "planned"."""
    first = remark.lower().lstrip("(").partition(" ")[0].rstrip(".,;:)")
    return first in grammar.DOUBTS or _NOT_IN_USE.match(remark) is not None


def _is_called_off(tokens: list[Token]) -> bool:
    """As "Migration to Heroku: cancelled" is."""
    words = [token for token in tokens[-3:] if token.low != "."][-2:]
    return len(words) == 2 and words[0].tag in (":", "-") and words[1].low in grammar.NOT_CURRENT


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
