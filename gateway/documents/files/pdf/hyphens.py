"""Whether a hyphen at the end of a line belongs to its word."""

import re
from collections.abc import Iterable

from gateway.text.lexicon import is_ordinary

_WORD = re.compile(r"\w+(?:-\w+)*")
_SHORTEST_PART = 4


class Hyphens:
    def __init__(self, texts: Iterable[str]) -> None:
        """How the document spells a word elsewhere decides first, and then the dictionary."""
        self._words = {word for text in texts for word in _WORD.findall(text.lower())}

    def is_kept(self, line: str, following: str) -> bool:
        before, after = re.search(r"[\w-]*\Z", line[-60:-1]), _WORD.match(following)
        if not (before and before[0] and after):
            return True
        left, right = before[0].lower(), after[0].lower()
        if f"{left}-{right}" in self._words:
            return True
        if left + right in self._words:
            return False
        left, right = left.rpartition("-")[2], right.partition("-")[0]
        is_recased = after[0][0].isupper() != before[0].isupper()
        if is_recased or not (left + right).isalpha():
            return True
        if is_ordinary(left + right):
            return False
        if len(right) >= _SHORTEST_PART and is_ordinary(right):
            return len(left) >= _SHORTEST_PART or is_ordinary(left)
        # "ledger-db" and "billing-api", but not "Post-gres".
        is_short = len(right) < _SHORTEST_PART < len(left) - 1 and is_ordinary(left)
        return is_short or not re.search("[aeiouy]|[^a-z]", right)
