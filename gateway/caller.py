"""What the parts below `ops/` may know of the request that they work for."""

from collections.abc import Sequence
from dataclasses import dataclass

from gateway.cognee.client import Cognee
from gateway.gate.action import Action, Declaration
from gateway.gate.keys import Client
from gateway.report import Report


@dataclass(frozen=True, slots=True)
class Caller:
    client: Client  # its key, and what that key may use
    cognee: Cognee  # this request's own, which times its calls
    report: Report

    def declaration(self, operation: str, actions: Sequence[Action], body: str) -> Declaration:
        client, request_id = self.client.name, self.report.request_id
        return Declaration(operation, client, request_id, tuple(actions), body)
