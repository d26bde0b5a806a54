"""`search`."""

from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.citations import show_conflicts
from gateway.cli.exits import Exit
from gateway.cli.options import AsJson, OnlyDataset
from gateway.cli.previews import gate_preview
from gateway.cli.reporting import reported
from gateway.cli.terminal import count, note, passage, say

if TYPE_CHECKING:
    from gateway.cli.remote import Json

_SHOWN_CHARACTERS = 600


@reported
def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY...", help="What to look for.")],
    dataset: OnlyDataset = None,
    search_type: Annotated[
        str,
        typer.Option(
            "--type", metavar="TYPE", help="CHUNKS, CHUNKS_LEXICAL, SUMMARIES or a *_COMPLETION."
        ),
    ] = "CHUNKS",
    top_k: Annotated[int, typer.Option("--top-k", "-k", min=1, help="The most hits.")] = 10,
    full: Annotated[bool, typer.Option("--full", help="Show long passages whole.")] = False,
    send: Annotated[
        bool, typer.Option("--send", help="Really ask the model; completions need it.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Find the stored passages nearest to a query."""
    from gateway.cli.remote import Remote

    with Remote() as remote:
        reply = remote.post(
            "/v1/search",
            query=" ".join(query),
            dataset=dataset,
            search_type=search_type,
            top_k=top_k,
            dry_run=not send,
        )
    hits = reply.result["hits"]
    if as_json:
        reply.print()
    elif hits is None:
        would = reply.result["would"]
        say(f"Would send {count(would['characters'], 'character')} to {would['where']}.")
        gate_preview(reply, "ask the model")
    else:
        for number, hit in enumerate(hits, 1):
            _show(number, hit, full)
        note(reply.reason)
        reply.warn()
    raise typer.Exit(Exit.NOT_FOUND if hits == [] else Exit.OK)


def _show(number: int, hit: "Json", full: bool) -> None:
    facts = [hit["dataset"], hit["provenance"].replace("_", " ")]
    facts += [f"distance {hit['distance']:.3f}"] if hit["distance"] is not None else []
    title = hit["source"] or ("no source" if hit["cites"] else "answer")
    say(f"{number}. ", (title, "bold cyan"), (f"  {', '.join(filter(None, facts))}", "dim"))
    text = hit["text"].strip()
    hidden = 0 if full or not hit["cites"] else max(0, len(text) - _SHOWN_CHARACTERS)
    passage(text[: len(text) - hidden], ("   | ", "dim"))
    if hidden:
        say((f"   and {count(hidden, 'more character')}; --full shows them", "dim"))
    show_conflicts(hit, "   ")
    if item_id := (hit["cites"] or {}).get("item_id"):
        say((f"   item {item_id}", "dim"))
    say()
