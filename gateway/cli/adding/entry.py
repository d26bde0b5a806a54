"""One file's way through `add`."""

from dataclasses import dataclass, field
from typing import Literal

EMPTY = "it holds no text"

State = Literal[
    "ignored",  # left out on purpose, which is no failure
    "unreadable",
    "unchanged",
    "pending",  # to be sent; in a dry run it stays so
    "held",
    "blocked",
    "queued",
    "added",
    "renamed",
    "failed",
]


@dataclass
class Entry:
    source: str | None  # none for standard input, unless --source names it
    state: State = "pending"
    reason: str | None = None
    text: str = field(default="", repr=False)
    sha256: str | None = None
    characters: int = 0
    item_id: str | None = None
    job_id: str | None = None
    approval_id: str | None = None
    older_items: list[str] = field(default_factory=list)  # of this source, and still there
    replaced_items: list[str] = field(default_factory=list)
    renamed_from: str | None = None
    reread: str | None = None  # why its text is new, where the cause is not a change to the file
    warnings: list[str] = field(default_factory=list)  # its reader's
    file_sha256: str | None = None  # of its bytes
    converted: bool = field(default=False, repr=False)  # its text depends on a reader

    @property
    def name(self) -> str:
        return self.source or "standard input"

    def end(self, state: State, reason: str | None = None) -> None:
        self.state, self.reason, self.text = state, reason, ""


@dataclass
class Gone:
    """A source that the dataset holds, whose file is deleted or has no text now."""

    source: str
    items: list[str]
    # "gone" until it is forgotten. It is "left" if `add` did not take it from this folder.
    state: Literal["gone", "left", "forgotten", "kept"] = "gone"
    reason: str | None = None
