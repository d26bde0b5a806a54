"""Tells when Cognee's graph may have changed, and whether it has only been added to."""

import hashlib
from dataclasses import dataclass, field

from gateway.cognee.failures import TokenRefused, UnknownId
from gateway.cognee.replies import Activity, Dataset
from gateway.errors import CogneeStatus
from gateway.ops.call import Call

# Before this release, the activity log is not known to record every change.
_FIRST_WITH_ACTIVITY = (1, 6)
# Every search adds a row, so the newest change may be far down.
_FIRST_PAGE, _LONGEST_PAGE = 20, 500


@dataclass(frozen=True, slots=True)
class Signal:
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


async def read_signal(call: Call, dataset: Dataset) -> Signal:
    if signal := await _newest_activity(call, dataset):
        return signal
    items = await call.cognee.items(dataset)
    listing = "".join(sorted(f"{item.id} {item.updated_at}\n" for item in items.values()))
    return Signal("item_digest", hashlib.sha256(listing.encode()).hexdigest())


async def still_holds(call: Call, dataset: Dataset, signal: Signal) -> bool:
    """Whether the graph has been at rest since the signal was read."""
    return signal.is_at_rest and await _newest_activity(call, dataset) == signal


async def has_only_grown(call: Call, dataset: Dataset, then: Signal, now: Signal) -> bool:
    """Whether the log shows nothing but adds and builds between the two."""
    if not now.is_at_rest:
        return False
    last, changes = then.changes[0], list(now.changes)
    if last not in changes:
        changes = [x for x in await call.cognee.activity(dataset, _LONGEST_PAGE) if x.is_change]
    return last in changes and all(one.only_adds for one in changes[: changes.index(last)])


async def _newest_activity(call: Call, dataset: Dataset) -> Signal | None:
    if (await call.cognee.known()).health.older_than(_FIRST_WITH_ACTIVITY):
        return None
    for limit, offset in ((_FIRST_PAGE, 0), (_LONGEST_PAGE, _FIRST_PAGE)):
        try:
            rows = await call.cognee.activity(dataset, limit, offset)
        except CogneeStatus as error:
            if (
                isinstance(error, TokenRefused | UnknownId)
                or error.result["upstream_status"] != 404
            ):
                raise
            return None
        if changes := tuple(row for row in rows if row.is_change):
            newest = changes[0]
            return Signal("activity", f"{newest.id} {newest.status}", newest.is_running, changes)
        if len(rows) < limit:
            break
    return None
