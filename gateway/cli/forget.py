"""`forget`."""

from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.exits import Exit, Failure
from gateway.cli.options import AsJson, Dataset
from gateway.cli.previews import gate_preview
from gateway.cli.reporting import reported
from gateway.cli.terminal import count, say

if TYPE_CHECKING:
    from gateway.cli.remote import Json

_SHOWN_REMNANTS = 20


@reported
def forget(
    dataset: Dataset,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. The audit log keeps it.")],
    item_id: Annotated[
        str | None, typer.Argument(metavar="[ITEM]", help="An id from `g6-gateway datasets NAME`.")
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Or every item of this source.")
    ] = None,
    send: Annotated[bool, typer.Option("--send", help="Really delete.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete an item or a source, and check what is left.

    It is a dry run without --send. A delete is not erasure: the receipt says what was not checked.
    """
    from gateway.cli.remote import Remote

    if (item_id is None) == (source is None):
        raise Failure("Name either an item's id or a --source.", Exit.INVALID)
    with Remote() as remote:
        reply = remote.post(
            "/v1/forget",
            dataset=dataset,
            item_id=item_id,
            source=source,
            reason=reason,
            dry_run=not send,
        )
    if as_json:
        return reply.print()
    if send:
        _show_receipt(reply.result["receipt"])
        return reply.warn()
    would = reply.result["would"]
    say(f"Would delete {count(len(would['items']), 'item')} from {would['dataset']}.")
    for item in would["items"]:
        say("  ", item["id"], "  ", (", ".join(item["sources"]), "cyan"))
    _show_kept(would["kept"])
    if queued := would.get("unqueued"):  # an older gateway does not say
        say(f"Would cancel {count(queued, 'queued text')}.")
    return gate_preview(reply, "delete")


def _show_receipt(receipt: "Json") -> None:
    say((f"Deleted {count(len(receipt['items']), 'item')}.", "bold"))
    for item in receipt["items"]:
        say("  ", item["id"])
    _show_kept(receipt["kept"])
    if receipt["unqueued"]:
        say(f"Cancelled {count(receipt['unqueued'], 'queued text')} that would bring it back.")
    remnants = [_remnant(node) for node in receipt["graph_still_holds"]]
    if (more := len(remnants) - _SHOWN_REMNANTS) > 0:
        remnants[_SHOWN_REMNANTS:] = [f"and {more:,} more"]
    _section("Checked", receipt["checked"])
    _section("The graph still holds", remnants)
    orphans = [f"{k['from']} {k['relation']} {k['to']}" for k in receipt["orphaned_links"]]
    _section("Cognee kept these links, with no text behind them", orphans)
    _section("Not checked, so this is not erasure", receipt["not_checked"])


def _show_kept(kept: list[str]) -> None:
    _section("Kept, since another source holds the same text", kept)


def _remnant(node: "Json") -> str:
    if others := len(node["mentioned_by"]):
        return f"{node['label']} (mentioned by {count(others, 'other item')})"
    return f"{node['label']} ({node['why'].replace('_', ' ')})"


def _section(title: str, lines: list[str]) -> None:
    if lines:
        say((f"{title}:", "bold"))
    for line in lines:
        say("  ", line)
