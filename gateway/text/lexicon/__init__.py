"""What the rest of the gateway may ask about a single word, with no text around it."""

from gateway.text.lexicon.dictionary import is_noun, is_office, is_ordinary, is_plural
from gateway.text.lexicon.inflection import KNOWN_VERBS, singular
from gateway.text.lexicon.words.grammar import FUNCTION_WORDS
from gateway.text.lexicon.words.nouns import (
    CLASSIFIERS,
    CODE_EXTENSIONS,
    DOCUMENT_KINDS,
    GENERIC_ACRONYMS,
    GROUPS,
    KINDS,
    REPORTED,
    SITES,
    TECHNICAL,
    VAGUE,
)
from gateway.text.lexicon.words.people import HONORIFICS, RANKS
from gateway.text.lexicon.words.wordings import RESIDING

__all__ = [
    "CLASSIFIERS",
    "CODE_EXTENSIONS",
    "DOCUMENT_KINDS",
    "FUNCTION_WORDS",
    "GENERIC_ACRONYMS",
    "GROUPS",
    "HONORIFICS",
    "KINDS",
    "KNOWN_VERBS",
    "RANKS",
    "REPORTED",
    "RESIDING",
    "SITES",
    "TECHNICAL",
    "VAGUE",
    "is_noun",
    "is_office",
    "is_ordinary",
    "is_plural",
    "singular",
]
