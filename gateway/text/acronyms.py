"""Finds where a text defines an acronym: "Harbour Safety Board (HSB)", or the other way round."""

import re
from collections.abc import Iterator

_SHORT = r"[^\W\d_][\w&]{1,9}"
_AFTER = re.compile(rf"\(\s*(?:or )?[\"“']?({_SHORT})[\"”']?\s*\)")
_BEFORE = re.compile(rf"\b({_SHORT})\s*\(([^\W\d][^(),;]{{3,80}})\)")
_WORD = re.compile(r"[^\W_]+(?:['’]s)?")
_GAP = re.compile(r"[\s&/-]*\Z")
_LOOK_BACK = 120
_LONGEST_LITTLE_WORD = 3


def definitions(sentence: str) -> Iterator[tuple[str, str]]:
    """Each acronym, with what it stands for."""
    if "(" not in sentence:
        return
    for match in _AFTER.finditer(sentence):
        before = sentence[max(0, match.start() - _LOOK_BACK) : match.start()]
        if full := _spelt_out(match[1], before):
            yield match[1], full
    for match in _BEFORE.finditer(sentence):
        if (full := _spelt_out(match[1], match[2])) and match[2].strip() == full:
            yield match[1], full


def _spelt_out(short: str, before: str) -> str:
    """The words at the end of `before` whose initials are the acronym's capitals."""
    letters = [letter.lower() for letter in short if letter.isupper()]
    if len(letters) < 2 or len(letters) < len(short) - 2:
        return ""
    words, start = list(_WORD.finditer(before)), len(before)
    end = words[-1].end() if words else 0
    while letters and words:
        word = words.pop()
        if not _GAP.match(before[word.end() : start]):
            return ""
        # "GitHub Actions (GHA)": a word may give several of them.
        capitals = [letter.lower() for letter in word[0] if letter.isupper()]
        if len(capitals) > 1 and letters[-len(capitals) :] == capitals:
            del letters[-len(capitals) :]
        elif word[0][0].lower() == letters[-1]:
            letters.pop()
        elif start == len(before) or len(word[0]) > _LONGEST_LITTLE_WORD:
            return ""
        start = word.start()
    full = " ".join(before[start:end].split())
    return "" if letters or full == short else full
