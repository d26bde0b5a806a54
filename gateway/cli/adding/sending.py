"""Hands batches to the gateway as jobs, and follows them to their end."""

import time
import uuid
from collections import deque
from collections.abc import Callable, Collection, Sequence

from gateway import errors
from gateway.cli.adding.batches import Batch, as_sent, halves
from gateway.cli.adding.entry import Entry
from gateway.cli.adding.meter import Meter
from gateway.cli.exits import Exit, Failure
from gateway.cli.remote import Json, Refused, Remote, Reply, Unreachable
from gateway.gate.judge import CREDENTIAL

_POLL_SECONDS = 0.3


class Sender:
    def __init__(
        self, remote: Remote, meter: Meter, dataset: str, *, replace: bool, patience: float
    ) -> None:
        self._remote, self._meter = remote, meter
        self._dataset, self._replace, self._patience = dataset, replace, patience
        self._jobs: dict[str, Batch] = {}

    def await_earlier(self, sources: Collection[str | None]) -> None:
        """Lets a job that an interrupted run left finish, so that its files are not sent twice."""
        for job in self._remote.get_all("/v1/jobs", "jobs", dataset=self._dataset).result["jobs"]:
            if job["closed_at"] or job["waiting"]:
                continue
            if any(text["source"] in sources for text in self._job(job["id"], None)["texts"]):
                while not ((job := self._job(job["id"]))["closed_at"] or job["waiting"]):
                    self._meter.show(
                        "Finishing an earlier run", _settled(job), _total(job), _left(job)
                    )
                    time.sleep(_POLL_SECONDS)

    def preview(self, batches: Sequence[Batch], *, only_credentials: bool = False) -> list[str]:
        """Marks what the gate would stop, and gives the gateway's warnings."""
        warnings = []
        for batch in batches:
            reply = self._post(batch, dry_run=True)
            verdict = reply.evidence("action_gate")
            warnings += reply.envelope["warnings"]
            if verdict["decision"] not in ("review", "block"):
                continue
            if only_credentials and verdict["code"] != CREDENTIAL:
                continue
            if verdict["code"] == CREDENTIAL and len(batch) > 1:
                # A dry run does not say which text it was.
                self.preview(halves(batch), only_credentials=only_credentials)
                continue
            for entry in batch:
                entry.end("held" if verdict["decision"] == "review" else "blocked", verdict["why"])
        return list(dict.fromkeys(warnings))

    def submit(self, batches: Sequence[Batch]) -> None:
        waiting, total = deque(batches), sum(map(len, batches))
        while waiting:
            self._meter.show("Queueing", total - sum(map(len, waiting)), total)
            batch = waiting.popleft()
            try:
                job_id = self._queue(batch)
            except Refused as refusal:
                waiting.extendleft(reversed(_instead(batch, refusal)))
                continue
            self._jobs.setdefault(job_id, []).extend(batch)
            for entry in batch:
                entry.end("queued")
                entry.job_id = job_id

    def follow(self) -> None:
        done, total = 0, sum(map(len, self._jobs.values()))
        for job_id, batch in self._jobs.items():
            moved_at, settled = time.monotonic(), 0
            last = next(reversed(self._jobs))  # its estimate counts the jobs before it
            while not (job := self._job(job_id))["closed_at"]:
                left = _left(job if job_id == last else self._job(last))
                step = "Building" if job["progress"]["queued"] else "Finishing"
                self._meter.show(step, done + _settled(job), total, left)
                if job["waiting"]:
                    self._meter.explain(f"Waiting: {job['waiting']}")
                if not job["waiting"] or _settled(job) > settled:
                    moved_at, settled = time.monotonic(), _settled(job)
                elif time.monotonic() - moved_at > self._patience:
                    self._record(batch, self._job(job_id, None))
                    raise Failure(job["waiting"], Exit.HELD if job["held"] else Exit.UNREACHABLE)
                time.sleep(_POLL_SECONDS)
            self._record(batch, self._job(job_id, None))
            done += len(batch)

    def _queue(self, batch: Batch) -> str:
        # The key makes a resend harmless when the first answer is lost.
        key = uuid.uuid4().hex
        reply = self._when_there_is_room(lambda: self._post(batch, dry_run=False, key=key))
        return str(reply.result["job"]["id"])

    def _record(self, batch: Batch, job: Json) -> None:
        for text in job["texts"]:
            record_text(batch[text["index"]], text)
        by_source = {entry.source: entry for entry in batch}
        for old in job["replaced"]:
            _record_replacement(by_source[old["source"]], old)

    def _when_there_is_room(self, ask: Callable[[], Reply]) -> Reply:
        while True:
            try:
                return self._patiently(ask)
            except Refused as refusal:
                if refusal.code != errors.Busy.code:
                    raise
                self._meter.explain("The gateway's queue is full; waiting for room.")
                time.sleep(refusal.reply.retry_after)

    def _post(self, batch: Batch, *, dry_run: bool, key: str | None = None) -> Reply:
        return self._remote.post(
            "/v1/jobs",
            dataset=self._dataset,
            texts=[as_sent(entry) for entry in batch],
            replace=self._replace and any(entry.source for entry in batch),
            idempotency_key=key,
            dry_run=dry_run,
        )

    def _job(self, job_id: str, outcomes: int | None = 0) -> Json:
        reply = self._patiently(lambda: self._remote.get(f"/v1/jobs/{job_id}", limit=outcomes))
        return dict(reply.result["job"])

    def _patiently(self, ask: Callable[[], Reply]) -> Reply:
        deadline = None
        while True:
            try:
                return ask()
            except Unreachable:
                deadline = deadline or time.monotonic() + self._patience
                if time.monotonic() >= deadline:
                    raise
                self._meter.explain("The gateway stopped answering; waiting for it to come back.")
                time.sleep(_POLL_SECONDS)


def _instead(batch: Batch, refusal: Refused) -> list[Batch]:
    """The smaller batches to try in place of a refused one."""
    if refusal.code == errors.TooLarge.code and len(batch) > 1:
        return halves(batch)
    if refusal.code != errors.Held.code:
        raise refusal
    flagged = set(refusal.reply.result["flagged"])
    if flagged and len(batch) > 1:
        rest = [entry for index, entry in enumerate(batch) if index not in flagged]
        return [part for part in (rest, *([batch[i]] for i in sorted(flagged))) if part]
    record_hold(batch, refusal)
    return []


def record_hold(batch: Batch, refusal: Refused) -> None:
    result = refusal.reply.result
    why = refusal.reply.evidence("action_gate").get("why", refusal.reply.reason)
    for entry in batch:
        entry.end("blocked" if result["decision"] == "block" else "held", why)
        entry.approval_id = result["approval_id"]


def record_text(entry: Entry, text: Json) -> None:
    if text["state"] == "added":
        entry.state, entry.item_id = "added", text["item"]["id"]
        entry.older_items = [i for i in entry.older_items if i != entry.item_id]
    elif text["state"] != "queued":
        said = f" Cognee said: {text['upstream_error']}" if text["upstream_error"] else ""
        entry.end("failed", (text["reason"] or "It was cancelled.") + said)


def _record_replacement(entry: Entry, old: Json) -> None:
    if old["state"] == "failed":
        entry.end("failed", f"It was added, but an older item was not forgotten. {old['reason']}")
        return
    entry.older_items = [item_id for item_id in entry.older_items if item_id != old["item_id"]]
    if old["state"] == "forgotten":
        entry.replaced_items.append(old["item_id"])


def _settled(job: Json) -> int:
    return _total(job) - int(job["progress"]["queued"])


def _total(job: Json) -> int:
    return int(job["progress"]["total"])


def _left(job: Json) -> int | None:
    seconds: int | None = job.get("seconds_left")  # an older gateway gives none
    return seconds
