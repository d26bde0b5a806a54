"""What `add` did, for a person and for a script."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from gateway.cli.adding.entry import Entry, Gone
from gateway.cli.exits import Exit, Failure
from gateway.cli.remote import Json
from gateway.cli.reporting import complain
from gateway.cli.terminal import Span, count, note, say, table, warn

_STYLES = {"added": "green", "queued": "cyan", "held": "yellow", "ignored": "dim"}
_STYLES |= {"renamed": "green", "forgotten": "green"}
_STYLES |= dict.fromkeys(("unreadable", "failed", "blocked"), "red")
# Past this many, files that went well are counted and not listed.
_LISTED = 30


@dataclass
class AddReport:
    dataset: str
    dry_run: bool
    replace: bool
    prune: bool
    watching: bool
    entries: list[Entry] = field(default_factory=list)
    gone: list[Gone] = field(default_factory=list)
    git_ignores: int = 0  # how many of the files that were taken
    sync_id: str | None = None
    receipt: Json | None = None
    unsent: bool = False  # the sync still waits for texts, so it cannot end by itself
    hold: Json | None = None  # the gate's decision and why, if it stops the whole of --prune
    warnings: list[str] = field(default_factory=list)
    stopped: Failure | None = None

    @property
    def status(self) -> Exit:
        states = {entry.state for entry in self.entries}
        if self.stopped:
            return self.stopped.status
        if self.hold and not self.dry_run:
            return Exit.HELD
        if states & {"unreadable", "failed"} or any(one.state == "kept" for one in self.gone):
            return Exit.FAILED
        return Exit.HELD if states & {"held", "blocked"} and not self.dry_run else Exit.OK

    @property
    def approvals(self) -> dict[str, list[str]]:
        """What each would let through."""
        held: dict[str, list[str]] = {}
        if self.hold and self.hold["approval_id"]:
            return {self.hold["approval_id"]: ["all of these changes"]}
        for entry in self.entries:
            if entry.approval_id:
                held.setdefault(entry.approval_id, []).append(entry.name)
        return held

    @property
    def document(self) -> Json:
        return {
            "dataset": self.dataset,
            "dry_run": self.dry_run,
            "counts": Counter(entry.state for entry in self.entries),
            "files": [
                {k: v for k, v in vars(entry).items() if k not in ("text", "converted")}
                for entry in self.entries
            ],
            "gone": list(map(asdict, self.gone)),
            "warnings": self.warnings,
            "stopped": str(self.stopped) if self.stopped else None,
            "git_ignores": self.git_ignores,
            "sync_id": self.sync_id,
            "hold": self.hold,
            "receipt": self.receipt,
        }

    def show(self) -> None:
        self.show_changes(self.entries, self.gone)
        self._advise()
        if self.stopped:
            complain(self.stopped)

    def show_changes(self, entries: Sequence[Entry], gone: Sequence[Gone]) -> None:
        """These rows of it, with the totals of the whole."""
        counts = Counter(entry.state for entry in self.entries)
        rows = [self._row(entry) for entry in entries if _listed(entry, counts[entry.state])]
        table([*rows, *map(self._gone_row, gone)])
        words = [
            *map(self._word, self.entries),
            *map(self._gone_word, self.gone if self.prune else ()),
        ]
        totals = ", ".join(f"{number:,} {word}" for word, number in Counter(words).items())
        say((f"{self.dataset}: {totals or 'no files'}.", "bold"))
        if self.receipt:
            _show_receipt(self.receipt, self.sync_id)
        if self.hold:
            verb = "block" if self.hold["decision"] == "block" else "hold"
            does = f"would {verb}" if self.dry_run else f"{verb}s"
            say(f"The gate {does} this. {self.hold['why']}")
        self._show_approvals()
        for entry in entries:
            for warning in entry.warnings if entry.state != "unchanged" else ():
                warn(f"{entry.name}: {warning}")
        for warning in self.warnings:
            warn(warning)

    def _show_approvals(self) -> None:
        if held := self.approvals:
            again = "" if self.watching else " and run this command again"
            say(f"To send what is held, approve it{again}:")
        for approval_id, names in held.items():
            about = names[0] if len(names) == 1 else count(len(names), "file")
            say((f"  g6-gateway approve {approval_id}", "cyan"), (f"  # {about}", "dim"))

    def _word(self, entry: Entry) -> str:
        if self.dry_run:
            words = {"held": "would be held", "blocked": "would be blocked"}
            words["pending"] = "to rename" if entry.renamed_from else "to add"
            return words.get(entry.state, entry.state)
        return "not sent" if entry.state == "pending" else entry.state

    def _gone_word(self, gone: Gone) -> str:
        return "to forget" if gone.state == "gone" and self.prune and self.dry_run else gone.state

    def _gone_row(self, gone: Gone) -> list[Span]:
        items = ", ".join(gone.items)
        about = gone.reason or "no file or no text now"
        if gone.state == "gone" and items:
            about += f"; {'held' if self.prune and self.dry_run else 'still held'} as {items}"
        return [(self._gone_word(gone), _STYLES.get(gone.state, "yellow")), gone.source, about]

    def _row(self, entry: Entry) -> list[Span]:
        facts = [entry.reason] if entry.reason else []
        if entry.renamed_from:
            facts.append(f"was {entry.renamed_from}")
        elif entry.state == "pending":
            facts.append(count(entry.characters, "character"))
        cause = entry.reread or "changed"
        if entry.replaced_items:
            facts.append(f"{cause}; forgot {', '.join(entry.replaced_items)}")
        if entry.older_items:
            fate = "would replace" if self.replace and self.dry_run else "older text still held as"
            changed = "" if entry.state == "unchanged" and not entry.reread else f"{cause}; "
            facts.append(f"{changed}{fate} {', '.join(entry.older_items)}")
        text = "".join(f"{fact}{' ' if fact.endswith('.') else '; '}" for fact in facts)
        return [
            (self._word(entry), _STYLES.get(entry.state, "")),
            entry.name,
            text.rstrip("; "),
        ]

    def _advise(self) -> None:
        if not self.replace and any(entry.older_items for entry in self.entries):
            note("Add --replace to forget the older text of changed files.")
        if self.gone and not self.prune:
            note("Add --prune to forget the files that are gone.")
        if any(one.state == "left" for one in self.gone):
            note("`g6-gateway forget --source` forgets a source that was left.")
        if self.git_ignores:
            note(f"Git ignores {self.git_ignores:,} of these files; --gitignore leaves them out.")
        if any(entry.state == "queued" for entry in self.entries) and not self.unsent:
            note("What is queued is on disk, and the gateway will finish it without this command.")
        if self.stopped and not (self.dry_run or self.watching):
            note("Run the same command again to go on from here.")
        if self.dry_run:
            aim = "make these changes" if self.prune else "add"
            note(f"This was a dry run. Add --send to {aim}.")


def _show_receipt(receipt: Json, sync_id: str | None) -> None:
    if receipt["items"]:
        deleted = count(len(receipt["items"]), "item")
        say(f"Deleted {deleted}, no longer listed. That is not erasure; the receipt says why:")
        say((f"  GET /v1/sync/{sync_id}", "cyan"))
    if receipt["kept"]:
        say(f"Kept {count(len(receipt['kept']), 'older item')} that another source also holds.")


def _listed(entry: Entry, alike: int) -> bool:
    if entry.older_items or entry.replaced_items:
        return True
    if entry.state in ("pending", "queued", "added", "renamed", "ignored"):
        return alike <= _LISTED
    return entry.state != "unchanged"
