"""The gate's leave to send. Only `gateway.gate` makes one; the Cognee client asks for it."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["add", "search", "forget", "write"]


@dataclass(frozen=True)
class Permit:
    grants: frozenset[tuple[Kind, str]]

    def allows(self, kind: Kind, dataset: str) -> bool:
        return (kind, dataset) in self.grants

    def __or__(self, other: "Permit") -> "Permit":
        return Permit(self.grants | other.grants)
