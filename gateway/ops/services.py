"""Everything that outlives a request."""

from collections.abc import Collection
from typing import Literal

from gateway import launch_record
from gateway.cognee.address import same_server
from gateway.cognee.upstream import Upstream
from gateway.gate.gate import Gate
from gateway.keyfile import read_key_file
from gateway.launch_record import LaunchedModels, read_launch_record
from gateway.metrics import Metrics
from gateway.ops.directory import Directory
from gateway.ops.graph.cache import GraphCache
from gateway.ops.ingest.runner import Runner
from gateway.ops.ingest.turns import Turns
from gateway.settings import Settings
from gateway.store import job_texts
from gateway.store.database import Database
from gateway.watched import Watched


class Services:
    def __init__(self, settings: Settings, operations: Collection[str]) -> None:
        settings.create_home()
        self.settings = settings
        self.metrics = Metrics()
        self.key_file = Watched(settings.key_file, read_key_file)
        self.database = Database(settings.database_file)
        self.gate = Gate(settings, self.database, self.key_file, self.metrics, operations)
        self.upstream = Upstream(settings, self.key_file, self.metrics.upstream_seconds.observe)
        self.directory = Directory()
        self.graphs = GraphCache(settings.cache_mb)
        self.turns = Turns(settings.home / "locks")
        self.runner = Runner(self)
        self._launch = Watched(settings.home / launch_record.FILE_NAME, read_launch_record)
        self.metrics.queue_depth.set_function(lambda: job_texts.depth(self.database.connection))

    @property
    def models(self) -> LaunchedModels | None:
        """The models that `up` started, if this Cognee is the one that it started."""
        record = self._launch.current()
        same = record and same_server(record.cognee_url, self.settings.cognee_url)
        return record.models if record and same else None

    @property
    def drawn_by(self) -> Literal["model_generated", "pattern_extracted"]:
        """The provenance of the entities and links that Cognee draws."""
        models = self.models
        return "pattern_extracted" if models and models.bundled_extractor else "model_generated"

    def start(self) -> None:
        self.runner.start()

    async def close(self) -> None:
        await self.runner.stop()
        await self.upstream.wire.close()
        self.database.close()
