"""One request on its way through the gateway."""

from dataclasses import dataclass
from typing import Self

from gateway.caller import Caller
from gateway.cognee.client import Cognee
from gateway.datasets.graphs import Graphs
from gateway.datasets.scope import Datasets
from gateway.gate.action import Verdict
from gateway.gate.keys import ANYONE
from gateway.permit import Permit
from gateway.report import Report
from gateway.services import Services


@dataclass(frozen=True, slots=True)
class Call(Caller):
    """Checking the key and passing the gate each give a new call, with the same report."""

    services: Services
    verdict: Verdict | None = None  # for a dry run, what the gate would say

    @classmethod
    def begin(cls, services: Services) -> Self:
        return cls(ANYONE, Cognee(services.upstream), Report(), services)

    @property
    def permit(self) -> Permit | None:
        return self.verdict.permit if self.verdict else None

    @property
    def gate_would(self) -> str | None:
        return self.verdict.decision if self.verdict else None

    @property
    def datasets(self) -> Datasets:
        return Datasets(self.services.directory, self.services.database, self)

    @property
    def graphs(self) -> Graphs:
        services = self.services
        return Graphs(services.graph_cache, services.database, self.datasets, self)
