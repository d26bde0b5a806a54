"""Deletes items from Cognee and checks what is left. Hold the dataset's lock while using it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from sqlite3 import Connection

from gateway.cognee.client import Cognee
from gateway.cognee.failures import ConnectionLost, TokenRefused, UnknownId
from gateway.cognee.replies import Dataset, Item
from gateway.computing import compute
from gateway.datasets.remnants import Remains, find_remains
from gateway.deadlines import serving
from gateway.errors import (
    CogneeTimeout,
    ForgetNotDone,
    ForgetUnchecked,
    ReadOnly,
    Refusal,
    UpstreamError,
)
from gateway.permit import Permit
from gateway.report import Report
from gateway.store import sources
from gateway.store.database import Database

FORGET_CHECKS = ("the listing afterwards lacks the item", "the graph is read before and after")
NOT_CHECKED = (
    "Cognee's search history, which can hold the text",
    "Cognee's store files, which can keep its bytes",
    "descriptions of shared entities and links, which can keep its wording",
    "any copy kept by Cognee's model provider",
)


@dataclass
class Removal:
    deleted: list[Item] = field(default_factory=list)
    kept: set[str] = field(default_factory=set)
    remains: Remains = field(default_factory=Remains)


def split_by_holders(
    db: Connection, dataset: Dataset, claims: Sequence[tuple[str, str | None]]
) -> tuple[list[str], set[str]]:
    """Of these (item, source) claims: the items to delete, and those another source still holds.

    A claim with no source is to the item itself, whoever holds it.
    """
    leaving: dict[str, set[str | None]] = {}
    for item_id, source in claims:
        leaving.setdefault(item_id, set()).add(source)
    kept = {
        item_id
        for item_id, gone in leaving.items()
        if None not in gone and set(sources.holders(db, dataset.id, item_id)) - gone
    }
    return [item_id for item_id in leaving if item_id not in kept], kept


async def remove_items(
    database: Database,
    cognee: Cognee,
    permit: Permit | None,
    dataset: Dataset,
    listed: Mapping[str, Item],
    claims: Sequence[tuple[str, str | None]],
    report: Report | None = None,
) -> Removal:
    """Reads the graph, deletes, lists again, and reads the graph again."""
    unwanted, kept = split_by_holders(database.connection, dataset, claims)
    removal = Removal([listed[item_id] for item_id in unwanted if item_id in listed], kept)

    def release(db: Connection) -> None:
        sources.drop_items(db, dataset.id, unwanted)
        for item_id, source in claims:
            sources.release(db, dataset.id, item_id, source or "")

    if not removal.deleted:
        await database.write(release)
        return removal
    ids = [item.id for item in removal.deleted]
    longest = max(item.data_size or 0 for item in listed.values())
    before = await cognee.raw_graph(dataset, longest)
    for count, item in enumerate(removal.deleted):
        try:
            await cognee.delete_item(permit, dataset, item)
        except UpstreamError as error:
            raise failed_delete(error, earlier=count > 0) from None
    try:
        remaining = await cognee.items(dataset)
    except UpstreamError as error:
        raise unchecked("the listing afterwards failed", error) from None
    if report:
        report.checked("items", before=len(listed), after=len(remaining))
    if still := [item_id for item_id in ids if item_id in remaining]:
        raise ForgetNotDone(
            "The delete was sent, but Cognee still lists the item.",
            applied="no" if len(still) == len(ids) else "yes",
            still_listed=still,
        )
    try:
        await database.write(release)
        with serving(None):  # a delete that was sent is checked, even if its caller has left
            after = await cognee.raw_graph(dataset, longest)
    except Refusal as error:
        failure = unchecked("although the item is no longer listed, the graph was not read", error)
        failure.applied = "yes"
        raise failure from None
    with serving(None):
        removal.remains = await compute(find_remains, before, after, set(ids), remaining)
    return removal


def failed_delete(error: UpstreamError, *, earlier: bool = False) -> Refusal:
    """What to say when the delete call itself fails."""
    if earlier:
        return error.after("Deletes before this one were sent, and were not checked.", "unknown")
    if not error.delivered:
        return error.after("The delete was not sent.", "no")
    if isinstance(error, CogneeTimeout | ConnectionLost):
        return unchecked("its reply did not arrive", error)
    if isinstance(error, TokenRefused | UnknownId | ReadOnly):
        return error.after("The delete was sent, and refused.", "no")
    return error.after("The delete was sent, and was not sent again.", "unknown")


def unchecked(problem: str, cause: Refusal) -> ForgetUnchecked:
    return ForgetUnchecked(
        f"The delete was sent, but {problem}. {cause.reason}", applied="unknown", **cause.result
    )
