"""A sync, as responses give it."""

from sqlite3 import Connection
from typing import Annotated

from pydantic import Field

from gateway.datasets.remnants import GraphRemnant, OrphanedLink
from gateway.datasets.schemas import ItemRef
from gateway.envelope import Shape, one_of
from gateway.ingest.schemas import Job, show_job
from gateway.store import jobs, syncs


class FileChange(Shape):
    """One way in which the dataset differs from the folder."""

    source: str
    change: Annotated[str, one_of("new", "changed", "renamed", "gone")]
    renamed_from: str | None = None
    item_id: str | None = Field(
        default=None, description="The item that has the file's text. Null until that is built."
    )
    older_items: list[str] = Field(description="The items that the source gives up.")
    problem: str | None = Field(
        default=None,
        description="Why the change was not made, or not all of it. A dry run foresees only that "
        "a text is too long.",
    )


class SyncReceipt(Shape):
    """What a sync changed, and what was checked after its deletes. It is no proof of erasure."""

    changes: list[FileChange]
    items: list[ItemRef] = Field(description="What was deleted.")
    kept: list[str] = Field(description="Older items that stay, since another source holds them.")
    checked: list[str]
    graph_still_holds: list[GraphRemnant]
    orphaned_links: list[OrphanedLink]
    not_checked: list[str]


class Sync(Shape):
    job: Job
    needs: list[str] = Field(description="The sources whose texts it still waits for.")
    receipt: SyncReceipt | None = Field(
        description="Given once the job has ended. One that was cancelled or blocked has none."
    )


def show_sync(db: Connection, job: jobs.Job) -> Sync:
    stored = syncs.receipt(db, job.seq)
    return Sync(
        job=show_job(db, job),
        needs=[] if job.closed_at else list(syncs.needs(db, job.seq)),
        receipt=SyncReceipt.model_validate_json(stored) if stored else None,
    )
