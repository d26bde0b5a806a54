"""What a name alone shows about the type of its entity."""

import re
from functools import lru_cache

from gateway.text.english.mentions import Mention
from gateway.text.lexicon.words import nouns, people, places

NOT_PERSONAL = nouns.INSTITUTIONS | nouns.TECHNICAL
HEAD_TYPES = (
    dict.fromkeys(("service", "microservice"), "service")
    | dict.fromkeys(nouns.TOOLS - {"editor"}, "tool")
    | dict.fromkeys(nouns.PROJECTS, "project")
)
_ADDRESS = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}|@[\w-]+")
_SEPARATOR = re.compile("[ _-]")
_DIGIT = re.compile(r"\d")


def could_be_person(mention: Mention) -> bool:
    open_type = mention.entity_type in ("", "person")
    # A heading such as "Opening hours" is a name too, but nobody's.
    is_a_name = mention.kind == "name" and not (" " in mention.name and mention.name[1:].islower())
    return is_a_name and open_type and _has_personal_shape(mention.name.lower())


def _has_personal_shape(name: str) -> bool:
    parts = name.replace(".", "").split()
    if not parts or name in places.REGIONS or _DIGIT.search(name):
        return False
    return parts[-1] not in NOT_PERSONAL and parts[0] not in NOT_PERSONAL


@lru_cache(maxsize=4096)
def evident_type(written: str) -> str:
    """Empty if the name shows nothing."""
    name = written.lower()
    if _ADDRESS.fullmatch(name):
        return "person"
    if "." in name and " " not in name and name.rpartition(".")[2] in nouns.FILE_EXTENSIONS:
        # "Node.js" is a product.
        product = name.endswith(".js") and written[0].isupper() and "/" not in name
        return "" if product or "://" in name else "file"
    first, *rest = _SEPARATOR.split(name)
    if rest and rest[-1] in HEAD_TYPES:
        return HEAD_TYPES[rest[-1]]
    if rest and first in ("service", "project"):
        return first
    personal = first in people.GIVEN_NAMES or first in people.RANKS
    return "person" if personal and _has_personal_shape(name) else ""
