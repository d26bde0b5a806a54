"""`approvals` and `approve`. They use the database itself: nothing over HTTP can approve."""

from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.exits import Exit, Failure
from gateway.cli.home import open_database
from gateway.cli.options import AsJson
from gateway.cli.reporting import reported
from gateway.cli.terminal import count, note, print_json, say, when

if TYPE_CHECKING:
    from sqlite3 import Connection

    from gateway.store.approvals import Approval


@reported
def approvals(as_json: AsJson = False) -> None:
    """List the requests that the gate holds for your review."""
    from gateway.settings import load_settings
    from gateway.store.approvals import current

    with open_database(load_settings()) as database:
        held = current(database.connection)
    if as_json:
        return print_json({"approvals": [_document(approval) for approval in held]})
    for approval in held:
        _show(approval)
        say()
    if not held:
        say("Nothing is held.")
    elif not all(approval.approved for approval in held):
        note("`g6-gateway approve ID` lets that exact request through once.")
    return None


@reported
def approve(
    approval_id: Annotated[str, typer.Argument(metavar="ID", help="From `g6-gateway approvals`.")],
    as_json: AsJson = False,
) -> None:
    """Let one held request through, once.

    The caller must send the same request again within G6_APPROVAL_SECONDS.
    """
    from gateway.settings import load_settings
    from gateway.store import approvals as store

    settings, wanted = load_settings(), _as_stored(approval_id)
    with open_database(settings) as database:
        with database.transaction() as db:
            approval = store.approve(db, wanted, settings.approval_seconds)
        if approval is None:
            raise _why_not(database.connection, wanted)
    if as_json:
        return print_json({"approval": _document(approval)})
    _show(approval)
    return note("Send the same request again; a job that is already queued goes on by itself.")


def _as_stored(given: str) -> str:
    return given.strip().lower().encode(errors="replace").decode()


def _why_not(db: "Connection", wanted: str) -> Failure:
    from gateway.gate.audit import entries

    found, _ = entries(db, lambda decided: wanted in (decided.approval_id, decided.request_id), 1)
    if not found:
        return Failure(
            "No held request has that id; `g6-gateway approvals` lists them.",
            Exit.NOT_FOUND,
            "A blocked request has no id and cannot be approved: change gate.toml instead.",
        )
    decided = found[0].decided
    if decided.decision == "block":
        cause = f"rule {decided.rule}" if decided.rule else "the `credentials` line"
        return Failure(
            f"That request was blocked by {cause} of gate.toml, and a block cannot be approved.",
            Exit.HELD,
        )
    if decided.approval_id != wanted:
        held_as = f" Its approval is {decided.approval_id}." if decided.approval_id else ""
        return Failure(f"That is a request's id, not an approval's.{held_as}", Exit.NOT_FOUND)
    fate = "has expired" if decided.decision == "review" else f"was used {when(decided.timestamp)}"
    return Failure(f"That approval {fate}. Send the request again to get a new id.", Exit.NOT_FOUND)


def _show(approval: "Approval") -> None:
    state = (f"approved until {when(approval.expires_at)}", "green")
    if not approval.approved:
        state = (f"held since {when(approval.held_at)}", "yellow")
    say((approval.id, "bold"), "  ", state)
    facts = [f"{approval.operation} in {', '.join(approval.datasets) or 'no named dataset'}"]
    facts += [count(approval.characters, "character")] if approval.characters else []
    facts += [f"from key {approval.client}"] if approval.client else []
    say("  ", ", ".join(facts))
    if approval.target:
        say("  Target: ", approval.target)
    say("  ", approval.cause)


def _document(approval: "Approval") -> dict[str, object]:
    return {name: value for name, value in vars(approval).items() if name != "digest"}
