"""Opens a sync's job, and takes in the texts that it needs."""

from collections.abc import Mapping
from dataclasses import replace
from sqlite3 import Connection

from gateway.caller import Caller
from gateway.datasets.items import text_hash
from gateway.errors import Conflict, Invalid, NotFound
from gateway.gate.action import Action, Verdict
from gateway.gate.gate import Gate
from gateway.gate.judge import CREDENTIAL, PERSON_APPROVED
from gateway.gate.keys import Client
from gateway.ingest.queue import Queue, Submission, add_actions, find_job
from gateway.store import jobs, syncs
from gateway.store.jobs import Job
from gateway.store.syncs import Need
from gateway.sync.manifest import Manifest


def _open_syncs(db: Connection, dataset: str) -> list[Job]:
    return [job for job in jobs.open_jobs(db, dataset) if job.operation == syncs.OPERATION]


def under_way(db: Connection, client: Client, dataset: str, manifest: Manifest) -> Job | None:
    """The open job that this client made of this same manifest."""
    stored = manifest.dump()
    ours = (job for job in _open_syncs(db, dataset) if job.client == client.name)
    return next((job for job in ours if syncs.manifest(db, job.seq) == stored), None)


def superseded(db: Connection, dataset: str, manifest: Manifest) -> list[Job]:
    """The open syncs that would, if they ended later, put an older state of the folder back."""
    return [
        job
        for job in _open_syncs(db, dataset)
        if manifest.overlaps(Manifest.load(syncs.manifest(db, job.seq)))
    ]


def find_sync(db: Connection, client: Client, job_id: str) -> Job:
    job = find_job(db, client, job_id)
    if job.operation != syncs.OPERATION:
        raise NotFound("That job is not a sync; `GET /v1/jobs/{id}` follows it.")
    return job


def begin(
    db: Connection,
    queue: Queue,
    client: Client,
    verdict: Verdict,
    dataset: str,
    manifest: Manifest,
    needs: Mapping[str, Need],
) -> Job:
    for earlier in superseded(db, dataset, manifest):
        queue.cancel(db, earlier)
    syncs.clear_closed(db)
    submission = Submission("job", syncs.OPERATION, dataset, (), replaces=True)
    job = queue.enqueue(db, client, submission, verdict)
    syncs.create(db, job.seq, manifest.dump(), needs)
    return job


def _needed(db: Connection, job: Job, texts: Mapping[str, str]) -> dict[str, str]:
    """Those of these texts, by source, that the job waits for. So a repeat does no harm."""
    needs = syncs.needs(db, job.seq)
    wanted = {source: text for source, text in texts.items() if source in needs}
    for source, text in texts.items():
        if source in needs and needs[source] != (text_hash(text), len(text)):
            raise Invalid(
                "A text does not have the `sha256` and `characters` that were announced. "
                "If the file has changed, send the folder to `POST /v1/sync` again.",
                problems=[{"field": "text", "problem": f"is not what was announced for {source}"}],
            )
    return wanted


def receive(
    db: Connection, queue: Queue, job: Job, texts: Mapping[str, str], verdict: Verdict | None
) -> None:
    if (jobs.by_seq(db, job.seq) or job).closed_at and not syncs.receipt(db, job.seq):
        raise Conflict("That sync was stopped; send the folder to `POST /v1/sync` again.")
    wanted = _needed(db, job, texts)
    queue.require_room(db, len(wanted))
    queue.append(db, job, [(text, source) for source, text in wanted.items()])
    syncs.drop_needs(db, job.seq, wanted)
    if verdict and verdict.code == PERSON_APPROVED:
        jobs.readmit(db, job.seq, job.runner, job.audit_id, approved=True)


async def actions_for_later_texts(
    caller: Caller, gate: Gate, dataset: str, texts: Mapping[str, str]
) -> list[Action]:
    """The sync's own decision stands for its texts, but it could not see a credential in them."""
    add, forget = add_actions((dataset,), list(texts.values()), replaces=True)
    add = replace(add, operation=syncs.OPERATION)
    verdict = await gate.preview(caller.declaration(syncs.OPERATION, [add], ""))
    return [add, forget] if verdict.code == CREDENTIAL and verdict.decision != "allow" else []
