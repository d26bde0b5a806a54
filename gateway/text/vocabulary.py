"""The standard entity types and relations, and the wording that signals each."""

ENTITY_TYPES: tuple[str, ...] = (
    "person",
    "project",
    "service",
    "concept",
    "file",
    "tool",
    "decision",
)

# The label before the colon in "repo: billing", and the type that it gives.
TYPE_PREFIXES: dict[str, str] = {
    "project": "project",
    "repo": "project",
    "file": "file",
    "path": "file",
    "tool": "tool",
    "cli": "tool",
    "decision": "decision",
    "adr": "decision",
    "module": "concept",
    "system": "concept",
    "component": "concept",
    "framework": "concept",
}

# Any tense of these counts, and so does the passive.
RELATION_WORDING: dict[str, tuple[str, ...]] = {
    "depends_on": ("depends on", "depends upon", "dependent on", "requires", "needs"),
    "implements": ("implements", "realizes", "realises"),
    "references": ("references", "calls", "uses", "imports"),
    "owns": ("owns", "manages", "responsible for"),
    "triggers": ("triggers", "fires", "dispatches", "publishes"),
    "part_of": ("part of", "belongs to"),
    "related_to": ("related to", "connected to"),
}

RELATIONS: tuple[str, ...] = tuple(RELATION_WORDING)
