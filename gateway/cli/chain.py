"""`chain`: how two entities are linked, with the sentence behind each link."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from gateway.cli.exits import Exit
from gateway.cli.options import AsJson, GraphDataset, GraphUser
from gateway.cli.reporting import reported
from gateway.cli.terminal import count, glyph, note, passage, say

if TYPE_CHECKING:
    from gateway.cli.remote import Json, Reply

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


@reported
def chain(
    start: Annotated[str, typer.Argument(metavar="A", help="An entity's name, or its id.")],
    goal: Annotated[str, typer.Argument(metavar="B", help="The other end.")],
    dataset: GraphDataset = None,
    user: GraphUser = None,
    min_grounding: Annotated[
        Literal["stated", "co_mentioned", "not_found", "negated"] | None,
        typer.Option(help="The weakest link to follow."),
    ] = None,
    max_hops: Annotated[int | None, typer.Option(min=1, help="The most links.")] = None,
    alternatives: Annotated[int, typer.Option(min=0, help="How many more chains to show.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Show how A is linked to B, with the sentences.

    Each link comes with the stored sentence behind it, its source, and how well that sentence
    supports it. It exits 3 if there is no chain.
    """
    from gateway.cli.graphs import ask_graph
    from gateway.cli.remote import Remote

    with Remote() as remote:
        reply = ask_graph(
            remote,
            "chain",
            link_from=start,
            link_to=goal,
            dataset=dataset,
            user=user,
            min_grounding=min_grounding,
            max_hops=max_hops,
            alternatives=alternatives,
        )
    if as_json:
        reply.print()
    else:
        _show(reply)
    raise typer.Exit(Exit.NOT_FOUND if reply.result["chain"] is None else Exit.OK)


def _show(reply: "Reply") -> None:
    from gateway.cli.remote import candidate_line

    found = reply.result
    if not found["chain"]:
        say(reply.reason)
        for candidate in found["same_named"]:
            say("  ", candidate_line(candidate))
        return reply.warn()
    _show_chain(found)
    for number, other in enumerate(found["alternatives"], 1):
        say()
        say((f"Alternative {number}", "underline"))
        _show_chain(other)
    reply.warn()
    return note("Grounding is what the text says, not what is true.")


def _show_chain(found: "Json") -> None:
    steps, weakest = found["chain"], found["chain_grounding"]
    say((_ends(steps[0])[0], "bold"))
    for step in steps:
        _show_link(step)
        say((_ends(step)[1], "bold"))
    say()
    alike = all(step["grounding"]["status"] == weakest for step in steps)
    lead = "," if len(steps) == 1 else ", all" if alike else "; the weakest is"
    say(f"{count(len(steps), 'link')}{lead} ", _status(weakest), ".")


def _show_link(step: "Json") -> None:
    """The arrow points as the link is held, so one followed the other way points up."""
    grounding, relation = step["grounding"], step["relation"].replace("_", " ")
    rail, up, down = (
        (f"  {glyph(symbol, plain)}  ", "dim") for symbol, plain in zip("│▲▼", "|^v", strict=True)
    )
    forwards = step["followed"] == "as written"
    if forwards:
        say(rail, (relation, "bold cyan"))
    else:
        say(up, f"{step['from']} ", (relation, "bold cyan"), f" {step['to']}")
    if grounding["quote"]:
        quoted = f"{glyph('“', chr(34))}{grounding['quote'].strip()}{glyph('”', chr(34))}"
        passage(quoted, rail, style="italic")
    place = grounding["source"] or (grounding["item_id"] and f"item {grounding['item_id']}")
    meaning = _GROUNDING.get(grounding["status"], ("", ""))[1]
    say(
        down if forwards else rail,
        _status(grounding["status"]),
        *((" in ", (place, "magenta")) if place else ()),
        f": {meaning}" if meaning else "",
        (f" ({_ORIGINS.get(step['provenance'], step['provenance'])})", "dim"),
    )


def _status(status: str) -> tuple[str, str]:
    return status.replace("_", " "), _GROUNDING.get(status, ("", ""))[0]


def _ends(step: "Json") -> tuple[str, str]:
    """In the order in which the chain meets them."""
    ends = step["from"], step["to"]
    return ends if step["followed"] == "as written" else ends[::-1]
