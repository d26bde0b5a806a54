"""Headings: which of them name the subject of the text beneath, and which mark it as tentative."""

import re
from typing import NamedTuple

from gateway.text.dates import is_date
from gateway.text.english.capitals import settle_capitals
from gateway.text.english.inflection import KNOWN_VERBS, singular
from gateway.text.english.mentions import Mention
from gateway.text.english.phrases import read_phrase
from gateway.text.english.tokens import tokenise
from gateway.text.english.words import grammar, nouns

# Numbering before a title, and what tells it from its namesakes after: "2. Mercury (planet)".
_TRIMMINGS = re.compile(
    r"\A\d+(?:\.\d+)*[.)]\s+|\s*\([a-z\d][^()]*\)\Z|\s*\([^()]* [a-z]+\)\Z|[*`]|[\s#:]+\Z"
)
_LONGEST_TITLE = 120


class _Section(NamedTuple):
    level: int
    topic: Mention | None
    tentative: bool


class Outline:
    """The headings above the sentence being read."""

    def __init__(self) -> None:
        self._sections = [_Section(0, None, False)]
        self._opening = False

    @property
    def topic(self) -> Mention | None:
        return self._sections[-1].topic

    @property
    def tentative(self) -> bool:
        return self._sections[-1].tentative

    def enter(self, heading: str, level: int) -> list[Mention] | None:
        """What the heading names; None if it is a sentence, to be read as one."""
        while self._sections[-1].level >= level:
            self._sections.pop()
        if len(heading) > _LONGEST_TITLE:
            return None
        title = " ".join(_TRIMMINGS.sub("", heading).split())
        words = title.lower().split()
        tentative = _is_tentative(title)
        topic = None if tentative else _subject(title)
        self._sections.append(_Section(level, topic or self.topic, self.tentative or tentative))
        self._opening = topic is not None
        if topic:
            return [topic]
        return [] if _is_section(words) else None

    def take_opening(self) -> bool:
        """True once, for the first sentence under a title."""
        opening, self._opening = self._opening, False
        return opening

    def spans_in(self, sentence: str) -> list[tuple[int, int]]:
        """Where a title of several words recurs, so that "Gone with the Wind" stays one name."""
        topic = self.topic
        if topic is None or topic.kind != "name" or " " not in topic.name:
            return []
        spans: list[tuple[int, int]] = []
        folded, name = sentence.lower(), topic.name.lower()
        start = folded.find(name) if len(folded) == len(sentence) else -1
        while start >= 0:
            end = start + len(name)
            bounded = not (
                sentence[start - 1 : start].isalnum() or sentence[end : end + 1].isalnum()
            )
            if bounded and sentence[start] == topic.name[0]:
                spans.append((start, end))
            start = folded.find(name, end)
        return spans


def _is_tentative(title: str) -> bool:
    """As "Open questions", "Ideas for May" and "Proposal: one queue" are."""
    first, second, *_ = *title.lower().split(), "", ""
    leads = first.endswith(":") or second in grammar.PREPOSITIONS or title.count(" ") < 2
    closes = title.count(" ") < 2 or not title.istitle()
    return (leads and first.rstrip(":") in grammar.TENTATIVE_HEADINGS) or (
        closes and title.lower().rpartition(" ")[2] in grammar.TENTATIVE_HEADINGS
    )


def _is_section(words: list[str]) -> bool:
    return all(
        word.strip(",:") in nouns.SECTIONS
        or word in grammar.FUNCTION_WORDS
        or not word[0].isalpha()
        for word in words
    )


def _subject(title: str) -> Mention | None:
    words = title.split()
    while len(words) > 1 and words[-1].lower() in nouns.DOCUMENT_KINDS:
        words.pop()
    title = " ".join(words)
    if _is_section(title.lower().split()) or is_date(title):
        return None
    tokens = tokenise(title)
    settle_capitals(tokens)
    phrase, end = read_phrase(tokens, 0) if tokens else (None, 0)
    whole = phrase if end == len(tokens) and phrase and phrase.kind in ("name", "term") else None
    # "Dr. Ines Berg" is a person; "Dr. Berg Goes North" is a story.
    typed = whole and whole.entity_type and (whole.entity_type != "person" or len(words) < 4)
    if whole and (typed or singular(words[-1].lower()) in nouns.TECHNICAL):
        whole.determiner = "the"
        return whole
    if any(token.tag == "date" and not token.low.isdigit() for token in tokens):
        return None
    lower = [word for word in words[1:] if word.islower() and word not in grammar.FUNCTION_WORDS]
    if not any(word in KNOWN_VERBS for word in lower) and (whole or len(lower) <= 2):
        return Mention(title, "name", doubtful=len(words) == 1 or bool(lower))
    return None
