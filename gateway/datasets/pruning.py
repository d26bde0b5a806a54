"""Removes what is stored about the items and datasets that were deleted directly in Cognee.

A source cannot be got back, so it goes only on firm evidence. What fails is tried again next time.
"""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from sqlite3 import Connection

from gateway.cognee.client import Cognee
from gateway.cognee.replies import Dataset
from gateway.errors import StorageFailed, UpstreamError
from gateway.store import readings, sources
from gateway.store.database import Database


async def prune_items(
    database: Database, cognee: Cognee, dataset: Dataset, present: Collection[str]
) -> None:
    """`present` are items known to be there. Only the listing can show that another is not.

    Nothing is stored about an item before it has been listed. So the rows are noted first, and
    those of an add that ends meanwhile are not among them.
    """

    def in_doubt(db: Connection) -> dict[str, int | None]:
        stored = dict.fromkeys(readings.item_ids(db, dataset.id))
        stored |= sources.last_jobs(db, dataset.id)
        return {item_id: job for item_id, job in stored.items() if item_id not in present}

    def drop(db: Connection) -> None:
        # Older servers give a deleted text its old id when it is added again.
        now = sources.last_jobs(db, dataset.id)
        sources.drop_items(db, dataset.id, [one for one in gone if now.get(one) == gone[one]])

    with suppress(StorageFailed, UpstreamError):
        gone = await database.read(in_doubt)
        # Twice, since a delete between two pages of a listing hides the item that moves up.
        for _ in range(2):
            listed = await cognee.items(dataset) if gone else {}
            gone = {item_id: job for item_id, job in gone.items() if item_id not in listed}
        if gone:
            await database.write(drop)


async def prune_datasets(
    database: Database, cognee: Cognee, datasets: list[Dataset], token: str | None
) -> None:
    """`datasets` are all that Cognee lists under this token."""
    listed = {dataset.id for dataset in datasets}
    token_hash = hashlib.sha256((token or "").encode()).hexdigest()
    before = sources.listed_under(database.connection, token_hash)
    unread = readings.datasets_but(database.connection, listed)

    def record(db: Connection) -> None:
        readings.drop_datasets(db, unread)
        sources.note_listed(db, listed - before, token_hash)
        for dataset_id in gone:
            sources.drop_dataset(db, dataset_id)

    with suppress(StorageFailed, UpstreamError):
        gone = before - listed
        if any(sources.has_items(database.connection, dataset_id) for dataset_id in gone):
            # With sign-in off, a Cognee started on the wrong folder takes any token and is empty.
            signed_in = await cognee.sign_in_is_on()
            # Asked again, since the first reply may be older than another process's add.
            gone = gone - {one.id for one in await cognee.datasets()} if signed_in else set()
        # If the key file changed meanwhile, the lists may be another account's.
        is_this_accounts = cognee.token == token
        if is_this_accounts and (gone or unread or listed - before):
            await database.write(record)
