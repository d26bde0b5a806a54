"""`audit`: the gate's decisions, read from the database itself."""

import re
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from gateway.cli.exits import Exit, Failure
from gateway.cli.home import open_database
from gateway.cli.options import AsJson
from gateway.cli.reporting import reported
from gateway.cli.terminal import Span, count, note, print_json, say, table, when

if TYPE_CHECKING:
    from gateway.gate.audit import Decided, Entry

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}
_STYLES = {"review": "yellow", "block": "red"}


@reported
def audit(
    verify: Annotated[
        bool, typer.Option("--verify", help="Check the whole hash chain; exit 1 if it is broken.")
    ] = False,
    dataset: Annotated[
        str | None, typer.Option("--dataset", "-d", metavar="NAME", help="Only this dataset.")
    ] = None,
    operation: Annotated[
        str | None, typer.Option(metavar="ID", help="Only this operation, such as forget.")
    ] = None,
    client: Annotated[str | None, typer.Option(metavar="NAME", help="Only this key.")] = None,
    decision: Annotated[
        Literal["allow", "allow_with_notice", "review", "block"] | None,
        typer.Option(help="Only this decision."),
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="An age (30m, 2h, 7d) or an ISO date.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most entries to show.")] = 50,
    as_json: AsJson = False,
) -> None:
    """Show what the gate decided, newest first, or verify the log."""
    if verify:
        return _verify(as_json)
    import msgspec

    from gateway.gate.audit import entries
    from gateway.settings import load_settings

    start = _milliseconds(since) if since else 0

    def wanted(decided: "Decided") -> bool:
        return (
            decided.timestamp >= start
            and operation in (None, decided.operation)
            and client in (None, decided.client)
            and decision in (None, decided.decision)
            and dataset in (None, *decided.datasets)
        )

    with open_database(load_settings()) as database:
        try:
            page, total = entries(database.connection, wanted, limit)
        except msgspec.DecodeError:
            raise Failure("An entry is damaged; run `g6-gateway audit --verify`.") from None
    if as_json:
        return print_json({"entries": [_document(entry) for entry in page], "total": total})
    if not page:
        return say("No entries.")
    table(map(_row, page), ("TIME", "OPERATION", "KEY", "DATASET", "DECISION", "OUTCOME", "ABOUT"))
    if total > len(page):
        note(f"These are the newest {len(page):,} of {total:,}; --limit shows more.")
    return None


def _verify(as_json: bool) -> None:
    from gateway.gate.audit import verify_log
    from gateway.settings import load_settings

    settings = load_settings()
    with open_database(settings) as database:
        db = database.connection
        db.execute("BEGIN")  # one snapshot, or a row written meanwhile would look like tampering
        rows, problem = verify_log(db, settings.home)
    if as_json:
        print_json({"intact": problem is None, "rows": rows, "problem": problem})
    elif problem:
        say(("The audit log is broken. ", "red"), problem)
    else:
        say(("The hash chain holds", "green"), f" over {count(rows, 'row')}.")
    raise typer.Exit(Exit.FAILED if problem else Exit.OK)


def _milliseconds(given: str) -> int:
    try:
        if age := re.fullmatch(r"(\d+) ?([smhd])", given.strip()):
            moment = datetime.now().astimezone() - timedelta(**{_UNITS[age[2]]: int(age[1])})
        else:
            moment = datetime.fromisoformat(given.strip())
        return int(moment.timestamp() * 1000)
    except (ValueError, OverflowError):
        raise Failure(
            "--since takes an age such as 30m, 2h or 7d, or a date such as 2025-03-14T09:30.",
            Exit.INVALID,
        ) from None


def _row(entry: "Entry") -> list[Span]:
    decided = entry.decided
    about = [count(decided.characters, "character") if decided.characters else None]
    about += [decided.target, decided.reason and f"reason: {decided.reason}"]
    about += [f"rule {decided.rule}" if decided.rule else None]
    about += [decided.approval_id and f"approval {decided.approval_id}"]
    outcome = entry.ended.code if entry.ended else "not recorded"
    return [
        (when(decided.timestamp), "dim"),
        decided.operation,
        decided.client or "-",
        ", ".join(decided.datasets) or "-",
        (decided.decision, _STYLES.get(decided.decision, "")),
        re.sub("^G6_(E_)?(MEMORY_)?(COGNEE_)?", "", outcome).lower(),
        "; ".join(filter(None, about)),
    ]


def _document(entry: "Entry") -> dict[str, object]:
    import msgspec

    ended = entry.ended
    return {
        "id": entry.id,
        **msgspec.structs.asdict(entry.decided),
        "outcome": ended.code if ended else None,
        "applied": ended.applied if ended else None,
        "hash": entry.hash,
    }
