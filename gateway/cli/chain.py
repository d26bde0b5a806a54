"""`chain`: how two entities are linked, with the sentence behind each link."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from gateway.cli.citations import MENTIONED_WITH, describe_grounding, show_quote, status_span
from gateway.cli.exits import Exit, Failure
from gateway.cli.options import AsJson, GraphDataset, GraphUser
from gateway.cli.reporting import reported
from gateway.cli.terminal import count, glyph, note, say

if TYPE_CHECKING:
    from gateway.cli.remote import Json, Reply

# A chain of more links than this seldom explains much.
_LONG = 3
_NO_LINKS = "No chain of links joins them. These passages mention them with the same names:"
_UNKNOWN_END = "An end is no entity of this graph. Taken as a phrase in the texts, it gives this:"
_SHORTER = "There is a shorter way, through passages that mention names together:"
_ANOTHER = "That chain has a weak link. Passages that mention names together give another way:"


@reported
def chain(
    start: Annotated[str, typer.Argument(metavar="A", help="A name, in any spelling, or an id.")],
    goal: Annotated[str, typer.Argument(metavar="B", help="The other end.")],
    dataset: GraphDataset = None,
    user: GraphUser = None,
    min_grounding: Annotated[
        Literal["stated", "co_mentioned", "not_found", "negated"] | None,
        typer.Option(help="The weakest link to follow."),
    ] = None,
    max_hops: Annotated[int | None, typer.Option(min=1, help="The most links.")] = None,
    alternatives: Annotated[int, typer.Option(min=0, help="How many more chains to show.")] = 0,
    mentions: Annotated[
        bool,
        typer.Option(
            "--mentions", help="Let an end be any phrase, and a step be a shared passage."
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show how A is linked to B, with the sentences.

    Each link comes with the stored sentence behind it, its source, and how well that sentence
    supports it. It exits 3 if there is no chain of links, and then shows where the two are
    mentioned with the same names.
    """
    from gateway.cli.graphs import ask_graph
    from gateway.cli.remote import Refused, Remote

    question = {"link_from": start, "link_to": goal, "dataset": dataset, "user": user}
    options = {"min_grounding": min_grounding, "max_hops": max_hops, "alternatives": alternatives}
    with Remote() as remote:
        ask = partial(ask_graph, remote, "chain", **question, **options)
        may_explain = not (mentions or as_json)
        try:
            reply = ask(mentions=mentions or None)
        except Refused as refusal:
            if may_explain and refusal.status == Exit.NOT_FOUND:
                _show_explanation(ask, _UNKNOWN_END)
            raise
        steps = reply.result["chain"]
        if as_json:
            reply.print()
        elif steps is None and may_explain and (shown := _show_explanation(ask, _NO_LINKS)):
            _show_namesakes(reply, shown.warnings)
        else:
            _show(reply)
            if may_explain and steps and not alternatives and _says_little(steps):
                _show_explanation(ask, _SHORTER if len(steps) > _LONG else _ANOTHER, after=steps)
    raise typer.Exit(Exit.NOT_FOUND if steps is None else Exit.OK)


def _says_little(steps: list["Json"]) -> bool:
    weak = (step for step in steps if step["grounding"]["status"] == "co_mentioned")
    return len(steps) > _LONG or any(step["relation"] == "related_to" for step in weak)


def _show_explanation(
    ask: Callable[..., "Reply"], title: str, after: Sequence["Json"] = ()
) -> "Reply | None":
    """None, with nothing shown, if mentions give no chain, or none that adds to that of links."""
    try:
        reply = ask(mentions=True)
    except Failure:
        return None
    steps = reply.result["chain"] or []
    longest = max(len(after) - 1, _LONG) if after else inf
    stops = [[_ends(step)[1] for step in chain[:-1]] for chain in (steps, after)]
    if not 0 < len(steps) <= longest or (after and stops[0] == stops[1]):
        return None
    if after:
        say()
    say((title, "yellow"))
    say()
    _show(reply)
    return reply


def _show(reply: "Reply") -> None:
    from gateway.cli.remote import in_our_terms

    found = reply.result
    if not found["chain"]:
        say(in_our_terms(reply.reason))
        return _show_namesakes(reply)
    _show_chain(found)
    if found.get("passed_over_shorter"):
        say(("A shorter chain joins them only loosely; `--alternatives 1` shows it.", "dim"))
    for number, other in enumerate(found["alternatives"], 1):
        say()
        say((f"Alternative {number}", "underline"))
        _show_chain(other)
    for joined in found.get("joined_names", ()):
        say((f"Taken as one: {' = '.join((joined['entity'], *joined['names']))}", "dim"))
    reply.warn()
    return note("Grounding is what the text says, not what is true.")


def _show_namesakes(reply: "Reply", warned: Collection[str] = ()) -> None:
    from gateway.cli.remote import candidate_line

    for candidate in reply.result["same_named"]:
        say("  ", candidate_line(candidate))
    reply.warn(but_not=warned)


def _show_chain(found: "Json") -> None:
    steps, weakest = found["chain"], found["chain_grounding"]
    say((_ends(steps[0])[0], "bold"))
    for step in steps:
        _show_link(step)
        say((_ends(step)[1], "bold"))
    say()
    alike = all(step["grounding"]["status"] == weakest for step in steps)
    lead = "," if len(steps) == 1 else ", all" if alike else "; the weakest is"
    noun = "step" if any(step["relation"] == MENTIONED_WITH for step in steps) else "link"
    say(f"{count(len(steps), noun)}{lead} ", status_span(weakest), ".")


def _show_link(step: "Json") -> None:
    """The arrow points as the link is held, so one followed the other way points up."""
    grounding, relation = step["grounding"], step["relation"].replace("_", " ")
    rail, up, down = (
        (f"  {glyph(symbol, plain)}  ", "dim") for symbol, plain in zip("│▲▼", "|^v", strict=True)
    )
    forwards = step["followed"] == "as written"
    is_mention = step["relation"] == MENTIONED_WITH
    if is_mention:
        rail = down = (f"  {glyph('┊', ':')}  ", "dim")
        say(rail, (relation, "yellow"))
    elif forwards:
        say(rail, (relation, "bold cyan"))
    else:
        say(up, f"{step['from']} ", (relation, "bold cyan"), f" {step['to']}")
    show_quote(grounding, rail)
    say(down if forwards else rail, *describe_grounding(step))


def _ends(step: "Json") -> tuple[str, str]:
    """In the order in which the chain meets them."""
    ends = step["from"], step["to"]
    return ends if step["followed"] == "as written" else ends[::-1]
