"""`add`, from the paths to the report."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gateway import errors
from gateway.cli.adding import batches, discovery
from gateway.cli.adding.entry import Entry
from gateway.cli.adding.holdings import Holdings
from gateway.cli.adding.meter import Meter
from gateway.cli.adding.naming import Naming
from gateway.cli.adding.report import AddReport
from gateway.cli.adding.sending import Sender
from gateway.cli.exits import Exit, Failure
from gateway.cli.remote import Refused, Remote
from gateway.cli.terminal import note


@dataclass(frozen=True)
class Order:
    paths: Sequence[Path]
    dataset: str
    send: bool
    replace: bool
    source: str | None
    only: discovery.Filter
    wait: bool
    patience: float


def run(order: Order) -> AddReport:
    pipes = [path for path in order.paths if discovery.is_pipe(path)]
    tops = [discovery.resolve(path) for path in order.paths if path not in pipes]
    folders = [top for top in tops if os.path.isdir(top)]  # noqa: PTH112 - it never raises
    _check(order, pipes, folders)
    report = AddReport(order.dataset, not order.send, order.replace)
    with Remote() as remote:
        remote.version()
        if Path("-") in pipes and sys.stdin.isatty():
            note("Type the text, then Ctrl-D.")
        piped = [discovery.read_pipe(pipe, order.source) for pipe in dict.fromkeys(pipes)]
        naming = Naming(remote.settings.home, order.dataset)
        naming.learn([] if order.source else tops)
        with Meter() as meter:
            found = discovery.find(tops, order.only)
            sources = [order.source or naming.source(one.path) for one in found]
            sender = Sender(
                remote, meter, order.dataset, replace=order.replace, patience=order.patience
            )
            if order.send and order.wait:
                sender.await_earlier({*sources, *(entry.source for entry in piped)} - {None})
            holdings = _holdings(remote, order, report)
            for entry in piped:
                holdings.compare(entry, replace=order.replace)
            report.entries += piped
            for done, (one, source) in enumerate(zip(found, sources, strict=True)):
                meter.show("Reading", done, len(found))
                report.entries.append(entry := discovery.read_file(one, source))
                holdings.compare(entry, replace=order.replace)
            _refuse_namesakes(report.entries)
            report.gone = holdings.gone(map(naming.source, folders), report.entries)
            if not (report.entries or report.gone):
                raise Failure("There are no files there.", Exit.NOT_FOUND)
            if order.send:
                remote.settings.create_home()
                naming.save()
            _deliver(sender, order, report)
    return report


def _check(order: Order, pipes: Sequence[Path], folders: Sequence[Path]) -> None:
    if order.source is not None and (folders or len(order.paths) > 1 or not order.source.strip()):
        raise Failure("--source takes a name for one file or for standard input.", Exit.INVALID)
    if order.replace and pipes and order.source is None:
        raise Failure("--replace needs a --source for standard input.", Exit.INVALID)


def _holdings(remote: Remote, order: Order, report: AddReport) -> Holdings:
    try:
        return Holdings(
            remote.get_all("/v1/datasets", "items", dataset=order.dataset).result["items"]
        )
    except Refused as refusal:
        if refusal.code == errors.NotFound.code:
            if nearest := refusal.reply.result.get("nearest"):
                report.warnings.append(f"This is a new dataset. Did you mean {nearest[0]}?")
        elif order.send or refusal.reply.status < 500:
            raise
        else:
            report.warnings.append(f"Every file counts as new, for want of a listing. {refusal}")
    return Holdings(())


def _refuse_namesakes(entries: Sequence[Entry]) -> None:
    """A name that is not UTF-8 is spelt with `\\x`, and another file may have that very name."""
    seen: set[str | None] = set()
    for entry in entries:
        if entry.source and entry.source in seen:
            entry.end("unreadable", "another file has the same source; rename it")
        seen.add(entry.source)


def _deliver(sender: Sender, order: Order, report: AddReport) -> None:
    planned = batches.split(entry for entry in report.entries if entry.state == "pending")
    if not order.send:
        return sender.preview(planned)
    try:
        sender.submit(planned)
        if order.wait:
            sender.follow()
    except Failure as failure:
        if not any(entry.job_id or entry.approval_id for entry in report.entries):
            raise
        report.stopped = failure
    except KeyboardInterrupt:
        report.stopped = Failure("Interrupted.", Exit.INTERRUPTED)
    return None
