"""What became of one text, and of the items that it replaces."""

from typing import Any, Self

import msgspec
from msgspec import Struct

from gateway.cognee.replies import any_run_failed
from gateway.envelope import ADDED
from gateway.errors import Applied, Internal, Refusal, refusals
from gateway.store.jobs import Job


class Outcome(Struct, omit_defaults=True):
    """Stored as JSON in `job_texts.outcome`."""

    code: str
    reason: str
    applied: Applied
    retryable: bool = False
    details: dict[str, Any] = {}
    dataset_id: str | None = None
    item_id: str | None = None
    item_name: str | None = None
    new: bool = False
    cognify: list[str] = []
    items_before: int | None = None
    items_after: int | None = None
    sign_in: str | None = None
    upstream_seconds: float = 0

    @classmethod
    def refused(cls, refusal: Refusal) -> Self:
        return cls(refusal.code, refusal.reason, refusal.applied, refusal.retryable, refusal.result)

    @classmethod
    def load(cls, stored: str) -> Self:
        return msgspec.json.decode(stored, type=cls)

    @property
    def added(self) -> bool:
        return self.code == ADDED

    @property
    def build_failed(self) -> bool:
        """A text can be added all the same, if the build failed on another."""
        return any_run_failed(self.cognify)

    def dump(self) -> str:
        return msgspec.json.encode(self).decode()

    def refusal(self) -> Refusal:
        kind = next((kind for kind in refusals() if kind.code == self.code), Internal)
        refusal = kind(self.reason, applied=self.applied, **self.details)
        refusal.retryable = self.retryable
        return refusal


class Replaced(Struct):
    """Stored, as a JSON list, in `jobs.replaced`."""

    item_id: str
    source: str
    state: str  # forgotten, kept (another source holds it) or failed
    failure: Outcome | None = None


def load_replaced(job: Job) -> list[Replaced]:
    return msgspec.json.decode(job.replaced, type=list[Replaced])


def dump_replaced(replaced: list[Replaced]) -> str:
    return msgspec.json.encode(replaced).decode()
