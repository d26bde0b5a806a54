"""`add`, from the paths to the report."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gateway import errors
from gateway.cli.adding import batches, discovery, pruning
from gateway.cli.adding.discovery import Found
from gateway.cli.adding.entry import Entry
from gateway.cli.adding.holdings import Holdings
from gateway.cli.adding.meter import Meter
from gateway.cli.adding.moves import follow_moves, has_left
from gateway.cli.adding.naming import Naming
from gateway.cli.adding.origins import Origins
from gateway.cli.adding.reading import Reader, read_pipe
from gateway.cli.adding.report import AddReport
from gateway.cli.adding.sending import Sender
from gateway.cli.adding.syncing import Syncer
from gateway.cli.exits import Exit, Failure
from gateway.cli.remote import Refused, Remote
from gateway.cli.terminal import count, note


@dataclass(frozen=True, kw_only=True)
class Order:
    paths: Sequence[Path]
    dataset: str
    send: bool
    replace: bool
    source: str | None
    only: discovery.Filter
    wait: bool
    patience: float
    prune: bool
    allow_empty: bool
    watch: bool

    @property
    def pipes(self) -> list[Path]:
        return list(dict.fromkeys(filter(discovery.is_pipe, self.paths)))

    @property
    def tops(self) -> list[Path]:
        return [discovery.resolve(path) for path in self.paths if not discovery.is_pipe(path)]

    @property
    def folders(self) -> list[Path]:
        return [top for top in self.tops if os.path.isdir(top)]  # noqa: PTH112 - it never raises

    def check(self) -> None:
        pipes, source = self.pipes, self.source
        if source is not None and (self.folders or len(self.paths) > 1 or not source.strip()):
            raise Failure("--source takes a name for one file or for standard input.", Exit.INVALID)
        if self.prune and pipes:
            raise Failure("--prune and --watch take folders, not standard input.", Exit.INVALID)
        if self.replace and pipes and source is None:
            raise Failure("--replace needs a --source for standard input.", Exit.INVALID)
        if self.watch and not self.wait:
            raise Failure("--watch waits for each change, so it takes no --no-wait.", Exit.INVALID)
        if self.prune:
            pruning.require_folders(self.paths)


def run(order: Order, reader: Reader | None = None, found: list[Found] | None = None) -> AddReport:
    """`--watch` gives the reader that it keeps, and the files as it saw them at rest."""
    order.check()
    with Remote() as remote:
        remote.version()
        if Path("-") in order.pipes and sys.stdin.isatty():
            note("Type the text, then Ctrl-D.")
        piped = [read_pipe(pipe, order.source) for pipe in order.pipes]
        with Meter() as meter:
            found = discovery.find(order.tops, order.only) if found is None else found
            return _Run(order, remote, meter, reader or Reader(), found).go(piped)


class _Run:
    def __init__(
        self, order: Order, remote: Remote, meter: Meter, reader: Reader, found: list[Found]
    ) -> None:
        self._order, self._remote, self._meter = order, remote, meter
        self._reader, self._found, self._folders = reader, found, order.folders
        self._report = AddReport(
            order.dataset, not order.send, order.replace, order.prune, order.watch
        )
        self._naming = Naming(remote.settings.home, order.dataset)
        self._origins = Origins(remote.settings, order.dataset, self._naming.roots)

    def go(self, piped: list[Entry]) -> AddReport:
        order, report = self._order, self._report
        sender = Sender(
            self._remote, self._meter, order.dataset, replace=order.replace, patience=order.patience
        )
        sources = self._name_the_files()
        if order.send and order.wait:
            sender.await_earlier({*sources, *(entry.source for entry in piped)} - {None})
        holdings = self._holdings()
        for entry in piped:
            holdings.compare(entry, replace=order.replace)
        files = self._read(sources, holdings)
        report.entries += [*piped, *files.values()]
        _refuse_namesakes(report.entries)
        batches.refuse_too_large(report.entries)
        report.git_ignores = sum(one.git_ignores for one in self._found)
        report.gone = holdings.gone(map(self._naming.source, self._folders), report.entries)
        gone = self._prunable(files, holdings) if order.prune else []
        if not (report.entries or report.gone or gone or order.watch or order.allow_empty):
            raise Failure("There are no files there.", Exit.NOT_FOUND)
        if order.send:
            self._remember(files, holdings)
        if order.prune:
            self._sync(gone)
        elif order.send:
            self._deliver(sender, lambda: sender.submit(self._batches()))
        else:
            report.warnings += sender.preview(self._batches())
        return report

    def _name_the_files(self) -> list[str]:
        order, naming = self._order, self._naming
        moves = follow_moves(self._origins, naming.roots.values(), self._folders, self._texts_in)

        def has_moved(old: Path, new: Path) -> bool:
            if not has_left(old, new):
                return False
            # Without --prune nothing is at stake, and a folder that is gone has most likely moved.
            if not order.prune or not (theirs := self._origins.under(old)):
                return True
            self._report.warnings.append(
                f"{old} is gone, and {new} does not seem to be the same folder. So the "
                f"{count(len(theirs), 'source')} of the first stay, and the second gets others."
            )
            return False

        naming.learn([] if order.source else order.tops, has_moved)
        self._report.warnings += (
            f"The files of {old} are now in {new}, so that folder is taken to have moved."
            for old, new in moves.items()
            if order.prune
        )
        return [order.source or naming.source(one.path) for one in self._found]

    def _texts_in(self, folder: Path) -> Iterator[str | None]:
        inside = (one for one in self._found if folder in one.path.parents)
        return (self._reader.read(one, "", lambda _: True).sha256 for one in inside)

    def _holdings(self) -> Holdings:
        order, warnings = self._order, self._report.warnings
        try:
            listing = self._remote.get_all("/v1/datasets", "items", dataset=order.dataset)
        except Refused as refusal:
            if refusal.code == errors.NotFound.code:
                if nearest := refusal.reply.result.get("nearest"):
                    warnings.append(f"This is a new dataset. Did you mean {nearest[0]}?")
            elif order.send or order.prune or refusal.reply.status < 500:
                raise
            else:
                warnings.append(f"Every file counts as new, for want of a listing. {refusal}")
            return Holdings(())
        return Holdings(listing.result["items"])

    def _read(self, sources: Sequence[str], holdings: Holdings) -> dict[Path, Entry]:
        files = {}
        # Only a sync can give a source to an item without sending its text.
        is_held = holdings.has_text if self._order.prune else lambda _: False
        for done, (one, source) in enumerate(zip(self._found, sources, strict=True)):
            self._meter.show("Reading", done, len(sources))
            files[one.path] = entry = self._reader.read(one, source, is_held)
            holdings.compare(entry, replace=self._order.replace)
            entry.reread = holdings.why_reread(entry, self._origins.sources.get(source), one.stamp)
        return files

    def _prunable(self, files: dict[Path, Entry], holdings: Holdings) -> list[str]:
        """The sources that the sync may forget. The report keeps the others that have no file."""
        gone: set[str] = set()
        for folder in self._folders:
            ours = pruning.gone_from(folder, files, self._origins, holdings, self._order.only)
            if not self._order.allow_empty:
                pruning.refuse_if_emptied(folder, files, sum(bool(holdings.of(s)) for s in ours))
            gone.update(ours)
        self._report.gone = [one for one in self._report.gone if one.source not in gone]
        for one in self._report.gone:
            one.state, one.reason = "left", "excluded, or not added from this folder"
        return sorted(gone)

    def _remember(self, files: dict[Path, Entry], holdings: Holdings) -> None:
        self._remote.settings.create_home()
        self._origins.folders.update(self._folders)
        for path, entry in files.items() if self._order.source is None else ():
            self._origins.note(entry, path, holdings.of(entry.source).values())
        self._naming.save()
        self._origins.save()

    def _sync(self, gone: list[str]) -> None:
        report = self._report
        syncer = Syncer(self._remote, self._meter, report, patience=self._order.patience)
        folders = {self._naming.source(folder) for folder in self._folders}
        # A folder or file inside may have been added first, and have sources of its own.
        prefixes = tuple(f"{folder}/" for folder in folders)
        sources = (*gone, *(entry.name for entry in report.entries))
        folders |= {s.partition("/")[0] or s for s in sources if not s.startswith(prefixes)}
        self._deliver(syncer, lambda: syncer.start(sorted(folders), gone))
        if report.receipt:
            undone = (change for change in report.receipt["changes"] if change["problem"])
            self._origins.drop(set(gone) - {c["renamed_from"] or c["source"] for c in undone})
            self._origins.save()

    def _batches(self) -> list[batches.Batch]:
        return batches.split(entry for entry in self._report.entries if entry.state == "pending")

    def _deliver(self, sender: Sender, submit: Callable[[], None]) -> None:
        report = self._report
        try:
            submit()
            if self._order.wait:
                sender.follow()
        except Failure as failure:
            if not (report.sync_id or any(e.job_id or e.approval_id for e in report.entries)):
                raise
            report.stopped = failure
        except KeyboardInterrupt:
            report.stopped = Failure("Interrupted.", Exit.INTERRUPTED)


def _refuse_namesakes(entries: Sequence[Entry]) -> None:
    """A name that is not UTF-8 is spelt with `\\x`, and another file may have that very name."""
    seen: set[str | None] = set()
    for entry in entries:
        if entry.source and entry.source in seen:
            entry.end("unreadable", "another file has the same source; rename it")
        seen.add(entry.source)
