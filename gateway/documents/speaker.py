"""Where in a text "I" is the person who wrote it, and where it is somebody whom they quote."""

import re
from itertools import chain

from gateway.text.extractor import Confidence, Name, named
from gateway.text.lexicon import dictionary
from gateway.text.lexicon.words import people
from gateway.text.sentences import Span

FIRST_PERSON = frozenset({"i", "me", "my", "myself"})

_FIRST_PERSON = re.compile(rf"\b(?:{'|'.join(FIRST_PERSON)})\b", re.IGNORECASE)
_QUOTED = re.compile(
    # An open quotation runs to the end, but 27" opens none.
    r"""(?<!\w)"[^"]*"?|[“„][^”“]*[”“]?|«[^»]*»?"""
    r"|(?<!\w)['‘](?=\w)(?:[^'’\n]|(?<=\w)['’](?=\w)){1,2000}+['’]"
    r"|^[ \t]*>.*"
    r"|\bI\b[^.!?\n]{1,200}, (?:said|says|wrote|(?!I )\w+ (?:said|says|wrote)(?=\.))"
    # What follows "Bob wrote:" or "Translate this:", and the head of a forwarded mail.
    r"|\b(?i:translate|proofread|rewrite|rephrase|summari[sz]e)\b[^.:\n]{0,60}:(?s:.*)"
    r"|(?<!\bI )\b(?:said|says|wrote|writes|replied|asked|reads|told (?:me|us))[:：](?s:.*)"
    r"|^(?:From: |-+ ?(?:Forwarded|Original) [Mm]essage)(?s:.*)",
    re.MULTILINE,
)
_LABELLED_LINE = re.compile(r"^([A-Z][a-z]+)(?: [A-Z][a-z]+)?: .*", re.MULTILINE)


class Speaker:
    def __init__(self, name: str, text: str) -> None:
        self._name = named(name, Confidence.NAME, "person")
        self._text = text
        self._quoted = bytearray(len(text))
        by_others = (line for line in _LABELLED_LINE.finditer(text) if _is_another(line[1], name))
        for match in chain(_QUOTED.finditer(text), by_others):
            self._quoted[match.start() : match.end()] = b"\1" * len(match[0])

    def of(self, sentence: Span) -> Name | None:
        """Who "I" is in a sentence. Nobody, if even one of its "I"s is quoted."""
        places = [word.start() for word in _FIRST_PERSON.finditer(self._text, *sentence[:2])]
        is_own = places and not any(self._quoted[place] for place in places)
        return self._name if is_own else None


def _is_another(label: str, speaker: str) -> bool:
    """In a pasted chat "Bob: " starts another's words, but "Update: " does not."""
    word = label.lower()
    is_a_name = word in people.HE_NAMES or word in people.SHE_NAMES
    return word not in speaker.lower().split() and (is_a_name or not dictionary.is_ordinary(word))
