"""`sync`: makes a dataset match a folder."""

from collections import Counter
from dataclasses import replace
from sqlite3 import Connection
from typing import Self

from pydantic import Field, model_validator

from gateway.dataset_keys import name_in
from gateway.datasets.items import text_hash
from gateway.envelope import ACCEPTED, DRY_RUN, Answer, Shape
from gateway.errors import Conflict
from gateway.gate.action import Action
from gateway.gate.schemas import GateWould
from gateway.ingest.queue import add_actions, check_dataset_name
from gateway.inputs import DryRun, InDataset, Input, Label, Many, Reason, Text
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import jobs, syncs
from gateway.store.syncs import Need
from gateway.sync import intake
from gateway.sync.manifest import Manifest, is_in
from gateway.sync.plan import compare
from gateway.sync.schemas import FileChange, Sync, show_sync

MAX_FILES = 100_000


class SyncFile(Input):
    """With neither `text` nor `sha256`, the source and all under it are left as they are."""

    source: Label = Field(description="Its path, which starts with one of `folders`.")
    text: Text | None = Field(default=None, description="Its text.")
    sha256: str | None = Field(
        default=None,
        pattern="^[0-9a-f]{64}$",
        description="In place of `text`: the hash of its UTF-8. Send the text if it is needed.",
    )
    characters: int | None = Field(
        default=None, ge=1, le=2**31, description="With `sha256`: its length in code points."
    )

    @model_validator(mode="after")
    def _describe_the_text(self) -> Self:
        if self.text is not None:
            given = self.sha256, self.characters
            self.sha256, self.characters = actual = text_hash(self.text), len(self.text)
            if any(one not in (None, real) for one, real in zip(given, actual, strict=True)):
                raise ValueError("`sha256` and `characters` are not those of `text`")
        if (self.sha256 is None) != (self.characters is None):
            raise ValueError("`sha256` and `characters` go together")
        return self


class SyncInput(InDataset):
    folders: Many[Label] = Field(
        min_length=1, max_length=1000, description="Such as `notes`, for `notes/team.md`."
    )
    files: Many[SyncFile] = Field(max_length=MAX_FILES, description="Every file that they hold.")
    gone: Many[Label] | None = Field(
        default=None,
        max_length=MAX_FILES,
        description="The only sources that may be forgotten. If left out, any in `folders`.",
    )
    allow_empty: bool = Field(default=False, description="Accept `files` that have no text.")
    reason: Reason
    dry_run: DryRun = True

    @model_validator(mode="after")
    def _check_the_files(self) -> Self:
        self.folders = sorted({folder.rstrip("/") or folder for folder in self.folders})
        folders, seen = set(self.folders), set()
        for index, file in enumerate(self.files):
            if not is_in(file.source, folders):
                raise ValueError(f"the source of file {index} is in none of `folders`")
            if file.source in seen:
                raise ValueError(f"file {index} has the source of an earlier one")
            seen.add(file.source)
        if not (self.allow_empty or any(file.sha256 for file in self.files)):
            raise ValueError("no file has a text; to forget the whole folder, set `allow_empty`")
        return self

    @property
    def manifest(self) -> Manifest:
        gone = None if self.gone is None else sorted(self.gone)
        return Manifest(self.folders, {file.source: file.sha256 for file in self.files}, gone)

    def texts(self, sources: dict[str, Need]) -> dict[str, str]:
        return {f.source: f.text for f in self.files if f.text and f.source in sources}

    def needs(self, changes: list[FileChange]) -> dict[str, Need]:
        unbuilt = {change.source for change in changes if change.item_id is None}
        return {
            file.source: Need(file.sha256, file.characters)
            for file in self.files
            if file.source in unbuilt and file.sha256 and file.characters
        }


class WouldSync(Shape):
    where: str = Field(description="Cognee's address.")
    dataset: str
    changes: list[FileChange]
    characters: int = Field(description="Of the texts that would be sent and built.")


class SyncResult(Shape):
    sync: Sync | None = Field(default=None, description="Null if the dataset already matches.")
    would: WouldSync | None = None
    gate_would: GateWould = None


async def declare(call: Call, request: SyncInput) -> list[Action]:
    call.cognee.require_local()
    if call.cognee.token:
        await call.datasets.key_to_write(request, needs_cognee=True)
    names = await call.datasets.names_for_gate(request)
    if not (names and call.cognee.token):
        return add_actions(names, (), replaces=True)  # the gate says that there is no token
    check_dataset_name(name_in(dataset := names[0]))
    db, manifest = call.services.database.connection, request.manifest
    if job := intake.under_way(db, call.client, dataset, manifest):
        later = request.texts(syncs.needs(db, job.seq))
        return await intake.actions_for_later_texts(call, call.services.gate, dataset, later)
    changes = await _compare(call, dataset, manifest)
    if not (changes or intake.superseded(db, dataset, manifest)):
        return []
    needs = request.needs(changes)
    # One for each file, so that `flagged` gives their positions.
    texts = [file.text or "" if file.source in needs else "" for file in request.files]
    add, forget = add_actions(names, texts, replaces=True, size=_size(needs))
    target = f"folder {', '.join(manifest.folders)[:200]}: {_summary(changes)}"
    return [add, replace(forget, target=target, reason=request.reason)]


async def sync(call: Call, request: SyncInput) -> Answer[SyncResult]:
    """Makes a dataset match a folder: adds new files, replaces changed ones, forgets the rest.

    It is a dry run unless `dry_run` is false. The gate decides once, and one job does it all.
    Nothing is forgotten until the new texts are built, and a renamed file costs no build. The
    same request, sent while its job is open, continues that job.
    """
    dataset, manifest = await call.datasets.key_of(request), request.manifest
    database, queue = call.services.database, call.services.queue
    changes = await _compare(call, dataset, manifest) if call.cognee.token else []
    needs = request.needs(changes)
    queue.warn_of_long(call.report, (need.characters for need in needs.values()))
    if request.dry_run:
        for change in changes:
            if (need := needs.get(change.source)) and (refusal := queue.too_long(need.characters)):
                change.problem = refusal.reason
        would = WouldSync(
            where=call.cognee.url,
            dataset=name_in(dataset),
            changes=changes,
            characters=_size(needs),
        )
        reason = f"Nothing was changed; set `dry_run` to false to sync: {_summary(changes)}."
        result = SyncResult(would=would, gate_would=call.gate_would)
        return Answer(result, reason, ["retrieved"], DRY_RUN)

    def start(db: Connection) -> Sync | None:
        if not (job := intake.under_way(db, call.client, dataset, manifest)):
            if call.verdict is None:
                return None
            job = intake.begin(db, queue, call.client, call.verdict, dataset, manifest, needs)
        intake.receive(db, queue, job, request.texts(syncs.needs(db, job.seq)), call.verdict)
        return show_sync(db, job)

    started = await database.write(start)
    if started is None and changes:
        raise Conflict("The dataset changed just now, and nothing was done; send this again.")
    if started is None:
        return Answer(SyncResult(), "The dataset already matches the folder.", ["retrieved"])
    call.services.worker.wake(dataset)
    reason = "The job is on disk, and `GET /v1/sync/{id}` will give its receipt."
    if started.needs:
        reason += " Send the texts that it `needs` to `POST /v1/sync/{id}/texts`."
    return Answer(SyncResult(sync=started), reason, ["declared"], ACCEPTED, "yes")


async def _compare(call: Call, key: str, manifest: Manifest) -> list[FileChange]:
    dataset = await call.services.directory.named(call.cognee, key)
    listed = await call.cognee.items(dataset) if dataset else {}

    def read(db: Connection) -> list[FileChange]:
        others = (job for job in jobs.open_jobs(db, key) if job.operation != syncs.OPERATION)
        queued = [text for job in others for text in syncs.queued_hashes(db, job.seq)]
        return compare(manifest, syncs.holdings(db, dataset.id) if dataset else (), listed, queued)

    return await call.services.database.read(read)


def _size(needs: dict[str, Need]) -> int:
    return sum(need.characters for need in needs.values())


def _summary(changes: list[FileChange]) -> str:
    counts = Counter(change.change for change in changes)
    return ", ".join(f"{number} {change}" for change, number in counts.items()) or "no change"


OPERATION = Operation(
    id="sync",
    method="POST",
    path="/v1/sync",
    summary="Make a dataset match a folder",
    group="ingestion",
    effect="delete",
    input=SyncInput,
    result=SyncResult,
    run=sync,
    declare=declare,
    example={
        "dataset": "handbook",
        "folders": ["wiki"],
        "files": [{"source": "wiki/billing.md", "text": "The billing service uses Django."}],
        "reason": "The wiki has changed.",
        "dry_run": False,
    },
)
