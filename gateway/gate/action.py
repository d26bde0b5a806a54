"""What a request tells the gate, and what the gate answers."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from gateway.dataset_keys import name_in
from gateway.permit import Kind, Permit

Decision = Literal["allow", "allow_with_notice", "review", "block"]
DECISIONS: tuple[Decision, ...] = get_args(Decision)  # from the mildest to the strictest


@dataclass(frozen=True)
class Action:
    kind: Kind
    datasets: tuple[str, ...]  # their keys. Rules, permits and the audit log go by the names
    texts: tuple[str, ...] = field(default=(), repr=False)
    checks: tuple[str, ...] = ()  # what the operation promises to verify afterwards
    sends: bool = True  # false if only the gateway's own database changes
    sweeping: bool = False  # held for review unless a rule names this very operation
    target: str | None = None  # an id, for the person who reviews it; never a text
    reason: str | None = None
    size: int | None = None  # of the whole request, where `texts` is only a part of it
    operation: str | None = None  # what rules take it for, where that is not the request's own

    @property
    def names(self) -> list[str]:
        return [name_in(key) for key in self.datasets]

    @property
    def characters(self) -> int:
        return sum(map(len, self.texts)) if self.size is None else self.size


@dataclass(frozen=True)
class Declaration:
    """One request. `body` is the rest of it, so that an approval fits this request alone."""

    operation: str
    client: str | None
    request_id: str
    actions: tuple[Action, ...]
    body: str = field(repr=False)

    @property
    def datasets(self) -> list[str]:
        return sorted({name for action in self.actions for name in action.names})

    @property
    def dataset_keys(self) -> list[str]:
        return sorted({key for action in self.actions for key in action.datasets})

    @property
    def characters(self) -> int:
        return sum(action.characters for action in self.actions)


@dataclass(frozen=True)
class Verdict:
    decision: Decision
    code: str
    why: str
    rule: int | None = None  # its place in gate.toml, from 1
    approvable: bool = False
    flagged: tuple[int, ...] = ()  # which texts look like credentials
    approval_id: str | None = None
    audit_id: int | None = None
    permit: Permit | None = None

    @property
    def allows(self) -> bool:
        return self.decision in ("allow", "allow_with_notice")

    @property
    def explained(self) -> str:
        """Why, with the command that lifts the hold if one does."""
        approve = f" Run `g6-gateway approve {self.approval_id}`." if self.approval_id else ""
        return self.why + approve
