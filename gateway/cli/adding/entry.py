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

    @property
    def name(self) -> str:
        return self.source or "standard input"

    def end(self, state: State, reason: str | None = None) -> None:
        self.state, self.reason, self.text = state, reason, ""
