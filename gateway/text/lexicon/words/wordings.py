"""Different words for one relation."""

# The first of each row stands for the others. `~` marks one that runs the other way.
SYNONYMS: tuple[tuple[str, ...], ...] = (
    ("depends on", "dependent on", "requires", "needs", "relies on", "dependency", "dependency on"),
    ("responsible for", "in charge of"),
    ("implements", "realizes", "realises", "implementation of"),
    ("part of", "belongs to"),
    ("related to", "connected to"),
    ("located in", "is in", "situated in", "based in", "lies in"),
    ("died of", "died from"),
    ("works at", "works for", "employee of", "employed at", "~employs"),
    ("studied at", "educated at"),
    ("married", "married to", "spouse of", "wife of", "husband of"),
    ("lives in", "resides in"),
    ("founded in", "established in"),
    ("succeeds", "~precedes"),
    ("stars", "~stars in"),
    ("is from", "comes from", "originates from", "originates in"),
    ("is a", "instance of", "type of", "kind of"),
)

# True both ways round when stated one way.
MUTUAL = ("married", "sibling of")

# Forms of the standard wording that mostly mean something else: "published a novel".
EVERYDAY = ("published", "fired", "connects to", "manager of", "managers of")

# Only a place can follow these.
RESIDING = frozenset({"born in", "died in", "buried in", "lives in", "lived in", "grew up in"})

# These sort a page among others, and would join it to each of them.
CLASSIFYING = ("tag", "category", "keyword", "label")

# Labels whose noun stands for a relation.
LABELS = {
    "dependency": "depends on",
    "requirement": "depends on",
    "prerequisite": "depends on",
    "dependent": "required by",
    "parent": "part of",
    "related": "related to",
    "see also": "related to",
}
