"""Tells when Cognee's graph may have changed, and whether it has only been added to."""

import hashlib
from dataclasses import dataclass, field

from gateway.cognee.client import Cognee
from gateway.cognee.failures import is_missing_route
from gateway.cognee.replies import Activity, Dataset
from gateway.errors import CogneeStatus

# Every search adds a row, so the newest change may be far down.
_FIRST_PAGE, _LONGEST_PAGE = 20, 500


@dataclass(frozen=True, slots=True)
class GraphVersion:
    """Equal for as long as the graph is the same."""

    kind: str
    value: str
    building: bool = False
    changes: tuple[Activity, ...] = field(default=(), compare=False)  # the newest few

    @property
    def is_at_rest(self) -> bool:
        """Whether every item in the graph is known to be there in full."""
        builds = [change for change in self.changes if change.is_build]
        return bool(builds) and builds[0].is_complete and not self.building


async def read_version(cognee: Cognee, dataset: Dataset) -> GraphVersion:
    if version := await _newest_activity(cognee, dataset):
        return version
    items = await cognee.items(dataset)
    listing = "".join(sorted(f"{item.id} {item.updated_at}\n" for item in items.values()))
    return GraphVersion("item_digest", hashlib.sha256(listing.encode()).hexdigest())


async def still_holds(cognee: Cognee, dataset: Dataset, version: GraphVersion) -> bool:
    """Whether the graph has been at rest since the version was read."""
    return version.is_at_rest and await _newest_activity(cognee, dataset) == version


async def has_only_grown(
    cognee: Cognee, dataset: Dataset, then: GraphVersion, now: GraphVersion
) -> bool:
    """Whether the log shows nothing but adds and builds between the two."""
    if not now.is_at_rest:
        return False
    last, changes = then.changes[0], list(now.changes)
    if last not in changes:
        changes = [x for x in await cognee.activity(dataset, _LONGEST_PAGE) if x.is_change]
    return last in changes and all(one.only_adds for one in changes[: changes.index(last)])


async def _newest_activity(cognee: Cognee, dataset: Dataset) -> GraphVersion | None:
    if not (await cognee.known()).health.logs_every_change:
        return None
    for limit, offset in ((_FIRST_PAGE, 0), (_LONGEST_PAGE, _FIRST_PAGE)):
        try:
            rows = await cognee.activity(dataset, limit, offset)
        except CogneeStatus as error:
            if not is_missing_route(error):
                raise
            return None
        if changes := tuple(row for row in rows if row.is_change):
            newest = changes[0]
            return GraphVersion(
                "activity", f"{newest.id} {newest.status}", newest.is_running, changes
            )
        if len(rows) < limit:
            break
    return None
