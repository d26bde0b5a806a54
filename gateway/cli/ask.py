"""`ask`: the stored passages that answer a question."""

from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.citations import show_conflicts
from gateway.cli.exits import Exit
from gateway.cli.options import AsJson, OnlyDataset
from gateway.cli.reporting import reported
from gateway.cli.terminal import note, passage, say

if TYPE_CHECKING:
    from gateway.cli.remote import Json

_NONE = "No passage was found; that does not prove that a fact is absent."


@reported
def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION...", help="In plain words.")],
    dataset: OnlyDataset = None,
    max_characters: Annotated[
        int | None, typer.Option(min=1, help="The most to quote in all.  [default: 4000]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show the stored passages that answer a question.

    They are quoted word for word, best first, and no model writes anything. It exits 3 if it
    finds none.
    """
    from gateway.cli.remote import Remote

    with Remote() as remote:
        asked = {"dataset": dataset, "max_characters": max_characters}
        reply = remote.post("/v1/ask", question=" ".join(question), **asked)
    passages = reply.result["passages"]
    if as_json:
        reply.print()
    else:
        several = reply.evidence("ranking")["datasets"] > 1
        for number, found in enumerate(passages, 1):
            _show(number, found, with_dataset=several)
        if unmatched := reply.result["unmatched"]:
            note(f"No text has: {', '.join(unmatched)}")
        if not passages:
            searched = reply.evidence("ranking")["passages"]
            note(_NONE if searched else reply.reason)
        elif reply.result["truncated"]:
            note("There is more; raise --max-characters to see it.")
        reply.warn()
    raise typer.Exit(Exit.OK if passages else Exit.NOT_FOUND)


def _show(number: int, found: "Json", *, with_dataset: bool) -> None:
    place = [found["section"], f"in {found['dataset']}" if with_dataset else None]
    where = "".join(f"  {part}" for part in place if part)
    via = f"  via {found['via']}" if found["via"] else ""
    say(
        f"{number}. ",
        (found["source"] or "no source", "bold cyan"),
        (where, "dim"),
        (via, "yellow"),
    )
    passage(found["quote"], ("   | ", "dim"))
    show_conflicts(found, "   ")
    say()
