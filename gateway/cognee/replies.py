"""Cognee's replies as typed values. Fields that the gateway has no use for are not read."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from gateway.dataset_keys import shared_key
from gateway.errors import CogneeReply

T = TypeVar("T")

# Ids go into URLs, where an empty one would turn "delete this dataset" into "delete them all".
Id = Annotated[str, Meta(pattern=r"^[0-9A-Za-z][0-9A-Za-z_-]{0,63}\Z")]
Word = Annotated[str, Meta(pattern=r"^[\w.+ -]{1,64}\Z")]

FINISHED = ("PipelineRunCompleted", "PipelineRunAlreadyCompleted")
RUN_FAILED = "PipelineRunErrored"


def decode(body: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise unexpected_reply() from None


def any_run_failed(statuses: Collection[str]) -> bool:
    return RUN_FAILED in statuses


def is_empty(body: bytes) -> bool:
    return body.strip() in (b"", b"null", b"[]", b"{}")


def unexpected_reply() -> CogneeReply:
    return CogneeReply("The reply is not what Cognee's API returns; check G6_COGNEE_URL.")


def to_ms(moment: str | None) -> int | None:
    try:
        parsed = datetime.fromisoformat(moment or "")
    except ValueError:
        return None
    return int(parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp() * 1000)


class Health(Struct, frozen=True):
    status: Literal["ready"]
    health: Word
    version: Word

    @property
    def has_exact_chunks(self) -> bool:
        """Older servers join chunks with spaces of their own, and keep equal ones once."""
        return self._is_at_least(1, 6)

    @property
    def logs_every_change(self) -> bool:
        """Older servers' activity logs are not known to."""
        return self._is_at_least(1, 6)

    @property
    def has_sessions(self) -> bool:
        """Without them, a completion may see an earlier caller's questions."""
        return self._is_at_least(1, 6)

    @property
    def has_triplets(self) -> bool:
        """Whether TRIPLET_COMPLETION may still be a search of its own."""
        return not self._is_at_least(1, 6, 6)

    def _is_at_least(self, *release: int) -> bool:
        """A version that cannot be read counts as old."""
        return tuple(int(n) for n in self.version.split(".")[:3] if n.isdecimal()) >= release


class Dataset(Struct, frozen=True, rename="camel"):
    id: Id
    name: str
    created_at: str | None = None
    owner_id: str | None = None
    shared: bool = False  # the client sets it: the dataset is not known to be this account's own

    @property
    def key(self) -> str:
        return shared_key(self.name, self.id) if self.shared else self.name


class Account(Struct, frozen=True):
    id: Id


class Item(Struct, frozen=True, rename="camel"):
    id: Id
    name: str
    created_at: str | None = None
    updated_at: str | None = None
    content_hash: str | None = None
    data_size: int | None = None


class ItemRun(Struct, frozen=True):
    class Info(Struct, frozen=True):
        status: Word

    run_info: Info | None = None
    data_id: Id | None = None


class Run(Struct, frozen=True):
    """An add or a build. The defaults stand for an empty reply, which is no evidence."""

    status: Word | None = None
    dataset_id: Id | None = None
    dataset_name: str | None = None
    data_ids: list[Id] | None = None
    data_ingestion_info: list[ItemRun] | None = None

    @property
    def finished(self) -> bool:
        return self.status in FINISHED

    @property
    def failed(self) -> bool:
        return self.status == RUN_FAILED

    @property
    def item_ids(self) -> set[str]:
        listed = {run.data_id for run in self.data_ingestion_info or () if run.data_id}
        return listed | set(self.data_ids or ())

    @property
    def unfinished_item_ids(self) -> set[str]:
        runs = self.data_ingestion_info or ()
        return {
            r.data_id
            for r in runs
            if r.data_id and r.run_info and r.run_info.status not in FINISHED
        }


class Progress(Struct, frozen=True):
    class Entry(Struct, frozen=True):
        id: Id
        completed: bool

    items: list[Entry]


class Deletion(Struct, frozen=True):
    status: Word


class Activity(Struct, frozen=True):
    id: str
    operation_name: str | None = None
    status: str | None = None

    @property
    def is_change(self) -> bool:
        return self.operation_name != "search"

    @property
    def is_running(self) -> bool:
        return (self.status or "").endswith("STARTED")

    @property
    def is_build(self) -> bool:
        return self.operation_name == "cognify_pipeline"

    @property
    def is_complete(self) -> bool:
        return (self.status or "").endswith("COMPLETED")

    @property
    def only_adds(self) -> bool:
        """An update logs itself or a `forget`, and a run that fails takes things back."""
        adds = self.is_build or self.operation_name in ("add_pipeline", "indexing_pipeline")
        return adds and (self.is_running or self.is_complete)


class GraphSummary(Struct, frozen=True, rename="camel"):
    num_nodes: int
