"""Different words for one relation."""

# The first of each row stands for the others. `~` marks one that runs the other way.
SYNONYMS: tuple[tuple[str, ...], ...] = (
    ("depends on", "dependent on", "requires", "needs", "relies on", "dependency", "dependency on"),
    ("responsible for", "in charge of"),
    ("implements", "realizes", "realises", "implementation of"),
    ("part of", "belongs to"),
    ("related to", "connected to"),
    ("located in", "is in", "situated in", "based in", "lies in", "location"),
    ("born in", "birth place", "birthplace", "place of birth", "birth date", "date of birth"),
    ("died in", "death place", "place of death", "death date", "date of death"),
    ("died of", "died from", "cause of death"),
    ("works at", "works for", "employee of", "employed at", "~employs"),
    ("attended", "studied at", "educated at", "graduated from", "alma mater"),
    ("married", "married to", "spouse of", "wife of", "husband of"),
    ("lives in", "resides in", "residence"),
    ("founded in", "established in"),
    ("succeeds", "~precedes"),
    ("stars", "~stars in"),
    ("is from", "comes from", "originates from", "originates in"),
    ("known as", "alternative name", "alias"),
    ("is a", "instance of", "type of", "kind of"),
)

# True both ways round when stated one way.
MUTUAL = ("married", "sibling of")

# Forms of the standard wording that mostly mean something else: "published a novel".
EVERYDAY = ("published", "fired", "manager of", "managers of")

# What a list under one of these headings says of the title above.
LIST_HEADINGS = {
    "dependencies": "depends on:",
    "depends on": "depends on:",
    "owner": "owned by:",
    "owners": "owned by:",
    "maintainers": "maintained by:",
}
