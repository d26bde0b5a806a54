"""Hands the folders to the gateway as one sync, and follows it to its receipt."""

from collections.abc import Sequence

from gateway import errors
from gateway.cli.adding import batches
from gateway.cli.adding.batches import Batch, as_sent
from gateway.cli.adding.entry import Entry, Gone
from gateway.cli.adding.meter import Meter
from gateway.cli.adding.report import AddReport
from gateway.cli.adding.sending import Sender, record_hold, record_text
from gateway.cli.exits import Failure
from gateway.cli.remote import Json, Refused, Remote, Reply

_REASON = "g6-gateway add --prune: the dataset is to match the folder."


class Syncer(Sender):
    """Only hashes go in the first request, so the gate decides once however large the folder."""

    def __init__(self, remote: Remote, meter: Meter, report: AddReport, *, patience: float) -> None:
        super().__init__(remote, meter, report.dataset, replace=True, patience=patience)
        self._report = report
        self._files: dict[str, Entry] = {}
        self._gone: dict[str, Gone] = {}

    def start(self, folders: Sequence[str], gone: Sequence[str]) -> None:
        """Opens the sync and sends its texts. In a dry run, it only asks what would happen."""
        report = self._report
        there = (e for e in report.entries if e.state in ("pending", "unchanged"))
        self._files = {entry.name: entry for entry in there}

        def ask(*, dry_run: bool) -> Reply:
            files = [
                {"source": source, "sha256": entry.sha256, "characters": entry.characters}
                for source, entry in self._files.items()
            ]
            return self._patiently(
                lambda: self._remote.post(
                    "/v1/sync",
                    dataset=self._dataset,
                    folders=folders,
                    files=files,
                    gone=gone,
                    allow_empty=True,  # each folder has been checked
                    reason=_REASON,
                    dry_run=dry_run,
                )
            )

        preview = ask(dry_run=True)
        # A file that is sure to fail would keep every deleted file from being forgotten.
        for change in preview.result["would"]["changes"]:
            if change["problem"]:
                self._files.pop(change["source"]).end("unreadable", change["problem"])
        self._plan(preview)
        pending = [entry for entry in self._files.values() if entry.state == "pending"]
        if report.dry_run:
            verdict = preview.evidence("action_gate")
            if verdict.get("decision") in ("review", "block"):
                report.hold = _hold(verdict, None)
            unbuilt = batches.split(entry for entry in pending if entry.item_id is None)
            self.preview(unbuilt, only_credentials=True)
            return None
        try:
            sync = ask(dry_run=False).result["sync"]
        except Refused as refusal:
            if refusal.code != errors.Held.code:
                raise
            record_hold(pending, refusal)
            verdict = refusal.reply.evidence("action_gate")
            report.hold = _hold(verdict, refusal.reply.result["approval_id"])
            return None
        return self._send(sync, pending) if sync else None

    def _plan(self, preview: Reply) -> None:
        changes = {change["source"]: change for change in preview.result["would"]["changes"]}
        for source, entry in self._files.items():
            if change := changes.get(source):
                entry.state, entry.renamed_from = "pending", change["renamed_from"]
                entry.item_id, entry.older_items = change["item_id"], change["older_items"]
            else:
                entry.end("unchanged")
        self._gone = {
            source: Gone(source, change["older_items"])
            for source, change in changes.items()
            if change["change"] == "gone"
        }
        self._report.gone[:0] = self._gone.values()

    def _send(self, sync: Json, pending: Sequence[Entry]) -> None:
        report, needs = self._report, set(sync["needs"])
        report.sync_id, report.unsent = sync["job"]["id"], bool(needs)
        self._jobs[sync["job"]["id"]] = []
        for entry in pending:
            if entry.source not in needs:
                entry.end("queued")
                entry.job_id = report.sync_id
        # A text that was in the dataset a moment ago was not kept in memory.
        self.submit(batches.split(e for e in pending if e.source in needs and e.text))
        if any(self._files[source].state != "queued" for source in needs):
            self._patiently(lambda: self._remote.post(self._texts_path, last=True))
        report.unsent = False

    @property
    def _texts_path(self) -> str:
        return f"/v1/sync/{self._report.sync_id}/texts"

    def _queue(self, batch: Batch) -> str:
        texts = list(map(as_sent, batch))
        self._when_there_is_room(lambda: self._remote.post(self._texts_path, texts=texts))
        return str(self._report.sync_id)

    def _record(self, batch: Batch, job: Json) -> None:
        for text in job["texts"]:
            record_text(self._files[text["source"]], text)
        if not job["closed_at"]:
            return
        reply = self._patiently(lambda: self._remote.get(f"/v1/sync/{job['id']}"))
        self._report.warnings += reply.envelope["warnings"]
        self._report.receipt = receipt = reply.result["sync"]["receipt"]
        if receipt is None:
            cause = "was cancelled" if job["state"] == "cancelled" else "was blocked by the gate"
            for entry in self._files.values():
                entry.state = "pending" if entry.state == "queued" else entry.state
            raise Failure(f"The sync {cause} before it came to forget anything.")
        changes = {change["source"]: change for change in receipt["changes"]}
        for source, entry in self._files.items():
            _record_file(entry, changes.get(source), set(receipt["kept"]))
        for source, gone in self._gone.items():
            problem = changes.get(source, {}).get("problem")
            gone.state, gone.reason = "kept" if problem else "forgotten", problem


def _record_file(entry: Entry, change: Json | None, kept: set[str]) -> None:
    if change is None:
        entry.state = "unchanged" if entry.state == "queued" else entry.state
    elif change["problem"] is None:
        entry.end("renamed" if change["renamed_from"] else "added")
        entry.item_id, entry.older_items = change["item_id"], []
        entry.replaced_items = [i for i in change["older_items"] if i not in kept]
    elif entry.state not in ("held", "blocked", "failed"):
        entry.end("failed", change["problem"])


def _hold(verdict: Json, approval_id: str | None) -> Json:
    return {"decision": verdict["decision"], "why": verdict["why"], "approval_id": approval_id}
