"""What the embedding model is given of a turn, a memory and a question.

People say "I" of themselves, and the model takes a name for a subject like any other. So a
speaker's name is left out of what they said, and becomes "I" wherever they are spoken of.
"""

import re
import zlib
from collections.abc import Collection, Iterator

from gateway.conversation.documents import LABEL
from gateway.conversation.periods import without_periods
from gateway.store.interactions import Interaction
from gateway.store.memories import Memory

INPUT, OUTPUT = 0, 1
Passage = tuple[int, str]  # the side of the turn, and some of its words

_VERSION = 1  # raise it when a stored text would give other passages
_LONGEST = 500
# Of each end of a long text. What a user says matters more than an answer, and is mostly shorter.
_MOST = {INPUT: 4, OUTPUT: 1}
_SENTENCES = re.compile(rf"\S.{{0,{_LONGEST - 1}}}(?:\Z|(?<=[.!?\n])(?=\s))", re.DOTALL)
_WORDS = re.compile(rf"\S.{{0,{_LONGEST - 1}}}(?=\s)|\S.{{0,{_LONGEST - 1}}}", re.DOTALL)
_PASSAGE = re.compile(f"{_SENTENCES.pattern}|{_WORDS.pattern}", re.DOTALL)


def model_key(model: str) -> int:
    """Vectors are comparable if this is the same."""
    return zlib.crc32(f"{_VERSION} {model}".encode())


def of_turn(turn: Interaction) -> list[Passage]:
    sides = [turn.input, turn.output]
    # On one side alone, it is more likely a caption: "Allergies: peanuts".
    if all(labels := [LABEL.match(side) for side in sides]):
        sides = [label.string[label.end() :] for label in labels if label]
    return [*_passages(INPUT, sides[0]), *_passages(OUTPUT, sides[1])]


def of_memory(memory: Memory, user: str) -> list[Passage]:
    names = [user, "the user", "user"]
    return [(side, _as_i(text, names)) for side, text in _passages(INPUT, memory.content)]


def of_question(question: str, speakers: Collection[str]) -> str:
    """A date is left out too, since timestamps answer for it."""
    reach = _LONGEST
    ends = question if len(question) <= 2 * reach else f"{question[:reach]}\n{question[-reach:]}"
    return _as_i(without_periods(ends), speakers)


def _passages(side: int, text: str) -> Iterator[Passage]:
    reach = _MOST[side] * _LONGEST
    for part in [text] if len(text) <= 2 * reach else [text[:reach], text[-reach:]]:
        yield from ((side, passage) for passage in _PASSAGE.findall(part))


def _as_i(text: str, names: Collection[str]) -> str:
    if not names:
        return text
    named = rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(['’]s)?(?!\w)"
    return re.sub(named, lambda match: "my" if match[1] else "I", text, flags=re.IGNORECASE)
