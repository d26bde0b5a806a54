"""How the commands show the sentence behind a link."""

import re
from typing import TYPE_CHECKING

from gateway.cli.terminal import Span, glyph, passage, say

if TYPE_CHECKING:
    from gateway.cli.remote import Json

MENTIONED_WITH = "mentioned_with"

# For each status: its colour, and what it means for one link.
_GROUNDING = {
    "stated": ("green", ""),
    "co_mentioned": ("yellow", "both are named, but not this relation"),
    "not_found": ("red", "no stored passage names both"),
    "negated": ("bold red", "the text denies this link"),
}
_ORIGINS = {
    "model_generated": "drawn by a model",
    "pattern_extracted": "extracted by rule",
    "declared": "declared by a caller",
}


def show_quote(grounding: "Json", *margin: Span) -> None:
    if grounding["quote"]:
        # A table pads its cells with spaces.
        quote = re.sub(r"(?<=\S) {3,}", " ", grounding["quote"].strip())
        quoted = f"{glyph('“', chr(34))}{quote}{glyph('”', chr(34))}"
        passage(quoted, *margin, style="italic")


def describe_grounding(link: "Json") -> list[Span]:
    """How well the text supports it, where, and who made it."""
    grounding = link["grounding"]
    place = grounding["source"] or (grounding["item_id"] and f"item {grounding['item_id']}")
    meaning = _GROUNDING.get(grounding["status"], ("", ""))[1]
    origin = _ORIGINS.get(link["provenance"], link["provenance"])
    if link.get("relation") == MENTIONED_WITH:
        meaning, origin = "", "no link; read the quote"
    return [
        status_span(grounding["status"]),
        *((" in ", (place, "magenta")) if place else ()),
        *((", under ", (section, "magenta")) if (section := grounding.get("section")) else ()),
        f": {meaning}" if meaning else "",
        (f" ({origin})", "dim"),
        *((f" [{_conflict(one)}]", "bold red") for one in link.get("conflicts", ())),
    ]


def show_conflicts(passage_or_hit: "Json", *margin: Span) -> None:
    for one in passage_or_hit.get("conflicts", ()):
        say(*margin, (f"{one['fact']} [{_conflict(one)}]", "bold red"))


def _conflict(conflict: "Json") -> str:
    verb = "superseded" if conflict["status"] == "superseded" else "contradicted"
    return f"{verb} by: {' '.join(conflict['rivals'])}" if conflict["rivals"] else verb


def status_span(status: str) -> tuple[str, str]:
    return status.replace("_", " "), _GROUNDING.get(status, ("", ""))[0]
