"""What `add` did, for a person and for a script."""

from collections import Counter
from dataclasses import dataclass, field

from gateway.cli.adding.entry import Entry
from gateway.cli.exits import Exit, Failure
from gateway.cli.reporting import complain
from gateway.cli.terminal import Span, count, note, print_json, say, table, warn

_STYLES = {"added": "green", "queued": "cyan", "held": "yellow", "ignored": "dim"}
_STYLES |= dict.fromkeys(("unreadable", "failed", "blocked"), "red")
# Past this many, files that went well are counted and not listed.
_LISTED = 30


@dataclass
class AddReport:
    dataset: str
    dry_run: bool
    replace: bool
    entries: list[Entry] = field(default_factory=list)
    gone: dict[str, list[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    stopped: Failure | None = None

    @property
    def status(self) -> Exit:
        states = {entry.state for entry in self.entries}
        if self.stopped:
            return self.stopped.status
        if states & {"unreadable", "failed"}:
            return Exit.FAILED
        return Exit.HELD if states & {"held", "blocked"} and not self.dry_run else Exit.OK

    def print_json(self) -> None:
        files = [{k: v for k, v in vars(entry).items() if k != "text"} for entry in self.entries]
        print_json(
            {
                "dataset": self.dataset,
                "dry_run": self.dry_run,
                "counts": Counter(entry.state for entry in self.entries),
                "files": files,
                "gone": [{"source": source, "items": ids} for source, ids in self.gone.items()],
                "warnings": self.warnings,
                "stopped": str(self.stopped) if self.stopped else None,
            }
        )

    def show(self) -> None:
        counts = Counter(entry.state for entry in self.entries)
        rows = [self._row(entry) for entry in self.entries if _listed(entry, counts[entry.state])]
        rows += (
            [("gone", "yellow"), source, f"no file or no text now; still held as {', '.join(ids)}"]
            for source, ids in self.gone.items()
        )
        table(rows)
        totals = ", ".join(f"{number:,} {self._word(state)}" for state, number in counts.items())
        say((f"{self.dataset}: {totals}.", "bold"))
        self._show_approvals()
        for warning in self.warnings:
            warn(warning)
        self._advise()
        if self.stopped:
            complain(self.stopped)

    def _show_approvals(self) -> None:
        held: dict[str, list[str]] = {}
        for entry in self.entries:
            if entry.approval_id:
                held.setdefault(entry.approval_id, []).append(entry.name)
        if held:
            say("To send what is held, approve it and run this command again:")
        for approval_id, names in held.items():
            about = names[0] if len(names) == 1 else count(len(names), "file")
            say((f"  g6-gateway approve {approval_id}", "cyan"), (f"  # {about}", "dim"))

    def _word(self, state: str) -> str:
        if self.dry_run:
            words = {"pending": "to add", "held": "would be held", "blocked": "would be blocked"}
            return words.get(state, state)
        return "not sent" if state == "pending" else state

    def _row(self, entry: Entry) -> list[Span]:
        facts = [entry.reason] if entry.reason else []
        if entry.state == "pending":
            facts.append(count(entry.characters, "character"))
        if entry.replaced_items:
            facts.append(f"changed; forgot {', '.join(entry.replaced_items)}")
        if entry.older_items:
            fate = "would replace" if self.replace and self.dry_run else "older text still held as"
            changed = "" if entry.state == "unchanged" else "changed; "
            facts.append(f"{changed}{fate} {', '.join(entry.older_items)}")
        text = "".join(f"{fact}{' ' if fact.endswith('.') else '; '}" for fact in facts)
        return [
            (self._word(entry.state), _STYLES.get(entry.state, "")),
            entry.name,
            text.rstrip("; "),
        ]

    def _advise(self) -> None:
        if not self.replace and any(entry.older_items for entry in self.entries):
            note("Add --replace to forget the older text of changed files.")
        if self.gone:
            note("`g6-gateway forget --source` forgets a file that is gone.")
        if any(entry.state == "queued" for entry in self.entries):
            note("What is queued is on disk, and the gateway will finish it without this command.")
        if self.stopped and not self.dry_run:
            note("Run the same command again to go on from here.")
        if self.dry_run:
            note("This was a dry run. Add --send to add.")


def _listed(entry: Entry, alike: int) -> bool:
    if entry.older_items or entry.replaced_items:
        return True
    if entry.state in ("pending", "queued", "added", "ignored"):
        return alike <= _LISTED
    return entry.state != "unchanged"
