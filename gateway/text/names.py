"""When two labels are one name, and which names are near a misspelt one."""

import unicodedata
from collections.abc import Iterable

# On rapidfuzz's scale of 0 to 100. Below this a suggestion shares little but stray letters.
_NEAR_ENOUGH = 60
# Comparing costs the product of two lengths, and no name needs more than this to be told apart.
_COMPARED_CHARACTERS = 200


def normalise(label: str) -> str:
    """An entity's identity, as Cognee's: case, `'` and the choice of space or `_` do not count."""
    key = label.lower()
    if key.isascii() and key.isalnum():
        return key
    key = key.replace("'", "").replace("_", " ")
    if not key.isascii():
        key = unicodedata.normalize("NFC", key)
    return " ".join(key.split())


def relation_key(label: str) -> str:
    """A relation as Cognee stores it: "Depends on" is `depends_on`."""
    return normalise(label).replace(" ", "_")


def nearest(label: str, candidates: Iterable[str], limit: int = 5) -> list[str]:
    """The candidates most like `label`, best first; none if nothing is like it."""
    from rapidfuzz import fuzz, process

    wanted = normalise(label)[:_COMPARED_CHARACTERS]
    if not wanted or limit < 1:
        return []
    names = list(dict.fromkeys(candidates))
    keys = [normalise(name)[:_COMPARED_CHARACTERS] for name in names]
    alike = process.extract(wanted, keys, scorer=fuzz.ratio, limit=limit, score_cutoff=_NEAR_ENOUGH)
    scores = {index: score for _, score, index in alike}
    # "auth" is few of the letters of "authentication service", yet it is what was meant.
    for index, key in enumerate(keys):
        if len(wanted) > 2 and len(key) > 2 and (wanted in key or f" {key} " in f" {wanted} "):
            share = min(len(key), len(wanted)) / max(len(key), len(wanted))
            scores[index] = max(scores.get(index, 0), 70 + 30 * share)
    best = sorted(scores, key=lambda index: (-scores[index], keys[index]))
    return [names[index] for index in best[:limit]]
