"""One request on its way through the gateway."""

import secrets
from typing import TYPE_CHECKING

from gateway.cognee.client import Cognee
from gateway.cognee.upstream import Trace
from gateway.gate.action import Verdict
from gateway.gate.keys import ANYONE, Client
from gateway.permit import Permit

if TYPE_CHECKING:
    from gateway.ops.services import Services


class Call:
    """Evidence and warnings gather here, so that a refusal carries them too."""

    def __init__(self, services: "Services", client: Client = ANYONE) -> None:
        self.services = services
        self.client = client
        self.request_id = secrets.token_hex(8)
        self.trace = Trace()
        self.verdict: Verdict | None = None  # for a dry run, what the gate would say
        self.permit: Permit | None = None
        self.evidence: list[dict[str, object]] = []
        self.warnings: list[str] = []

    @property
    def cognee(self) -> Cognee:
        return Cognee(self.services.upstream, self.trace, self.permit)

    def checked(self, kind: str, **facts: object) -> None:
        self.evidence.append({"kind": kind, **facts})

    def warn(self, warning: str) -> None:
        """`warning` is in our own words: never a stored label or Cognee's text."""
        if warning not in self.warnings:
            self.warnings.append(warning)
